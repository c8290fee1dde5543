"""Average linkage on a sparse graph. Unlike H-DBSCAN's single linkage it does not chain."""

import numpy as np
from scipy.sparse import vstack

from helpers.core.arrays import adjacency, renumber
from helpers.core.progress import progress
from helpers.events.default.merge_queue import Rule, merge, pair_scores
from helpers.similarity.candidates import candidate_pairs
from helpers.similarity.top import top_columns
from helpers.similarity.weighted import Profiles, closeness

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


def reconsider(groups: Profiles, labels: np.ndarray, threshold: float, rule: Rule) -> np.ndarray:
    """Move each group to the cluster that suits it best now that all are formed: linkage chose before they were.

    The choice is among its own cluster, scored without it, and its candidates' clusters if they are no smaller
    than it is and reach 0.7 of the threshold. A large cluster is looser than a small one, so size earns a bonus.
    """
    count, everyone = len(labels), np.arange(len(labels))
    left, right = candidate_pairs(groups, rule.horizon)
    for _ in range(2):
        clusters = groups.pool(labels)
        both = Profiles(
            vstack([groups.terms, clusters.terms], "csr"),
            *map(np.concatenate, zip(groups[1:], clusters[1:], strict=True)),
        )
        options = adjacency(np.r_[everyone, left], np.r_[labels, labels[right]], (count, len(clusters.size)))
        group, cluster = options.nonzero()
        own = cluster == labels[group]
        total = pair_scores(both, group, count + cluster, Rule(horizon=rule.horizon)) * clusters.size[cluster]
        total[own] -= (
            groups.terms.power(2).sum(axis=1) + np.einsum("ij,ij->i", groups.vectors, groups.vectors)
        ) / groups.size
        others = clusters.size[cluster] - own * groups.size[group]
        near = closeness(groups.time[group] - clusters.time[cluster], rule.decay, rule.decay_seconds)
        score = total / np.maximum(others, 1) * near
        allowed = own | ((score >= 0.7 * threshold) & (others >= groups.size[group]))
        options.data[:] = np.where(allowed, np.maximum(score, 0) * others**0.1, -1)
        labels = renumber(top_columns(options, 1).indices)
    return labels
