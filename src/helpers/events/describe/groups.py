"""Posts in groups, with the keyword profiles by which the groups are described."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from helpers.core.arrays import membership, owners
from helpers.events.instances import Instances
from helpers.hin.network import Network
from helpers.similarity.weighted import node_weights, unit_sparse_rows


def keyword_profiles(network: Network) -> csr_array:
    """Instances x keywords, weighted by rarity, of unit length."""
    counts = network.relations["IK"]
    return unit_sparse_rows(counts, node_weights(counts.sum(axis=0), counts.shape[0], 1.0))


@dataclass(frozen=True, eq=False)
class Groups:
    """Posts in groups 0, 1, 2..., with the keyword profiles that titles, examples and links are chosen by."""

    of_post: np.ndarray
    members: csr_array  # groups x instances
    words: csr_array  # instances x keywords
    sums: csr_array  # groups x keywords

    @classmethod
    def of(cls, instances: Instances, labels: np.ndarray) -> "Groups":
        words, members = keyword_profiles(instances.network), membership(labels)[:, instances.rows]
        return cls(labels, members, words, members @ words)

    def centrality(self) -> np.ndarray:
        """For each entry of `members`: that instance's mean cosine with its group."""
        group, entries = owners(self.members.indptr), self.words[self.members.indices]
        if not entries.nnz:
            return np.zeros(len(group))
        self.sums.sort_indices()
        entries.data *= self.sums[group[owners(entries.indptr)], entries.indices]
        return entries.sum(axis=1) / np.diff(self.members.indptr)[group]
