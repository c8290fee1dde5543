import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from scipy.stats import chisquare
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_mutual_info_score

from helpers.core.errors import InputError
from helpers.datasets import load_truth, simulate, simulate_live


@pytest.fixture(scope="module")
def feed():
    return simulate()


def words(texts):
    return texts.str.lower().str.findall(r"[a-z]+").map(set)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sampled_from([simulate, simulate_live]), st.integers(100, 700), st.integers(0, 999), st.integers(1, 2000))
def test_any_stream_is_a_posts_table(make, n, seed, hours):
    posts, knowledge, truth = make(n, seed=seed, span=f"{hours}h")
    assert list(posts) == ["id", "time", "text", "user", "event", "story"]
    assert len(posts) == posts["id"].nunique() == n
    assert posts.equals(posts.sort_values(["time", "id"], ignore_index=True))
    assert posts["time"].max() - posts["time"].min() <= pd.Timedelta(hours=hours)
    assert posts[["text", "user"]].notna().all(axis=None)
    assert not posts["text"].str.contains(r"[{}]|  |^ | $").any()
    assert posts["event"].isna().equals(posts["story"].isna())
    assert (posts.groupby("event")["story"].nunique() == 1).all()
    assert {*knowledge.aliases["id"], *knowledge.relations["tail"]} <= set(knowledge.entities["id"])
    assert truth.dtypes.equals(load_truth("facup").dtypes)


@pytest.mark.parametrize("make", [simulate, simulate_live])
def test_the_seed_decides_everything(make):
    first, again, other = make(500, seed=1), make(500, seed=1), make(500, seed=2)
    assert first.posts.equals(again.posts)
    assert first.truth.equals(again.truth)
    assert all(rows.equals(again.knowledge.tables[name]) for name, rows in first.knowledge.tables.items())
    assert not first.posts["text"].equals(other.posts["text"])


def test_many_tiny_events_a_few_large_ones_and_chatter(feed):
    sizes = feed.posts["event"].value_counts()
    assert sizes.median() == 1
    assert 3 <= (sizes > 40).sum() <= 10
    assert feed.posts["story"].nunique() < len(sizes) / 5
    assert feed.posts["event"].isna().mean() == 0.25


def test_a_retweet_repeats_an_earlier_post_of_its_event(feed):
    seen, retweets = set(), 0
    for post in feed.posts.fillna("").itertuples():
        if match := re.fullmatch(r"RT @(\w+): (.*)", post.text):
            retweets += 1
            assert (match[1], match[2], post.event) in seen
        seen.add((post.user, post.text, post.event))
    assert retweets > 300


def test_the_knowledge_base_is_ambiguous_and_incomplete(feed):
    aliases = feed.knowledge.aliases["alias"]
    assert aliases.duplicated().any()
    assert 0.5 < feed.posts["text"].str.extract(r"\bas ([A-Z][a-z]+) [a-z]")[0].dropna().isin(aliases).mean() < 0.95


def test_friends_post_about_the_same_stories(feed):
    stories = feed.posts.dropna().groupby("user")["story"].agg(set)
    pairs = feed.knowledge.follows[feed.knowledge.follows.isin(set(stories.index)).all(axis=1)]

    def shared(others):
        return np.mean([bool(stories[a] & stories[b]) for a, b in zip(pairs["user"], others, strict=True)])

    assert shared(pairs["follows"]) > 1.5 * shared(pairs["follows"].sample(frac=1, random_state=0))


def test_a_larger_feed_has_more_of_everything_and_a_daily_rhythm(feed):
    posts = simulate(30_000).posts
    for column in ("user", "event", "story"):
        assert posts[column].nunique() > 4 * feed.posts[column].nunique()
    assert len(set().union(*words(posts["text"]))) > 3 * len(set().union(*words(feed.posts["text"])))
    hours = posts["time"].dt.hour
    assert hours.between(14, 17).sum() > 2.5 * hours.between(2, 5).sum()


def test_tfidf_clustering_is_good_but_far_from_perfect(feed):
    posts = feed.posts.dropna()
    vectors = TfidfVectorizer(stop_words="english").fit_transform(posts["text"])
    tree = linkage(squareform(1 - (vectors @ vectors.T).toarray(), checks=False).clip(0), "average")
    scores = [adjusted_mutual_info_score(posts["event"], fcluster(tree, cut, "distance")) for cut in (0.8, 0.85, 0.9)]
    assert 0.6 < max(scores) < 0.8


@pytest.mark.parametrize(("make", "length"), [(simulate, "6h"), (simulate_live, "1min")])
def test_true_keywords_rise_at_their_slot(make, length):
    posts, _, truth = make()
    bags = words(posts["text"])
    rises = []
    for slot, mandatory, _ in truth.itertuples(index=False):
        times = posts["time"][[all(bag.intersection(term) for term in mandatory) for bag in bags]]
        before, after = (
            times.between(slot + k * pd.Timedelta(length), slot + (k + 1) * pd.Timedelta(length)) for k in (-1, 0)
        )
        rises.append(after.sum() > 2 * before.sum())
    assert len(rises) > 10
    assert all(rises)


def test_live_bursts_vary_in_strength():
    posts = simulate_live().posts
    sizes = posts["event"].value_counts()
    assert len(sizes) == 12
    assert sizes.max() > 10 * sizes.min()
    assert posts["text"].str.contains(r"#\w+Awards").mean() > 0.8


def test_without_bursts_the_stream_is_steady():
    posts, _, truth = simulate_live(bursts=0)
    assert truth.empty
    assert posts["event"].isna().all()
    assert chisquare(posts["time"].dt.floor("min").value_counts()).pvalue > 0.01


@pytest.mark.parametrize(
    ("make", "options", "message"),
    [
        (simulate, {"n_posts": 5}, "at least 100 posts"),
        (simulate, {"seed": -1}, "seed"),
        (simulate, {"span": "soon"}, "not a span"),
        (simulate_live, {"span": "10min"}, "room for 0 to 5 bursts"),
    ],
)
def test_bad_options(make, options, message):
    with pytest.raises(InputError, match=message):
        make(**options)
