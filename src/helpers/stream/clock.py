"""Which slice each post belongs to. That depends on the posts' times and their order of arrival.

No small share of posts can move the clock. A post of a later slice closes the open one only if most of the posts
that follow it are that far on too. Otherwise it is early, and like a late post it joins the open slice.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

MOST_POSTS = 100_000  # in a slice; a busier one is cut
FEWEST_VOTERS, MOST_VOTERS = 19, 2001  # posts that decide whether the clock moves on: a third of a slice, within these
REWIND = 200  # late posts that show the clock to be wrong, or half a slice if that is more
ON_TIME_WEIGHT = 3  # so many late posts are outweighed by one that is on time


class Placed(NamedTuple):
    """What became of the first posts that were given. The others wait for more to arrive."""

    opens: list[tuple[int, float]]  # the position of each post that opens a slice, and the slice's start
    late: list[bool]  # for each post that was placed


@dataclass
class SliceClock:
    """`start` is that of the latest slice, in Unix seconds. It takes posts while it has `room`."""

    start: float | None = None
    room: int = 0
    lateness: int = 0
    sizes: list[int] = field(default_factory=lambda: [0, 0])  # of the slice before the latest, and of the latest

    def place(self, times: np.ndarray, seconds: float, now: float, *, final: bool) -> Placed:
        """Place posts, given their times in order of arrival. With `final`, none waits for those that follow."""
        starts, placed = times // seconds * seconds, Placed([], [])
        for position, own in enumerate(starts.tolist()):
            if self.start is None or own > self.start:
                moves = self._moves_on(starts[position:], now + seconds, final)
                if moves is None:
                    break
                if moves:
                    self._set(own)
                elif self.start is None:
                    self._set(float(np.quantile(starts[position : position + FEWEST_VOTERS], 0.5, method="lower")))
            assert self.start is not None
            if own <= self.start:
                self.lateness = self.lateness + 1 if own < self.start else max(self.lateness - ON_TIME_WEIGHT, 0)
                if self.lateness > REWIND and self.lateness > self.sizes[0] // 2:
                    self._set(own)
            if not self.room:
                placed.opens.append((position, self.start))
                self.room, self.sizes = MOST_POSTS, [self.sizes[1], 0]
            placed.late.append(own < self.start)
            self.room -= 1
            self.sizes[1] += 1
        return placed

    def _set(self, start: float) -> None:
        self.start, self.room, self.lateness = start, 0, 0

    def _moves_on(self, starts: np.ndarray, future: float, final: bool) -> bool | None:
        """Whether the clock follows the first of these posts, or None if that is not known yet."""
        voters = min(max(max(self.sizes) // 3, FEWEST_VOTERS), MOST_VOTERS)
        unheard_of = self.start is not None and self.start <= future < starts[0]  # the date has not come yet
        voters = max(voters, 2 * REWIND) if unheard_of else voters
        ayes = np.cumsum(starts[:voters] >= starts[0])
        ahead = 2 * ayes > np.arange(1, len(ayes) + 1)  # they must lead all the way, or the slice has not ended yet
        if not ahead[: np.searchsorted(ayes, voters // 2 + 1) + 1].all():
            return False
        if 2 * ayes[-1] > voters:
            return True
        return not unheard_of if final else None
