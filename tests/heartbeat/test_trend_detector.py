"""Slots, odd streams, the result and the command, for both methods."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from lxml import html
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

from helpers import InputError, TrendDetector
from helpers.cli import main
from helpers.heartbeat.clock import choose_slot
from helpers.heartbeat.default import Surprise
from helpers.heartbeat.method import TrendMethod

START = pd.Timestamp("2024-01-01 12:00", tz="UTC")
THINGS = ["grass", "boots", "crowd", "coach", "pitch", "bench", "flags", "drums", "scarf", "stand", "lights", "kit"]
both = pytest.mark.parametrize("method", ["default", "paper"])


def frame(rows):
    return pd.DataFrame([(START + pd.Timedelta(seconds=s), text) for s, text in rows], columns=["time", "text"])


def stream(news="Okafor scores"):
    """Twenty minutes of talk, with news in minute 13."""
    rng = np.random.default_rng(0)
    talk = [(s, "match " + " ".join(rng.choice(THINGS, 3, replace=False))) for s in range(1200)]
    return frame(talk + [(780 + n, f"{news} {' '.join(rng.choice(THINGS, 2, replace=False))}") for n in range(50)])


@both
def test_finds_the_news_with_a_post_for_it(method):
    trends = TrendDetector(method=method, slot="1min", window="5min").fit_predict(stream())
    moment = trends.moments.loc[trends.moments["heartbeat"].idxmax()]
    assert (moment["window_start"], moment["peak"], moment["posts"]) == (
        START + pd.Timedelta("10min"),
        START + pd.Timedelta("13min"),
        350,
    )
    assert set(moment["keywords"].split()[:2]) == {"okafor", "scores"}
    assert moment["text"].startswith("Okafor scores")


def test_the_default_ranks_every_window_with_posts():
    posts = stream()
    posts = posts[~posts["time"].dt.minute.isin([4, 5])]
    trends = TrendDetector(slot="1min", top=3).fit_predict(posts)
    assert trends.keywords.groupby("window_start")["rank"].agg(list).tolist() == [[1, 2, 3]] * 18
    assert trends.heartbeat["posts"].tolist()[3:7] == [60, 0, 0, 60]
    assert trends.heartbeat["threshold"].notna().all()


@both
def test_a_stray_date_changes_neither_the_slot_nor_the_news(method):
    posts = pd.concat([stream(), pd.DataFrame({"time": [pd.Timestamp("1970-01-02", tz="UTC")], "text": ["lost post"]})])
    trends = TrendDetector(method=method).fit_predict(posts)
    assert trends.window == "1min" and len(trends.heartbeat) < 200 and trends.heartbeat["posts"].sum() == len(posts)
    assert "okafor" in trends.moments.set_index("window_start").at[START + pd.Timedelta("13min"), "keywords"]
    assert "lasts from 1970-01-02" in trends.report()


@both
def test_more_slots_than_posts(method):
    posts = frame((n * 86400, f"{a} {b}") for n, (a, b) in enumerate(zip(THINGS, THINGS[::-1], strict=True)))
    trends = TrendDetector(method=method, slot="1s").fit_predict(posts)
    assert len(trends.heartbeat) < 30 and any("try a longer --slot" in note for note in trends.notes)


@both
@pytest.mark.parametrize(
    "rows", [[(0, "one lonely post")], [(0, "!!!"), (70, "of the"), (200, "🙂")], [(0, "flood"), (0, "dam")]]
)
def test_streams_with_next_to_nothing(method, rows):
    trends = TrendDetector(method=method).fit_predict(frame(rows))
    assert trends.moments.empty and trends.heartbeat["posts"].sum() == len(rows)
    assert "No moment was flagged" in trends.report()


@pytest.mark.parametrize(
    ("posts", "span", "slot"),
    [(100_000, 7800, 60), (5000, 300, 10), (2400, 60 * 86400, 86400), (1_000_000, 60 * 86400, 3600), (1, 1, 60)],
)
def test_the_slot_suits_the_stream(posts, span, slot):
    assert choose_slot(np.linspace(0, span, posts, endpoint=False).astype(np.int64)) == slot


@pytest.mark.parametrize(
    ("params", "spans"),
    [
        ({}, ("1min", "1min")),
        ({"window": "10min"}, ("1min", "10min")),
        ({"window": "90s"}, ("90s", "90s")),
        ({"method": "paper"}, ("10s", "1min")),
    ],
)
def test_says_which_slot_it_chose(params, spans):
    trends = TrendDetector(**params).fit_predict(stream())
    assert (trends.slot, trends.window) == spans and trends.notes[0].startswith(f"Chose slots of {spans[0]}")


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"slot": "1min", "window": "90s"}, r"window \(90s\) must be a whole number of slots"),
        ({"slot": "0.5s"}, "whole number of seconds"),
        ({"window": "999999d"}, "to 366d"),
        ({"slot": "60"}, "not a span of time"),
        ({"top": 0}, "top must be"),
        ({"method": "wdhg"}, "no method 'wdhg'"),
        ({"omega": float("nan")}, "omega must be"),
    ],
)
def test_bad_parameters(params, message):
    with pytest.raises(InputError, match=message):
        TrendDetector(**params).fit(frame([(0, "post")]))


def test_a_post_stays_text_in_the_report():
    attack = "Okafor scores <script>alert(1)</script><img src=x>"
    trends = TrendDetector().fit_predict(stream(attack))
    page = html.fromstring(trends.report(["<b>note</b>"]))
    assert attack in page.text_content() and "<b>note</b>" in page.text_content()
    assert not page.xpath("//img | //b | //script[contains(., 'alert(1)')]")
    (cell,) = html.fragments_fromstring(trends._repr_html_())
    assert cell.tag == "iframe" and cell.get("srcdoc") == trends.report()


@both
def test_the_command(method, tmp_path, capsys):
    stream().to_csv(tmp_path / "posts.csv", index=False)
    options = ["--out", str(tmp_path / "out"), "--method", method, "--slot", "1min", "--top", "2"]
    assert main(["trends", str(tmp_path / "posts.csv"), *options]) == 0
    keywords, slots = (pd.read_csv(tmp_path / "out" / name) for name in ("keywords.csv", "heartbeat.csv"))
    assert list(keywords) == ["window_start", "rank", "keyword", "score"]
    assert set(keywords.query("window_start == '2024-01-01T12:13:00Z'")["keyword"]) == {"okafor", "scores"}
    assert len(slots) == 20 and slots["flagged"].dtype == bool and slots["flagged"][13]
    assert "okafor" in (tmp_path / "out" / "report.html").read_text() and "report.html" in capsys.readouterr().err


def test_a_file_and_a_frame_give_the_same_under_either_name(tmp_path):
    stream().to_csv(tmp_path / "posts.csv", index=False)
    assert (
        TrendDetector().detect(tmp_path / "posts.csv").keywords.equals(TrendDetector().fit_predict(stream()).keywords)
    )


@both
def test_a_moments_post_holds_its_keywords_and_gives_a_clean_title(method):
    moments = TrendDetector(method=method).detect(stream("RT @ana: Okafor scores http://t.co/x")).moments
    assert all(set(row.keywords.split()) <= set(re.findall(r"\w+", row.text.lower())) for row in moments.itertuples())
    assert moments.loc[moments["heartbeat"].idxmax(), "title"].startswith("Okafor scores")


@both
def test_a_slot_is_never_finer_than_the_times(method):
    posts = frame((day * 86400, thing) for day in range(4) for thing in THINGS)
    assert TrendDetector(method=method).detect(posts).slot == "1d"


@both
def test_stop_words_are_no_keywords(method):
    keywords = set(
        TrendDetector(method=method, slot="1min", stop_words=["okafor"]).detect(stream()).keywords["keyword"]
    )
    assert "scores" in keywords and "okafor" not in keywords


class Traffic(TrendMethod):
    """Flags the busiest slot, and takes its words from the default."""

    def scan(self, numbers, tokens, clock, top):
        posts = np.diff(clock.bounds)
        slots = pd.DataFrame({"heartbeat": posts, "threshold": posts.max(), "flagged": posts == posts.max()})
        return Surprise().scan(numbers, tokens, clock, top)._replace(slots=slots)


def test_a_users_own_method_works_in_a_search():
    def moments(detector, posts, y=None):
        return -detector.detect(posts).moments["heartbeat"].max()

    every = np.arange(len(stream()))
    search = GridSearchCV(TrendDetector(), {"method": ["default", Traffic()]}, scoring=moments, cv=[(every, every)])
    assert search.fit(stream()).cv_results_["mean_test_score"][1] == -110
    assert clone(TrendDetector(method=Traffic())).detect(stream()).method == "own"


def test_moments_name_the_events_of_a_detection(tmp_path):
    stream().to_csv(posts := tmp_path / "posts.csv", index=False)
    assert main(["detect", str(posts), "--out", str(tmp_path / "events")]) == 0
    assert main(["trends", str(posts), "--out", str(tmp_path / "out"), "--events", str(tmp_path / "events")]) == 0
    (moment,) = pd.read_csv(tmp_path / "out" / "moments.csv").itertuples()
    event = pd.read_csv(tmp_path / "events" / "events.csv", index_col="event").loc[moment.event]
    assert event["title"] == moment.title and "okafor" in event["keywords"]
    assert main(["trends", str(posts), "--out", str(tmp_path / "out"), "--events", str(tmp_path)]) == 1


def test_the_report_names_no_folder(tmp_path):
    (folder := tmp_path / "secret" / "posts").mkdir(parents=True)
    stream().to_csv(folder / "a.csv", index=False)
    (folder / "b.csv").write_text("nothing,here\n1,2\n")
    assert main(["trends", str(folder), "--out", str(tmp_path / "out")]) == 0
    page = (tmp_path / "out" / "report.html").read_text()
    assert "b.csv" in page and "secret" not in page


def test_the_command_checks_its_options_first(tmp_path, capsys):
    assert main(["trends", "absent.csv", "--out", str(tmp_path), "--omega", "0.6"]) == 1
    assert "add --method paper" in capsys.readouterr().err and not any(tmp_path.iterdir())


def test_the_command_loads_no_heavy_library(tmp_path):
    stream().to_csv(tmp_path / "posts.csv", index=False)
    script = (
        "import sys; from helpers.cli import main; main(['trends', 'posts.csv', '--out', 'out']); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True).stdout.split()
    assert "helpers.report.explorer.trends" in loaded and not {"numba", "scipy", "torch", "matplotlib"} & set(loaded)
