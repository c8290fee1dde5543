"""First-story detection on TF-IDF: a post joins its nearest recent post's thread if that is near enough."""

import numpy as np

from helpers.baselines.corpus import Corpus, recent_pairs
from helpers.baselines.detection.chains import best_parents, chains
from helpers.baselines.detection.method import WINDOWS, Method, steps


def first_stories(corpus: Corpus, *, threshold: float, window: float) -> np.ndarray:
    """A post starts a thread unless one of the last `window` hours has a cosine of `threshold` or more with it."""
    return chains(*corpus.once(_nearest, window), threshold)


def _nearest(corpus: Corpus, window: float) -> tuple[np.ndarray, np.ndarray]:
    return best_parents(recent_pairs(corpus.tfidf, corpus.hours, window=window), len(corpus))


FIRST_STORY = Method(
    "TF-IDF first story", first_stories, {"threshold": steps(0.1, 0.7, 0.025), "window": WINDOWS}, rebuilt=True
)
