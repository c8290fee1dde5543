"""What a stream tells of each slice."""

from typing import Any, NamedTuple

import numpy as np

from helpers.stream.stopwatch import Stopwatch
from helpers.stream.store.clustering import SliceOutcome
from helpers.stream.store.slices import ClosedSlice

KEYWORDS_SHOWN = 5


class SliceReport(NamedTuple):
    """What a slice brought, once it is stored.

    Attributes
    ----------
    slice : int
        Its number, from 1.
    start : numpy.datetime64
        In UTC.
    posts, late, repeated : int
        Its posts, those of them that were late, and the repeats that came meanwhile.
    retrieved, new_events, merged_events : int
        The earlier posts that it was compared with, the events that it began, and those that it merged away.
    flagged : bool
        Whether its heartbeat is that of a trend.
    keywords : list of str
        The rising words, best first.
    seconds : float
        The wall time that it took.
    cpu : dict
        CPU seconds by phase.
    alerts : tuple of dict
        The happenings that broke out, as `--alerts` writes them.
    """

    slice: int
    start: np.datetime64
    posts: int
    late: int
    repeated: int
    retrieved: int
    new_events: int
    merged_events: int
    flagged: bool
    keywords: list[str]
    seconds: float
    cpu: dict[str, float]
    alerts: tuple[dict[str, Any], ...] = ()

    @classmethod
    def of(cls, closed: ClosedSlice, outcome: SliceOutcome, watch: Stopwatch) -> "SliceReport":
        arrived = np.datetime64(int(closed.start), "s"), closed.posts, closed.late, closed.repeated
        found = outcome.retrieved, outcome.new_events, outcome.merged_events
        rising = bool(outcome.beat.flagged), outcome.beat.ranking.words.tolist()
        return cls(closed.number, *arrived, *found, *rising, watch.wall, watch.cpu)

    def __str__(self) -> str:
        line = (
            f"Slice {self.slice} from {self.start}Z: {self.posts:,} posts, {self.late:,} late, "
            f"{self.repeated:,} repeated; {self.new_events:,} new events, {self.merged_events:,} merged; "
            f"{self.seconds:.1f} s"
        )
        return f"{line}; trending: {' '.join(self.keywords[:KEYWORDS_SHOWN])}" if self.flagged else line
