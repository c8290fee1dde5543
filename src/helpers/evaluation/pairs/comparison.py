"""Run methods on a pair classification task, all under one tuning budget, and keep what the figures need."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import call
from time import process_time
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.core.errors import InputError
from helpers.core.progress import progress
from helpers.gcn.methods import Method
from helpers.gcn.problem import Problem

MOST_SETTINGS = 2


@dataclass(frozen=True)
class Run:
    scores: dict[str, float]
    history: pd.DataFrame
    weights: dict[str, float]


class Results(NamedTuple):
    """Each has the columns `task`, `method` and `seed`."""

    scores: pd.DataFrame  # a row a run, at its best development epoch
    curves: pd.DataFrame  # a row for each epoch of a run
    weights: pd.DataFrame  # a row for each path of a run


def run(method: Method, problem: Problem, setting: float, seed: int) -> Run:
    """Fit once and score. `seconds` is the CPU time of both."""
    began = process_time()
    fitted = method.fit(problem, setting, seed)
    scores = {"setting": setting, "development": problem.development_accuracy(fitted.judge)}
    scores |= problem.test_scores(fitted.judge) | fitted.facts
    return Run(scores | {"seconds": process_time() - began}, fitted.history, fitted.weights)


def compare(
    methods: Iterable[Method], problems: Sequence[Problem], seeds: Sequence[int], *, cached: Callable[..., Run] = call
) -> Results:
    """Choose each method's setting by development accuracy at the first seed, then run it at every seed.

    Pass a notebook's `task.cached`, and each run is stored by itself.
    """
    scores, curves, weights = [], [], []
    for method, problem in progress([(method, problem) for method in methods for problem in problems], "Methods"):
        if not 1 <= len(method.settings) <= MOST_SETTINGS:
            raise InputError(f"{method.name} has {len(method.settings)} settings; each may try 1 to {MOST_SETTINGS}")
        trials = [cached(run, method, problem, setting, seeds[0]) for setting in method.settings]
        best = int(np.argmax([trial.scores["development"] for trial in trials]))
        others = [cached(run, method, problem, method.settings[best], seed) for seed in seeds[1:]]
        for seed, result in zip(seeds, [trials[best], *others], strict=True):
            key = {"task": problem.name, "method": method.name, "seed": seed}
            scores.append(key | result.scores)
            curves += [key | row for row in result.history.to_dict("records")]
            weights += [key | {"path": path, "weight": weight} for path, weight in result.weights.items()]
    return Results(pd.DataFrame(scores), pd.DataFrame(curves), pd.DataFrame(weights))


def difference(scores: pd.DataFrame, first: str, second: str, *, score: str = "accuracy") -> str:
    """How one method stands to another in the runs of one task. A gap within two standard errors is called level."""
    a, b = (scores.loc[scores["method"] == name, score] for name in (first, second))
    gap, error = a.mean() - b.mean(), np.hypot(a.sem(), b.sem())
    verdict = "is level with" if not abs(gap) > 2 * error else "beats" if gap > 0 else "loses to"
    return f"{first} ({a.mean():.3f}) {verdict} {second} ({b.mean():.3f})"
