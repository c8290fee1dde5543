"""Threads checked against the clock: cut where there is a lull between two bursts."""

import numpy as np

from helpers.core.arrays import membership, renumber
from helpers.core.compiled import compiled
from helpers.events.timing import clock_tick, stream_clock

# A group is cut where its posts are so many times sparser than at a peak on either side. The first number holds
# where density is judged by `FEWEST_STEPS` posts. More posts judge it better, and the number falls to the second.
VALLEY, SHALLOWEST_VALLEY = 8.0, 2.5
FEWEST, FEWEST_STEPS = 24, 6  # posts needed to tell a valley from chance, and to judge a density


def split_bursts(labels: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Cut groups at deep valleys in time: a second goal by one player is worded like the first, and is not the same.

    `times` is sorted. The test has no time scale of its own, so it suits a match as it does a year's feed.
    """
    members, clock = membership(labels), stream_clock(times)
    pieces = np.empty(len(labels), np.int64)
    pieces[members.indices] = np.cumsum(
        _cuts(members.indptr.astype(np.int64), clock[members.indices], clock_tick(clock))
    )
    return renumber(pieces)


@compiled
def _cuts(indptr: np.ndarray, clock: np.ndarray, tick: float) -> np.ndarray:
    """True where a piece starts."""
    starts = np.zeros(len(clock), np.bool_)
    tightest = np.empty(len(clock))
    pending = [(indptr[group], indptr[group + 1]) for group in range(len(indptr) - 1)]
    while pending:
        first, stop = pending.pop()
        starts[first] = True
        if stop - first < FEWEST:
            continue
        k = max(FEWEST_STEPS, int(np.sqrt(stop - first)))  # density is judged by the time that k posts take
        after = np.inf
        for i in range(stop - k - 1, first - 1, -1):
            after = min(after, clock[i + k] - clock[i])
            tightest[i] = after
        before, deepest, valley = np.inf, max(SHALLOWEST_VALLEY, VALLEY * FEWEST_STEPS / k), -1
        for i in range(first + k, stop - 2 * k):
            before = min(before, clock[i] - clock[i - k])
            depth = (clock[i + k] - clock[i]) / (max(before, tightest[i + k]) + tick)
            if depth > deepest:
                deepest, valley = depth, i
        if valley >= 0:
            cut = valley + 1
            for i in range(valley + 2, valley + k + 1):
                if clock[i] - clock[i - 1] > clock[cut] - clock[cut - 1]:
                    cut = i
            pending.append((first, cut))
            pending.append((cut, stop))
    return starts
