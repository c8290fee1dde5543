import pandas as pd
import pytest

from helpers import datasets
from helpers.core.errors import InputError
from helpers.datasets import MATCHES, load_trec, load_truth, on_disk, parse_terms, trec
from helpers.datasets.table import as_posts
from helpers.datasets.wikinews import read_day


def needs(name):
    return pytest.mark.skipif(not on_disk(name), reason=f"{name} is in no mirror and not cached")


@pytest.mark.parametrize(
    ("loader", "arguments", "size", "stories", "years"),
    [
        pytest.param("load_trec", ["events"], 3711, 25, {2011, 2013}, marks=needs("trec")),
        pytest.param("load_trec", ["stories"], 28691, 223, {2011, 2013}, marks=needs("trec")),
        pytest.param("load_trec", ["events", "2011"], 1308, 10, {2011}, marks=needs("trec")),
        pytest.param("load_trec", ["events", "test"], 1674, 9, {2013}, marks=needs("trec")),
        pytest.param("load_crisislex", ["T26"], 27932, 26, {2012, 2013}, marks=needs("crisislex")),
        pytest.param("load_crisislex", ["T6"], 60078, 6, {2012, 2013}, marks=needs("crisislex")),
        pytest.param("load_wikinews", [], 4502, 947, {2022}, marks=needs("wikinews")),
        pytest.param("load_weibo", [], 15277, 30, {2024, 2025}, marks=needs("weibo")),
        pytest.param("load_worldcup", [MATCHES[-1]], 41539, 0, {2014}, marks=needs("worldcup")),
        pytest.param("load_facup", [], 6889, 0, {2012}, marks=needs("facup")),
    ],
)
def test_a_corpus_is_a_posts_table(loader, arguments, size, stories, years):
    posts = getattr(datasets, loader)(*arguments)
    assert len(posts) == posts["id"].nunique() == size
    assert (posts["story"].nunique() if "story" in posts else 0) == stories
    assert set(posts["time"].dt.year) == years
    assert posts["time"].dtype == "datetime64[us, UTC]"
    assert posts.equals(posts.sort_values(["time", "id"], ignore_index=True))
    assert not posts["text"].str.contains("&(?:amp|lt|gt|quot);").any()


def test_entities_are_decoded_and_links_left_alone():
    texts = ["a &amp; b &lt;3 &#39;c&#x27;", "&amp;amp;amp;gt;", "example.org/?a=1&copy=2", "example.org/?a&amp;copy=2"]
    posts = as_posts(pd.DataFrame({"id": range(4), "time": pd.Timestamp(0, tz="UTC"), "text": texts}))
    assert list(posts["text"]) == ["a & b <3 'c'", ">", "example.org/?a=1&copy=2", "example.org/?a&copy=2"]


def test_trec_tweets_under_two_topics(monkeypatch):
    rows = [
        ("shared", "MB112", "x"),  # clustered under a test topic, but also under a development one
        ("shared", "MB114", None),
        ("clustered", "MB112", None),
        ("clustered", "MB113", "y"),
        ("loose", "MB113", None),
        ("loose", "MB112", None),
        ("old", "MB110", "z"),
    ]
    judgements = pd.DataFrame(rows, columns=["id", "story", "event"]).assign(time=pd.Timestamp(0, tz="UTC"), text="t")
    monkeypatch.setattr(trec, "_judgements", judgements.copy)

    def stories(task, part):
        return dict(load_trec(task, part)[["id", "story"]].to_numpy())

    assert stories("stories", "development") == {"shared": "MB114", "old": "MB110"}
    assert stories("stories", "test") == {"clustered": "MB113", "loose": "MB112"}
    assert stories("events", "development") == {"old": "MB110"}
    assert stories("events", "test") == {"clustered": "MB113"}
    assert stories("events", "2013") == {"shared": "MB112", "clustered": "MB113"}


@needs("trec")
def test_trec_test_data_shares_nothing_with_development_data():
    development, test = (
        pd.concat([load_trec("events", part), load_trec("stories", part)]) for part in ("development", "test")
    )
    for column in ("id", "event", "story"):
        assert not set(development[column].dropna()) & set(test[column])


@needs("crisislex")
def test_off_topic_tweets_have_no_story():
    posts = datasets.load_crisislex("T6")
    assert 0.4 < posts["story"].isna().mean() < 0.5
    assert datasets.load_crisislex("T6", off_topic=False).equals(posts.dropna().reset_index(drop=True))


@needs("weibo")
def test_weibo_text_does_not_give_its_label_away():
    def leaks(posts):
        return sum(story.replace(" ", "") in text for story, text in zip(posts["story"], posts["text"], strict=True))

    assert leaks(datasets.load_weibo()) == 0 < leaks(datasets.load_weibo(keep_hashtag=True))


def test_a_day_of_current_events(tmp_path):
    file = tmp_path / "2022/May/3.html"
    file.parent.mkdir(parents=True)
    file.write_text(
        """<ul><li><a>Moon race</a>
        <ul><li><a>Landings</a><ul><li>A <a href="/Moon_race">probe</a> lands. <a class="external">(Wire)</a></li></ul>
        </li></ul></li><li>A bridge opens.</li></ul>"""
    )
    day = pd.Timestamp("2022-05-03", tz="UTC")
    assert list(read_day(file)) == [
        ("2022-05-03-000", day, "A probe lands.", "Moon race"),
        ("2022-05-03-001", day, "A bridge opens.", None),
    ]


@needs("worldcup")
def test_distinct_texts_interleave_simultaneous_matches():
    posts = pd.concat(map(datasets.load_worldcup, MATCHES[:4])).sort_values(["time", "id"])
    expected = posts.drop_duplicates("text", ignore_index=True).head(150_000)
    assert expected["id"].str.startswith(MATCHES[3]).any()
    assert datasets.distinct_worldcup(150_000).equals(expected)


def test_terms():
    assert parse_terms(" Kick ;[0-0  0];;\r") == (("kick",), ("0-0", "0"))
    assert parse_terms("") == ()


def test_true_topics():
    assert sum(len(load_truth(match)) for match in MATCHES) == 70
    truth = load_truth("facup")
    assert len(truth) == 13
    assert truth.loc[0, "slot"] == pd.Timestamp("2012-05-05 16:16", tz="UTC")
    assert truth.loc[0, "mandatory"] == (("kick", "kicked"),)


@pytest.mark.parametrize("load", [load_trec, load_truth, datasets.load_worldcup, datasets.load_crisislex])
def test_a_wrong_name_lists_the_choices(load):
    with pytest.raises(InputError, match="'final': choose from"):
        load("final")
