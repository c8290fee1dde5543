"""Word Mover's Distance (Kusner et al. 2015) between two sets of equally weighted words."""

import os
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np


@cache
def _solver() -> Callable[..., Any]:
    os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")  # or POT spends seconds on importing torch
    from ot.lp.emd_wrap import emd_c  # the solver behind `ot.emd2`, whose checks cost 20 times the solving here

    return emd_c


@cache
def _uniform(words: int) -> np.ndarray:
    return np.full(words, 1 / words)


def movers_distance(left: np.ndarray, right: np.ndarray) -> float:
    """The cheapest transport between two non-empty sets of unit vectors, at Euclidean cost."""
    return movers_distances(left @ right.T, [0, len(left)])[0]


def movers_distances(cosines: np.ndarray, starts: list[int]) -> list[float]:
    """From many texts to one. The rows of `cosines` are the many's words, text after text; its columns the one's."""
    cost, solve = np.sqrt(np.maximum(2 - 2 * cosines, 0), dtype=np.float64, order="C"), _solver()
    return [
        solve(_uniform(stop - start), _uniform(cost.shape[1]), cost[start:stop], 100_000, 1)[1]
        for start, stop in pairwise(starts)
    ]
