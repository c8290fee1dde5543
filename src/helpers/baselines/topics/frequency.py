"""Two rankings that any method should beat."""

import numpy as np

from helpers.baselines.topics.base import RankedTopics, Window
from helpers.heartbeat.pulse import best

_WORDS = 100


def frequency(window: Window) -> RankedTopics:
    """Words by the number of posts that have them."""
    words, counts = np.unique(window.now.ids, return_counts=True)
    return [window.now.names[words[best(counts, _WORDS)]].tolist()]


def frequency_difference(window: Window) -> RankedTopics:
    """Words by how many more posts have them than in the window before: WDHG's node weight, without the graph."""
    words, counts = np.unique(window.now.ids, return_counts=True)
    return [window.now.names[words[best(counts - window.counts_before(words, 1), _WORDS)]].tolist()]
