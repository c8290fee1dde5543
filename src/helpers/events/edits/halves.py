"""Cutting an event in two by its words, and giving later posts to the part that they resemble."""

import numpy as np
from scipy.sparse import csr_array

from helpers.core.arrays import membership
from helpers.similarity.weighted import unit_sparse_rows

TRIES, ROUNDS = 8, 10  # random starts of the two-means search, and its steps from each


def halves(words: csr_array, threads: np.ndarray) -> np.ndarray:
    """0 or 1 for each row of unit keyword vectors, by spherical two-means. All are 0 if the rows do not differ.

    The search starts from the largest thread against the rest, from earlier rows against later ones, and at random.
    """
    count, random = words.shape[0], np.random.default_rng(0)
    words = words[:, np.unique(words.indices)]
    starts = [threads != np.bincount(threads).argmax(), np.arange(count) >= count / 2]
    starts += [random.random(count) < 0.5 for _ in range(TRIES)]
    best, best_fit = np.zeros(count, int), 0.0
    for start in starts:
        parts = start.astype(int)
        for _ in range(ROUNDS):
            sums = words.T @ np.c_[1 - parts, parts].astype(words.dtype)
            lengths = np.linalg.norm(sums, axis=0)
            parts, before = (words @ (sums / np.where(lengths, lengths, 1))).argmax(axis=1), parts
            if np.array_equal(parts, before):
                break
        fit = float(lengths.sum())  # the sum of each row's cosine with the centre of its part
        if parts.min() < parts.max() and fit > best_fit:
            best, best_fit = parts, fit
    return best


def nearest_part(words: csr_array, members: csr_array, parts: np.ndarray) -> np.ndarray:
    """For each row of `words`, the part whose `members` it resembles most; the first where it resembles none."""
    centres = unit_sparse_rows(membership(parts) @ members, np.ones(members.shape[1]))
    return (words @ centres.T).argmax(axis=1)
