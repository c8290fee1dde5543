"""SNMF-Orig and SNMF-KL: separable non-negative matrix factorisation (Prabandari and Murfi 2017).

Both find an anchor word for each topic in the word-word matrix Q, and differ in how they then recover the topics
(Arora et al. 2013). Departures of both: Q covers the 300 commonest words, so that anchors are sought without a random
projection; a word counts once in a post, so its unseen diagonal entry is set to the largest of its row; an anchor must
be in `anchor_share` of the posts; topics are ranked by their probability.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import qr

from helpers.baselines.topics.base import RankedTopics, Window
from helpers.heartbeat.pulse import best

_WORDS, _STEPS, _TINY = 300, 50, 1e-12


def snmf_original(window: Window, *, topics: int = 4, anchor_share: float = 0.08) -> RankedTopics:
    """The original Recover, which inverts the anchors' block of Q. See the module for departures."""
    return _factorise(window, recover_original, topics, anchor_share)


def snmf_kl(window: Window, *, topics: int = 4, anchor_share: float = 0.08) -> RankedTopics:
    """RecoverKL. Further departure: its convex problem is solved by EM steps, not by exponentiated gradient."""
    return _factorise(window, recover_kl, topics, anchor_share)


def recover_original(q: np.ndarray, anchors: np.ndarray) -> np.ndarray:
    """p(word | topic) as (topics, words): solve Q_SS z = Q_S 1, and return (Q_SS diag z)^-1 Q_S."""
    block = q[np.ix_(anchors, anchors)]
    z = np.linalg.pinv(block) @ q[anchors].sum(axis=1)
    return np.linalg.pinv(block * z) @ q[anchors]


def recover_kl(q: np.ndarray, anchors: np.ndarray, steps: int = _STEPS) -> np.ndarray:
    """p(word | topic): each word's row of Q is the mixture of the anchors' rows that is nearest in KL divergence."""
    mass = q.sum(axis=1, keepdims=True)
    rows = q / mass
    mixture = np.full((len(q), len(anchors)), 1 / len(anchors))
    for _ in range(steps):
        mixture *= rows / (mixture @ rows[anchors] + _TINY) @ rows[anchors].T
        mixture /= mixture.sum(axis=1, keepdims=True) + _TINY
    joint = mixture * mass  # Bayes' rule
    return (joint / (joint.sum(axis=0) + _TINY)).T


def find_anchors(rows: np.ndarray, count: int) -> np.ndarray:
    """Each anchor is the row farthest from the span of those before it, which is how pivoted QR picks columns."""
    triangle, order = qr(rows.T, mode="r", pivoting=True)
    return order[: min(count, np.count_nonzero(np.abs(triangle.diagonal()) > 1e-9))]


def _factorise(
    window: Window, recover: Callable[[np.ndarray, np.ndarray], np.ndarray], topics: int, anchor_share: float
) -> RankedTopics:
    matrix, words = window.now.matrix()
    common = best(matrix.sum(axis=0) - 1, _WORDS)
    matrix, words = matrix[:, common], words[common]
    lengths = matrix.sum(axis=1)
    q = (matrix.T @ (matrix * (1 / np.maximum(lengths * (lengths - 1), 1))[:, None])).toarray()
    np.fill_diagonal(q, 0)  # the chance that two different words of a post are these two
    # Left at 0, the diagonal would set apart words that always come together, and make an anchor of each.
    np.fill_diagonal(q, q.max(axis=1, initial=0))
    paired = np.flatnonzero(q.any(axis=1))
    if not len(paired):
        return []
    q, words, counts = q[np.ix_(paired, paired)] / q.sum(), words[paired], matrix.sum(axis=0)[paired]
    candidates = np.flatnonzero(counts >= min(anchor_share * len(window.now), counts.max()))
    anchors = candidates[find_anchors(q[candidates] / q[candidates].sum(axis=1, keepdims=True), topics)]
    found = recover(q, anchors)
    # An anchor belongs to one topic only, so p(topic) = p(anchor) / p(anchor | topic).
    own = found[np.arange(len(anchors)), anchors]
    probability = np.where(own > _TINY, q[anchors].sum(axis=1) / np.maximum(own, _TINY), 0)
    return [window.topic(words, found[topic].round(9)) for topic in np.argsort(-probability, kind="stable")]
