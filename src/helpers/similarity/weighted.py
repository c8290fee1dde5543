"""The default detector's KIES: rarity-weighted meta-paths, a text-vector term and a time term.

Each instance's half of a path is weighted by node and scaled to length 1. Its count with itself is then 1, and the
path's term in Eq. 1 is a dot product. So is the vector term, and therefore the mean similarity between two groups
is the dot product of their means: a group needs only its `Profiles` row, however many posts it has.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import matmul
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from helpers.core.arrays import membership
from helpers.core.errors import InputError
from helpers.hin.network import Network, pooled_spans
from helpers.hin.schema import steps
from helpers.similarity.kies import Kies, Path, normalised
from helpers.text.vectors import unit_rows

VECTORS = "V"  # the text-vector term, which takes a weight beside the meta-paths
_PRIOR_POSTS = 10  # keeps a handful of posts from looking as if all they share were background
_COMMONEST_SHARE, _RAREST_SHARE, _LEAST_RARITY = 0.018, 1e-6, 0.5  # of a word in everyday text
# Posts on many subjects, even those of one live match, use many words that few others do: a quarter of their keywords
# are words that make up less than one in a thousand. Where those make up one in 300 or more, the subject is one.
RARER_KEYWORDS, ONE_SUBJECT_ODDS = 0.25, 300
MOST_DILUTION = 10  # such posts are taken for at least one in so many of all


class Profiles(NamedTuple):
    """Groups of posts, each as the sum of its posts' unit vectors, with the square roots of the weights folded in."""

    terms: csr_array  # groups x the middle nodes of all paths
    vectors: np.ndarray  # groups x dimensions, or x 0 without that term
    size: np.ndarray
    time: np.ndarray  # the mean, in Unix seconds
    start: np.ndarray
    end: np.ndarray

    def take(self, rows: np.ndarray) -> "Profiles":
        return Profiles(*(column[rows] for column in self))

    def lengths(self) -> np.ndarray:
        """The length of each group's sum, and never quite 0."""
        squares = self.terms.power(2).sum(axis=1) + np.einsum("ij,ij->i", self.vectors, self.vectors)
        return np.sqrt(np.maximum(squares, 1e-12), dtype=float)

    def pool(self, labels: np.ndarray, weights: np.ndarray | None = None) -> "Profiles":
        """The sums by label. With `weights`, each row counts so many times, as a sample stands for its whole."""
        members = membership(labels, weights)
        size = members @ self.size
        time = members @ (self.size * self.time) / size
        return Profiles(
            members @ self.terms, members @ self.vectors, size, time, *pooled_spans(members, self.start, self.end)
        )


class Running(NamedTuple):
    """A stream's counts as they stood before each instance, with an item for each entry of a `half_path`."""

    holders: np.ndarray  # the posts that had reached the entry's node
    posts: np.ndarray  # all posts, on the scale of `background_size`


@dataclass(frozen=True)
class Background:
    """What is usual: how many posts have each node, and the sum of their vectors. A stream takes it from its past."""

    posts: float
    frequency: Mapping[str, Running]  # by path; one that is not listed is counted in the network
    fresh: int  # the network's first instances, which are not yet in `vector_sum`
    vector_sum: np.ndarray | float = 0.0

    @classmethod
    def of(cls, network: Network) -> "Background":
        """That of a batch, which is its own past."""
        return cls(background_size(network.relations["IK"].sum(axis=0, dtype=float), len(network)), {}, len(network))


