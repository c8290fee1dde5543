"""Exemplar-based topic detection (Elbagoury et al. 2015)."""

import numpy as np

from helpers.baselines.topics.base import MOST_TOPICS, RankedTopics, Window, tf_idf


def exemplar(window: Window, *, epsilon: float = 0.1, sample: int = 1000) -> RankedTopics:
    """A topic is one post: the one whose cosines with a random `sample` of posts vary most, and so on down.

    Such a post is like some posts and unlike the rest. One with a cosine above `epsilon` to an exemplar is passed
    over. Departures: that test is against every exemplar so far, where the authors' code looks at the last alone,
    and the words of a post are ordered by their weight in the posts like it, not by their rarity.
    """
    matrix, words = window.now.matrix()
    vectors = tf_idf(matrix)
    drawn = np.random.default_rng(window.seed).permutation(matrix.shape[0])[:sample]
    cosines = vectors @ vectors[drawn].T
    variance = (cosines * cosines).mean(axis=1) - cosines.mean(axis=1) ** 2
    topics: RankedTopics = []
    while len(topics) < MOST_TOPICS and variance.max() > -np.inf:
        post, vector = int(variance.argmax()), np.zeros(len(words))
        span = slice(*vectors.indptr[post : post + 2])
        vector[vectors.indices[span]] = vectors.data[span]
        likeness = vectors @ vector
        topics.append(window.topic(words, (likeness @ vectors) * (vector > 0)))
        variance[likeness > epsilon] = variance[post] = -np.inf
    return topics
