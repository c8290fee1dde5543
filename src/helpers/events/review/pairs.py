"""Which pairs of posts to ask about, so that the answers measure a result.

Pairs fall into strata: those that the result puts together, and bands of the others by how alike they are. Nearly all
pairs are unrelated, so the bands grow geometrically from the likeliest misses to the rest. Each stratum is sampled
uniformly, and every pair can be drawn.
"""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.core.arrays import membership, offsets, renumber
from helpers.similarity.weighted import unit_sparse_rows

TOGETHER = 0  # the stratum of the pairs that share a group; the bands follow it
BANDS = 6
SHARE_TOGETHER = 0.35  # of the questions
POOL = 3000  # the bands are cut from the pairs among at most this many posts
LEAST_BAND = 100  # pairs of the pool
TIME_DECAY = 20  # likeness falls by the root of 1 + this many times the share of all posts between the two


class Draw(NamedTuple):
    pairs: pd.DataFrame  # left, right, stratum
    sizes: list[float]  # how many pairs each stratum holds


def draw_pairs(
    words: csr_array,
    groups: np.ndarray,
    wider: list[np.ndarray],
    size: int,
    random: np.random.Generator,
    excluded: Collection[tuple[int, int]] = (),
) -> Draw:
    """Up to `size` pairs of rows, in random order and with the earlier row on the left.

    `words` holds a unit keyword vector for each distinct post, in order of time. `groups` labels them as the result
    does. `wider` lists labellings, like events and stories, whose groups' likeness counts beside the posts' own.
    """
    groups, count, spare = renumber(groups), len(groups), len(excluded)
    sizes = np.bincount(groups)
    together = int((sizes * (sizes - 1) // 2).sum())
    wanted = min(round(SHARE_TOGETHER * size), together)
    strata = [_pairs_within(groups, random.choice(together, min(wanted + spare, together), replace=False))]

    apart = _ranked_pairs_apart(words, groups, wider, random)
    scale = (count * (count - 1) // 2 - together) / max(len(apart), 1)  # pairs that each one of the pool stands for
    bands = _bands(apart, max(together / 2 / max(scale, 1), LEAST_BAND))
    quotas = [wanted, *(len(part) for part in np.array_split(np.arange(size - wanted), max(len(bands), 1)))]
    for band, quota in zip(bands, quotas[1:], strict=False):
        strata.append(band[random.choice(len(band), min(quota + spare, len(band)), replace=False)])

    rows = [
        (*pair, stratum)
        for stratum, (pairs, quota) in enumerate(zip(strata, quotas, strict=False))
        for pair in [pair for pair in map(tuple, pairs.tolist()) if pair not in excluded][:quota]
    ]
    drawn = pd.DataFrame(rows, columns=["left", "right", "stratum"], dtype=int)
    return Draw(drawn.iloc[random.permutation(len(drawn))], [together, *(scale * len(band) for band in bands)])


def _pairs_within(groups: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """The pairs with these numbers, when the pairs within each group are counted group after group."""
    members = membership(groups)
    sizes = np.diff(members.indptr).astype(np.int64)
    starts = offsets(sizes * (sizes - 1) // 2)
    group = np.searchsorted(starts, numbers, side="right") - 1
    number = numbers - starts[group]
    later = ((1 + np.sqrt(1 + 8 * number)) // 2).astype(np.int64)
    earlier = number - later * (later - 1) // 2
    return members.indices[members.indptr[group][:, None] + np.c_[earlier, later]]


def _ranked_pairs_apart(
    words: csr_array, groups: np.ndarray, wider: list[np.ndarray], random: np.random.Generator
) -> np.ndarray:
    """The pairs of a random pool of posts that lie in different groups, the most alike first."""
    count = len(groups)
    pool = np.sort(random.choice(count, min(count, POOL), replace=False)).astype(np.int32)
    likeness = (words[pool] @ words[pool].T).toarray()
    for labels in map(renumber, wider):
        used, place = np.unique(labels[pool], return_inverse=True)
        centres = unit_sparse_rows(membership(labels)[used] @ words, np.ones(words.shape[1]))
        likeness += (centres @ centres.T).toarray()[np.ix_(place, place)]
    left, right = np.nonzero(np.triu(groups[pool][:, None] != groups[pool]))
    pairs = np.c_[pool[left], pool[right]]
    between = (pairs[:, 1] - pairs[:, 0]) / max(count, 1)
    return pairs[np.argsort(-likeness[left, right] / np.sqrt(1 + TIME_DECAY * between), kind="stable")]


def _bands(ranked: np.ndarray, first: float) -> list[np.ndarray]:
    """Up to BANDS runs of the ranked pairs, each at least twice as far down as the last."""
    count = int(np.clip(1 + np.log2(max(len(ranked) / first, 1)), 1, BANDS))
    ends = np.geomspace(first, max(len(ranked), first), count)[:-1].astype(int)
    return np.split(ranked, ends) if len(ranked) else []
