"""SFPM: soft frequent pattern mining (Aiello et al. 2013)."""

import numpy as np

from helpers.baselines.topics.base import RankedTopics, Window
from helpers.heartbeat.paper.graph import TOPIC_WORDS


def sfpm(window: Window, *, terms: int = 60, b: float = 5, c: float = 2) -> RankedTopics:
    """Grow a set S from each salient term, while some term's posts are like those of S as a whole.

    D counts the terms of S in each post, and is 0 where that is under half of them. The best term joins if its
    cosine with D passes 1 - 1 / (1 + exp((|S| - b) / c)). Departures: the reference corpus is the earlier windows, a
    set stops at ten terms, and sets are ranked by the sum of D, on which the source is silent.
    """
    matrix, words = window.salient(terms)
    posts = matrix.T.toarray()
    units = posts / np.linalg.norm(posts, axis=1, keepdims=True)
    found: dict[frozenset[int], tuple[float, list[int]]] = {}
    for start in range(len(words)):
        members, profile = [start], posts[start].copy()
        while len(members) < TOPIC_WORDS:
            cosines = units @ profile / np.linalg.norm(profile)
            cosines[members] = 0
            term = int(cosines.argmax())
            if cosines[term] <= 1 - 1 / (1 + np.exp((len(members) - b) / c)):
                break
            members.append(term)
            profile += posts[term]
            profile[profile < len(members) / 2] = 0
        found.setdefault(frozenset(members), (profile.sum(), members))
    ranked = sorted(found.values(), key=lambda pattern: -pattern[0])
    return [window.topic(words[members], posts[members].sum(axis=1)) for _, members in ranked]
