"""Follow a live source. One thread stores what arrives at once, while the caller's clusters the slices that close."""

import logging
import signal
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from helpers.core.errors import InputError
from helpers.posts.table import Skip
from helpers.stream.run import StreamRun
from helpers.stream.sources.source import GAP, GATHER, LiveSource, Received, read_lines
from helpers.stream.store.connection import amending
from helpers.stream.store.database import StreamStore
from helpers.stream.store.erasure import delete, empty_log
from helpers.stream.store.intake import forget_twins, last_arrival, receive, skip, with_ids
from helpers.stream.store.results import last_skipped
from helpers.stream.store.slices import close_slice, open_slice, place_posts

log = logging.getLogger(__name__)

QUIET = 2.0  # seconds without a record, after which no post waits for others to say what time it is


def follow(run: StreamRun, source: LiveSource, options: Mapping[str, Any]) -> None:
    """Run until the source ends, or until Ctrl-C or SIGTERM. `options` are those of `read_records`."""
    intake = Intake(source, run.setup.slice, options)
    with _stop_requests() as stop, ThreadPoolExecutor(1) as pool:
        reading = pool.submit(intake.run, run.store.folder, stop)
        try:
            while not (reading.done() or stop.is_set()):
                intake.news.wait(GATHER)
                intake.news.clear()
                for _ in run.reports():
                    if stop.is_set():
                        break
            interrupted = stop.is_set()
        finally:
            stop.set()
        reading.result()
    if interrupted:
        raise KeyboardInterrupt
    run.flush()
    if intake.told and not last_arrival(run.store) and (last := last_skipped(run.store)):
        raise InputError(f"{source.name}: held no post (line {last[0]}: {last[1]}); send one JSON object a line")


class Intake:
    """Stores a source's records, and closes a slice when its time is up."""

    def __init__(self, source: LiveSource, seconds: float, options: Mapping[str, Any]) -> None:
        self.source, self.seconds, self.options = source, seconds, options
        self.news = threading.Event()  # set when a slice may have closed
        self.told: set[str] = set()  # the causes of skipping that were logged
        self._waiting, self._erased = True, False  # whether posts wait for the clock, and erased ones for the log's end

    def run(self, folder: Path, stop: threading.Event) -> None:
        source, current = self.source, None
        opened = heard = time.monotonic()
        with amending(folder) as store, closing(source):
            if not source.keeps_place:
                forget_twins(store, source.name)
            source.resume(store.get(source.name), store.get("identity"))
            while not (source.ended or stop.is_set()):
                received, now = source.read(), time.monotonic()
                if any(received):
                    self._store(store, received)
                    heard = time.monotonic()
                if (number := open_slice(store)) != current:
                    current, opened = number, now
                is_up = bool(current) and now - opened >= self.seconds
                if is_up or (self._waiting and now - heard >= QUIET):
                    with store.transaction():
                        self._waiting = place_posts(store, self.seconds, final=True)
                        if is_up and open_slice(store) == current:
                            close_slice(store, flushed=now - heard >= min(QUIET, self.seconds / 2))
                self._erased = self._erased and not empty_log(store, wait=False)
                self.news.set()

    def _store(self, store: StreamStore, received: Received) -> None:
        name, (records, faults) = self.source.name, received
        batch = read_lines(records, name, self.options)
        skipped = sorted([*batch.skipped, *(Skip(name, *fault) for fault in faults)])
        with store.transaction():
            skip(store, skipped)
            self._erased |= delete(store, batch.deleted) > 0
            receive(store, with_ids(store, name, batch.posts))
            self._waiting = place_posts(store, self.seconds, final=False)
            if (cursor := self.source.cursor()) is not None:
                store.put(name, cursor)
        self.source.stored()
        for row in skipped:
            if row.cause == GAP:
                log.warning(f"{name}: {row.content}")
            elif row.cause not in self.told:
                self.told.add(row.cause)
                log.info(f"Skipped {name}, line {row.line}: {row.cause}. The export's skipped.csv lists all such.")


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Put off Ctrl-C and SIGTERM until what was read is stored. A second signal acts at once."""
    stop = threading.Event()

    def request(*_: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    numbers = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, request) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
