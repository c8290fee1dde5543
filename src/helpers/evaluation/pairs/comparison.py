"""Run methods on a pair classification task, all under one tuning budget, and keep what the figures need."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import call
from time import process_time
from typing import NamedTuple

import pandas as pd

from helpers.core.baseline import Baseline
from helpers.core.errors import InputError
from helpers.core.progress import progress
from helpers.core.search import Settings, combinations, search
from helpers.evaluation.folds import jackknife
from helpers.gcn.problem import TEST, Judge, Problem, answer_scores

BUDGET = 2  # the settings that a method may try


@dataclass(frozen=True)
class PairRun:
    scores: dict[str, float]
    history: pd.DataFrame
    weights: dict[str, float]
    folds: pd.DataFrame


class Results(NamedTuple):
    """Each has the columns `task`, `method` and `seed`."""

    scores: pd.DataFrame  # a row a run, at its best development epoch
    curves: pd.DataFrame  # a row for each epoch of a run
    weights: pd.DataFrame  # a row for each path of a run
    folds: pd.DataFrame  # a row for each fold of a run's test pairs, as `folds.lead` takes them


def run(method: Baseline, problem: Problem, settings: Settings, seed: int) -> PairRun:
    """Fit once and score. `seconds` is the CPU time of both."""
    began = process_time()
    fitted = method(replace(problem, seed=seed), **settings)
    scores = {**settings, "development": problem.development_accuracy(fitted.judge)}
    scores |= problem.test_scores(fitted.judge) | fitted.facts
    scores["seconds"] = process_time() - began
    return PairRun(scores, fitted.history, fitted.weights, scores_by_fold(fitted.judge, problem))


def scores_by_fold(judge: Judge, problem: Problem) -> pd.DataFrame:
    """The test scores as a jackknife over the anchors' stories."""
    pairs, stories = problem.pairs(TEST), problem.labels if problem.stories is None else problem.stories
    said = judge(pairs.left, pairs.right) > 0
    return jackknife(lambda kept: answer_scores(said[kept], pairs.same[kept]), stories[pairs.left])


def tuned_runs(
    method: Baseline, problem: Problem, seeds: Sequence[int], cached: Callable[..., PairRun]
) -> list[PairRun]:
    """A run for each seed, at the settings with the best development accuracy at the first seed."""
    if not 1 <= (count := len(combinations(method.grid))) <= BUDGET:
        raise InputError(f"{method.name} has {count} settings; each may try 1 to {BUDGET}")
    tried = {}

    def accuracy(settings: Settings) -> float:
        tried[repr(settings)] = cached(run, method, problem, settings, seeds[0])
        return tried[repr(settings)].scores["development"]

    best, _ = search(accuracy, method.grid, budget=BUDGET)[0]
    return [tried[repr(best)], *(cached(run, method, problem, best, seed) for seed in seeds[1:])]


def compare(
    methods: Iterable[Baseline],
    problems: Sequence[Problem],
    seeds: Sequence[int],
    *,
    cached: Callable[..., PairRun] = call,
) -> Results:
    """Choose each method's setting by development accuracy at the first seed, then run it at every seed.

    Pass a notebook's `task.cached`, and each run is stored by itself.
    """
    scores, curves, weights, folds = [], [], [], []
    for method, problem in progress([(method, problem) for method in methods for problem in problems], "Methods"):
        for seed, result in zip(seeds, tuned_runs(method, problem, seeds, cached), strict=True):
            key = {"task": problem.name, "method": method.name, "seed": seed}
            scores.append(key | result.scores | {"rebuilt": method.rebuilt})
            curves += [key | row for row in result.history.to_dict("records")]
            weights += [key | {"path": path, "weight": weight} for path, weight in result.weights.items()]
            folds += [key | row for row in result.folds.to_dict("records")]
    return Results(*map(pd.DataFrame, (scores, curves, weights, folds)))
