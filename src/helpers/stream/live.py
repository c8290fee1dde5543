"""Follow a live source of JSON records: store what arrives at once, and cluster each slice when it closes."""

import json
import logging
import re
import signal
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np
import orjson
import pandas as pd
import pyarrow as pa

from helpers.core.errors import InputError
from helpers.posts import Reading, load_records
from helpers.posts.ids import derived_ids, fingerprints
from helpers.posts.merge import REPEAT
from helpers.posts.table import BROKEN, TEXT, Skip
from helpers.stream.intake import Post, as_rows, close_slice, open_slice, receive, skip
from helpers.stream.running import Stream
from helpers.stream.store import Store

log = logging.getLogger(__name__)

GATHER = 0.25  # seconds for which records are gathered before they are stored
Records = list[tuple[int, bytes]]  # each with its line number or offset
_DERIVED, _RENAMED = re.compile(r"p[0-9a-f]{16}"), re.compile(r"(.+)~[0-9a-f]{16}", re.DOTALL)


class Source(Protocol):
    name: str
    ended: bool
    replayable: bool  # whether it sends again what was not stored

    def read(self) -> Records:
        """What arrives within GATHER seconds."""

    def mark(self) -> None:
        """Called within the transaction that stores the records."""

    def stored(self) -> None:
        """Called after it."""


def follow(stream: Stream, source: Source, options: Mapping[str, Any]) -> None:
    """Run until the source ends, or until Ctrl-C or SIGTERM. `options` are those of `load_records`."""
    store, told = stream.store, set[str]()
    if not source.replayable:  # so that a feed that is piped in again gives the same ids again
        store.db.execute("DELETE FROM twins WHERE source = ?", [source.name])
    current, opened = None, 0.0
    with _stop_requests() as stop:
        while not (source.ended or stop.is_set()):
            stream.catch_up()
            if records := source.read():
                _store(stream, source, records, options, told)
            if (number := open_slice(store)) != current:
                current, opened = number, time.monotonic()
            if current and time.monotonic() - opened >= stream.setup.slice:
                close_slice(store)
        if stop.is_set():
            raise KeyboardInterrupt
    stream.flush()
    if told and not store.value("SELECT 1 FROM posts LIMIT 1"):
        line, cause = store.rows("SELECT line, cause FROM skipped ORDER BY rowid DESC LIMIT 1")[0]
        raise InputError(f"{source.name}: held no post (line {line}: {cause}); send one JSON object a line")


def _store(stream: Stream, source: Source, records: Records, options: Mapping[str, Any], told: set[str]) -> None:
    store, values, lines, skipped = stream.store, [], [], list[Skip]()
    for line, record in records:
        try:
            values.append(_decode(record))
            lines.append(line)
        except (ValueError, RecursionError):
            skipped.append(Skip(source.name, line, BROKEN, record.decode(errors="replace").strip()))
    try:
        reading = load_records(values, name=source.name, lines=lines, **options)
    except InputError as error:  # such as a date that could be read in two ways
        if not source.replayable:
            rows = [Skip(source.name, line, str(error), record.decode(errors="replace")) for line, record in records]
            with store.transaction():
                skip(store, pd.DataFrame(rows))
        raise
    skipped += [Skip(*row) for row in reading.skipped.itertuples(index=False) if row.cause != REPEAT]
    with store.transaction():
        skip(store, pd.DataFrame(sorted(skipped)))
        receive(store, _arrivals(store, source.name, reading), stream.setup.slice, source.name)
        source.mark()
    source.stored()
    for row in skipped:
        if row.cause not in told:
            told.add(row.cause)
            log.info(f"Skipped {source.name}, line {row.line}: {row.cause}. The export's skipped.csv lists all such.")


def _decode(record: bytes) -> Any:
    try:
        return orjson.loads(record)
    except orjson.JSONDecodeError:  # the other parser takes NaN, half an emoji and a raw tab
        return json.loads(record.decode("utf-8-sig", errors="replace"), strict=False)


def _arrivals(store: Store, source: str, reading: Reading) -> list[Post]:
    """The posts as they came, without what the reader concluded from seeing them together.

    Which records are read together is chance. So repeats and shared ids are left to `receive`, and identical posts
    without an id are counted across reads, which gives them the ids that they would get in one file.
    """
    posts = as_rows(reading.posts)
    ids = {post[0] for post in posts}
    for row, post in enumerate(posts):
        if (renamed := _RENAMED.fullmatch(post[0])) and renamed[1] in ids:
            posts[row] = (renamed[1], *post[1:])
    posts = [posts[row] for row in reading.positions[reading.positions >= 0].tolist()]

    if rows := [row for row, post in enumerate(posts) if _DERIVED.fullmatch(post[0])]:
        _, times, *content = zip(*(posts[row] for row in rows), strict=True)
        hashes = fingerprints(np.array(times), [pa.array(column, TEXT) for column in content])
        derived = set(derived_ids(hashes).to_pylist())
        sql = "INSERT INTO twins VALUES (?, ?, 0) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count"
        own = np.array([posts[row][0] in derived for row in rows])
        ranks = [store.rows(sql, source, key)[0][0] for key in hashes[own].view(np.int64).tolist()]
        for row, id_ in zip(
            np.array(rows)[own].tolist(), derived_ids(hashes[own] + np.array(ranks, np.uint64)).to_pylist(), strict=True
        ):
            posts[row] = (id_, *posts[row][1:])
    return posts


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
