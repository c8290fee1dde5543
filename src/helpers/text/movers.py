"""Word Mover's Distance (Kusner et al. 2015) between two sets of equally weighted words."""

import os
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np


@cache
def _solver() -> Callable[..., Any]:
    os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")  # or POT spends seconds on importing torch
    from ot.lp.emd_wrap import emd_c  # the solver behind `ot.emd2`, whose checks cost 20 times the solving here

    return emd_c


def movers_distance(left: np.ndarray, right: np.ndarray) -> float:
    """The cheapest transport between two non-empty sets of unit vectors, at Euclidean cost."""
    cost = np.sqrt(np.maximum(2 - 2 * (left @ right.T), 0), dtype=np.float64)
    return _solver()(np.full(len(left), 1 / len(left)), np.full(len(right), 1 / len(right)), cost, 100_000, 1)[1]
