"""One heartbeat graph: the difference between the word graphs of two slots (Algorithm 1, Eqs. 1 to 7 and 12)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from helpers.arrays import owners
from helpers.heartbeat.bags import Bags, compact

TOPIC_WORDS = 10


@dataclass(frozen=True, eq=False)
class HeartbeatGraph:
    """`change[u, v]` is the change in the number of posts with both words; its diagonal holds the nodes' weights."""

    ids: np.ndarray  # (nodes,) sorted ids of the words of either slot
    words: np.ndarray  # (nodes,)
    change: csr_array  # (nodes, nodes)

    @cached_property
    def weights(self) -> np.ndarray:
        """Each word's displaced temporal frequency."""
        return self.change.diagonal()

    @cached_property
    def centrality(self) -> np.ndarray:
        """TC of Eq. 3: the weight of a word's positive edges, over the number of nodes."""
        positive = np.bincount(owners(self.change.indptr), np.maximum(self.change.data, 0), len(self.ids))
        return (positive - np.maximum(self.weights, 0)) / max(len(self.ids), 1)

    @property
    def growth_factor(self) -> float:
        """GF of Eq. 1."""
        return float(self.weights.sum())

    @property
    def aggregated_centrality(self) -> float:
        """AC of Eq. 5. A node outside the set T of Eq. 4 has no positive edge, and so adds nothing."""
        return float(self.centrality.sum())

    @property
    def ranks(self) -> np.ndarray:
        """Eq. 12. Centrality is never negative, so a word whose frequency fell cannot rank high."""
        return self.centrality * self.weights

    def topics(self, keywords: Sequence[str], *, affinity: float = 0.2) -> list[list[str]]:
        """Ranked keywords grouped into topics, which may overlap. The paper does not say how.

        The best keyword that is in no topic yet starts one. The next best join it if their edge to it grew by at
        least `affinity` times the smaller of the two words' growth.
        """
        known = set(self.words)
        words = np.array([word for word in keywords if word in known], object)
        nodes = np.searchsorted(self.words, words)
        edges, growth = self.change[nodes][:, nodes].toarray(), np.maximum(self.weights[nodes], 1)
        linked = edges >= affinity * np.minimum.outer(growth, growth)
        np.fill_diagonal(linked, False)
        topics, placed = [], np.zeros(len(words), bool)
        for seed in range(len(words)):
            if not placed[seed]:
                members = [seed, *np.flatnonzero(linked[seed])[: TOPIC_WORDS - 1]]
                placed[members] = True
                topics.append(words[members].tolist())
        return topics


def heartbeat_graph(before: Bags, after: Bags) -> HeartbeatGraph:
    """Algorithm 1. With X a slot's binary post-word matrix over the words of both, its graph is X'X.

    >>> from helpers.heartbeat.bags import paper_bags
    >>> bags = paper_bags(["slow match", "goal Drogba", "goal for Drogba, great match"])
    >>> graph = heartbeat_graph(bags.between(0, 1), bags.between(1, 3))
    >>> dict(zip(graph.words, graph.weights.tolist()))
    {'drogba': 2.0, 'goal': 2.0, 'great': 1.0, 'match': 0.0, 'slow': -1.0}
    """
    ids, columns = compact(np.concatenate([before.ids, after.ids]), len(after.names))
    indptr = np.concatenate([before.indptr[:-1], after.indptr + len(before.ids)]).astype(np.int32)
    signs = np.repeat([-1.0, 1.0], [len(before.ids), len(after.ids)])
    both, signed = (
        csr_array((data, columns.astype(np.int32), indptr), shape=(len(indptr) - 1, len(ids)))
        for data in (np.abs(signs), signs)
    )
    return HeartbeatGraph(ids, after.names[ids], both.T.tocsr() @ signed)  # after'after - before'before
