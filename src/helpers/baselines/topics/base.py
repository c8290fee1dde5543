"""What the topic baselines share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from helpers.core.arrays import owners
from helpers.heartbeat.bags import Bags
from helpers.heartbeat.paper.graph import TOPIC_WORDS
from helpers.heartbeat.pulse import best

HISTORY = 10  # earlier windows that a method may read
MOST_TOPICS = 100

Topics = list[list[str]]  # best first, and so are each topic's words


@dataclass(frozen=True, eq=False)
class Window:
    """The posts to find topics in, and those of the windows before, oldest first. All share one vocabulary."""

    now: Bags
    earlier: Sequence[Bags]

    def counts_before(self, words: np.ndarray, windows: int = HISTORY) -> np.ndarray:
        """How many posts of the last `windows` windows have each of these words."""
        ids = np.sort(np.concatenate([words[:0], *(bags.ids for bags in self.earlier[-windows:])]))
        return np.searchsorted(ids, words, side="right") - np.searchsorted(ids, words)

    def reference(self, words: np.ndarray) -> np.ndarray:
        """p(word), smoothed, in the earlier windows: they stand in for Aiello et al.'s corpus of random tweets."""
        return (self.counts_before(words) + 0.5) / (sum(len(bags.ids) for bags in self.earlier) + 0.5 * len(words))

    def salient(self, terms: int) -> tuple[csr_array, np.ndarray]:
        """The post-word matrix and the ids of the words, best first, whose likelihood most exceeds the reference's."""
        matrix, words = self.now.matrix()
        counts = matrix.sum(axis=0)
        # Without a least count, the ratio picks the words that a few posts happen to share.
        chosen = best((counts + 0.5) / self.reference(words) * (counts >= max(2, 0.01 * len(self.now))), terms)
        return matrix[:, chosen], words[chosen]

    def topic(self, words: np.ndarray, weights: np.ndarray) -> list[str]:
        """The heaviest of the words, by name."""
        return self.now.names[words[best(weights, TOPIC_WORDS)]].tolist()


@dataclass(frozen=True)
class Baseline:
    """A method and the settings that it is tuned over. With `one_list`, it gives one long topic: a ranking of words."""

    find: Callable[..., Topics]
    grid: Sequence[dict[str, Any]] = field(default_factory=lambda: [{}])
    one_list: bool = False

    def __call__(self, window: Window, *, seed: int = 0, **setting: Any) -> Topics:
        topics = self.find(window, seed, **setting) if len(window.now) else []
        return [topic for topic in topics if topic][:MOST_TOPICS]


def grid(**choices: Sequence[Any]) -> list[dict[str, Any]]:
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def tf_idf(matrix: csr_array) -> csr_array:
    """A binary post-word matrix weighted by 1 + log(posts / posts with the word), with rows of unit length."""
    weights = (1 + np.log(matrix.shape[0] / matrix.sum(axis=0)))[matrix.indices]
    rows = owners(matrix.indptr)
    return csr_array(
        (weights / np.sqrt(np.bincount(rows, weights**2))[rows], matrix.indices, matrix.indptr), matrix.shape
    )
