"""Tune and score similarity measures under DBSCAN and under K-means (Peng et al., Tables IV and V)."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import product
from operator import call
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.method import LEVELS, SINGLETONS
from helpers.baselines.similarity.clusterers import dbscan, kernel_k_means, single_linkage, thresholds
from helpers.baselines.similarity.measure import Measure
from helpers.core.progress import progress
from helpers.core.search import Settings, search, spell
from helpers.evaluation.clustering.comparison import BUDGET as THRESHOLD_BUDGET
from helpers.evaluation.clustering.comparison import WARM_UP, scored, summarise
from helpers.events.scores import cluster_scores

BUDGET = 4  # settings of a measure; under DBSCAN each gets the detection methods' number of trials for its threshold
CLUSTERERS = ("DBSCAN", "K-means")
CASES = tuple(product(CLUSTERERS, LEVELS))


class Choice(NamedTuple):
    settings: Settings
    threshold: float | None  # of DBSCAN
    score: float  # development AMI


def _tune_threshold(tree: np.ndarray, truth: pd.Series) -> tuple[float, float]:
    def score(settings: Settings) -> float:
        return cluster_scores(truth, dbscan(tree, **settings))["AMI"]

    best, ami = search(score, {"threshold": thresholds(tree)}, budget=THRESHOLD_BUDGET)[0]
    return best["threshold"], ami


def tune_measure(
    measure: Measure, posts: pd.DataFrame, *, budget: int = BUDGET, seed: int = 0
) -> dict[tuple[str, str], Choice]:
    """By clusterer and level, the choice with the highest AMI on these development posts."""
    corpus = Corpus(posts, seed=seed)
    choices: dict[tuple[str, str], list[Choice]] = {case: [] for case in CASES}

    def attempt(settings: Settings) -> float:
        matrix = measure.matrix(corpus, settings)
        tree = single_linkage(matrix)
        for level in LEVELS:
            choices["DBSCAN", level].append(Choice(settings, *_tune_threshold(tree, posts[level])))
            labels = kernel_k_means(matrix, posts[level].nunique(), seed=seed)
            choices["K-means", level].append(Choice(settings, None, cluster_scores(posts[level], labels)["AMI"]))
        return sum(tried[-1].score for tried in choices.values())

    search(attempt, measure.grid, budget=budget)
    return {case: max(tried, key=lambda choice: choice.score) for case, tried in choices.items()}


def evaluate_measure(
    measure: Measure, choices: dict[tuple[str, str], Choice], posts: pd.DataFrame, *, seeds: Sequence[int] = (0,)
) -> pd.DataFrame:
    """A row for each clusterer, level and seed. CPU seconds run from the texts to the labels."""
    measure.matrix(Corpus(posts.head(WARM_UP)), choices[CASES[0]].settings)

    @cache
    def timed_matrix(seed: int, settings: tuple[tuple[str, Any], ...]) -> tuple[np.ndarray, float]:
        corpus, began = Corpus(posts, seed=seed), process_time()
        return measure.matrix(corpus, dict(settings)), process_time() - began + corpus.saved_seconds

    rows = []
    for (clusterer, level), (settings, threshold, _) in choices.items():
        for seed in seeds if measure.seeded or threshold is None else seeds[:1]:
            matrix, seconds = timed_matrix(seed if measure.seeded else seeds[0], tuple(settings.items()))
            began = process_time()
            if threshold is None:
                labels = kernel_k_means(matrix, posts[level].nunique(), seed=seed)
            else:
                labels = dbscan(single_linkage(matrix), threshold)
            run = scored(posts[level], labels, seconds + process_time() - began)
            rows.append({"clusterer": clusterer, "level": level, **run})
    return pd.DataFrame(rows)


def compare_measures(
    measures: Iterable[Measure],
    development: pd.DataFrame,
    test: pd.DataFrame,
    *,
    budget: int = BUDGET,
    seeds: Sequence[int] = (0, 1, 2),
    cached: Callable[..., Any] = call,
) -> pd.DataFrame:
    """A row for each `clusterer`, `level` and `method`, as `compare` gives. Both tables need `event` and `story`.

    K-means is told the true number of groups.
    """
    rows: dict[tuple[str, str], list[dict[str, Any]]] = {case: [] for case in CASES}
    for measure in progress(list(measures), "Measures"):
        choices = cached(tune_measure, measure, development, budget=budget, seed=seeds[0])
        runs = cached(evaluate_measure, measure, choices, test, seeds=seeds).groupby(["clusterer", "level"])
        for case, (settings, threshold, ami) in choices.items():
            chosen = spell(settings if threshold is None else {**settings, "threshold": threshold})
            summary = summarise(runs.get_group(case))
            rows[case].append({"method": measure.name, **summary, "settings": chosen, "development AMI": ami})
    for (_, level), table in rows.items():
        table.append({"method": SINGLETONS.name, **scored(test[level], np.arange(len(test)), 0.0), "settings": ""})
    return pd.DataFrame(
        [{"clusterer": c, "level": level, **row} for (c, level), table in rows.items() for row in table]
    )
