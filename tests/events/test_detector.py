import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from helpers import EventDetector, InputError, fit_model
from helpers.datasets import simulate, simulate_live
from helpers.events.catalogue import load_model, shipped_model
from helpers.events.scores import cluster_scores

METHODS = pytest.mark.parametrize("method", ["default", "paper"])
POSTS = simulate(1200).posts


def frame(texts, minutes=None):
    offsets = pd.to_timedelta(range(len(texts)) if minutes is None else minutes, "min")
    return pd.DataFrame({"time": pd.Timestamp("2024-05-01", tz="UTC") + offsets, "text": texts})


@pytest.fixture(scope="module")
def result():
    return EventDetector().detect(POSTS)


def test_the_default_finds_events_and_stories_better_than_the_paper(result):
    paper = EventDetector(method="paper").detect(POSTS)
    for column, least in [("event", 0.8), ("story", 0.8)]:
        default, published = (cluster_scores(POSTS[column], found.posts[column])["AMI"] for found in (result, paper))
        assert default > max(least, published)
        assert published > 0.1  # chance is 0; its stories chain on these posts


@METHODS
def test_labels_row_order_and_threads_change_nothing(method, monkeypatch):
    labels = EventDetector(method=method).fit_predict(POSTS)
    shuffled = POSTS.drop(columns=["event", "story"]).sample(frac=1, random_state=0)
    monkeypatch.setenv("EVENTBOOK_THREADS", "1")
    assert EventDetector(method=method).fit_predict(shuffled).tolist() == labels[shuffled.index].tolist()


def test_the_tables_agree_with_the_posts(result):
    grouped, events = result.posts.groupby("event"), result.events.set_index("event")
    assert events.index.tolist() == list(range(1, len(events) + 1))
    assert events["score"].is_monotonic_decreasing
    assert result.stories["score"].is_monotonic_decreasing
    assert (grouped["story"].nunique() == 1).all()
    expected = grouped.agg(
        start=("time", "min"),
        end=("time", "max"),
        posts=("id", "size"),
        story=("story", "first"),
        authors=("user", "nunique"),
        first_post_id=("id", "first"),
    )
    pd.testing.assert_frame_equal(events[expected.columns], expected, check_dtype=False, check_index_type=False)
    assert events["peak"].between(events["start"], events["end"]).all()
    assert result.stories.set_index("story")["events"].to_dict() == events["story"].value_counts().to_dict()


def test_links_run_forwards_within_a_story_and_name_words_of_both_events(result):
    events, links = result.events.set_index("event"), result.links
    source, target = events.loc[links["source"]], events.loc[links["target"]]
    assert (source["story"].to_numpy() == links["story"]).all()
    assert (target["story"].to_numpy() == links["story"]).all()
    assert (source["onset"].to_numpy() <= target["onset"].to_numpy()).all()
    assert set(links["kind"]) == {"follows", "splits", "merges"}
    assert (links[links["kind"] == "merges"].groupby("target").size() == 2).all()
    for link in links.head(20).itertuples():
        for event in (link.source, link.target):
            assert link.shared.split()[0][:3] in " ".join(result.posts_of(event)["text"]).lower()


def test_examples_are_distinct_posts_of_the_event(result):
    examples = result.examples(1)
    assert len(examples) == examples["text"].nunique() == 3
    assert set(examples["event"]) == {1}


def test_why(result):
    left, right = result.examples(1, 2)["id"]
    answer = result.why(left, right)
    assert "Both are in event 1" in answer.verdict
    word = answer.paths.set_index("path")["through"]["K"][0]
    assert all(word[:4] in text.lower() for text in result.examples(1, 2)["text"])
    with pytest.raises(InputError, match="no post has the id 'nobody'"):
        result.why(left, "nobody")


@METHODS
def test_copies_share_an_event_and_wordless_posts_stand_alone(method):
    texts = [
        "Dam breaks",
        "http://t.co/a",
        "http://t.co/a",
        "😀",
        "and the",
        "dam BREAKS! http://t.co/b",
        "RT @a: Dam breaks",
    ]
    posts = frame([*texts, "Dam breaks"], [0, 1, 2, 3, 4, 5, 20 * 1440, 200 * 1440]).assign(user="ana")
    labels = EventDetector(method=method, detail=20).fit_predict(posts)
    assert pd.factorize(labels)[0].tolist() == [0, 1, 2, 3, 4, 0, 0, 5]


@METHODS
@pytest.mark.parametrize(
    "texts", [["one post"], ["😀"], ["😀", "http://t.co/a"], ["same words"] * 3, ["red fox", "blue sea"]]
)
def test_tiny_inputs(method, texts, tmp_path):
    found = EventDetector(method=method).detect(frame(texts, [0] * len(texts)))
    found.write(tmp_path)
    assert found.events["posts"].sum() == len(pd.read_csv(tmp_path / "posts.csv")) == len(texts)


