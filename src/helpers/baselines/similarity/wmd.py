"""Word Mover's Distance (Kusner et al. 2015): solved exactly for every pair, and in its relaxed form."""

import numpy as np
from scipy.sparse import diags_array

from helpers.baselines.corpus import Corpus
from helpers.baselines.similarity.measure import Measure
from helpers.core.parallel import row_blocks
from helpers.core.progress import progress
from helpers.text.movers import movers_distance
from helpers.text.vectors import unit_rows, word_vectors

EXACT_LIMIT = 4000  # posts; a pair takes about 25 microseconds
_BLOCK = 256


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


def relaxed_similarity(corpus: Corpus) -> np.ndarray:
    """The same from the source's lower bound: each word moves whole to its nearest, in the costlier direction."""
    vectors, keywords = unit_rows(word_vectors(corpus.words)), corpus.keywords
    lengths = np.diff(keywords.indptr)
    worded = np.flatnonzero(lengths)
    shares = diags_array(1 / lengths[worded], dtype=np.float32) @ keywords[worded]
    one_way = np.empty((len(worded),) * 2, np.float32)
    for block in row_blocks(len(worded), _BLOCK):
        posts = shares[block]
        cosines = np.split(vectors[posts.indices] @ vectors.T, posts.indptr[1:-1])
        nearest = np.column_stack([own.max(axis=0) for own in cosines])  # words x posts
        one_way[:, block] = shares @ np.sqrt(np.maximum(2 - 2 * nearest, 0))
    matrix = np.zeros((len(corpus),) * 2, np.float32)
    matrix[np.ix_(worded, worded)] = 1 - np.maximum(one_way, one_way.T) ** 2 / 2
    return matrix


WMD = Measure("WMD", movers_similarity, limit=EXACT_LIMIT, rebuilt=True)
RELAXED_WMD = Measure("relaxed WMD", relaxed_similarity, rebuilt=True)
