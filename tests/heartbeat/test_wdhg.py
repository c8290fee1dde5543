"""The paper's method against its equations, written out in plain Python."""

import statistics
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import InputError, TrendDetector
from helpers.heartbeat.paper.bags import paper_bags
from helpers.heartbeat.paper.graph import LINKED_WORDS, heartbeat_graph
from helpers.text.rules import TextRules

WORDS = ["ant", "bee", "cat", "dog", "eel", "fox"]
START = pd.Timestamp("2024-01-01", tz="UTC")


def posts_of(rows):
    seconds, texts = zip(*sorted(rows, key=lambda row: row[0]), strict=True)
    ids = [f"{n:04}" for n in range(len(texts))]
    return pd.DataFrame({"id": ids, "time": START + pd.to_timedelta(seconds, unit="s"), "text": texts})


def plain_graph(before, after):
    """The scores of Eqs. 1, 5 and 7 and the ranks of Eq. 12, for two lists of sets of words."""
    nodes, edges = Counter(), Counter()
    for sign, posts in ((-1, before), (1, after)):
        for post in posts:
            nodes.update(dict.fromkeys(post, sign))
            edges.update(dict.fromkeys(combinations(sorted(post), 2), sign))
    positive = {pair: weight for pair, weight in edges.items() if weight > 0}
    tc = {word: Fraction(sum(w for pair, w in positive.items() if word in pair), len(nodes)) for word in nodes}
    gf, ac = sum(nodes.values()), sum(tc[word] for word in {word for pair in positive for word in pair})
    return {"growth": gf, "centrality": ac, "product": gf * ac}, {word: tc[word] * nodes[word] for word in nodes}


def plain_wdhg(posts, slot, per_window, score, omega):
    """Algorithm 2: slot -> (heartbeat, threshold, Strong), and window -> ranked (word, rank)."""
    slots, seen = {}, set()
    for time, text in zip(posts["time"], posts["text"], strict=True):
        slots.setdefault(int(time.timestamp()) // slot, []).append(set() if text in seen else set(text.split()))
        seen.add(text)
    graphs = {n: plain_graph(slots.get(n - 1, []), slots.get(n, [])) for n in range(min(slots) + 1, max(slots) + 1)}
    beats, lists = {}, {}
    for n, (scores, ranks) in graphs.items():
        window = [float(graphs[m][0][score]) for m in graphs if m // per_window == n // per_window]
        theta = statistics.fmean(window) + omega * statistics.pstdev(window)
        strong = scores[score] >= theta - 1e-9 and scores["centrality"] > 0
        beats[n] = float(scores[score]), theta, strong
        for word, rank in ranks.items():
            if strong and rank > 0:
                merged = lists.setdefault(n // per_window, {})
                merged[word] = max(rank, merged.get(word, 0))
    return beats, {n: sorted(merged.items(), key=lambda item: (-item[1], item[0])) for n, merged in lists.items()}


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.integers(0, 99), st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join)),
        min_size=1,
        max_size=40,
    ),
    st.sampled_from([1, 2, 3, 6]),
    st.sampled_from(["growth", "centrality", "product"]),
    st.sampled_from([0, 0.6, 1]),
)
def test_equals_the_equations(rows, per_window, score, omega):
    posts = posts_of(rows)
    detector = TrendDetector(
        method="paper", slot="10s", window=f"{10 * per_window}s", score=score, omega=omega, top=4, language="en"
    )
    trends = detector.fit_predict(posts)
    beats, lists = plain_wdhg(posts, 10, per_window, score, omega)

    first, *slots = trends.heartbeat.itertuples()
    assert pd.isna(first.heartbeat) and not first.flagged
    assert [int(row.slot_start.timestamp()) // 10 for row in slots] == list(beats)
    for row, (heartbeat, theta, strong) in zip(slots, beats.values(), strict=True):
        assert (row.heartbeat, row.threshold, row.flagged) == (
            pytest.approx(heartbeat),
            pytest.approx(theta, abs=1e-9),
            strong,
        )
    found = [
        (int(row.window_start.timestamp()) // (10 * per_window), row.rank, row.keyword, row.score)
        for row in trends.keywords.itertuples()
    ]
    assert found == [
        (window, place, word, pytest.approx(float(rank)))
        for window, ranked in lists.items()
        for place, (word, rank) in enumerate(ranked[:4], 1)
    ]


def graph_of(before, after):
    bags = paper_bags([*before, *after], TextRules.of("en", None))
    return heartbeat_graph(bags.between(0, len(before)), bags.between(len(before), len(bags)))


def test_worked_example():
    graph = graph_of(["ant bee", "bee cat"], ["cat dog", "dog cat eel"])
    assert graph.weights.tolist() == [-1, -2, 1, 2, 1]
    assert graph.centrality.tolist() == pytest.approx([0, 0, 3 / 5, 3 / 5, 2 / 5])
    assert (graph.growth_factor, graph.aggregated_centrality) == (1, pytest.approx(8 / 5))
    assert graph.ranks.tolist() == pytest.approx([0, 0, 3 / 5, 6 / 5, 2 / 5])


def test_preprocessing():
    bags = paper_bags(
        ["The #Dam at Muli is BREAKING!!! http://t.co/abc", "RT @ana: the dam at Muli is breaking", "大坝决堤了"]
    )
    rows = [bags.names[bags.between(n, n + 1).ids].tolist() for n in range(3)]
    assert rows == [["dam", "muli", "breaking"], [], ["大坝", "决堤"]]


def test_keywords_are_grouped_by_the_edges_that_grew():
    graph = graph_of(["ant fox"], ["ant bee", "bee ant cat", "dog eel", "eel dog", "fox ant"])
    topics = graph.topics(["ant", "dog", "unknown", "bee", "eel", "fox"])
    assert topics == [["ant", "bee"], ["dog", "eel"], ["fox"]]


def test_slots_left_unlisted_count_in_the_threshold(monkeypatch):
    posts = posts_of([(0, "ant bee"), (1, "cat dog"), (40, "eel fox ant"), (41, "eel fox"), (130, "bee cat")])
    detector = TrendDetector(method="paper", slot="1s", window="1min")
    whole = detector.fit_predict(posts).heartbeat.set_index("slot_start")
    monkeypatch.setattr("helpers.heartbeat.clock._MOST_ROWS", 10)
    short = detector.fit_predict(posts).heartbeat.set_index("slot_start")
    assert len(short) < 10 < len(whole)
    pd.testing.assert_frame_equal(short, whole.loc[short.index])


def test_a_long_post_counts_all_its_words_and_links_the_first():
    graph = graph_of([], [" ".join(f"word{n}" for n in range(10_000))])
    assert graph.growth_factor == 10_000 and len(graph.after.edges) == LINKED_WORDS * (LINKED_WORDS - 1) // 2


def test_a_slot_with_too_many_pairs_is_refused(monkeypatch):
    monkeypatch.setattr("helpers.heartbeat.paper.graph.MOST_PAIRS", 5)
    with pytest.raises(InputError, match=r"6 pairs of words.*shorter --slot"):
        graph_of([], ["bee cat dog eel"])


def test_presets():
    detector = TrendDetector.preset("supertuesday", top=5)
    assert (detector.method, detector.slot, detector.window, detector.omega, detector.top) == (
        "paper",
        "10min",
        "1h",
        0.6,
        5,
    )
