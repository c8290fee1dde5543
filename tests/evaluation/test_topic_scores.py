import pandas as pd
import pytest

from helpers.datasets import parse_terms
from helpers.evaluation.topics.scores import (
    Answer,
    count_hits,
    keyword_counts,
    leave_one_out,
    micro_average,
    similarity,
    topic_counts,
    with_intervals,
)

GOAL = parse_terms("ramires;[goal scores]"), parse_terms("chelsea")
CARD = parse_terms("mikel;[yellow booked]"), parse_terms("foul")


@pytest.mark.parametrize(
    ("k", "counts"), [(1, (0, 2, 1, 1)), (3, (0, 2, 2, 3)), (4, (1, 2, 3, 4)), (10, (1, 2, 4, 10))]
)
def test_k_counts_keywords(k, counts):
    assert keyword_counts(["chelsea", "wow", "scores", "ramires", "mikel", "yelow"], [GOAL, CARD], k) == counts


@pytest.mark.parametrize(("k", "counts"), [(2, (0, 2, 0, 0)), (3, (1, 2, 3, 4)), (5, (2, 2, 5, 6))])
def test_k_counts_topics(k, counts):
    topics = [
        ["ramires", "wow"],
        ["goal"],
        ["ramirez", "goal", "chelsea", "yes"],
        ["mikel", "yelow"],
        ["ramires", "goal"],
    ]
    assert topic_counts(topics, [GOAL, CARD], k) == counts


def test_similarity():
    assert [
        similarity(*pair) for pair in [("kitten", "sitting"), ("goal", "goals"), ("", "ab"), ("a", "a")]
    ] == pytest.approx([4 / 7, 0.8, 0, 1])


def test_the_average_is_over_topics_and_an_unanswered_slot_counts():
    one, two = pd.to_datetime(["2012-05-05 16:26", "2012-05-05 16:53"], utc=True)
    truth = pd.DataFrame([(one, *GOAL), (one, *CARD), (two, *CARD)], columns=["slot", "mandatory", "optional"])
    counts = count_hits({one: Answer(["ramires", "goal", "mikel", "booked"])}, truth, ks=[4])
    assert micro_average(counts).to_numpy().tolist() == [["keywords", 4, 2 / 3, 0.5], ["topics", 4, 0, 0]]


def test_the_interval_is_the_binomial_one():
    counts = pd.DataFrame(
        {"protocol": "keywords", "K": 2, "recalled": [0, 1] * 200, "topics": 1, "correct": 1, "keywords": 2}
    )
    row = with_intervals(counts).iloc[0]
    assert (row["T-Recall low"], row["T-Recall high"]) == pytest.approx((0.451, 0.549), abs=0.008)
    assert row["K-Precision low"] == row["K-Precision high"] == 0.5


def test_a_stream_has_no_say_in_its_own_setting():
    recalled = {("a", "x"): 9, ("a", "y"): 0, ("b", "x"): 1, ("b", "y"): 2, ("c", "x"): 1, ("c", "y"): 2}
    rows = [
        ("m", *key, protocol, k, hits, 9, 0, k)
        for key, hits in recalled.items()
        for protocol in ("keywords", "topics")
        for k in (2, 4, 10)
    ]
    counts = pd.DataFrame(
        rows, columns=["method", "stream", "setting", "protocol", "K", "recalled", "topics", "correct", "keywords"]
    )
    assert leave_one_out(counts).groupby("stream")["setting"].agg(set).to_dict() == {"a": {"y"}, "b": {"x"}, "c": {"x"}}
