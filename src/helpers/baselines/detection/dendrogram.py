"""Exact average linkage over all pairs of posts, by SciPy."""

from collections.abc import Callable

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

LIMIT = 16_000  # SciPy holds the distances of all pairs twice: 2 GB at this size
_BLOCK = 512


def dendrogram(similarities: Callable[[slice, slice], np.ndarray], size: int) -> np.ndarray:
    """The tree at the distance 1 - similarity. `similarities(rows, columns)` gives a block of the matrix."""
    distances, filled = np.empty(size * (size - 1) // 2), 0
    for start in range(0, size, _BLOCK):
        for row, values in enumerate(similarities(slice(start, start + _BLOCK), slice(start, size)), 1):
            distances[filled : filled + len(values) - row] = np.maximum(1 - values[row:], 0)
            filled += len(values) - row
    return linkage(distances, "average") if size > 1 else np.zeros((0, 4))


def cut(tree: np.ndarray, threshold: float) -> np.ndarray:
    """Labels after merging the two groups with the highest mean similarity for as long as that reaches `threshold`."""
    return fcluster(tree, 1 - threshold, "distance") if len(tree) else np.zeros(1, int)
