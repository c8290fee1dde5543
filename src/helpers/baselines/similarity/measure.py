"""The interface of the similarity family."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field

import numpy as np

from helpers.baselines.corpus import Corpus, check_limit
from helpers.baselines.detection.method import Grid, Settings
from helpers.core.errors import InputError

LIMIT = 4000  # posts; every measure here fills an N x N matrix


@dataclass(frozen=True)
class Measure:
    """`function(corpus, **settings)` gives the symmetric posts x posts similarities: at most 1, and 1 for a copy."""

    name: str
    function: Callable[..., np.ndarray]
    grid: Grid = field(default_factory=dict)
    _: KW_ONLY
    limit: int = LIMIT
    seeded: bool = False  # whether it reads `corpus.seed`

    def matrix(self, corpus: Corpus, settings: Settings) -> np.ndarray:
        """The similarities as float32, with ones on the diagonal."""
        check_limit(self.name, self.limit, len(corpus))
        matrix = np.array(self.function(corpus, **settings), np.float32)
        if matrix.shape != (len(corpus),) * 2:
            raise InputError(f"{self.name} gave a matrix of shape {matrix.shape} for {len(corpus):,} posts")
        if not (np.allclose(matrix, matrix.T, atol=1e-3) and np.isfinite(matrix).all() and matrix.max() <= 1.001):
            raise InputError(f"{self.name} must give symmetric, finite similarities of at most 1")
        np.fill_diagonal(matrix, 1)
        return np.minimum(matrix, 1)


def affinity(distributions: np.ndarray) -> np.ndarray:
    """The Bhattacharyya coefficient of each pair of rows that sum to 1: one minus the squared Hellinger distance."""
    roots = np.sqrt(distributions, dtype=np.float32)
    return roots @ roots.T
