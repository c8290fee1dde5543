"""A running stream: its store, its setup, and the step that turns a closed slice into events."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple

import numpy as np

from helpers.stream.backlog import Backlog
from helpers.stream.intake import close_slice, closed_slices
from helpers.stream.pulse import beat_slice, stored_tracker
from helpers.stream.settings import Setup
from helpers.stream.slices import cluster_slice
from helpers.stream.stopwatch import Stopwatch
from helpers.stream.store import Store

log = logging.getLogger(__name__)

SHARED = 0.5  # seconds for which slices may share a transaction


class SliceReport(NamedTuple):
    """What a slice brought, once it is stored."""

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
    cpu: dict[str, float]  # seconds by phase

    def __str__(self) -> str:
        line = (
            f"Slice {self.slice} from {self.start}Z: {self.posts:,} posts, {self.late:,} late, "
            f"{self.repeated:,} repeated; {self.new_events:,} new events, {self.merged_events:,} merged; "
            f"{self.seconds:.1f} s"
        )
        return f"{line}; trending: {' '.join(self.keywords[:5])}" if self.flagged else line


@dataclass
class Stream:
    store: Store
    setup: Setup
    each: Callable[[SliceReport], None] | None = None
    quiet: bool = False  # while a progress bar stands in for the slices' lines
    backlog: Backlog = field(default_factory=Backlog)

    def step(self, intake: Callable[[], None] = lambda: None) -> list[SliceReport]:
        """One transaction: what `intake` stores, and the clustering of the oldest closed slice.

        Short slices share one for up to SHARED seconds, unless `each` is to see the store after every slice.
        """
        watches, due = [Stopwatch()], monotonic() + (0 if self.each else SHARED)
        with self.store.transaction():
            intake()
            waiting = closed_slices(self.store)
            tracker = stored_tracker(self.store) if waiting and self.setup.model.name != "paper" else None
            for done, number in enumerate(waiting, 1):
                self.backlog.read_ahead(self.store, range(number, waiting.stop))
                cluster_slice(self.store, number, self.setup, self.backlog, watches[-1])
                beat_slice(self.store, number, self.setup.slice, tracker, self.backlog)
                watches[-1].lap("heartbeat")
                if done == len(waiting) or monotonic() >= due:
                    break
                watches.append(Stopwatch())
            if tracker:
                self.store.put("tracker", tracker.to_bytes())
        watches[-1].lap("storing")
        return [self._report(number, watch) for number, watch in zip(waiting, watches, strict=False)]

    def catch_up(self) -> None:
        """Cluster every closed slice."""
        while closed_slices(self.store):
            self.step()

    def flush(self) -> None:
        """Close the open slice too."""
        close_slice(self.store)
        self.catch_up()

    def _report(self, number: int, watch: Stopwatch) -> SliceReport:
        sql = """SELECT start, posts, late, repeated, retrieved, new_events, merged_events, flagged, keywords
            FROM slices WHERE slice = ?"""
        ((start, posts, late, repeated, retrieved, new, merged, flagged, ranked),) = self.store.rows(sql, number)
        words = [word for word, _ in json.loads(ranked)]
        counts = posts, late, repeated, retrieved, new, merged
        report = SliceReport(
            number, np.datetime64(int(start), "s"), *counts, bool(flagged), words, watch.wall, watch.cpu
        )
        if not self.quiet:
            log.info("%s", report)
        if self.each:
            self.each(report)
        return report
