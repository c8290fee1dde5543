"""Slots and windows. Both follow the clock: slot `n` starts `n` slot lengths after 1970-01-01 00:00 UTC."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from helpers.core.arrays import ranges
from helpers.core.errors import InputError
from helpers.core.spans import Span, format_span, span_seconds

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_LADDER = (1, 10, _MINUTE, 300, 600, 1800, _HOUR, 3 * _HOUR, 6 * _HOUR, 12 * _HOUR, _DAY, 7 * _DAY, 28 * _DAY)
_FEWEST_POSTS, _FEWEST_SLOTS, _MOST_SLOTS = 30, 12, 1500
_MOST_ROWS = 100_000
_SHORT_DAY = 24 / 23  # the day on which the clocks go forward is still a day


def whole_seconds(span: Span, what: str) -> int:
    length = span_seconds(span)
    if abs(length - round(length)) > 1e-6 or not 1 <= length <= 366 * _DAY:
        raise InputError(f"the {what} must be a whole number of seconds, from 1s to 366d, not {span}")
    return round(length)


def finest_slot(seconds: np.ndarray) -> int:
    """The longest round length that no two different times share, such as a day where posts have only dates."""
    gaps = np.diff(seconds)
    if np.count_nonzero(gaps) in (0, len(gaps)):  # times that never differ, or never repeat, show no rounding
        return 1
    return max(slot for slot in _LADDER if slot <= min(gaps[gaps > 0].min() * _SHORT_DAY, _DAY))


def choose_slot(seconds: np.ndarray) -> int:
    """A minute, or the nearest round length that gives slots about 30 posts each and the stream 12 to 1,500 slots.

    Only slots with posts are counted, and the span is twice that of the middle half of the posts, so that neither
    gaps nor stray dates matter. It is never below `finest_slot`. `seconds` is sorted.

    >>> choose_slot(np.arange(0, 7200)), choose_slot(np.arange(0, 60 * 86400, 600))
    (60, 21600)
    """
    if not len(seconds):
        return _MINUTE
    span = 2 * (seconds[3 * len(seconds) // 4] - seconds[len(seconds) // 4])

    def too_short(slot: int) -> bool:
        filled = 1 + np.count_nonzero(np.diff(seconds // slot))
        return bool(filled > _MOST_SLOTS or len(seconds) < _FEWEST_POSTS * filled)

    step = _LADDER.index(_MINUTE)
    while step + 1 < len(_LADDER) and too_short(_LADDER[step]) and span >= _FEWEST_SLOTS * _LADDER[step + 1]:
        step += 1
    while step and 0 < span < _FEWEST_SLOTS * _LADDER[step] and not too_short(_LADDER[step - 1]):
        step -= 1
    return max(_LADDER[step], finest_slot(seconds))


def divide(window: int, parts: int) -> int:
    """The longest round slot of which the window holds `parts` or more; failing that, the window."""
    return max((slot for slot in _LADDER if window % slot == 0 and slot * parts <= window), default=window)


@dataclass(frozen=True, eq=False)
class Clock:
    """The slots of a stream, given its posts' sorted `seconds`. `slot` and `window` are lengths in seconds."""

    seconds: np.ndarray
    slot: int
    window: int

    def __post_init__(self) -> None:
        if self.window % self.slot:
            window, slot = format_span(self.window), format_span(self.slot)
            raise InputError(f"the window ({window}) must be a whole number of slots ({slot})")

    @cached_property
    def numbers(self) -> np.ndarray:
        """Every slot from the first post to the last.

        Where that would be over 100,000, a long silence is listed by its first slot alone: the others are all alike.
        """
        filled = pd.unique(self.seconds // self.slot)
        lengths = np.diff(filled, append=filled[-1:] + 1)
        if lengths.sum() > _MOST_ROWS:
            lengths[lengths > max(2, _MOST_ROWS // len(filled))] = 2
        return ranges(filled, lengths)[1]

    @cached_property
    def bounds(self) -> np.ndarray:
        """The `i`th listed slot holds the posts from `bounds[i]` up to `bounds[i + 1]`."""
        return np.append(np.searchsorted(self.seconds, self.numbers * self.slot), len(self.seconds))

    @property
    def per_window(self) -> int:
        """N of Eq. 9."""
        return self.window // self.slot

    @cached_property
    def windows(self) -> np.ndarray:
        """The window of each listed slot."""
        return self.numbers // self.per_window
