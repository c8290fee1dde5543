"""How a group's posts lie in time: where they peak, how tightly, and whether they are really several bursts."""

from typing import NamedTuple

import numpy as np

from helpers.arrays import membership, renumber
from helpers.compiled import compiled

VALLEY = 8.0  # a group is cut where its posts are this many times sparser than at a peak on either side
FEWEST = 24  # posts needed to tell a valley from chance


def stream_clock(times: np.ndarray) -> np.ndarray:
    """Sorted times on a scale of 0 to 1 that is half the clock and half the count of posts so far.

    By the clock alone, every night would be a valley. By the count alone, a silence would not be one, nor would a
    flood of posts be a burst. A few stray dates do not stretch the scale.
    """
    low, high = np.quantile(times, [0.005, 0.995], method="nearest")
    counted = (np.searchsorted(times, times, "left") + np.searchsorted(times, times, "right")) / (2 * len(times))
    return (counted + (np.clip(times, low, high) - low) / max(high - low, 1e-9)) / 2


def _tick(clock: np.ndarray) -> float:
    """The clock's usual step, below which nothing can be told: times may be rounded to minutes or days."""
    steps = np.diff(np.unique(clock))
    return float(np.median(steps)) if len(steps) else 1.0


def split_bursts(labels: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Cut groups at deep valleys in time: a second goal by one player is worded like the first, and is not the same.

    `times` is sorted. The test has no time scale of its own, so it suits a match as it does a year's feed.
    """
    members, clock = membership(labels), stream_clock(times)
    pieces = np.empty(len(labels), np.int64)
    pieces[members.indices] = np.cumsum(_cuts(members.indptr.astype(np.int64), clock[members.indices], _tick(clock)))
    return renumber(pieces)


class Peaks(NamedTuple):
    """For each group."""

    item: np.ndarray  # the item at its densest moment
    rise: np.ndarray  # the times between which its densest half lies
    fall: np.ndarray
    width: np.ndarray  # the share of the stream's clock that this half takes


def peaks(labels: np.ndarray, times: np.ndarray) -> Peaks:
    members, clock = membership(labels), stream_clock(times)
    item, rise, fall = members.indices[_modes(members.indptr.astype(np.int64), times[members.indices])]
    return Peaks(item, times[rise], times[fall], np.minimum(clock[fall] - clock[rise] + _tick(clock), 1))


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


@compiled
def _modes(indptr: np.ndarray, times: np.ndarray) -> np.ndarray:
    """3 x groups: the half-sample mode (the shortest half of the shortest half...), and the ends of the first half."""
    found = np.empty((3, len(indptr) - 1), np.int64)
    for group in range(len(indptr) - 1):
        first, count = indptr[group], indptr[group + 1] - indptr[group]
        found[1, group], found[2, group] = first, first + count - 1
        while count > 2:
            half, best = count // 2 + 1, first
            for i in range(first + 1, first + count - half + 1):
                if times[i + half - 1] - times[i] < times[best + half - 1] - times[best]:
                    best = i
            if count == indptr[group + 1] - indptr[group]:
                found[1, group], found[2, group] = best, best + half - 1
            first, count = best, half
        found[0, group] = first
    return found
