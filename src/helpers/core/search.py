"""The one search over a grid of settings, for every method that is tuned."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from helpers.core.errors import InputError

Settings = dict[str, Any]  # a setting's name -> its value
Grid = Mapping[str, Sequence[Any]]  # a setting's name -> the values to choose from, in order


def combinations(grid: Grid) -> list[Settings]:
    """Every point of the grid. The last setting changes fastest.

    >>> combinations({"b": [1, 2], "a": [0]})
    [{'b': 1, 'a': 0}, {'b': 2, 'a': 0}]
    """
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def search(score: Callable[[Settings], float], grid: Grid, *, budget: int) -> list[tuple[Settings, float]]:
    """At most `budget` points of the grid with their scores, highest first. Of equals, the one tried first leads.

    The grid's middle is tried first, and random points fill half the budget. Each further trial is the untried point
    nearest to the best so far.
    """
    if budget < 1 or not all(map(len, grid.values())):
        raise InputError("tuning needs a budget of at least 1, and at least one value for each setting")
    sizes = np.array([len(values) for values in grid.values()])
    points = np.random.default_rng(0).permutation(np.array(list(product(*map(range, sizes))), int))
    untried, trials = np.ones(len(points), bool), list[tuple[Settings, float]]()
    best, highest = sizes // 2, -np.inf
    for trial in range(min(budget, len(points))):
        distance = np.zeros(len(points)) if 0 < trial < budget // 2 else ((points - best) ** 2).sum(axis=1)
        index = np.where(untried, distance, np.inf).argmin()
        untried[index] = False
        settings = {name: values[place] for (name, values), place in zip(grid.items(), points[index], strict=True)}
        trials.append((settings, score(settings)))
        if trials[-1][1] > highest:
            best, highest = points[index], trials[-1][1]
    return sorted(trials, key=lambda trial: -trial[1])


def spell(settings: Settings) -> str:
    """The settings as a table shows them.

    >>> spell({"threshold": 1 / 3, "parents": "all"})
    'threshold=0.3333, parents=all'
    """
    return ", ".join(
        f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={value}" for name, value in settings.items()
    )
