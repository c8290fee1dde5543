"""What a stream finds: against the batch, without looking ahead, and with ids that hold."""

import itertools
import sqlite3
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from helpers import EventDetector, InputError, StreamDetector, TrendDetector
from helpers.core.arrays import renumber
from helpers.datasets import simulate
from helpers.events.catalogue import shipped_model
from helpers.events.default import step
from helpers.events.live import retrieval, state
from helpers.events.paper.method import HDbscan, PaperMethod
from helpers.events.scores import cluster_scores
from helpers.stream import breakouts, clock, engine
from helpers.stream import state as stream_state
from helpers.stream.store.connection import reading

METHODS = ["default", "paper"]
WORDS_ALONE = PaperMethod(event=HDbscan({"K": 1.0}, 0.45), story=HDbscan({"K": 1.0}, 0.2))


def frame(*rows):
    """From (hours, text) rows."""
    hours, texts = zip(*rows, strict=True)
    return pd.DataFrame({"time": pd.Timestamp("2024-05-01", tz="UTC") + pd.to_timedelta(hours, "h"), "text": texts})


@pytest.mark.parametrize(("method", "agreements"), [("default", (0.8, 0.7)), ("paper", (0.95, 0.5))])
def test_a_stream_finds_what_the_batch_finds(method, agreements, posts, tmp_path):
    """The paper's stories chain in a batch, and less so on a stream."""
    truth = simulate(480, span="4h").posts
    batch = EventDetector(method=method).detect(posts).posts
    stream = StreamDetector(store=tmp_path, method=method).fit(posts).posts()
    assert stream["id"].tolist() == posts["id"].tolist()
    assert (stream.groupby("event")["story"].nunique() == 1).all()
    for level, least in zip(("event", "story"), agreements, strict=True):
        assert cluster_scores(batch[level], stream[level])["AMI"] > least
        streamed, batched = (cluster_scores(truth[level], found[level])["AMI"] for found in (stream, batch))
        assert streamed > batched - 0.02
    with reading(tmp_path) as store:
        for level, table in [("thread", "threads"), ("event", "events"), ("story", "stories")]:
            counted = store.rows(
                f"SELECT {level}, count(*) FROM instances JOIN labelled USING (seq) GROUP BY 1 ORDER BY 1"
            )
            assert store.rows(f"SELECT id, size FROM {table} WHERE heir IS NULL ORDER BY id") == counted


def test_with_nothing_capped_streamed_h_dbscan_is_the_batch_exactly(posts, tmp_path, monkeypatch):
    monkeypatch.setattr(retrieval, "PER_POST", 1000)
    batch = EventDetector(model=WORDS_ALONE).fit_predict(posts)
    stream = StreamDetector(store=tmp_path, model=WORDS_ALONE).fit(posts).posts()["event"].to_numpy(int)
    assert 1 < len(set(batch)) < 400 and (renumber(batch) == renumber(stream)).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_backlog_gives_what_one_slice_at_a_time_gives(method, posts, exported, tmp_path):
    StreamDetector(store=tmp_path / "together", method=method).fit(posts)
    StreamDetector(store=tmp_path / "singly", method=method, each=lambda _: None).fit(posts)
    assert exported(tmp_path / "together") == exported(tmp_path / "singly")


@pytest.mark.parametrize("paths", [{}, {"E": 0.2, "U": 0.1}], ids=["keywords", "more paths"])
def test_the_state_in_memory_is_what_a_new_run_reads_from_the_store(paths, posts, tmp_path, monkeypatch):
    for module in (state, stream_state):
        monkeypatch.setattr(module, "MOST_KEPT", 100)
    model = shipped_model()
    model = replace(model, event=replace(model.event, weights=model.event.weights | paths))
    posts = posts.assign(text=posts["text"].mask(posts.index % 7 == 0, posts["text"] + "s"))  # other spellings
    options = {"slice": "10min", "model": model}
    unbroken = StreamDetector(store=tmp_path / "unbroken", **options).fit(posts).posts()
    for first in range(0, len(posts), 70):
        StreamDetector(store=tmp_path / "broken", **options).partial_fit(posts[first : first + 70])
    pd.testing.assert_frame_equal(StreamDetector(store=tmp_path / "broken").flush().posts(), unbroken)


def test_a_detector_that_is_called_again_notices_what_another_did_meanwhile(posts, unbroken, tmp_path):
    one, other = StreamDetector(store=tmp_path), StreamDetector(store=tmp_path)
    for detector, first in zip([one, one, other, one], range(0, len(posts), 120), strict=True):
        detector.partial_fit(posts[first : first + 120])
    pd.testing.assert_frame_equal(one.flush().posts(), unbroken.posts())


