"""Posts in groups, as the distinct posts and keyword profiles by which the groups are described."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from helpers.core.arrays import firsts, membership, offsets
from helpers.core.compiled import compiled
from helpers.events.instances import Instances
from helpers.hin.network import Network
from helpers.similarity.top import top_columns
from helpers.similarity.weighted import node_weights, unit_sparse_rows

LEADING_WORDS = 30


def keyword_profiles(network: Network) -> csr_array:
    """Instances x keywords, weighted by rarity, of unit length."""
    counts = network.relations["IK"]
    return unit_sparse_rows(counts, node_weights(counts.sum(axis=0), counts.shape[0], 1.0))


def leading_words(sums: csr_array) -> csr_array:
    """Each group's heaviest keywords, of unit length: what groups are compared by."""
    return unit_sparse_rows(top_columns(sums, LEADING_WORDS), np.ones(sums.shape[1]))


@dataclass(frozen=True, eq=False)
class Groups:
    """Posts in groups 0, 1, 2... A *voice* is the earliest post of a text within a group.

    Copies that an edit has parted are a voice in each of their groups. A post without a keyword is a voice without
    an instance. Voices are in order of time.
    """

    instances: Instances
    of_post: np.ndarray
    rows: np.ndarray  # voice -> its row of the posts table
    of_voice: np.ndarray
    instance: np.ndarray  # voice -> its instance, or -1

    @classmethod
    def of(cls, instances: Instances, labels: np.ndarray) -> "Groups":
        instance = instances.of_post
        is_voice = instance < 0
        is_voice[instances.rows] = True
        copies = np.flatnonzero(~is_voice)
        parted = copies[labels[copies] != labels[instances.rows[instance[copies]]]]
        is_voice[parted[firsts(labels[parted] * len(labels) + instance[parted])]] = True
        rows = np.flatnonzero(is_voice)
        return cls(instances, labels, rows, labels[rows], instance[rows])

    def __len__(self) -> int:
        return len(self.size)

    @cached_property
    def size(self) -> np.ndarray:
        """Each group's posts."""
        return np.bincount(self.of_post)

    @cached_property
    def distinct(self) -> np.ndarray:
        """Each group's voices."""
        return np.bincount(self.of_voice)

    @cached_property
    def members(self) -> csr_array:
        """Groups x voices."""
        return membership(self.of_voice)

    @cached_property
    def words(self) -> csr_array:
        """`keyword_profiles` of the instances."""
        return keyword_profiles(self.instances.network)

    def pooled(self, matrix: csr_array, weights: np.ndarray | None = None) -> csr_array:
        """Each group's sum of a matrix with a row for each instance. `weights` has an item for each voice."""
        voices = self.members.indices[self.instance[self.members.indices] >= 0]
        indptr = offsets(np.bincount(self.of_voice[voices], minlength=len(self))).astype(np.int32)
        data = np.ones(len(voices), np.float32) if weights is None else weights[voices].astype(np.float32)
        return csr_array((data, self.instance[voices].astype(np.int32), indptr), (len(self), matrix.shape[0])) @ matrix

    def of_instances(self, values: np.ndarray) -> np.ndarray:
        """For each voice, its instance's value, or 0."""
        return np.append(values, 0)[self.instance]

    def mean(self, values: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Each group's weighted mean of a value for each voice."""
        return np.bincount(self.of_voice, values * weights) / np.bincount(self.of_voice, weights)

    def best(self, merit: np.ndarray) -> np.ndarray:
        """Each group's voice with the highest merit; of equals, the earliest."""
        members = self.members
        return top_columns(
            csr_array((merit[members.indices], members.indices, members.indptr), members.shape), 1
        ).indices

    def held(self, counts: csr_array, values: csr_array) -> np.ndarray:
        """For each voice, the sum of its group's `values` over the nodes that its instance has in `counts`."""
        voices, sums = self.members.indices, np.empty(len(self.rows))
        places = (
            counts.indptr,
            counts.indices,
            self.instance[voices],
            self.of_voice[voices],
            values.indptr,
            values.indices,
        )
        sums[voices] = _held(*(array.astype(np.int64) for array in places), values.data, counts.shape[1])
        return sums


@compiled
def _held(
    indptr: np.ndarray,
    nodes: np.ndarray,
    instances: np.ndarray,
    groups: np.ndarray,
    value_indptr: np.ndarray,
    valued: np.ndarray,
    values: np.ndarray,
    width: int,
) -> np.ndarray:
    """`Groups.held` for voices that are sorted by group."""
    sums, value, holder = np.zeros(len(instances)), np.zeros(width), np.full(width, -1)
    for voice, group in enumerate(groups):
        if voice == 0 or group != groups[voice - 1]:
            for entry in range(value_indptr[group], value_indptr[group + 1]):
                value[valued[entry]], holder[valued[entry]] = values[entry], group
        if instances[voice] >= 0:
            for node in nodes[indptr[instances[voice]] : indptr[instances[voice] + 1]]:
                if holder[node] == group:
                    sums[voice] += value[node]
    return sums
