"""HPA-ED: peaks in each hashtag's volume, by TwitInfo's peak finder (Marcus et al. 2011)."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csc_array

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.method import ALONE, Method
from helpers.core.compiled import compiled
from helpers.text.tokens import HASHTAG

_ALPHA = 0.125  # weight of the newest bin in the running mean and deviation
_LEAST_DEVIATION = 0.25  # in posts; after a silence the deviation would be 0


@compiled
def peak_windows(counts: np.ndarray, tau: float) -> np.ndarray:
    """For each bin, the number of its peak or -1.

    A peak opens where the count rises to more than `tau` mean deviations above the running mean. It closes when the
    count is back at the level before it, or when another opens after the count has stopped rising.
    """
    peaks = np.full(len(counts), -1)
    mean, deviation, peak, level, rising = float(counts[0]), 0.0, -1, 0, False
    for i in range(1, len(counts)):
        up = counts[i] > counts[i - 1]
        rising = rising and up
        if up and not rising and counts[i] - mean > tau * max(deviation, _LEAST_DEVIATION):
            peak, level, rising = peak + 1, counts[i - 1], True
            peaks[i] = peak
        elif peaks[i - 1] >= 0 and counts[i] > level:
            peaks[i] = peak
        deviation += _ALPHA * (abs(counts[i] - mean) - deviation)
        mean += _ALPHA * (counts[i] - mean)
    return peaks


def hashtag_peaks(corpus: Corpus, *, bin_hours: float, tau: float, bare: bool) -> np.ndarray:
    """An event is the posts of one peak. With `bare`, a hashtag's word also counts where it has no # sign.

    A post in several peaks goes to the one with the most posts, weighed by the rarity of its hashtag.
    """
    tags = corpus.once(_tagged, bare)
    bins = (corpus.hours // bin_hours).astype(np.int64)
    labels, strength, found = np.full(len(corpus), ALONE), np.zeros(len(corpus)), 0
    for start, end in pairwise(tags.indptr):
        posts = tags.indices[start:end]
        places = bins[posts] - bins[posts[0]] + 1  # an empty bin comes first
        peaks = peak_windows(np.bincount(places), float(tau))[places]
        posts, peaks = posts[peaks >= 0], peaks[peaks >= 0]
        volume = np.bincount(peaks)[peaks] * np.log(1 + len(corpus) / (end - start))
        wins = volume > strength[posts]
        labels[posts[wins]], strength[posts[wins]] = found + peaks[wins], volume[wins]
        found += peaks.max(initial=-1) + 1
    return labels


def _tagged(corpus: Corpus, bare: bool) -> csc_array:
    """Posts x the hashtags that two or more posts have."""
    (word, words), tagged = corpus.tokens.spellings, corpus.tokens.kinds == HASHTAG
    counted = np.isin(word, word[tagged]) if bare else tagged
    tags = corpus.tokens.matrix(np.where(counted, word, -1), len(words)).tocsc()
    return tags[:, np.diff(tags.indptr) >= 2]


HPA = Method(
    "HPA-ED",
    hashtag_peaks,
    {"bin_hours": (1, 3, 6, 12, 24, 72, 168, 720, 1440), "tau": (1, 2, 4, 8, 16), "bare": (False, True)},
    rebuilt=True,
)
