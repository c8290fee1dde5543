"""SVD-KMeans (Nur'aini et al. 2015)."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.utils.extmath import randomized_svd

from helpers.baselines.topics.base import RankedTopics, Window, tf_idf


def svd_kmeans(window: Window, *, topics: int = 8, dimensions: int = 30) -> RankedTopics:
    """K-means on a truncated SVD of the TF-IDF matrix. A centroid, mapped back to words, is a topic.

    Departures: the SVD is randomised, and topics are ranked by their number of posts.
    """
    matrix, words = window.now.matrix()
    left, values, right = randomized_svd(
        tf_idf(matrix), min(dimensions, *matrix.shape), n_iter=4, random_state=window.seed
    )
    points = left * values
    clusters = min(topics, len(np.unique(points.round(6), axis=0)))
    model = KMeans(clusters, n_init=2, random_state=window.seed).fit(points)
    order = np.argsort(-np.bincount(model.labels_, minlength=clusters), kind="stable")
    return [window.topic(words, centre.round(9)) for centre in model.cluster_centers_[order] @ right]
