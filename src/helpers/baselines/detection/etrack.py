"""eTrack (Lee et al. 2013): clusters in the sketch graph of a post network whose edges fade with time."""

import numpy as np

from helpers.baselines.corpus import Corpus, recent_pairs
from helpers.baselines.detection.chains import ScoredPairs, best_parents, gathered
from helpers.baselines.detection.method import WINDOWS, Method, steps
from helpers.core.arrays import components, undirected

_FLOOR = 0.1  # the lowest threshold that can be asked for


def core_edges(left: np.ndarray, right: np.ndarray, size: int, *, k: int, d: int) -> np.ndarray:
    """Positions of the edges in the (k, d)-core: each node has k neighbours, and each edge's ends have d in common."""
    edges = np.arange(len(left))
    while len(edges):
        a, b = left[edges], right[edges]
        degree = np.bincount(np.r_[a, b], minlength=size)
        kept = np.minimum(degree[a], degree[b]) >= k
        if d and kept.all():
            neighbours = undirected(a, b, size)
            kept = (neighbours @ neighbours).multiply(neighbours).sorted_indices()[a, b] >= d
        if kept.all():
            break
        edges = edges[kept]
    return edges


def _post_network(corpus: Corpus) -> ScoredPairs:
    """Pairs of posts with the Jaccard similarity of their keywords."""
    lengths = corpus.keywords.sum(axis=1)
    blocks = []
    for later, earlier, shared in recent_pairs(corpus.keywords, corpus.hours, window=WINDOWS[-1]):
        jaccard = shared / (lengths[later] + lengths[earlier] - shared)
        blocks.append((later[jaccard >= _FLOOR], earlier[jaccard >= _FLOOR], jaccard[jaccard >= _FLOOR]))
    return gathered(blocks)


def _sketch(corpus: Corpus, moments: np.ndarray, threshold: float, fade: float, k: int, d: int) -> ScoredPairs:
    """The core edges between posts of one moment, and each border post's strongest edge to a core post."""
    later, earlier, jaccard = corpus.once(_post_network)
    fading = jaccard * np.exp((corpus.hours[earlier] - corpus.hours[later]) / fade)
    kept = (fading >= threshold) & (moments[later] == moments[earlier])
    later, earlier, fading = later[kept], earlier[kept], fading[kept]

    inner, core = core_edges(later, earlier, len(corpus), k=k, d=d), np.zeros(len(corpus), bool)
    core[later[inner]] = core[earlier[inner]] = True
    rim = core[later] != core[earlier]
    border, anchor = np.where(core[later], earlier, later)[rim], np.where(core[later], later, earlier)[rim]
    anchors, strength = best_parents([(border, anchor, fading[rim])], len(corpus))
    border = np.flatnonzero(strength)
    return gathered([(later[inner], earlier[inner], fading[inner]), (border, anchors[border], strength[border])])


def snapshots(corpus: Corpus, *, threshold: float, fade: float, window: float, k: int, d: int) -> np.ndarray:
    """An event is a cluster of one window's network. Similarity is Jaccard x exp(-hours apart / `fade`)."""
    left, right, _ = _sketch(corpus, corpus.hours // window, threshold, fade, k, d)
    return components(left, right, len(corpus))


def track(corpus: Corpus, events: np.ndarray, *, threshold: float, fade: float, k: int, d: int) -> np.ndarray:
    """A story is the events that the sketch graph connects as it grows, merges and splits across windows."""
    left, right, _ = _sketch(corpus, np.zeros(len(corpus)), threshold, fade, k, d)
    return components(events[left], events[right], events.max() + 1)[events]


_CORE = {"k": (1, 2, 3, 5), "d": (0, 1, 2)}
ETRACK = Method(
    "eTrack",
    snapshots,
    {"threshold": steps(_FLOOR, 0.5, 0.05), "fade": WINDOWS[:5], "window": WINDOWS[1:], **_CORE},
    link=track,
    link_grid={"threshold": steps(0.15, 0.4, 0.025), "fade": (168, 720, 4320), **_CORE},
    rebuilt=True,
)
