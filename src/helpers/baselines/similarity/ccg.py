"""The componential counting grid (Perina et al. 2013): a topic model whose topics are overlapping windows.

Each cell of a torus holds a distribution over words, pi. A post has a distribution theta over window positions. Each
of its words picks a window by theta, a cell within that window uniformly, and then a word by the cell's pi.
"""

from collections.abc import Iterator
from itertools import islice, product

import numpy as np
from scipy.sparse import csr_array

from helpers.baselines.corpus import Corpus
from helpers.baselines.similarity.measure import Measure, affinity
from helpers.core.arrays import adjacency, owners

_ROUNDS = 40
_PRIOR = 1e-4  # pseudo-count for each entry of theta and pi


def window_matrix(extent: int, window: int) -> csr_array:
    """Positions x cells of an `extent` x `extent` torus: the chance of each cell within the window at a position."""
    x, y = np.divmod(np.arange(extent**2), extent)
    cells = [(x + dx) % extent * extent + (y + dy) % extent for dx, dy in product(range(window), repeat=2)]
    return adjacency(np.tile(np.arange(extent**2), window**2), np.concatenate(cells), (extent**2,) * 2) / window**2


def em_steps(counts: csr_array, windows: csr_array, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """theta (posts x positions) and pi (cells x words) after each round of expectation-maximisation."""
    posts, words, cells = owners(counts.indptr), counts.indices, windows.shape[0]
    theta = np.full((counts.shape[0], cells), 1 / cells, np.float32)
    pi = _shares(np.random.default_rng(seed).random((cells, counts.shape[1]), np.float32))
    while True:
        emitted = np.ascontiguousarray((windows @ pi).T)  # words x positions
        chance = np.einsum("ij,ij->i", theta[posts], emitted[words])
        surprise = csr_array((counts.data / chance, words, counts.indptr), shape=counts.shape)
        theta, pi = _shares(theta * (surprise @ emitted)), _shares(pi * (windows.T @ (surprise.T @ theta).T))
        yield theta, pi


def _shares(counts: np.ndarray) -> np.ndarray:
    counts += _PRIOR
    return counts / counts.sum(axis=1, keepdims=True)


def grid_affinity(corpus: Corpus, *, extent: int, window: int) -> np.ndarray:
    """How far two posts use the same cells, so overlapping windows are alike. Words used once are left out."""
    windows, counts = window_matrix(extent, window), corpus.keywords[:, corpus.keywords.sum(axis=0) >= 2]
    theta, _ = next(islice(em_steps(counts, windows, corpus.seed), _ROUNDS - 1, None))
    return affinity((theta @ windows) * (np.diff(counts.indptr) > 0)[:, None])


CCG = Measure("CCG", grid_affinity, {"extent": (10, 20), "window": (2, 4)}, seeded=True, rebuilt=True)
