"""SIDF: events as drops in a term's inverse document frequency over sliding windows (Weiler et al. 2014)."""

import numpy as np
from scipy.sparse import eye_array

from helpers.baselines.corpus import Corpus, recent_pairs
from helpers.baselines.detection.chains import best_parents, chains, pooled, strongest
from helpers.baselines.detection.keyword_graph import Windows, windows
from helpers.baselines.detection.method import WINDOWS, Method, steps

_LOOK_BACK = (1, 4)  # the shift must hold against the last window, and against the last four


def idf_shifts(graph: Windows) -> np.ndarray:
    """For each node, how far its keyword's IDF has dropped. An earlier IDF counts the keyword as seen once more."""
    sizes = graph.sizes[graph.window]
    now = np.log(sizes / graph.counts)
    histories = [graph.history(np.ones(length)) for length in _LOOK_BACK]
    return np.min([np.log(np.maximum(posts, sizes) / (uses + 1)) - now for uses, posts in histories], axis=0)


def shifting_terms(corpus: Corpus, *, window: float, shift: float, context: int, threshold: float) -> np.ndarray:
    """An event is a term whose IDF drops by `shift`, with the `context` terms that occur with it most.

    A term in the context of one with a greater drop is part of that event. Posts go to the nearest event.
    """
    graph = corpus.once(windows, window)
    shifts = idf_shifts(graph)
    described = strongest((graph.pairs + graph.pairs.T).tocsr(), context) + eye_array(len(shifts), format="csr")
    free, terms = (shifts >= shift) & (graph.counts >= 2), []
    for term in np.flatnonzero(free)[np.argsort(-shifts[free], kind="stable")]:
        if free[term]:
            terms.append(term)
            free[described.indices[described.indptr[term] : described.indptr[term + 1]]] = False
    return graph.assign(described[np.array(terms, int)], threshold)


def track(corpus: Corpus, events: np.ndarray, *, terms: int, shared: float, window: float) -> np.ndarray:
    """An event continues the recent one that has most of its leading `terms`, if that share reaches `shared`."""
    weights, hours = pooled(corpus, events, corpus.tfidf)
    repeated = np.flatnonzero(corpus.keywords.sum(axis=0) >= 2)
    pairs = recent_pairs(strongest(weights[:, repeated], terms), hours, window=window)
    return chains(*best_parents(pairs, len(hours)), shared * terms)[events]


SIDF = Method(
    "SIDF",
    shifting_terms,
    {
        "window": WINDOWS,
        "shift": (0, 0.5, 1, 1.5, 2, 3),
        "context": (4, 8, 16, 32),
        "threshold": steps(0.1, 0.5, 0.1),
    },
    link=track,
    link_grid={"terms": (3, 5, 8, 12, 20), "shared": steps(0.1, 0.5, 0.1), "window": WINDOWS[1:]},
    rebuilt=True,
)
