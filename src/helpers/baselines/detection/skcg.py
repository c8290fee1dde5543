"""SKCG: KeyGraph (Sayyadi et al. 2009, 2013), in which an event is a community of co-occurring keywords."""

import numpy as np
import rustworkx as rx
from scipy.sparse import csr_array

from helpers.baselines.corpus import Corpus, recent_pairs, tfidf
from helpers.baselines.detection.chains import best_parents, chains, pooled
from helpers.baselines.detection.keyword_graph import windows
from helpers.baselines.detection.method import WINDOWS, Method, steps
from helpers.core.arrays import adjacency, components, membership

_SHARE_CUT = 0.05  # of a component's edges, between two computations of betweenness
_DUPLICATE = 0.8  # a keyword is copied across a cut edge whose other end implies it with this probability


def betweenness_communities(left: np.ndarray, right: np.ndarray, size: int, *, largest: int) -> np.ndarray:
    """Labels of nodes, after cutting the edges of highest betweenness until no component has over `largest` nodes."""
    labels = np.arange(size)
    while len(left):
        parts = components(left, right, size)
        small = np.bincount(parts)[parts[left]] <= largest
        done = np.r_[left[small], right[small]]
        labels[done] = labels.max() + 1 + parts[done]
        left, right = left[~small], right[~small]
        kept, order = np.ones(len(left), bool), np.argsort(parts[left], kind="stable")
        for edges in np.split(order, np.flatnonzero(np.diff(parts[left][order])) + 1) if len(left) else ():
            ranking = np.argsort(-_betweenness(left[edges], right[edges]), kind="stable")
            kept[edges[ranking[: 1 + int(_SHARE_CUT * len(edges))]]] = False
        left, right = left[kept], right[kept]
    return np.unique(labels, return_inverse=True)[1]


def _betweenness(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    graph: rx.PyGraph = rx.PyGraph()
    ends = np.unique(np.c_[left, right], return_inverse=True)[1].reshape(-1, 2)
    graph.extend_from_edge_list([(a, b) for a, b in ends.tolist()])
    # On one thread and rounded, so that ties fall the same way in every run.
    scores = rx.edge_betweenness_centrality(graph, normalized=False, parallel_threshold=len(graph) + 1)
    return np.round(list(scores.values()), 6)


def key_graph(corpus: Corpus, *, window: float, correlation: float, largest: int, threshold: float) -> np.ndarray:
    """Each post goes to the community of its window whose keywords are nearest by cosine."""
    return corpus.once(windows, window).assign(corpus.once(_key_documents, window, correlation, largest), threshold)


def _key_documents(corpus: Corpus, window: float, correlation: float, largest: int) -> csr_array:
    """Communities x nodes. Two keywords are joined when each implies the other with probability `correlation`."""
    graph = corpus.once(windows, window)
    pairs, size = graph.pairs, len(graph.counts)
    kept = pairs.data >= correlation * np.maximum(graph.counts[pairs.row], graph.counts[pairs.col])
    left, right, together = pairs.row[kept], pairs.col[kept], pairs.data[kept]
    labels = betweenness_communities(left, right, size, largest=largest)
    members = membership(labels)
    source, target = np.r_[left, right], np.r_[right, left]
    implied = np.r_[together, together] >= _DUPLICATE * graph.counts[source]
    documents = (members + adjacency(labels[source[implied]], target[implied], members.shape)).sign()
    return documents[np.diff(members.indptr) >= 2]


def track(corpus: Corpus, events: np.ndarray, *, threshold: float, window: float) -> np.ndarray:
    """An event continues the recent one with the nearest key document: the keywords in a third or more of its posts."""
    shares, hours = pooled(corpus, events, corpus.keywords)
    documents = tfidf((shares >= 0.33).astype(np.float32))
    pairs = recent_pairs(documents, hours, window=window, floor=threshold)
    return chains(*best_parents(pairs, len(hours)), threshold)[events]


SKCG = Method(
    "SKCG",
    key_graph,
    {
        "window": WINDOWS[:5],
        "correlation": (0.15, 0.2, 0.3, 0.4, 0.6),
        "largest": (5, 10, 20, 40),
        "threshold": steps(0.1, 0.5, 0.1),
    },
    link=track,
    link_grid={"threshold": steps(0.1, 0.5, 0.025), "window": WINDOWS[1:]},
    rebuilt=True,
)
