"""The cosine of TF-IDF vectors."""

import numpy as np

from helpers.baselines.corpus import Corpus
from helpers.baselines.similarity.measure import Measure


def cosines(corpus: Corpus) -> np.ndarray:
    return (corpus.tfidf @ corpus.tfidf.T).toarray()


TFIDF = Measure("TF-IDF", cosines)
