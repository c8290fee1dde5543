"""How much later talk a group set off: an explosion is told by few, and then its words are everywhere for days."""

import numpy as np
from scipy.sparse import csr_array

from helpers.core.arrays import owners
from helpers.events.describe.groups import Groups

NEW = 10  # a word is new if it was this many times rarer before the group's onset than in the whole input


def later_uses(groups: Groups, keywords: csr_array, onsets: np.ndarray) -> np.ndarray:
    """For each group, the most distinct posts that use a keyword of its own which was new at its onset.

    `keywords` is groups x keywords, and `onsets` has each group's number of instances before its onset. A word that
    is only somewhat new counts for a part of its posts.
    """
    holders = groups.instances.network.relations["IK"].tocsc()
    instances, uses = holders.shape[0], np.diff(holders.indptr)
    keys = owners(holders.indptr).astype(np.int64) * instances + holders.indices
    group, word = owners(keywords.indptr), keywords.indices.astype(np.int64)
    before = np.searchsorted(keys, word * instances + onsets[group]) - holders.indptr[word]
    expected = uses[word] * onsets[group] / max(instances, 1)
    newness = np.maximum(1 - NEW * (before + 1) / np.maximum(expected, 1), 0)
    most = np.zeros(len(groups))
    np.maximum.at(most, group, newness * uses[word])
    return most
