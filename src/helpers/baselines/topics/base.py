"""The input and the interface of the topic baselines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer

from helpers.core.baseline import Baseline
from helpers.heartbeat.bags import Bags
from helpers.heartbeat.paper.graph import TOPIC_WORDS
from helpers.heartbeat.pulse import best

HISTORY = 10  # earlier windows that a method may read
MOST_TOPICS = 100

RankedTopics = list[list[str]]  # best first, and so are each topic's words


@dataclass(frozen=True, eq=False)
class Window:
    """The posts to find topics in, and those of the windows before, oldest first. All share one vocabulary."""

    now: Bags
    earlier: Sequence[Bags]
    seed: int = 0

    def __len__(self) -> int:
        return len(self.now)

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
        """The spellings of the words with the largest weights."""
        return self.now.names[words[best(weights, TOPIC_WORDS)]].tolist()


@dataclass(frozen=True, kw_only=True)
class TopicFinder(Baseline):
    """A `Baseline` whose `function(window, **settings)` gives `RankedTopics`."""

    one_list: bool = False  # whether it gives one long topic, which is a ranking of words

    def topics(self, window: Window, **settings: Any) -> RankedTopics:
        """The best topics that are not empty."""
        found = self(window, **settings) if len(window) else []
        return [topic for topic in found if topic][:MOST_TOPICS]


def tf_idf(matrix: csr_array) -> csr_array:
    """A binary post-word matrix weighted by 1 + log(posts / posts with the word), with rows of unit length."""
    return csr_array(TfidfTransformer(smooth_idf=False).fit_transform(matrix))
