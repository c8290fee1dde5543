"""First-story detection on TF-IDF: a post joins its nearest recent post's thread if that is near enough."""

import numpy as np

from helpers.arrays import components
from helpers.baselines.corpus import Corpus, recent_pairs
from helpers.baselines.detection.method import WINDOWS, Method, steps


def first_stories(corpus: Corpus, *, threshold: float, window: float) -> np.ndarray:
    """A post starts a thread unless one of the last `window` hours has a cosine of `threshold` or more with it."""
    nearest, cosine = corpus.once(_nearest, window)
    followers = np.flatnonzero(cosine >= threshold)
    return components(followers, nearest[followers], len(corpus))


def _nearest(corpus: Corpus, window: float) -> tuple[np.ndarray, np.ndarray]:
    """Each post's nearest earlier post, the latest on a tie, and its cosine."""
    nearest, best = np.zeros(len(corpus), np.int64), np.zeros(len(corpus), np.float32)
    for later, earlier, cosine in recent_pairs(corpus.tfidf, corpus.hours, window=window):
        np.maximum.at(best, later, cosine)
        top = cosine == best[later]
        np.maximum.at(nearest, later[top], earlier[top])
    return nearest, best


FIRST_STORY = Method("TF-IDF first story", first_stories, {"threshold": steps(0.1, 0.7, 0.025), "window": WINDOWS})
