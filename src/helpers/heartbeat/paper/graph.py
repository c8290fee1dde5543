"""One heartbeat graph: the difference between the word graphs of two slots (Algorithm 1, Eqs. 1 to 7 and 12)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from helpers.core.arrays import compact, ranges
from helpers.core.errors import InputError
from helpers.heartbeat.bags import Bags
from helpers.heartbeat.pulse import Ranking, best

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TOPIC_WORDS = 10
LINKED_WORDS = 100  # of one post
MOST_PAIRS = 30_000_000  # of one slot


class WordGraph(NamedTuple):
    """One slot. An edge between the words u < v of the vocabulary has the key `u * len(names) + v`."""

    names: np.ndarray
    mentions: np.ndarray  # a word's id for each post that has it
    edges: np.ndarray  # sorted keys
    posts: np.ndarray  # for each edge, how many have both words


def word_graph(bags: Bags) -> WordGraph:
    """The graph of one slot's posts. A long post links only its first `LINKED_WORDS`, as pairs grow quadratically."""
    indptr, linked = ranges(bags.indptr[:-1], np.minimum(np.diff(bags.indptr), LINKED_WORDS))
    ids = bags.ids[linked].astype(np.uint32 if len(bags.names) < 2**16 else np.int64)  # short keys sort faster
    following = np.arange(1, len(ids) + 1)
    partners = np.repeat(indptr[1:], np.diff(indptr)) - following  # the later words of a mention's post
    if partners.sum() > MOST_PAIRS:
        raise InputError(
            f"the posts of one slot hold {partners.sum():,} pairs of words, and the paper's method takes "
            f"{MOST_PAIRS:,}: choose a shorter --slot, or the default method"
        )
    one, other = ids.repeat(partners), ids.take(ranges(following, partners)[1])
    keys = np.minimum(one, other) * len(bags.names) + np.maximum(one, other)
    return WordGraph(bags.names, bags.ids, *np.unique(keys, return_counts=True))


@dataclass(frozen=True, eq=False)
class HeartbeatGraph:
    """Algorithm 1: over the words of both slots, each weight of `after` less that of `before`."""

    before: WordGraph
    after: WordGraph

    @cached_property
    def _nodes(self) -> tuple[np.ndarray, np.ndarray]:
        return compact(np.concatenate([self.before.mentions, self.after.mentions]), len(self.after.names))

    @property
    def ids(self) -> np.ndarray:
        """The nodes: sorted ids of the words of either slot."""
        return self._nodes[0]

    @cached_property
    def words(self) -> np.ndarray:
        return self.after.names[self.ids]

    @cached_property
    def weights(self) -> np.ndarray:
        """Each word's displaced temporal frequency."""
        signs = np.repeat([-1.0, 1.0], [len(self.before.mentions), len(self.after.mentions)])
        return np.bincount(self._nodes[1], signs).astype(float)

    @cached_property
    def centrality(self) -> np.ndarray:
        """TC of Eq. 3: the weight of a word's positive edges, over the number of nodes."""
        names, _, edges, growth = self.after  # an edge that is gone is not positive
        if len(self.before.edges):
            at = np.searchsorted(self.before.edges, edges).clip(max=len(self.before.edges) - 1)
            growth = np.maximum(growth - self.before.posts[at] * (self.before.edges[at] == edges), 0)
        one, other = (np.bincount(end, growth, len(names))[self.ids] for end in np.divmod(edges, len(names)))
        return (one + other) / max(len(self.ids), 1)

    @cached_property
    def change(self) -> csr_array:
        """Nodes x nodes: the change in the number of posts with both words. The diagonal holds `weights`."""
        from scipy.sparse import csr_array, diags_array

        ends = np.searchsorted(self.ids, np.divmod(np.r_[self.before.edges, self.after.edges], len(self.after.names)))
        upper = csr_array((np.r_[-self.before.posts, self.after.posts], tuple(ends)), (len(self.ids),) * 2, float)
        return upper + upper.T + diags_array(self.weights)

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

    def ranking(self, top: int) -> Ranking:
        nodes = best(ranks := self.ranks, top)
        return Ranking(self.ids[nodes], self.after.names[self.ids[nodes]], ranks[nodes])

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
    """The heartbeat graph of two slots' posts.

    >>> from helpers.heartbeat.paper.bags import paper_bags
    >>> bags = paper_bags(["slow match", "goal Drogba", "goal for Drogba, great match"])
    >>> graph = heartbeat_graph(bags.between(0, 1), bags.between(1, 3))
    >>> dict(zip(graph.words, graph.weights.tolist()))
    {'drogba': 2.0, 'goal': 2.0, 'great': 1.0, 'match': 0.0, 'slow': -1.0}
    """
    return HeartbeatGraph(word_graph(before), word_graph(after))
