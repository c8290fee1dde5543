"""IIC-ED: TwitterNews+ (Hasan et al. 2019), incremental clustering over two short inverted indices."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from scipy.sparse import diags_array

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.chains import best_parents, strongest
from helpers.baselines.detection.method import ALONE, WINDOWS, Method, steps

TOP_TERMS = 6  # by which a post is looked up
QUEUE = 10  # the newest posts, or clusters, that an index keeps for a term

Vector = dict[int, float]


@dataclass(eq=False)
class _Cluster:
    posts: list[int] = field(default_factory=list)
    total: Vector = field(default_factory=dict)  # the centroid, times the number of posts
    length: float = 0.0  # of `total`
    last: float = 0.0  # hour of the newest post; minus infinity once merged into another

    def dot(self, vector: Vector) -> float:
        return sum([weight * self.total[term] for term, weight in vector.items() if term in self.total])

    def add(self, posts: list[int], vector: Vector, length: float) -> None:
        self.length = (self.length**2 + 2 * self.dot(vector) + length**2) ** 0.5
        self.posts += posts
        for term, weight in vector.items():
            self.total[term] = self.total.get(term, 0) + weight


def search_module(corpus: Corpus) -> tuple[list[list[int]], np.ndarray, np.ndarray]:
    """Each post's top terms, and the nearest of the newest earlier posts with one of them, with its cosine."""
    vectors = corpus.tfidf
    top = strongest(vectors @ diags_array(corpus.keywords.sum(axis=0) >= 2, dtype=np.float32), TOP_TERMS)
    posts, terms = corpus.keywords.tocsc().tocoo().coords  # by term, then by time
    places = np.flatnonzero(top[posts, terms]) if len(posts) else posts
    pairs = []
    for back in range(1, QUEUE + 1):
        found = places[(places >= back) & (terms[np.maximum(places - back, 0)] == terms[places])]
        pairs.append(posts[found].astype(np.int64) * len(corpus) + posts[found - back])
    later, earlier = np.divmod(np.unique(np.concatenate(pairs)), len(corpus))
    nearest = best_parents([(later, earlier, vectors[later].multiply(vectors[earlier]).sum(axis=1))], len(corpus))
    return [top.indices[start:end].tolist() for start, end in pairwise(top.indptr)], *nearest


def _vectors(corpus: Corpus) -> list[Vector]:
    terms, weights = corpus.tfidf.indices.tolist(), corpus.tfidf.data.tolist()
    return [dict(zip(terms[a:b], weights[a:b], strict=True)) for a, b in pairwise(corpus.tfidf.indptr)]


def incremental(corpus: Corpus, *, novelty: float, threshold: float, margin: float, lifetime: float) -> np.ndarray:
    """A post that repeats a recent one (cosine >= `novelty`) joins the nearest live centroid, or founds a cluster.

    Defragmentation: other clusters that pass `threshold` are merged in if their centroids' cosine passes it by
    `margin`. A cluster expires after `lifetime` hours of silence.
    """
    (top, nearest, cosine), vectors, hours = corpus.once(search_module), corpus.once(_vectors), corpus.hours.tolist()
    index: defaultdict[int, deque[_Cluster]] = defaultdict(lambda: deque(maxlen=QUEUE))
    clusters, placed = [], set()
    for post in np.flatnonzero(cosine >= novelty).tolist():
        vector, oldest = vectors[post], hours[post] - lifetime
        live = dict.fromkeys(cluster for term in top[post] for cluster in index[term] if cluster.last >= oldest)
        scores = {cluster: score for cluster in live if (score := cluster.dot(vector) / cluster.length) >= threshold}
        if scores:
            home = max(scores, key=scores.__getitem__)
        else:
            clusters.append(home := _Cluster())
            if (first := nearest[post]) not in placed and hours[first] >= oldest and cosine[post] >= threshold:
                home.add([first], vectors[first], 1)
                placed.add(first)
        home.add([post], vector, 1)
        home.last = hours[post]
        placed.add(post)
        for other in scores:
            small, large = sorted([other, home], key=lambda cluster: len(cluster.total))
            if other is not home and large.dot(small.total) >= (threshold + margin) * home.length * other.length:
                home.add(other.posts, other.total, other.length)
                other.posts, other.last = [], -np.inf
        for term in vector:
            if home not in index[term]:
                index[term].append(home)

    labels = np.full(len(corpus), ALONE)
    for label, cluster in enumerate(clusters):
        labels[cluster.posts] = label
    return labels


IIC = Method(
    "IIC-ED",
    incremental,
    {"novelty": (0.1, 0.2, 0.3, 0.4), "threshold": steps(0.1, 0.6, 0.05), "margin": (0.05, 0.2), "lifetime": WINDOWS},
    rebuilt=True,
)
