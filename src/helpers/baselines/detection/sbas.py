"""SBAS-ED: overlapping communities among the trending keywords, after Ring (Yu et al. 2019)."""

import numpy as np
from scipy.sparse import csr_array

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.keyword_graph import Windows, windows
from helpers.baselines.detection.method import WINDOWS, Method, steps
from helpers.core.arrays import adjacency, components, undirected

_MEMORY = 0.7 ** np.arange(12)  # weights of the windows before


def trend_scores(graph: Windows) -> np.ndarray:
    """For each node, by how many Poisson deviations its count exceeds what the keyword's recent share predicts."""
    uses, posts = graph.history(_MEMORY)
    expected = graph.sizes[graph.window] * uses / np.maximum(posts, 1)
    return (graph.counts - expected) / np.sqrt(expected + 1)


def percolate(left: np.ndarray, right: np.ndarray, size: int) -> csr_array:
    """Communities x nodes by clique percolation with k = 3: triangles that share an edge. Edges have left < right."""
    if not len(left):
        return csr_array((0, size), dtype=np.float32)
    neighbours = undirected(left, right, size)
    numbers = csr_array((np.arange(len(left)), (left, right)), shape=(size, size))
    edge, third = neighbours[left].multiply(neighbours[right]).nonzero()
    other = numbers[np.minimum(left[edge], third), np.maximum(left[edge], third)] if len(edge) else edge
    edge, community = np.unique(edge), components(edge, other, len(left))
    names, community = np.unique(community[edge], return_inverse=True)
    return adjacency(np.r_[community, community], np.r_[left[edge], right[edge]], (len(names), size))


def bursting_subgraphs(corpus: Corpus, *, window: float, trend: float, strength: float, threshold: float) -> np.ndarray:
    """Trending keywords are joined where the cosine of their posts reaches `strength`; posts go to communities."""
    graph, trending = corpus.once(windows, window), corpus.once(_trends, window) >= trend
    left, right, together = graph.pairs.row, graph.pairs.col, graph.pairs.data
    kept = trending[left] & trending[right] & (together >= strength * np.sqrt(graph.counts[left] * graph.counts[right]))
    return graph.assign(percolate(left[kept], right[kept], len(trending)), threshold)


def _trends(corpus: Corpus, window: float) -> np.ndarray:
    return trend_scores(corpus.once(windows, window))


SBAS = Method(
    "SBAS-ED",
    bursting_subgraphs,
    {
        "window": WINDOWS,
        "trend": (0, 1, 2, 3),
        "strength": (0.1, 0.15, 0.2, 0.3, 0.4, 0.5),
        "threshold": steps(0, 0.4, 0.1),
    },
    rebuilt=True,
)
