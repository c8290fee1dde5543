"""Helpers of the keyword methods: keywords counted window by window, and the assignment of posts to their groups."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array, triu

from helpers.baselines.corpus import Corpus, unit
from helpers.baselines.detection.method import ALONE
from helpers.core.arrays import adjacency


@dataclass(frozen=True, eq=False)
class Windows:
    """A node is one keyword in one window, so a single graph holds all windows apart. Empty windows are skipped."""

    posts: csr_array  # binary posts x nodes
    weights: csr_array  # the same with TF-IDF weights
    window: np.ndarray  # of each node
    keyword: np.ndarray  # of each node
    sizes: np.ndarray  # posts in each window

    @cached_property
    def counts(self) -> np.ndarray:
        """Posts with each node."""
        return self.posts.sum(axis=0)

    @cached_property
    def pairs(self) -> coo_array:
        """The number of posts with both nodes, once for each pair that at least two posts have."""
        together = triu(self.posts.T @ self.posts, 1, format="coo")
        kept = together.data >= 2
        return coo_array((together.data[kept], (together.row[kept], together.col[kept])), shape=together.shape)

    def history(self, memory: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each node, earlier posts with its keyword and all earlier posts, weighed by `memory`, newest first."""
        if not len(self.counts):
            return self.counts, self.counts
        size = len(self.sizes)
        past = csr_array((size, size))
        for lag, weight in enumerate(memory[: size - 1], 1):
            past += diags_array(np.full(size - lag, weight), offsets=-lag, dtype=float)
        earlier = past @ csr_array((self.counts, (self.window, self.keyword)))
        earlier.sort_indices()
        return earlier[self.window, self.keyword], (past @ self.sizes)[self.window]

    def assign(self, groups: csr_array, threshold: float) -> np.ndarray:
        """For each post, the row of groups x nodes with the highest cosine to it, or ALONE below `threshold`."""
        labels = np.full(self.posts.shape[0], ALONE)
        if groups.shape[0]:
            cosines = self.weights @ unit(groups).T
            best = cosines.max(axis=1).toarray()
            labels = np.where((best >= threshold) & (best > 0), cosines.argmax(axis=1), ALONE)
        return labels


def windows(corpus: Corpus, hours: float) -> Windows:
    window = np.unique(corpus.hours // hours, return_inverse=True)[1]
    weights, width = corpus.tfidf.tocoo(), max(corpus.tfidf.shape[1], 1)
    nodes, column = np.unique(window[weights.row] * width + weights.col, return_inverse=True)
    shape = (len(corpus), len(nodes))
    weighted = csr_array((weights.data, (weights.row, column)), shape=shape)
    return Windows(adjacency(weights.row, column, shape), weighted, nodes // width, nodes % width, np.bincount(window))
