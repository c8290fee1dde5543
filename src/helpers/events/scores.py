"""Agreement between found and true groups. Equal to scikit-learn's, and far faster with thousands of groups."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.core.arrays import ranges


def cluster_scores(truth: ArrayLike, found: ArrayLike) -> dict[str, float]:
    """NMI, AMI and ARI over the items that have a true label.

    With many tiny events NMI is high even when every post is left alone; AMI and ARI then give 0.

    >>> cluster_scores(["a", "a", "b", "b", None], [1, 1, 2, 2, 2])["ARI"]
    1.0
    """
    true = pd.factorize(pd.Series(truth))[0]
    true, given = true[true >= 0], pd.factorize(np.asarray(found)[true >= 0])[0]
    n = len(true)
    rows, columns = np.bincount(true), np.bincount(given)
    cells = np.unique(true * len(columns) + given, return_counts=True)[1]
    if len(cells) == len(rows) == len(columns):
        return {"NMI": 1.0, "AMI": 1.0, "ARI": 1.0}

    entropy = (_entropy(rows) + _entropy(columns)) / 2
    shared, chance = 2 * entropy - _entropy(cells), _expected_information(rows, columns)
    both, first, second = (float((sizes * (sizes - 1)).sum()) for sizes in (cells, rows, columns))
    expected = first * second / (n * (n - 1))
    return {
        "NMI": shared / entropy,
        "AMI": (shared - chance) / (entropy - chance),
        "ARI": (both - expected) / ((first + second) / 2 - expected),
    }


def _entropy(sizes: np.ndarray) -> float:
    shares = sizes / sizes.sum()
    return float(-shares @ np.log(shares))


def _expected_information(rows: np.ndarray, columns: np.ndarray) -> float:
    """Mutual information of random groups with these sizes (Vinh et al. 2010), once for each pair of sizes."""
    from scipy.special import gammaln  # which a detection need not load

    n = rows.sum()
    log_factorial = gammaln(np.arange(n + 1) + 1)
    sizes, repeats = np.unique(columns, return_counts=True)
    total = 0.0
    for a, times in zip(*np.unique(rows, return_counts=True), strict=True):
        least = np.maximum(a + sizes - n, 1)
        options = np.minimum(a, sizes) - least + 1
        b, weight = np.repeat(sizes, options), np.repeat(repeats, options)
        k = ranges(least, options)[1]
        log_chance = log_factorial[[a, n - a]].sum() - log_factorial[n] + log_factorial[b] + log_factorial[n - b]
        log_chance -= log_factorial[k] + log_factorial[a - k] + log_factorial[b - k] + log_factorial[n - a - b + k]
        total += times * (weight * k / n * np.log(n * k / (a * b))) @ np.exp(log_chance)
    return float(total)
