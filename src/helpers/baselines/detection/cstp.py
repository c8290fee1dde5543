"""CSTP-EE: event threading by content similarity and temporal proximity (Nallapati et al. 2004)."""

import numpy as np

from helpers.baselines.corpus import Corpus, recent_pairs
from helpers.baselines.detection.chains import best_parents, chains, gathered, pooled
from helpers.baselines.detection.dendrogram import LIMIT, cut, dendrogram
from helpers.baselines.detection.method import WINDOWS, Method, steps
from helpers.core.arrays import components


def decayed_clusters(corpus: Corpus, *, threshold: float, decay: float) -> np.ndarray:
    """Average linkage on TF-IDF cosine x exp(-hours apart / `decay`)."""
    return cut(corpus.once(_dendrogram, decay), threshold)


def _dendrogram(corpus: Corpus, decay: float) -> np.ndarray:
    def similarities(rows: slice, columns: slice) -> np.ndarray:
        cosines = (corpus.tfidf[rows] @ corpus.tfidf[columns].T).tocoo()
        cosines.data *= np.exp(-np.abs(corpus.hours[rows][cosines.row] - corpus.hours[columns][cosines.col]) / decay)
        return cosines.toarray()

    return dendrogram(similarities, len(corpus))


def thread(corpus: Corpus, events: np.ndarray, *, threshold: float, parents: str) -> np.ndarray:
    """An event depends on the earlier ones whose posts' mean cosine with its own passes `threshold`.

    `parents` is "all" (the source's simple thresholding) or "best" (its best-similarity model).
    """
    means, hours = pooled(corpus, events, corpus.tfidf)  # the mean of the cosines is the product of the means
    pairs = recent_pairs(means, hours, floor=threshold)
    if parents == "best":
        return chains(*best_parents(pairs, len(hours)), threshold)[events]
    return components(*gathered(pairs)[:2], len(hours))[events]


CSTP = Method(
    "CSTP-EE",
    decayed_clusters,
    {"threshold": steps(0.05, 0.5, 0.025), "decay": WINDOWS},
    link=thread,
    link_grid={"threshold": steps(0.06, 0.5, 0.02), "parents": ("all", "best")},
    limit=LIMIT,
    rebuilt=True,
)
