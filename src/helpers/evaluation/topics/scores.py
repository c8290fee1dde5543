"""T-Recall@K and K-Precision@K (Saeed et al., §3.2), under two protocols that must not be mixed.

- "keywords": K counts the keywords of one ranked list, as in the authors' demo. Words must match exactly.
- "topics": K counts topics, as in Aiello et al. 2013. Words match at a Levenshtein similarity of 0.8.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.datasets.topics import Terms

KS = tuple(range(2, 21, 2))
PROTOCOLS = ("keywords", "topics")
METRICS = {"T-Recall": ("recalled", "topics"), "K-Precision": ("correct", "keywords")}  # hits, and out of how many
_COUNTS = ["recalled", "topics", "correct", "keywords"]

TrueTopic = tuple[Terms, Terms]  # mandatory, optional


class Answer(NamedTuple):
    """What a method says of one window, best first, in the form that each protocol reads."""

    keywords: Sequence[str] = ()
    topics: Sequence[Sequence[str]] = ()


def keyword_counts(keywords: Sequence[str], truth: Sequence[TrueTopic], k: int) -> tuple[int, int, int, int]:
    """True topics recalled, true topics, correct keywords and keywords asked for: a place left empty is wrong.

    A topic is recalled if the first `k` keywords hold all its mandatory terms. Any term of any topic is correct.

    >>> keyword_counts(["drogba", "wow", "goal"], [((("drogba",), ("goal", "scores")), (("chelsea",),))], 2)
    (0, 1, 1, 2)
    """
    top = set(keywords[:k])
    recalled = sum(all(top.intersection(term) for term in mandatory) for mandatory, _ in truth)
    terms = {word for mandatory, optional in truth for term in mandatory + optional for word in term}
    return recalled, len(truth), len(top & terms), k


def topic_counts(topics: Sequence[Sequence[str]], truth: Sequence[TrueTopic], k: int) -> tuple[int, int, int, int]:
    """As `keyword_counts`, where one of the first `k` topics must hold all of a true topic's mandatory terms.

    Precision is over the words of the first topic that does: others may be real news that the truth does not list.
    """
    recalled = correct = keywords = 0
    for mandatory, optional in truth:
        for topic in topics[:k]:
            if all(any(_names(word, term) for word in topic) for term in mandatory):
                recalled, keywords = recalled + 1, keywords + len(topic)
                correct += sum(any(_names(word, term) for term in mandatory + optional) for word in topic)
                break
    return recalled, len(truth), correct, keywords


def similarity(a: str, b: str) -> float:
    """One minus the Levenshtein distance over the longer length.

    >>> similarity("ramires", "ramirez") > 0.8 > similarity("goal", "goat")
    True
    """
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(row[j] + 1, above[j + 1] + 1, above[j] + (x != y)))
    return 1 - row[-1] / max(len(a), len(b), 1)


@lru_cache(maxsize=2**17)
def _names(word: str, term: tuple[str, ...]) -> bool:
    return any(similarity(word, spelling) >= 0.8 - 1e-9 for spelling in term)


def count_hits(answers: Mapping[pd.Timestamp, Answer], truth: pd.DataFrame, *, ks: Iterable[int] = KS) -> pd.DataFrame:
    """A row for each true slot, protocol and K, with `recalled, topics, correct, keywords`.

    `truth` is as `load_truth` gives it. A slot that has no answer misses everything.
    """
    slots: dict[pd.Timestamp, list[TrueTopic]] = {}
    for slot, mandatory, optional in zip(truth["slot"], truth["mandatory"], truth["optional"], strict=True):
        slots.setdefault(slot, []).append((mandatory, optional))
    rows = []
    for k in ks:
        for slot, topics in slots.items():
            answer = answers.get(slot, Answer())
            rows.append((slot, "keywords", k, *keyword_counts(answer.keywords, topics, k)))
            rows.append((slot, "topics", k, *topic_counts(answer.topics, topics, k)))
    return pd.DataFrame(rows, columns=["slot", "protocol", "K", *_COUNTS])


def micro_average(counts: pd.DataFrame, by: Sequence[str] = ()) -> pd.DataFrame:
    """Both metrics for each protocol, K and value of the columns `by`: all hits over all chances, or 0 without any."""
    sums = counts.groupby([*by, "protocol", "K"], sort=False)[_COUNTS].sum()
    scores = {name: sums[hits] / sums[chances].clip(lower=1) for name, (hits, chances) in METRICS.items()}
    return pd.DataFrame(scores).reset_index()


def with_intervals(counts: pd.DataFrame, by: Sequence[str] = (), *, draws: int = 1000, seed: int = 0) -> pd.DataFrame:
    """`micro_average`, with `T-Recall low`, `T-Recall high` and so on: 95% intervals from resampling the slots."""
    intervals = []
    for _, group in counts.groupby([*by, "protocol", "K"], sort=False):
        picks = np.random.default_rng(seed).integers(len(group), size=(draws, len(group)))
        row = {}
        for name, (hits, chances) in METRICS.items():
            drawn = group[hits].to_numpy()[picks].sum(1) / np.maximum(group[chances].to_numpy()[picks].sum(1), 1)
            row[f"{name} low"], row[f"{name} high"] = np.quantile(drawn, [0.025, 0.975])
        intervals.append(row)
    return micro_average(counts, by).join(pd.DataFrame(intervals))


def headline(counts: pd.DataFrame, by: Sequence[str], protocol: str = "keywords") -> pd.DataFrame:
    """T-Recall at 2, 4, 10 and 20 and K-Precision at 2, with a row for each value of the columns `by`."""
    scores = micro_average(counts[counts["protocol"] == protocol], by).set_index(list(by))
    wanted = [("T-Recall", 2), ("T-Recall", 4), ("T-Recall", 10), ("T-Recall", 20), ("K-Precision", 2)]
    return pd.DataFrame({f"{name}@{k}": scores.loc[scores["K"] == k, name] for name, k in wanted})


def choose_on(development: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """The rows of `test` for each method's best `setting` on `development`, under each protocol.

    Best is the highest T-Recall@4 + T-Recall@10 + K-Precision@2, and the first of equals.
    """
    by = ["method", "setting"]
    tables = pd.concat({name: headline(development, by, name) for name in PROTOCOLS}, names=["protocol"])
    merit = tables[["T-Recall@4", "T-Recall@10", "K-Precision@2"]].sum(axis=1).round(9)
    chosen = merit.groupby(["protocol", "method"]).idxmax()
    return test[pd.MultiIndex.from_frame(test[["protocol", *by]]).isin(list(chosen))]


def leave_one_out(counts: pd.DataFrame) -> pd.DataFrame:
    """Each `stream`'s rows for the settings that do best on all the other streams."""
    streams = counts.groupby("stream", sort=False)
    return pd.concat(choose_on(counts[counts["stream"] != name], own) for name, own in streams)
