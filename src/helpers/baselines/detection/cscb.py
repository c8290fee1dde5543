"""CSCB-ED (Nguyen and Jung 2017): dense groups of posts, by their content and by how it spreads between users."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array
from sklearn.cluster import DBSCAN

from helpers.baselines.corpus import Corpus, recent_pairs, unit
from helpers.baselines.detection.chains import ScoredPairs, gathered
from helpers.baselines.detection.keyword_graph import windows
from helpers.baselines.detection.method import WINDOWS, Method, steps
from helpers.core.arrays import undirected
from helpers.hin.social import handles, mention_ties
from helpers.text.copies import is_retweet

_FLOOR = 0.15  # posts less alike than this are never neighbours, whoever wrote them


def forwarding_network(corpus: Corpus) -> tuple[np.ndarray, csr_array]:
    """Each post's author, and users x users: who forwards or mentions whom. A post without a user has its own."""
    posts = corpus.posts
    authors = handles(posts["user"]).fillna(" " + posts["id"]) if "user" in posts else " " + posts["id"]
    ties = mention_ties(corpus.tokens, authors)
    users = pd.Index(pd.concat([authors, ties["follows"]]).unique())
    ends = users.get_indexer(ties["user"]), users.get_indexer(ties["follows"])
    return users.get_indexer(authors), undirected(*ends, len(users))


def _semantic_network(corpus: Corpus, window: float) -> tuple[ScoredPairs, np.ndarray]:
    """Pairs of posts with their cosine, and whether their authors are one user or friends.

    A keyword's weight grows with its signal in the post's window: its posts, each counting for more if it is a
    forward and the more friends its author has.
    """
    authors, friends = corpus.once(forwarding_network)
    spread = 1 + is_retweet(corpus.tokens) + np.log1p(friends.sum(axis=1))[authors]
    graph = corpus.once(windows, window)
    signal = np.log1p(spread @ graph.posts).astype(np.float32)
    weights = graph.weights.tocoo()
    places = (weights.row, graph.keyword[weights.col])
    vectors = unit(csr_array((weights.data * signal[weights.col], places), shape=corpus.tfidf.shape))
    later, earlier, cosine = gathered(recent_pairs(vectors, corpus.hours, window=window, floor=_FLOOR))
    circle = friends + eye_array(friends.shape[0], format="csr")
    return (later, earlier, cosine), circle[authors[later], authors[earlier]] if len(later) else cosine


def spreading_content(corpus: Corpus, *, threshold: float, window: float, social: float, min_points: int) -> np.ndarray:
    """DBSCAN, where two posts are neighbours if their cosine, plus `social` between friends, reaches `threshold`."""
    (later, earlier, cosine), tied = corpus.once(_semantic_network, window)
    near = cosine + social * tied >= threshold
    neighbours = undirected(later[near], earlier[near], len(corpus)) + eye_array(len(corpus), format="csr")
    return DBSCAN(eps=1, min_samples=min_points, metric="precomputed").fit_predict(neighbours)


CSCB = Method(
    "CSCB-ED",
    spreading_content,
    {"threshold": steps(0.2, 0.8, 0.05), "window": WINDOWS, "social": (0, 0.1, 0.2), "min_points": (2, 4, 8)},
    rebuilt=True,
)
