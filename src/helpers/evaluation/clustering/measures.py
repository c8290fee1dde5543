"""Tune and score similarity measures under DBSCAN and under K-means (Peng et al., Tables IV and V)."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, product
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
from helpers.evaluation.clustering.runs import WARM_UP, scored_by_fold, summarise
from helpers.events.scores import cluster_scores

BUDGET = 4  # settings of a measure; under DBSCAN each gets the detection methods' number of trials for its threshold
KEYS = ("clusterer", "level", "method")
CLUSTERERS = ("DBSCAN", "K-means")


class Choice(NamedTuple):
    settings: Settings
    threshold: float | None  # of DBSCAN
    score: float  # development AMI


def _levels(posts: pd.DataFrame) -> list[str]:
    return [level for level in LEVELS if level in posts]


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
    choices: dict[tuple[str, str], list[Choice]] = {case: [] for case in product(CLUSTERERS, _levels(posts))}

    def attempt(settings: Settings) -> float:
        matrix = measure.matrix(corpus, settings)
        tree = single_linkage(matrix)
        for level in _levels(posts):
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
    measure.matrix(Corpus(posts.head(WARM_UP)), next(iter(choices.values())).settings)

    @lru_cache(1)  # a matrix is large, so the runs that share one follow each other
    def timed_matrix(seed: int, settings: tuple[tuple[str, Any], ...]) -> tuple[np.ndarray, float]:
        corpus, began = Corpus(posts, seed=seed), process_time()
        return measure.matrix(corpus, dict(settings)), process_time() - began + corpus.saved_seconds

    rows = []
    runs = [
        (seed if measure.seeded else seeds[0], tuple(settings.items()), seed, case)
        for case, (settings, threshold, _) in choices.items()
        for seed in (seeds if measure.seeded or threshold is None else seeds[:1])
    ]
    for matrix_seed, settings, seed, (clusterer, level) in sorted(runs, key=repr):
        matrix, seconds = timed_matrix(matrix_seed, settings)
        began, threshold = process_time(), choices[clusterer, level].threshold
        if threshold is None:
            labels = kernel_k_means(matrix, posts[level].nunique(), seed=seed)
        else:
            labels = dbscan(single_linkage(matrix), threshold)
        run = scored_by_fold(posts, level, labels, seconds + process_time() - began)
        rows.append({"clusterer": clusterer, "level": level, "seed": seed, **run})
    return pd.DataFrame(rows)


def run_measures(
    measures: Iterable[Measure],
    development: pd.DataFrame,
    test: pd.DataFrame,
    *,
    budget: int = BUDGET,
    seeds: Sequence[int] = (0, 1, 2),
    cached: Callable[..., Any] = call,
) -> pd.DataFrame:
    """The runs behind `compare_measures`: a row for each clusterer, level, measure and seed."""
    rows: dict[tuple[str, str], list[dict[str, Any]]] = {case: [] for case in product(CLUSTERERS, _levels(test))}
    for measure in progress(list(measures), "Measures"):
        choices = cached(tune_measure, measure, development, budget=budget, seed=seeds[0])
        for run in cached(evaluate_measure, measure, choices, test, seeds=seeds).to_dict("records"):
            settings, threshold, ami = choices[case := (run["clusterer"], run["level"])]
            chosen = spell(settings if threshold is None else {**settings, "threshold": threshold})
            facts = {"method": measure.name, "rebuilt": measure.rebuilt, "settings": chosen, "development AMI": ami}
            rows[case].append(run | facts)
    for clusterer, level in rows:
        facts = {"clusterer": clusterer, "level": level, "method": SINGLETONS.name, "seed": seeds[0], "rebuilt": False}
        rows[clusterer, level].append(facts | {"settings": ""} | scored_by_fold(test, level, np.arange(len(test)), 0.0))
    return pd.DataFrame(chain(*rows.values()))


def compare_measures(
    measures: Iterable[Measure], development: pd.DataFrame, test: pd.DataFrame, **options: Any
) -> pd.DataFrame:
    """Tune each measure on the development posts, and score it on the test posts under DBSCAN and K-means.

    Parameters
    ----------
    measures : iterable of Measure
    development, test : DataFrame
        Posts with `event`, `story` or both, and about equally many. K-means is told the true number of groups.
    budget : int, default 4
        The settings that a measure may try.
    seeds, cached
        As for `compare`.

    Returns
    -------
    DataFrame
        A row for each `clusterer`, `level` and `method`.
    """
    return summarise(run_measures(measures, development, test, **options), KEYS)
