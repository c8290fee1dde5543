"""How a group's posts lie in time: where they peak, how tightly, and when their burst began."""

from typing import NamedTuple

import numpy as np

from helpers.core.arrays import membership
from helpers.core.compiled import compiled

LULL = 2.5  # talk has not begun while posts are this many times sparser than at the group's crest
DOUBT = 6  # ...and a crest of this many steps from post to post needs twice that, as its rate is less sure
CREST = 20  # items that it takes to tell the rate at the crest
STEADY = 0.25  # the burstiness of a group that is spread as evenly as the stream


def stream_clock(times: np.ndarray) -> np.ndarray:
    """Sorted times on a scale of 0 to 1 that is half the clock and half the count of posts so far.

    By the clock alone, every night would be a valley. By the count alone, a silence would not be one, nor would a
    flood of posts be a burst. A few stray dates do not stretch the scale.
    """
    low, high = np.quantile(times, [0.005, 0.995], method="nearest")
    counted = (np.searchsorted(times, times, "left") + np.searchsorted(times, times, "right")) / (2 * len(times))
    return (counted + (np.clip(times, low, high) - low) / max(high - low, 1e-9)) / 2


def clock_tick(clock: np.ndarray) -> float:
    """The clock's usual step, below which nothing can be told: times may be rounded to minutes or days."""
    steps = np.diff(np.unique(clock))
    return float(np.median(steps)) if len(steps) else 1.0


class Peaks(NamedTuple):
    """For each group."""

    item: np.ndarray  # the item at its densest moment
    rise: np.ndarray  # the times between which its densest half lies
    fall: np.ndarray
    width: np.ndarray  # the share of the stream's clock that this half takes
    crest: (
        np.ndarray
    )  # the share that the half would take if it were as dense as the crest: a long tail leaves it alone
    onset: np.ndarray  # the first item of the burst that leads up to the densest moment


def peaks(labels: np.ndarray, times: np.ndarray) -> Peaks:
    """The peak of each of the groups 0, 1, 2..., given each item's group and the items' sorted times."""
    members, clock = membership(labels), stream_clock(times)
    indptr, tick = members.indptr.astype(np.int64), clock_tick(clock)
    places = _modes(indptr, times[members.indices])
    item, rise, fall, crest_rise, crest_fall = members.indices[places]
    width = np.minimum(clock[fall] - clock[rise] + tick, 1)
    steps = np.maximum(places[2] - places[1], 1)
    crest_steps = np.maximum(places[4] - places[3], 1)
    pace = (clock[crest_fall] - clock[crest_rise] + tick) / crest_steps
    slow = LULL * (1 + DOUBT / crest_steps) * pace
    onset = members.indices[_onsets(indptr, clock[members.indices], places[0], slow)]
    return Peaks(item, times[rise], times[fall], width, np.minimum(pace * steps, width), onset)


def burstiness(width: np.ndarray, size: np.ndarray) -> np.ndarray:
    """The log of how many times denser than the stream a group's densest half is, and a little for a steady group.

    A few posts fall close together by chance, so they cannot show a tight burst.
    """
    return STEADY + np.log(np.maximum(0.5 / np.maximum(width, 0.5**size), 1))


@compiled
def _onsets(indptr: np.ndarray, clock: np.ndarray, modes: np.ndarray, slow: np.ndarray) -> np.ndarray:
    """Going back from each group's mode, the place by which its items are furthest ahead of one in every `slow`."""
    onsets = modes.copy()
    for group, mode in enumerate(modes):
        most = 0.0
        for i in range(mode - 1, indptr[group] - 1, -1):
            ahead = mode - i - (clock[mode] - clock[i]) / slow[group]
            if ahead > most:
                most, onsets[group] = ahead, i
    return onsets


@compiled
def _modes(indptr: np.ndarray, times: np.ndarray) -> np.ndarray:
    """5 x groups: the half-sample mode (the shortest half of the shortest half...), and the ends of two of the halves.

    Those are the first half, and the crest: the second half, if it has `CREST` items, or else the first again.
    """
    found = np.empty((5, len(indptr) - 1), np.int64)
    for group in range(len(indptr) - 1):
        first, count, depth = indptr[group], indptr[group + 1] - indptr[group], 0
        found[1::2, group], found[2::2, group] = first, first + count - 1
        while count > 2:
            half, best = count // 2 + 1, first
            for i in range(first + 1, first + count - half + 1):
                if times[i + half - 1] - times[i] < times[best + half - 1] - times[best]:
                    best = i
            if depth == 0:
                found[1, group], found[2, group] = best, best + half - 1
            if depth == 0 or (depth == 1 and half >= CREST):
                found[3, group], found[4, group] = best, best + half - 1
            first, count, depth = best, half, depth + 1
        found[0, group] = first
    return found
