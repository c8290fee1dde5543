"""A baseline that measures the similarity of every two posts."""

from dataclasses import dataclass

import numpy as np

from helpers.baselines.corpus import Corpus
from helpers.core.baseline import Baseline
from helpers.core.errors import InputError
from helpers.core.parallel import row_blocks
from helpers.core.search import Settings

LIMIT = 10_000  # posts; every measure here fills an N x N matrix, of 400 MB at this size
_BLOCK = 256  # rows whose symmetry is checked at a time


@dataclass(frozen=True, kw_only=True)
class Measure(Baseline):
    """A `Baseline` whose `function(corpus, **settings)` gives symmetric posts x posts similarities of at most 1."""

    limit: int | None = LIMIT

    def matrix(self, corpus: Corpus, settings: Settings) -> np.ndarray:
        """The similarities as float32, with ones on the diagonal."""
        matrix = np.array(self(corpus, **settings), np.float32)
        if matrix.shape != (len(corpus),) * 2:
            raise InputError(f"{self.name} gave a matrix of shape {matrix.shape} for {len(corpus):,} posts")
        blocks = row_blocks(len(matrix), _BLOCK)
        symmetric = all(np.abs(matrix[block] - matrix[:, block].T).max() <= 1e-3 for block in blocks)  # NaN is not
        if not (symmetric and matrix.max() <= 1.001):
            raise InputError(f"{self.name} must give symmetric, finite similarities of at most 1")
        np.fill_diagonal(matrix, 1)
        return np.minimum(matrix, 1, out=matrix)


def affinity(distributions: np.ndarray) -> np.ndarray:
    """The Bhattacharyya coefficient of each pair of rows that sum to 1: one minus the squared Hellinger distance."""
    roots = np.sqrt(distributions, dtype=np.float32)
    return roots @ roots.T
