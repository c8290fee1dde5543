"""Eq. 1 and H-DBSCAN with minPts = 1 in blocked SciPy products, over the same factored paths as ours."""

import numpy as np

from helpers.core.arrays import components


def scipy_h_dbscan(measure, threshold, horizon, block=256):
    size, times, left, right = len(measure), measure.network.start, [], []
    for first in range(0, size, block):
        rows = slice(first, min(first + block, size))
        later = slice(first, np.searchsorted(times, times[rows][-1] + horizon, "right"))
        total = np.zeros((later.stop - first, rows.stop - first), np.float32)
        for path, weight in zip(measure.paths, measure.weights.astype(np.float32), strict=True):
            # A dense result is faster than a sparse one here, since most paths connect most pairs.
            counts = path.ends[later] @ path.reach(rows).T.toarray()
            total += weight * np.minimum(2 * counts / np.maximum(path.loops[later, None] + path.loops[rows], 1e-30), 1)
        a, b = np.add(np.nonzero(total >= threshold - 1e-6), first)
        near = np.abs(times[a] - times[b]) <= horizon
        left.append(a[near])
        right.append(b[near])
    return components(np.concatenate(left), np.concatenate(right), size)
