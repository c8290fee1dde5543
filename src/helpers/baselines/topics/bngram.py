"""BNgram: bursty n-grams, clustered (Aiello et al. 2013)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from helpers.baselines.topics.base import RankedTopics, Window
from helpers.core.arrays import adjacency
from helpers.heartbeat.bags import CAPITALISED, Bags
from helpers.heartbeat.paper.graph import TOPIC_WORDS
from helpers.heartbeat.pulse import best
from helpers.text.tokens import like

_BOOST, _CUT = 1.5, 0.5


def bngram(window: Window, *, history: int = 2, lengths: Sequence[int] = (2, 3), grams: int = 100) -> RankedTopics:
    """Score n-grams by df-idf_t = (df + 1) / (log(mean earlier df + 1) + 1), times 1.5 if one holds a name.

    The best are clustered by average linkage at the distance 1 - shared posts / the rarer one's posts, up to 0.5.
    A cluster ranks as its best n-gram. Departures: a name is a word that is mostly capitalised, where the source runs
    a named-entity recogniser, and n-grams are formed after stop words are removed.
    """
    posts = defaultdict(list)
    for post, gram in _grams(window.now, lengths):
        posts[gram].append(post)
    earlier = window.earlier[-history:]
    before = Counter(gram for bags in earlier for _, gram in _grams(bags, lengths))
    names, candidates = _names(window.now), [gram for gram, found in posts.items() if len(found) > 1]
    now, then, named = (
        np.array([(len(posts[gram]), before[gram], not names.isdisjoint(gram)) for gram in candidates]).reshape(-1, 3).T
    )
    scores = (now + 1) / (np.log(then / max(len(earlier), 1) + 1) + 1) * np.where(named, _BOOST, 1)
    chosen = [candidates[n] for n in best(scores, grams)]

    labels = np.zeros(len(chosen), int)
    if len(chosen) > 1:
        sizes = np.array([len(posts[gram]) for gram in chosen])
        columns = np.concatenate([posts[gram] for gram in chosen])
        matrix = adjacency(np.repeat(np.arange(len(chosen)), sizes), columns, (len(chosen), len(window.now)))
        distances = 1 - (matrix @ matrix.T).toarray() / np.minimum.outer(sizes, sizes)
        labels = fcluster(linkage(squareform(distances, checks=False), "average"), _CUT, "distance")
    clusters = defaultdict(list)
    for label, gram in zip(labels, chosen, strict=True):
        clusters[label].append(gram)
    return [
        window.now.names[list(dict.fromkeys(chain(*cluster)))[:TOPIC_WORDS]].tolist() for cluster in clusters.values()
    ]


def _grams(bags: Bags, lengths: Sequence[int]) -> Iterator[tuple[int, tuple[int, ...]]]:
    ids = tuple(bags.ids.tolist())
    for post, (start, stop) in enumerate(pairwise(bags.indptr.tolist())):
        for length in lengths:
            for at in range(start, stop - length + 1):
                yield post, ids[at : at + length]


def _names(bags: Bags) -> set[int]:
    capital = like(bags.tokens.forms.take(bags.tokens.ids[bags.places]), CAPITALISED)
    return set(np.flatnonzero(np.bincount(bags.ids, capital - 0.5) > 0).tolist())
