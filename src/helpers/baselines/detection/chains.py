"""Helpers of the methods in which each post, or event, follows an earlier one."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from helpers.baselines.corpus import Corpus
from helpers.core.arrays import adjacency, components, membership, places_in_group

ScoredPairs = tuple[np.ndarray, np.ndarray, np.ndarray]  # later item, earlier item, similarity


def strongest(matrix: csr_array, count: int) -> csr_array:
    """Binary matrix of the `count` largest entries of each row; ties go to the earlier column."""
    entries = matrix.tocsr().sorted_indices().tocoo()
    kept = places_in_group(entries.row, entries.data) < count
    return adjacency(entries.row[kept], entries.col[kept], matrix.shape)


def pooled(corpus: Corpus, events: np.ndarray, features: csr_array) -> tuple[csr_array, np.ndarray]:
    """Each event's mean of its posts' features, and the hour of its first post."""
    members = membership(events)
    means = csr_array((members @ features).multiply(1 / members.sum(axis=1)[:, None]))
    return means, corpus.hours[members.indices[members.indptr[:-1]]]


def gathered(blocks: Iterable[ScoredPairs]) -> ScoredPairs:
    later, earlier, similarity = zip(*blocks, strict=True)
    return np.concatenate(later), np.concatenate(earlier), np.concatenate(similarity)


def best_parents(blocks: Iterable[ScoredPairs], size: int) -> tuple[np.ndarray, np.ndarray]:
    """Each item's most similar earlier item, the latest on a tie, and that similarity, which is 0 if it has none."""
    parents, best = np.zeros(size, np.int64), np.zeros(size, np.float32)
    for later, earlier, similarity in blocks:
        np.maximum.at(best, later, similarity := similarity.astype(np.float32))
        top = similarity == best[later]
        np.maximum.at(parents, later[top], earlier[top].astype(np.int64))
    return parents, best


def chains(parents: np.ndarray, similarity: np.ndarray, threshold: float) -> np.ndarray:
    """Labels of the trees that form when each item follows its parent, if their similarity reaches `threshold`."""
    followers = np.flatnonzero(similarity >= threshold)
    return components(followers, parents[followers], len(parents))
