"""DBSCAN and K-means on a matrix of similarities, so that every measure is clustered by the same code."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from helpers.core.arrays import membership, renumber

_STARTS, _ROUNDS = 3, 30


def single_linkage(similarity: np.ndarray) -> np.ndarray:
    """SciPy's tree at the distance 1 - similarity. With minPts = 1, DBSCAN at any radius is a cut through it."""
    return linkage(1 - squareform(similarity, checks=False), "single")


def dbscan(tree: np.ndarray, threshold: float) -> np.ndarray:
    """DBSCAN's labels with minPts = 1, the paper's choice, where neighbours have a similarity of `threshold`."""
    return fcluster(tree, 1 - threshold, "distance") - 1


def thresholds(tree: np.ndarray, count: int = 200) -> list[float]:
    """Thresholds for a measure of any scale: evenly spaced quantiles of the similarities at which groups merge.

    Equal ones are kept. Rounding decides how many are equal, and a grid of another length is searched in another order.
    """
    return np.sort(1 - np.quantile(tree[:, 2], (np.arange(count) + 0.5) / count)).tolist()


def kernel_k_means(kernel: np.ndarray, k: int, *, seed: int = 0) -> np.ndarray:
    """The best of three runs of K-means in the kernel's feature space. For cosines it is K-means on unit vectors."""
    rng = np.random.default_rng(seed)
    runs = [lloyd(kernel, _squared(kernel, _spread_out(kernel, k, rng)).argmin(axis=0)) for _ in range(_STARTS)]
    return min(runs, key=lambda run: run[1])[0]


def lloyd(kernel: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, float]:
    """Move each item to the nearest mean until none moves; also the sum of squared distances.

    The rounds are capped, as a similarity that is not positive semidefinite need not settle.
    """
    everyone, labels = np.arange(len(kernel)), renumber(labels)
    for _ in range(_ROUNDS):
        sizes = np.bincount(labels)
        products = (membership(labels) @ kernel) / sizes[:, None].astype(kernel.dtype)
        lengths = np.bincount(labels, products[labels, everyone]) / sizes
        distances = lengths[:, None].astype(kernel.dtype) - 2 * products
        before, labels = labels, renumber(distances.argmin(axis=0))
        if np.array_equal(before, labels):
            break
    return labels, float(kernel.trace() + distances.min(axis=0).sum())


def _squared(kernel: np.ndarray, rows: Sequence[int] | np.ndarray) -> np.ndarray:
    """The squared distances from these items to all."""
    return np.maximum(kernel.diagonal()[rows, None] + kernel.diagonal() - 2 * kernel[rows], 0)


def _spread_out(kernel: np.ndarray, k: int, rng: np.random.Generator) -> list[int]:
    """Greedy k-means++, as in scikit-learn: of a few draws by squared distance, keep the one that helps most."""
    centres = [int(rng.integers(len(kernel)))]
    nearest = _squared(kernel, centres)[0]
    while len(centres) < k and nearest.any():
        sums = np.cumsum(nearest, dtype=float)
        drawn = np.searchsorted(sums, rng.random(2 + int(np.log(k))) * sums[-1])
        options = np.minimum(nearest, _squared(kernel, drawn))
        best = options.sum(axis=1).argmin()
        centres.append(int(drawn[best]))
        nearest = options[best]
    return centres