def test_scoring_every_pair_agrees_with_proposing_candidates(posts, unbroken, tmp_path, monkeypatch):
    monkeypatch.setattr(step, "FEW", 0)
    found = StreamDetector(store=tmp_path).fit(posts).posts()
    assert cluster_scores(unbroken.posts()["event"], found["event"])["AMI"] > 0.93


@pytest.mark.parametrize("method", METHODS)
def test_nothing_looks_ahead_and_every_id_ever_given_still_resolves(method, posts, tmp_path):
    seen, options = [], {"method": method, "detail": 0.6 if method == "paper" else 1}
    whole = StreamDetector(store=tmp_path / "whole", **options, each=lambda _: seen.append(whole.posts()))
    final = whole.fit(posts).posts().set_index("id")
    first = StreamDetector(store=tmp_path / "first", **options).fit(posts[: len(seen[2])])
    pd.testing.assert_frame_equal(first.posts(), seen[2])

    merged = whole.snapshot().merged
    assert set(merged["kind"]) == {"event", "story"}
    for kind, rows in merged.groupby("kind"):
        current = dict(zip(rows["old"], rows["current"], strict=True))
        assert all(whole.resolve(old, kind) == new for old, new in current.items())
        for then in seen:
            assert [current.get(id_, id_) for id_ in then[kind]] == final.loc[then["id"], kind].tolist()
    with pytest.raises(InputError, match="no event 9999"):
        whole.resolve(9999)


def test_a_post_that_bridges_two_events_merges_them_under_the_larger_ones_id(tmp_path):
    texts = ["cat dog", "elm oak", "elm oak fir", "cat dog elm oak"]
    stream = StreamDetector(store=tmp_path, model=WORDS_ALONE).fit(frame(*enumerate(texts)))
    assert stream.posts()["event"].tolist() == [2, 2, 2, 2] and stream.resolve(1) == 2
    assert stream.snapshot().slices["merged_events"].tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("model", [WORDS_ALONE, shipped_model()], ids=lambda model: model.name)
def test_the_horizons_count_from_a_groups_last_post(model, tmp_path):
    hours = [0, 2, 4, 9, 30]
    posts = frame(*((hour, f"Dam breaks near Elm river bridge {hour}00") for hour in hours))
    stream = StreamDetector(store=tmp_path, model=model, event_horizon="3h", story_horizon="10h")
    found = stream.fit(posts).posts()
    assert (found["event"].tolist(), found["story"].tolist()) == ([1, 1, 1, 2, 3], [1, 1, 1, 1, 2])


def test_copies_join_their_original_in_any_later_slice(tmp_path):
    long = "one storm two ships three sailors four boats five nets six gulls seven"
    rows = [(0, long), (0, "🙂"), (1, "🙂"), (1, f"RT @ana: {long[:-9]}..."), (900, f"RT @bo: {long}"), (1900, long)]
    found = StreamDetector(store=tmp_path).fit(frame(*rows)).posts()
    events = found.groupby("text")["event"].apply(list)
    assert len(set(events["🙂"])) == 2
    assert events[long][0] == events[rows[3][1]][0] == events[rows[4][1]][0] != events[long][1]


def test_late_and_repeated_posts_are_kept_and_counted(tmp_path):
    first = frame((0, "Dam breaks near Elm"), (1, "Cake for tea")).assign(id=["a", "b"])
    second = frame((0, "Dam breaks near Elm"), (0.1, "The Elm dam has broken"), (1.1, "Other words"), (2, "Late show"))
    stream = StreamDetector(store=tmp_path).partial_fit(first).fit(second.assign(id=["a", "c", "b", "d"]))
    result = stream.snapshot()
    assert result.slices[["posts", "late", "repeated"]].to_numpy().tolist() == [[1, 0, 0], [3, 1, 1], [1, 0, 0]]
    assert result.posts["id"].str[:2].tolist() == ["a", "c", "b", "b~", "d"]
    assert result.posts["event"].tolist()[:2] == [1, 1]
    assert result.skipped["cause"].tolist() == ["repeated post"]


def test_a_stray_date_does_not_stop_the_clock_and_a_busy_slice_is_cut(posts, tmp_path, monkeypatch):
    monkeypatch.setattr(clock, "REWIND", 5)
    monkeypatch.setattr(clock, "MOST_POSTS", 40)
    stream = StreamDetector(store=tmp_path).partial_fit(frame((10**5, "From the future"))).fit(posts[:150])
    slices = stream.snapshot().slices
    assert slices["late"].sum() == 5 and slices["posts"].sum() == 151 and slices["posts"].max() == 40
    assert slices["start"].iloc[-1] == posts["time"][149].floor("30min")


