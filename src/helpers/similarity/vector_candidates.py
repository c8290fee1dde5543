"""Likely partners by their vectors alone, for posts that share no word, in time linear in the number of groups."""

import numpy as np

from helpers.core.parallel import map_blocks, row_blocks
from helpers.similarity.weighted import Profiles

BLOCK = 1024  # groups that look for partners at once
NEARBY = 1024  # groups before and after a block, in time, among which it looks
LEADERS = 1024  # and the largest groups, wherever they are
PARTNERS = 5


def vector_pairs(groups: Profiles, divisors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each group with those whose vectors, over their `divisors`, have the largest product with its own."""
    scaled = groups.vectors / divisors.astype(np.float32)[:, None]
    largest = np.argsort(-groups.size, kind="stable")[:LEADERS]
    found = map_blocks(_nearest, (scaled, largest), row_blocks(len(scaled), BLOCK), "Candidates by vectors")
    left, right = map(np.concatenate, zip(*found, strict=True))
    return left[left != right].astype(np.int32), right[left != right].astype(np.int32)


def _nearest(shared: tuple[np.ndarray, np.ndarray], block: slice) -> tuple[np.ndarray, np.ndarray]:
    vectors, largest = shared
    others = np.union1d(largest, np.arange(max(block.start - NEARBY, 0), min(block.stop + NEARBY, len(vectors))))
    most = min(PARTNERS + 1, len(others))  # one of them may be the group itself
    best = np.argpartition(vectors[block] @ vectors[others].T, -most, axis=1)[:, -most:]
    return np.repeat(np.arange(block.start, block.stop), most), others[np.sort(best, axis=1)].ravel()
