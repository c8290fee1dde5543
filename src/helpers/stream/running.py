"""A running stream: its store, its setup, and the step that turns a closed slice into events."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from helpers.stream.intake import closed_slices
from helpers.stream.pulse import beat_slice
from helpers.stream.settings import Setup
from helpers.stream.slices import cluster_slice
from helpers.stream.stopwatch import Stopwatch
from helpers.stream.store import Store

log = logging.getLogger(__name__)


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

    @contextmanager
    def step(self) -> Iterator[None]:
        """One transaction: what the block stores, and the clustering of the oldest closed slice."""
        watch = Stopwatch()
        with self.store.transaction():
            yield
            if waiting := closed_slices(self.store):
                cluster_slice(self.store, waiting[0], self.setup, watch)
                beat_slice(self.store, waiting[0], self.setup)
                watch.lap("heartbeat")
        watch.lap("storing")
        if waiting:
            self._report(waiting[0], watch)

    def catch_up(self) -> None:
        """Cluster every closed slice."""
        while closed_slices(self.store):
            with self.step():
                pass

    def _report(self, number: int, watch: Stopwatch) -> None:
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