def test_a_slices_work_does_not_grow_over_a_stream_ten_times_longer(tmp_path, monkeypatch):
    """Work is counted in SQLite's instructions, so a query that scans the history would show."""
    for module in (state, stream_state):
        monkeypatch.setattr(module, "MOST_KEPT", 60)
    monkeypatch.setattr(breakouts, "CONTEXT_POSTS", 60)
    connect, steps, work, live = sqlite3.connect, itertools.count(), [], []

    def counted(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_progress_handler(lambda: next(steps) < 0, 100)
        return db

    def cluster(self, *arguments, method=engine.Engine._cluster):
        work.append(next(steps))
        live.append(len(self.state.live))
        method(self, *arguments)

    monkeypatch.setattr(sqlite3, "connect", counted)
    monkeypatch.setattr(engine.Engine, "_cluster", cluster)
    rows = [
        (hour, f"storm{hour // 2} ship{hour // 2} crew{n % 4} dock{n}x{hour}") for hour in range(60) for n in range(20)
    ]
    StreamDetector(store=tmp_path, each=lambda _: None).fit(frame(*rows))
    assert work[-1] - work[-13] < 1.25 * (work[21] - work[9]) and max(live) <= 120


def test_the_default_heartbeat_is_that_of_trends(posts, unbroken):
    trends, result = TrendDetector(slot="30min").fit_predict(posts), unbroken.snapshot()
    assert trends.heartbeat["flagged"].any()
    pd.testing.assert_frame_equal(result.heartbeat.drop(columns="slice"), trends.heartbeat, check_dtype=False)
    pd.testing.assert_frame_equal(result.keywords.drop(columns="slice"), trends.keywords, check_dtype=False)


def test_the_papers_heartbeat_is_that_of_trends_under_a_trailing_threshold(tmp_path):
    posts = simulate(400, span="4h").posts
    posts = posts.assign(text=[f"{n} {text}" for n, text in enumerate(posts["text"])])  # so that none is a copy
    found = StreamDetector(store=tmp_path, model=WORDS_ALONE).fit(posts).snapshot().heartbeat
    heartbeat = TrendDetector(method="paper", slot="30min").fit_predict(posts).heartbeat["heartbeat"]
    window = heartbeat.rolling(5, min_periods=1)
    np.testing.assert_allclose(found["heartbeat"], heartbeat)
    np.testing.assert_allclose(found["threshold"], window.mean() + window.std(ddof=0), rtol=1e-6)


def test_a_store_keeps_its_settings_its_model_and_its_knowledge(posts, tmp_path, monkeypatch, exported):
    knowledge = simulate(480, span="4h").knowledge
    options = {"slice": "1h", "method": "paper", "knowledge": knowledge, "detail": 1.2}
    StreamDetector(store=tmp_path / "a", **options).partial_fit(posts[:100]).fit(posts[100:200])
    StreamDetector(store=tmp_path / "b", **options).partial_fit(posts[:100])
    for conflict, message in [
        ({"slice": "30min"}, "--slice 1h"),
        ({"method": "default"}, "--method paper"),
        ({"detail": 1}, "--detail 1.2"),
        ({"language": "fr"}, "no --language"),
        ({"stop_words": ["goal"]}, "no list of stop words"),
        ({"model": WORDS_ALONE}, "another model"),
        ({"knowledge": replace(knowledge, aliases=knowledge.aliases[1:])}, "another knowledge base"),
    ]:
        with pytest.raises(InputError, match=message):
            StreamDetector(store=tmp_path / "b", **conflict).fit(posts[100:200])
    monkeypatch.setattr("helpers.events.detector.shipped_model", lambda *_, **__: WORDS_ALONE)  # a later release
    StreamDetector(store=tmp_path / "b", slice="60min", method="paper").fit(posts[100:200])
    assert exported(tmp_path / "a") == exported(tmp_path / "b")


@pytest.mark.parametrize("bad", [{"entities": "guess"}, {"slice": "0.1s"}, {"detail": 0}, {"method": "best"}])
def test_a_refused_option_does_not_bind_the_store(bad, posts, tmp_path):
    with pytest.raises(InputError):
        StreamDetector(store=tmp_path, **bad).fit(posts[:5])
    assert len(StreamDetector(store=tmp_path).fit(posts[:5]).posts()) == 5
