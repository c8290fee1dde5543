"""Average linkage on a sparse graph. Unlike H-DBSCAN's single linkage it does not chain."""

import numpy as np

from helpers.arrays import renumber
from helpers.events.merging import Rule, merge
from helpers.progress import progress
from helpers.similarity.candidates import candidate_pairs
from helpers.similarity.weighted import Profiles

# Each round proposes partners afresh for the groups so far, and merges down to this multiple of the threshold.
# Starting high lets near-copies gather first, so that they do not fill each other's short lists of partners.
ROUNDS = (2.0, 1.3, 1.0, 1.0, 1.0)


def average_linkage(groups: Profiles, threshold: float, rule: Rule) -> np.ndarray:
    """Labels for the groups (given in order of their start), merged while their mean similarity reaches `threshold`."""
    labels = np.arange(len(groups.size))
    for multiple in progress(ROUNDS, "Linkage"):
        merged = renumber(merge(groups, *candidate_pairs(groups, rule.horizon), rule, min(multiple * threshold, 1.0)))
        labels = merged[labels]
        if multiple == 1 and merged.max() + 1 > 0.995 * len(merged):
            break
        groups = groups.pool(merged)
    return labels
