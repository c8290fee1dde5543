"""One run of a stream on its store: the engine, and all who are told what it finds."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from helpers.stream.breakouts import raise_alerts
from helpers.stream.engine import Engine
from helpers.stream.report import SliceReport
from helpers.stream.settings import Setup
from helpers.stream.sinks.alerts import AlertFile
from helpers.stream.store.alerts import mark_delivered, undelivered
from helpers.stream.store.database import StreamStore
from helpers.stream.store.slices import close_slice, closed_slices, place_posts

log = logging.getLogger(__name__)


@dataclass
class StreamRun:
    store: StreamStore
    setup: Setup
    each: Callable[[SliceReport], None] | None = None
    alerts: AlertFile | None = None
    engine: Engine | None = None  # made when there is work for it, unless an earlier run has left one

    def resume(self) -> None:
        """Finish what an earlier run was killed in."""
        if self.engine and not self.engine.suits(self.store):
            self.engine = None
        if self.each or self.alerts:
            raise_alerts(self.store, self.setup)
        if self.alerts and (pending := undelivered(self.store)):
            self.alerts.write_missing(pending)
            with self.store.transaction():
                mark_delivered(self.store, pending[-1]["alert"])
        self.catch_up()

    def reports(self, *, quiet: bool = False) -> Iterator[SliceReport]:
        """Cluster every closed slice. Unless `quiet`, each is logged."""
        if not closed_slices(self.store, 1):
            return
        self.engine = self.engine or Engine(self.store, self.setup)
        for reports in self.engine.catch_up(self.store, self._pauses):
            if not quiet:
                log.info("%s", "\n".join(map(str, reports)))
            if self.each or self.alerts:
                reports[-1] = self._tell(reports[-1])
            yield from reports

    def catch_up(self) -> None:
        for _ in self.reports():
            pass

    def flush(self) -> None:
        """Close the open slice too."""
        with self.store.transaction():
            place_posts(self.store, self.setup.slice, final=True)
            close_slice(self.store, flushed=True)
        self.catch_up()

    def _pauses(self, flagged: bool) -> bool:
        return bool(self.each or (self.alerts and flagged))

    def _tell(self, report: SliceReport) -> SliceReport:
        if report.flagged:
            raise_alerts(self.store, self.setup)
        report = report._replace(alerts=tuple(undelivered(self.store)))
        if self.alerts:
            self.alerts.write(report.alerts)
        try:
            if self.each:
                self.each(report)
        finally:
            if report.alerts:
                with self.store.transaction():
                    mark_delivered(self.store, report.alerts[-1]["alert"])
        return report
