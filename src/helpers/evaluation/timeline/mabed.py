"""MABED (Guille and Favre 2015), as a peer for timelines: bursts of words in the posts that mention someone.

It is rebuilt from the method's description, and was not checked against its authors' program, pyMABED.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.core.arrays import adjacency
from helpers.core.instants import as_times, whole_unix_seconds
from helpers.heartbeat.paper.bags import paper_bags
from helpers.text.tokenizer import tokenize
from helpers.text.tokens import MENTION

RAREST, COMMONEST = 10, 0.4  # the fewest posts of a word, and the largest share of them
CANDIDATES, THETA, SIGMA = 10, 0.6, 0.6  # related words tried, the least weight of one, and the least overlap in time


def mabed(posts: pd.DataFrame, *, slot: int = 60, top: int = 20) -> pd.DataFrame:
    """The `top` events, best first: `onset`, `peak`, `keywords` and an empty `title`. `slot` is in seconds."""
    bags, tokens = paper_bags(posts["text"]), tokenize(posts["text"])
    matrix, ids = bags.matrix()
    slots = whole_unix_seconds(posts["time"]) // slot
    first, slots = slots[0], slots - slots[0]
    distinct, uses = np.diff(bags.indptr) > 0, matrix.sum(axis=0)
    kept = np.flatnonzero((uses >= RAREST) & (uses <= COMMONEST * distinct.sum()))
    matrix, words = matrix[:, kept], bags.names[ids[kept]]
    in_slot = adjacency(slots, np.arange(len(slots)), (slots[-1] + 1, len(slots)))
    mentions = np.bincount(tokens.posts, (tokens.kinds == MENTION)[tokens.ids], len(posts)) > 0
    counts, mentioned = (in_slot @ matrix).toarray(), (in_slot.multiply(mentions) @ matrix).toarray()
    anomaly = mentioned - np.outer(in_slot @ distinct / distinct.sum(), mentioned.sum(axis=0))

    # The interval with the largest sum of anomalies, for every word at once.
    sums = np.vstack([np.zeros(len(words)), anomaly.cumsum(axis=0)])
    gains = sums - np.minimum.accumulate(sums)
    events: list[tuple[int, int, int, list[int]]] = []
    for word in np.argsort(-gains.max(axis=0), kind="stable"):
        stop = int(gains[:, word].argmax())
        if len(events) == top or not stop:
            break
        start = int(sums[:stop, word].argmin())
        related = _related(
            word, matrix[slice(*np.searchsorted(slots, [start, stop]))], counts[max(start - 1, 0) : stop]
        )
        for begin, end, _, others in events:
            overlap = (min(end, stop) - max(begin, start)) / min(end - begin, stop - start)
            if overlap >= SIGMA and word in others and others[0] in related:
                others += [other for other in related if other not in others]
                break
        else:
            events.append((start, stop, start + int(anomaly[start:stop, word].argmax()), [word, *related]))
    return pd.DataFrame(
        {
            "onset": as_times((first + np.array([event[0] for event in events], int)) * slot),
            "peak": as_times((first + np.array([event[2] for event in events], int)) * slot + slot // 2),
            "keywords": [" ".join(words[event[3]]) for event in events],
            "title": "",
        }
    )


def _related(word: int, posts: csr_array, counts: np.ndarray) -> list[int]:
    """Of the words most often beside this one in these posts, those whose counts move with its own."""
    together = (posts.T @ posts[:, [word]]).toarray().ravel()
    candidates = [other for other in np.argsort(-together, kind="stable")[: CANDIDATES + 1] if other != word]
    steps = np.diff(counts[:, [word, *candidates]], axis=0)
    lengths = np.linalg.norm(steps, axis=0)
    correlation = steps[:, 0] @ steps[:, 1:] / np.maximum(lengths[0] * lengths[1:], 1e-12)
    return [other for other, value in zip(candidates, correlation, strict=True) if (value + 1) / 2 >= THETA]