def test_a_hashtag_on_every_post_changes_little(result):
    tagged = EventDetector().detect(POSTS.assign(text=POSTS["text"] + " #Everywhere"))
    for column in ("event", "story"):
        assert cluster_scores(result.posts[column], tagged.posts[column])["AMI"] > 0.93


@METHODS
def test_detail_makes_events_finer_or_coarser(method):
    coarse, usual, fine = (EventDetector(method=method, detail=x).fit_predict(POSTS).max() for x in (0.5, 1, 2))
    assert coarse < usual < fine


@METHODS
def test_horizons(method):
    posts = frame(["Dam breaks near Elm bridge", "Dam breaks near the old Elm bridge", "tea and cake"], [0, 180, 181])
    found = [
        EventDetector(method=method, event_horizon=e, story_horizon=s).fit(posts)
        for e, s in [("4h", "4h"), ("2h", "4h"), ("2h", "2h")]
    ]
    assert [(d.labels_[0] == d.labels_[1], d.story_labels_[0] == d.story_labels_[1]) for d in found] == [
        (1, 1),
        (0, 1),
        (0, 0),
    ]


def test_bursts_of_a_live_occasion_lead_and_a_giveaway_does_not():
    live = simulate_live(8000, bursts=6)
    start = live.posts["time"].iloc[3000]
    spam = frame([f"RT and follow to win a zebra shirt, size {n}" for n in range(400)]).assign(time=start)
    events = EventDetector().detect(pd.concat([live.posts[["time", "text"]], spam])).events.head(12)
    assert not events["keywords"].str.contains("zebra").any()
    near = np.abs(np.subtract.outer(live.truth["slot"].to_numpy("M8[s]"), events["peak"].to_numpy("M8[s]")))
    assert (near.min(axis=1) <= np.timedelta64(180, "s")).sum() >= 5


def test_scikit_learn_can_clone_it():
    assert clone(EventDetector(detail=2)).get_params()["detail"] == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "best"}, "no method"),
        ({"detail": 0}, "detail"),
        ({"detail": float("nan")}, "detail"),
        ({"event_horizon": "soon"}, "not a span"),
        ({"min_points": 3}, "only the paper's method"),
        ({"method": "paper", "model": shipped_model()}, "fitted for the method 'default'"),
        ({"model": replace(shipped_model(), knowledge="public")}, "name it with --knowledge"),
    ],
)
def test_bad_parameters(options, cause):
    with pytest.raises(InputError, match=cause):
        EventDetector(**options).fit(POSTS)


def test_a_fitted_model_learns_broad_events_and_does_better_on_new_posts(tmp_path):
    train, new = (
        simulate(900, seed=seed).posts.drop(columns="event").rename(columns={"story": "event"}) for seed in (1, 2)
    )
    fit_model(train).save(tmp_path / "model.json")
    fitted, shipped = (
        cluster_scores(new["event"], EventDetector(model=m).fit_predict(new))["AMI"]
        for m in (tmp_path / "model.json", None)
    )
    assert fitted > shipped + 0.02
    assert load_model(tmp_path / "model.json").story == shipped_model().story


@pytest.mark.parametrize(
    ("events", "cause"),
    [(None, "no labels"), (["a"] * 4 + [None] * 36, "only 4 posts"), (range(40), "no two posts"), ("a", "all posts")],
)
def test_labels_that_teach_nothing_are_refused(events, cause):
    with pytest.raises(InputError, match=cause):
        fit_model(POSTS[["id", "time", "text"]].head(40).assign(event=events))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda fields: fields.update(eventbook_model=99), "format 99"),
        (lambda fields: fields.pop("story"), "no field 'story'"),
        (lambda fields: fields["event"].update(threshold="high"), "threshold must be a number"),
        (lambda fields: fields["event"].update(threshold=1e-320), "threshold must lie between"),
        (lambda fields: fields["event"].update(decay_hours=10**400), "decay_hours must be a number"),
        (lambda fields: fields["event"].update(decay_hours=1e-320), "decay_hours must come to"),
        (lambda fields: fields["event"].update(rarity=50), "rarity is an exponent"),
        (lambda fields: fields["event"].update(weights={"K": 1e-320}), "some weight"),
        (lambda fields: fields["event"].update(weights={"K": 1e308, "V": 1e308}), "weight of K must be a number"),
        (lambda fields: fields["event"]["weights"].update(KUK=1), "not in the schema"),
    ],
)
def test_a_damaged_model_file_names_itself_and_the_cause(change, cause, tmp_path):
    path = tmp_path / "model.json"
    shipped_model().save(path)
    assert load_model(path) == shipped_model()
    change(fields := json.loads(path.read_text()))
    path.write_text(json.dumps(fields))
    with pytest.raises(InputError, match=f"model.json.*{cause}"):
        load_model(path)
