"""H-DBSCAN (Peng et al., Algorithm 1): DBSCAN at the distance 1 - KIES, without the N x N matrix."""

from functools import partial

import numpy as np

from helpers.core.arrays import components, firsts, renumber
from helpers.core.compiled import compiled
from helpers.similarity.join import TOLERANCE, Edges, concatenate, similar_pairs
from helpers.similarity.kies import Kies

NOISE = -1


def h_dbscan(measure: Kies, threshold: float, *, min_points: int = 1, horizon: float = np.inf) -> np.ndarray:
    """Cluster labels, or NOISE. Neighbours have KIES >= `threshold` (1 - epsilon) and lie within `horizon` seconds.

    An instance counts as its own neighbour, so with `min_points` = 1, the paper's choice, the clusters are the
    connected components. Labels are scikit-learn's: clusters are numbered by their first core point, and a border
    point joins the lowest-numbered cluster that reaches it. Threads change nothing.
    """
    size = len(measure)
    core = np.ones(size, bool)
    if min_points > 1:
        neighbours = np.ones(size, np.int64)
        for edges in similar_pairs(measure, threshold, horizon=horizon, scored=False):
            neighbours += np.bincount(np.r_[edges.left, edges.right], minlength=size)
        core = neighbours >= min_points

    edges = joining_edges(measure, threshold, core, horizon=horizon)
    inner = core[edges.left] & core[edges.right]
    labels = np.full(size, NOISE)
    labels[core] = renumber(components(edges.left[inner], edges.right[inner], size)[core])

    rim = edges.take(~inner)
    border, cluster = np.where(core[rim.left], rim.right, rim.left), np.maximum(labels[rim.left], labels[rim.right])
    order = np.argsort(cluster, kind="stable")
    chosen = order[firsts(border[order])]
    labels[border[chosen]] = cluster[chosen]
    return labels


def joining_edges(
    measure: Kies, threshold: float, core: np.ndarray, *, horizon: float = np.inf, leading: int | None = None
) -> Edges:
    """Enough of the neighbouring pairs to form the clusters: about one for each instance."""
    edges = concatenate([])
    for found in similar_pairs(
        measure, threshold, horizon=horizon, keep=partial(_needed, core), leading=leading, scored=False
    ):
        edges = _needed(core, concatenate([edges, found]))
    return edges


def noise_alone(labels: np.ndarray) -> np.ndarray:
    """Labels from 0 in order of first appearance, each noise point being a cluster of its own."""
    return renumber(np.where(labels == NOISE, -1 - np.arange(len(labels)), labels))


def spanning_forest(measure: Kies, floor: float, *, horizon: float = np.inf) -> Edges:
    """The strongest edges that connect whatever KIES >= `floor` connects: one join serves every higher threshold."""
    strongest = partial(_strongest, np.ones(len(measure), bool))
    forest = concatenate([])
    for found in similar_pairs(measure, floor, horizon=horizon, keep=strongest):
        forest = strongest(concatenate([forest, found]))
    return forest


def cut(forest: Edges, threshold: float, size: int) -> np.ndarray:
    """What `h_dbscan` gives at this threshold with `min_points` = 1."""
    kept = forest.take(forest.score >= threshold - TOLERANCE)
    return components(kept.left, kept.right, size)


def _strongest(core: np.ndarray, edges: Edges) -> Edges:
    return _needed(core, edges.take(np.argsort(-edges.score)))


def _needed(core: np.ndarray, edges: Edges) -> Edges:
    """The edges that join two clusters of core points, or a border point (which has few) to a core point."""
    return edges.take(_joining(edges.left, edges.right, core))


@compiled
def _joining(left: np.ndarray, right: np.ndarray, core: np.ndarray) -> np.ndarray:
    parent = np.arange(len(core))
    needed = np.zeros(len(left), np.bool_)
    for edge in range(len(left)):
        a, b = left[edge], right[edge]
        if core[a] and core[b]:
            while parent[a] != a:
                parent[a] = parent[parent[a]]
                a = parent[a]
            while parent[b] != b:
                parent[b] = parent[parent[b]]
                b = parent[b]
            needed[edge] = a != b
            parent[max(a, b)] = min(a, b)
        else:
            needed[edge] = core[a] or core[b]
    return needed
