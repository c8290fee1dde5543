"""Average or centroid linkage on a sparse graph. Unlike H-DBSCAN's single linkage it does not chain."""

import numpy as np
from scipy.sparse import vstack

from helpers.core.arrays import adjacency, renumber
from helpers.core.progress import progress
from helpers.events.default.merge_queue import Rule, merge, pair_scores
from helpers.similarity.candidates import candidate_pairs
from helpers.similarity.top import top_columns
from helpers.similarity.vector_candidates import vector_pairs
from helpers.similarity.weighted import Profiles, closeness

# Each round proposes partners afresh for the groups so far, and merges down to this multiple of the threshold.
# Starting high lets near-copies gather first, so that they do not fill each other's short lists of partners.
ROUNDS = (2.0, 1.3, 1.0, 1.0, 1.0)
SETTLED = 0.995  # the share of groups that a round may leave as they are and be the last
# An event may move to a story that reaches this share of the threshold, times the story's size to this power.
MOVE_LENIENCY, MOVE_SIZE_BONUS = 0.7, 0.1


def link_groups(groups: Profiles, threshold: float, rule: Rule, *, by_vectors: bool = False) -> np.ndarray:
    """Labels for the groups (given in order of their start), merged while their score reaches `threshold`.

    Partners are sought by shared terms. With `by_vectors` they are also sought by vectors, which an encoder's deserve.
    """
    labels = np.arange(len(groups.size))
    for multiple in progress(ROUNDS, "Linkage"):
        divisors = rule.divisors(groups)
        left, right = candidate_pairs(groups._replace(size=divisors), rule.horizon)
        if by_vectors and groups.vectors.size:
            left, right = map(np.concatenate, zip((left, right), vector_pairs(groups, divisors), strict=True))
        merged = renumber(merge(groups, left, right, rule, min(multiple * threshold, 1.0)))
        labels = merged[labels]
        if multiple == 1 and merged.max() + 1 > SETTLED * len(merged):
            break
        groups = groups.pool(merged)
    return labels


def reconsider(groups: Profiles, labels: np.ndarray, threshold: float, rule: Rule) -> np.ndarray:
    """Move each group to the cluster that suits it best now that all are formed: linkage chose before they were.

    The choice is among its own cluster, scored without it, and its candidates' clusters if they are no smaller
    than it is and nearly reach the threshold. A large cluster is looser than a small one, so size earns a bonus.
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
        allowed = own | ((score >= MOVE_LENIENCY * threshold) & (others >= groups.size[group]))
        options.data[:] = np.where(allowed, np.maximum(score, 0) * others**MOVE_SIZE_BONUS, -1)
        labels = renumber(top_columns(options, 1).indices)
    return labels
