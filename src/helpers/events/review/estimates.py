"""From judged pairs to precision and recall with intervals, and to the agreement between judges."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.events.review.pairs import TOGETHER

TAIL = 0.025  # on each side of a 95% interval
DRAWS = 20_000
JEFFREYS = 0.5  # the prior's weight on each answer
FALL = 2  # by how much the rate of misses is expected to fall from one band to the next


class Proportion(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return "unknown" if np.isnan(self.value) else f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f})"


UNKNOWN = Proportion(np.nan, np.nan, np.nan)


def precision_and_recall(strata: np.ndarray, same: np.ndarray, sizes: Sequence[float]) -> tuple[Proportion, Proportion]:
    """Of all pairs, from each answered pair's stratum and answer. A figure is UNKNOWN if a stratum of it has no answer.

    Each answer is weighted by the pairs that it stands for. Precision has Clopper and Pearson's interval.
    """
    size = np.array(sizes, float)
    asked, yes = np.bincount(strata, minlength=len(size)), np.bincount(strata, same, minlength=len(size))
    precision = _proportion(yes[TOGETHER], asked[TOGETHER]) if asked[TOGETHER] else UNKNOWN
    if not (asked[size > 0].all() and yes.any()):
        return precision, UNKNOWN
    true_pairs = size * yes / np.maximum(asked, 1)
    recall = float(true_pairs[TOGETHER] / true_pairs.sum())
    low, high = _recall_interval(yes, asked - yes, size)
    return precision, Proportion(recall, min(low, recall), max(high, recall))


def _proportion(yes: float, asked: float) -> Proportion:
    from scipy.special import betaincinv  # which a detection need not load

    low = betaincinv(yes, asked - yes + 1, TAIL) if yes else 0
    high = betaincinv(yes + 1, asked - yes, 1 - TAIL) if yes < asked else 1
    return Proportion(float(yes / asked), float(low), float(high))


def _recall_interval(yes: np.ndarray, no: np.ndarray, size: np.ndarray) -> tuple[float, float]:
    """From draws of each stratum's rate: the low end counts the most misses, and the high end the fewest.

    A few answers of "no" say little about a band of millions of pairs. So the prior of a band without any "yes" has
    its mean at the rate of the band before, over FALL.
    """
    random = np.random.default_rng(0)
    found = size[TOGETHER] * random.beta(yes[TOGETHER] + JEFFREYS, no[TOGETHER] + JEFFREYS, DRAWS)
    fewest, most, expected = np.zeros(DRAWS), np.zeros(DRAWS), 0.5
    for band in range(TOGETHER + 1, len(size)):
        prior_no = JEFFREYS if yes[band] else JEFFREYS * (1 - expected) / expected
        most += size[band] * random.beta(yes[band] + JEFFREYS, no[band] + prior_no, DRAWS)
        if yes[band]:
            fewest += size[band] * random.beta(yes[band], no[band] + JEFFREYS, DRAWS)
        expected = (yes[band] + JEFFREYS) / (yes[band] + no[band] + JEFFREYS + prior_no) / FALL
    return float(np.quantile(found / (found + most), TAIL)), float(np.quantile(found / (found + fewest), 1 - TAIL))


def cohens_kappa(first: pd.Series, second: pd.Series) -> float:
    """Of two judges' answers, 1 or 0, to the same pairs. NaN where chance alone would make them agree on all."""
    chance = first.mean() * second.mean() + (1 - first.mean()) * (1 - second.mean())
    return ((first == second).mean() - chance) / (1 - chance) if chance < 1 else np.nan


def krippendorffs_alpha(answers: pd.DataFrame) -> float:
    """Of pairs x judges, with 1, 0 or NaN for no answer. NaN where the answers that can be compared are all alike."""
    shared = answers[answers.count(axis=1) > 1]
    judges, yes = shared.count(axis=1), shared.sum(axis=1)
    observed = (yes * (judges - yes) / (judges - 1)).sum()
    expected = yes.sum() * (judges - yes).sum() / (judges.sum() - 1)
    return float(1 - observed / expected) if expected else np.nan