@dataclass(frozen=True, eq=False)
class WeightedKies(Kies):
    """Similarity = (weighted sum of the paths' cosines and the vectors') x `closeness` in time."""

    vectors: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.float32))  # weighted by `weights[-1]`
    decay: float = 0.0
    decay_seconds: float = 1.0
    vector_sum: np.ndarray | float = 0.0  # the background's, now with the fresh instances

    @property
    def names(self) -> list[str]:
        return [*super().names, VECTORS]

    def terms(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Pairs x `names`, with the time term already applied."""
        terms = [path.term(left, right) for path in self.paths]
        terms.append(np.einsum("ij,ij->i", self.vectors[left], self.vectors[right]))
        gap = self.network.start[left] - self.network.start[right]
        return np.column_stack(terms) * closeness(gap, self.decay, self.decay_seconds)[:, None]

    def profiles(self) -> Profiles:
        """Every instance as a group of one."""
        *roots, vector_root = np.sqrt(self.weights).tolist()
        terms = hstack([path.ends * root for path, root in zip(self.paths, roots, strict=True)], format="csr")
        start, end = self.network.start, self.network.end
        return Profiles(terms, self.vectors * vector_root, np.ones(len(self)), start, start, end)


def closeness(gap: np.ndarray, decay: float, decay_seconds: float) -> np.ndarray:
    """The time term, for a gap in seconds."""
    return (1 + np.abs(gap) / decay_seconds) ** -decay


def half_path(network: Network, path: str) -> csr_array:
    """Instances x the nodes in the middle of a meta-path: the number of ways from one to the other."""
    if len(path) % 2 == 0:
        raise InputError(f"the default detector needs a node in the middle of each meta-path, and {path} has none")
    return reduce(matmul, [network.step(step) for step in steps(path)[: len(path) // 2 + 1]])


def background_size(frequency: np.ndarray, posts: float) -> float:
    """The number of posts against which rarity and centring are judged, given how many hold each keyword.

    Posts that share even their rarer keywords were selected for their subject. Judged against themselves alone, that
    subject would count for nothing. So they are taken to stand among other posts, the more the more they share.

    >>> background_size(np.ones(4000), 500), background_size(np.full(8, 500), 500)
    (500.0, 5000.0)
    """
    if not (mentions := float(frequency.sum())):
        return float(posts)
    holders = np.quantile(frequency, RARER_KEYWORDS, weights=frequency, method="inverted_cdf")
    share = (holders - 1) / (posts + _PRIOR_POSTS)  # of the other posts, that hold such a keyword
    by_chance = mentions / (mentions + ONE_SUBJECT_ODDS * posts)  # a longer post holds more words
    return posts * float(np.clip((share / by_chance) ** 2, 1, MOST_DILUTION))


def node_weights(frequency: np.ndarray, posts: float | np.ndarray, rarity: float) -> np.ndarray:
    """Inverse document frequency to a power, times the share of posts without the node.

    The second factor silences a word that is on every post even where rarity hardly counts, as for stories.
    """
    return np.log((posts + _PRIOR_POSTS) / (frequency + 0.5)) ** rarity * (1 - frequency / (posts + _PRIOR_POSTS))


def everyday_rarity(share: np.ndarray) -> np.ndarray:
    """How much rarer than the commonest words a keyword is in everyday text, in nats, given its share of that."""
    return np.maximum(np.log(_COMMONEST_SHARE / (share + _RAREST_SHARE)), _LEAST_RARITY)


def weighted_kies(
    network: Network,
    weights: Mapping[str, float],
    *,
    rarity: float = 1.0,
    specificity: float = 0.0,
    novelty: float = 0.0,
    decay: float = 0.0,
    decay_hours: float = 10.0,
    background: Background | None = None,
) -> WeightedKies:
    """The measure for a network of posts."""
    words, usual = network.keyword_vectors, background or Background.of(network)
    lengths = np.maximum(np.linalg.norm(words, axis=1), 1e-6)

    def weigh(name: str) -> csr_array:
        counts = half_path(network, name)
        if name in usual.frequency:
            data = counts.data * node_weights(*usual.frequency[name], rarity).astype(np.float32)
            counts, weight = csr_array((data, counts.indices, counts.indptr), counts.shape), np.ones(counts.shape[1])
        else:
            weight = node_weights(np.bincount(counts.indices, minlength=counts.shape[1]), usual.posts, rarity)
        if name[len(name) // 2] == "K":
            weight *= lengths**specificity
            if novelty:
                weight *= everyday_rarity(network.nodes["K"]["everyday"].to_numpy()) ** novelty
        return unit_sparse_rows(counts, weight)

    names = [name for name, weight in weights.items() if name != VECTORS and weight > 0 and network.has(name)]
    ends = {name: weigh(name) for name in {*names, "K"}}
    vectors, vector_sum = np.zeros((len(network), 0), np.float32), usual.vector_sum
    if weights.get(VECTORS, 0) > 0:
        encoded = network.vectors
        vectors = unit_rows(ends["K"] @ (words / lengths[:, None])) if encoded is None else encoded.copy()
        # Without centring, all posts in one language, or about one match, would look alike.
        vector_sum = vector_sum + vectors[: usual.fresh].sum(axis=0, dtype=float)
        vectors -= np.float32(vector_sum / (usual.posts + _PRIOR_POSTS))
        unit_rows(vectors)[np.diff(ends["K"].indptr) == 0] = 0
    if not names:
        raise InputError("the default detector needs a meta-path with instances in these posts, such as K")
    shares = normalised([*(weights[name] for name in names), weights.get(VECTORS, 0)])
    paths = tuple(Path(name, ends[name]) for name in names)
    return WeightedKies(network, paths, shares, vectors, decay, decay_hours * 3600, vector_sum)


def unit_sparse_rows(counts: csr_array, column_weights: np.ndarray) -> csr_array:
    """Weigh the columns, then scale each row to length 1."""
    data = counts.data * column_weights.astype(np.float32)[counts.indices]
    lengths = np.sqrt(csr_array((data**2, counts.indices, counts.indptr), counts.shape).sum(axis=1))
    data /= np.repeat(np.maximum(lengths, 1e-12), np.diff(counts.indptr))
    return csr_array((data, counts.indices, counts.indptr), counts.shape)
