"""Posts that stand for an event."""

import numpy as np
from scipy.sparse import csr_array

TOO_ALIKE = 0.8  # the cosine from which a post only repeats one that is chosen already


def typical_rows(words: csr_array, count: int) -> list[int]:
    """Up to `count` rows of unit keyword vectors that are near their mean and unlike each other, the nearest first."""
    typical, repeated, chosen = words @ words.mean(axis=0), np.zeros(words.shape[0]), list[int]()
    while len(chosen) < count and repeated.min() < TOO_ALIKE:
        chosen.append(int(np.where(repeated < TOO_ALIKE, typical * (1 - repeated), -1).argmax()))
        repeated = np.maximum(repeated, words @ words[[chosen[-1]]].toarray()[0])
    return chosen
