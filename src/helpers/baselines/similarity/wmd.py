"""Word Mover's Distance (Kusner et al. 2015), solved exactly for every pair of posts."""

import numpy as np

from helpers.baselines.corpus import Corpus
from helpers.baselines.similarity.measure import Measure
from helpers.core.progress import progress
from helpers.text.movers import movers_distance
from helpers.text.vectors import unit_rows, word_vectors


def movers_similarity(corpus: Corpus) -> np.ndarray:
    """1 - WMD^2 / 2, which for two one-word posts is their words' cosine. It is 0 for a post without a keyword."""
    vectors, keywords = unit_rows(word_vectors(corpus.words)), corpus.keywords
    bags = [vectors[words] for words in np.split(keywords.indices, keywords.indptr[1:-1])]
    worded = np.flatnonzero(np.diff(keywords.indptr))
    matrix = np.zeros((len(corpus),) * 2, np.float32)
    for place, post in enumerate(progress(worded, "Word Mover's Distance")):
        distances = np.array([movers_distance(bags[post], bags[other]) for other in worded[:place]])
        matrix[post, worded[:place]] = 1 - distances**2 / 2
    return matrix + matrix.T


WMD = Measure("WMD", movers_similarity, rebuilt=True)
