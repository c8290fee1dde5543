"""Outbreaks: where a word that then fills the stream comes out of nowhere, its first posts tell one happening.

The witnesses of an explosion each use their own words, and the talk does not fade as a burst does. So their posts
make no thread, and have no course in time by which they could be folded.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from helpers.core.arrays import renumber
from helpers.events.describe.origins import NEW
from helpers.events.timing import peaks
from helpers.hin.network import Network

COMMON = 0.03  # the share of all posts that have a word which fills the stream
OPENING, FEWEST_OPENING = 0.05, 50  # the share of its posts, and their least number, that are its first
SUDDEN = 0.8  # a word is sudden if its first posts take at most this share of the time that as many take on average
QUIET = 4.0  # a word has not broken out while it is this many times rarer than on average
SMALL = 0.3  # a group with more than this share of a word's first posts is a happening by itself
TOGETHER = 0.25  # words break out together if one does so within this share of the other's first posts


def join_outbreaks(network: Network, groups: np.ndarray, fewest: float, horizon: float) -> np.ndarray:
    """A label from 0 for each group, shared by the small ones that lie among a word's first posts and mostly have it.

    `groups` has each instance's group. A word needs `fewest` instances, and no silence over `horizon` among its first.
    """
    peak, size = peaks(groups, network.start), np.bincount(groups)
    labels, label, until = np.arange(len(size)), len(size), -1
    for holders, opening in sorted(_outbreaks(network.relations["IK"], fewest), key=lambda found: found[1][0]):
        if np.diff(network.start[opening]).max(initial=0) > horizon:
            continue
        if opening[0] > until:
            label, until = label + 1, opening[int(TOGETHER * len(opening))]
        mostly = 2 * np.bincount(groups[holders], minlength=len(size)) >= size
        small = size <= SMALL * len(opening)
        labels[small & mostly & (peak.onset >= opening[0]) & (peak.item <= opening[-1])] = label
    return renumber(labels)


def _outbreaks(keywords: csr_array, fewest: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each word that breaks out: all its posts, and its first posts from then on."""
    posts, uses = keywords.shape[0], np.bincount(keywords.indices, minlength=keywords.shape[1])
    common = keywords[:, np.flatnonzero(uses >= max(fewest, COMMON * posts))].tocsc()
    for start, stop in pairwise(common.indptr):
        holders = common.indices[start:stop]
        expected = holders * (len(holders) / posts)  # before each use, had the word been used evenly
        first = int(np.argmax(expected / QUIET - np.arange(len(holders))))
        opening = holders[first : first + max(FEWEST_OPENING, int(OPENING * len(holders)))]
        # A word that takes long to reach its later rate must have been all the rarer before.
        slowness = (expected[first + len(opening) - 1] - expected[first]) / len(opening)
        if expected[first] >= NEW * (first + 1) * max(slowness / SUDDEN, 1) ** 2:
            yield holders, opening
