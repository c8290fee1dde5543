"""Events checked against the clock: cut at lulls, and joined where they flare up together."""

import numpy as np

from helpers.core.arrays import membership, renumber
from helpers.core.compiled import compiled
from helpers.events.default.linkage import average_linkage
from helpers.events.default.merge_queue import Rule
from helpers.events.timing import clock_tick, peaks, stream_clock
from helpers.similarity.weighted import Profiles

VALLEY = 8.0  # a group is cut where its posts are this many times sparser than at a peak on either side
FEWEST = 24  # posts needed to tell a valley from chance
# A flare has so many posts, and its densest half lies within this share of the stream's clock and this many seconds.
FLARE_POSTS, FLARE_WIDTH, FLARE_SECONDS = 10, 0.04, 600
FLARE_LENIENCY = 3  # flares that overlap are joined at the threshold over this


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


def join_bursts(labels: np.ndarray, profiles: Profiles, threshold: float) -> np.ndarray:
    """Join groups that flare up in the same few minutes and are a third as alike as `threshold` asks.

    "Fred scores" and "3-1" share few words, but in one minute of a two-hour stream they are one goal.
    """
    peak, size = peaks(labels, profiles.time), np.bincount(labels)
    flares = np.flatnonzero(
        (size >= FLARE_POSTS) & (peak.width < FLARE_WIDTH) & (peak.fall - peak.rise <= FLARE_SECONDS)
    )
    if len(flares) < 2:
        return labels
    flares = flares[np.argsort(peak.rise[flares], kind="stable")]
    groups = profiles.pool(labels).take(flares)._replace(start=peak.rise[flares], end=peak.fall[flares])
    joined = np.arange(len(size))
    joined[flares] = len(size) + average_linkage(groups, threshold / FLARE_LENIENCY, Rule(horizon=0.0))
    return renumber(joined[labels])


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
        k = max(6, int(np.sqrt(stop - first)))  # density is judged by the time that k posts take
        after = np.inf
        for i in range(stop - k - 1, first - 1, -1):
            after = min(after, clock[i + k] - clock[i])
            tightest[i] = after
        before, deepest, valley = np.inf, VALLEY, -1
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
