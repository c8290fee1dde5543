"""WLSH-EE (Lu et al. 2015): chains of events, by a weighted sum over their elements and a locality-sensitive hash."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from helpers.baselines.corpus import Corpus, recent_pairs, tfidf, unit
from helpers.baselines.detection.chains import ScoredPairs, best_parents, chains, pooled
from helpers.baselines.detection.first_story import FIRST_STORY
from helpers.baselines.detection.method import WINDOWS, Method, steps
from helpers.core.arrays import adjacency
from helpers.text.names import find_names

BITS = 256
_FLOOR = 0.08  # keyword cosine below which two events are not compared
_TIME_SCALE = 168  # hours


def simhash(vectors: csr_array, seed: int) -> np.ndarray:
    """Rows x 4 words of 64 bits: the side of random hyperplanes. Two rows' bits differ with probability angle / pi."""
    planes = np.random.default_rng(seed).standard_normal((vectors.shape[1], BITS), np.float32)
    return np.packbits(vectors @ planes > 0, axis=1).view(np.uint64)


def _entities(corpus: Corpus) -> csr_array:
    found = find_names(corpus.tokens)
    columns, names = found["name"].factorize()
    return tfidf(adjacency(found["post"].to_numpy(), columns, (len(corpus), len(names))))


def evolution_chains(
    corpus: Corpus, events: np.ndarray, *, threshold: float, entities: float, hashed: float, time: float
) -> np.ndarray:
    """Each event follows its most similar earlier one. `entities`, `hashed` and `time` weigh against keywords' 1."""
    content, hours = pooled(corpus, events, corpus.tfidf)
    names, codes = unit(pooled(corpus, events, corpus.once(_entities))[0]), simhash(content, corpus.seed)

    def scored() -> Iterator[ScoredPairs]:
        for later, earlier, total in recent_pairs(unit(content), hours, window=WINDOWS[-1], floor=_FLOOR):
            hamming = np.bitwise_count(codes[later] ^ codes[earlier]).sum(axis=1)
            total += entities * names[later].multiply(names[earlier]).sum(axis=1)
            total += hashed * np.cos(np.pi * hamming / BITS)
            total += time * np.exp((hours[earlier] - hours[later]) / _TIME_SCALE)
            yield later, earlier, total / (1 + entities + hashed + time)

    return chains(*best_parents(scored(), len(hours)), threshold)[events]


WLSH = Method(
    "WLSH-EE",
    FIRST_STORY.function,  # the source is given its events
    FIRST_STORY.grid,
    link=evolution_chains,
    link_grid={
        "threshold": steps(0.1, 0.4, 0.025),
        "entities": (0.1, 0.3, 1),
        "hashed": (0.1, 0.3, 1),
        "time": (0.03, 0.1, 0.3),
    },
    levels=("story",),
    seeded=True,
    rebuilt=True,
)
