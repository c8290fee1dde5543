"""Doc-p: document-pivot clustering (Petrović et al. 2010, as used by Aiello et al. 2013)."""

import numpy as np

from helpers.baselines.topics.base import MOST_TOPICS, RankedTopics, Window, tf_idf
from helpers.core.arrays import membership, renumber
from helpers.heartbeat.pulse import best

_BLOCK = 256


def doc_pivot(window: Window, *, threshold: float = 0.5) -> RankedTopics:
    """A post joins the cluster of its nearest earlier post if their TF-IDF cosine reaches `threshold`.

    Clusters of two posts or more are ranked by the sum of exp(-p(word)) over their posts' words, and named by their
    commonest words. Departures: the nearest post is found exactly, not by locality-sensitive hashing, and p comes from
    the earlier windows.
    """
    matrix, words = window.now.matrix()
    vectors, labels = tf_idf(matrix), np.arange(matrix.shape[0])
    for start in range(0, len(labels), _BLOCK):
        cosines = np.tril((vectors[start : start + _BLOCK] @ vectors[: start + _BLOCK].T).toarray(), start - 1)
        nearest = cosines.argmax(axis=1)
        for row in np.flatnonzero(cosines.max(axis=1) >= threshold):
            labels[start + row] = labels[nearest[row]]
    labels = renumber(labels)
    counts = membership(labels) @ matrix
    scores = counts @ np.exp(-window.reference(words)) * (np.bincount(labels) > 1)
    return [window.topic(words, row) for row in counts[best(scores, MOST_TOPICS)].toarray()]
