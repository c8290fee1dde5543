"""Files and DataFrames, replayed in order of time. A cursor moves as they are stored, so nothing is counted twice."""

import hashlib
import logging
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import orjson
import pandas as pd

from helpers.core.errors import InputError
from helpers.core.instants import unix_seconds
from helpers.core.progress import progress
from helpers.posts import Reading
from helpers.stream import backlog
from helpers.stream.intake import MOST_POSTS, as_rows, close_slice, closed_slices, last_slice, receive, skip
from helpers.stream.running import SliceReport, Stream

log = logging.getLogger(__name__)

LINES = 50  # a replay of more slices than this shows a progress bar, and no line for each


def replay(stream: Stream, reading: Reading, load: Callable[[list[str]], Reading], *, close: bool) -> None:
    """Stream what the store has not had of a reading. `load` reads some of its files again; `close` ends the slice."""
    store = stream.store
    unread = [path for path, digest in reading.files.items() if not store.get(f"file {digest}")]
    if len(unread) < len(reading.files):  # as when a folder has gained a file
        unread = [path for path in unread if not any(note.startswith(f"Left out {path}:") for note in reading.notes)]
        log.info(f"{len(reading.files) - len(unread):,} of {len(reading.files):,} files hold nothing new to the store")
        if unread:
            _replay(stream, load(unread), close)
    else:
        _replay(stream, reading, close)
    if close:
        stream.flush()


def _replay(stream: Stream, reading: Reading, close: bool) -> None:
    store, posts, seconds = stream.store, reading.posts, stream.setup.slice
    content = _digest(posts)
    key = "cursor " + hashlib.sha256(" ".join(sorted(set(reading.files.values())) or [content]).encode()).hexdigest()
    source = next(iter(reading.files)) if len(reading.files) == 1 else "files" if reading.files else "DataFrame"
    position, before = store.get(key, (0, content))
    if before != content:
        raise InputError(f"{source}: read differently before; go on with the same --timezone, --column and date order")
    if 0 < position < len(posts):
        log.info(f"Going on after {position:,} of {len(posts):,} posts")

    starts = unix_seconds(posts["time"]) // seconds * seconds
    edges = np.r_[0, np.flatnonzero(np.diff(starts)) + 1, len(posts)].tolist()
    cuts = [cut for first, stop in pairwise(edges) for cut in range(first, stop, MOST_POSTS) if cut >= position]
    repeats = np.bincount(reading.positions[reading.positions >= 0], minlength=len(posts)) - 1
    chunks = list(pairwise([*cuts, len(posts)]))

    def store_batch(batch: list[tuple[int, int]]) -> None:
        (start, _), (_, stop) = batch[0], batch[-1]
        if not start:
            skip(store, reading.skipped)
        rows = as_rows(posts.iloc[start:stop])
        for first, last in batch:
            receive(store, rows[first - start : last - start], seconds, source)
            sql = "UPDATE slices SET repeated = repeated + ? WHERE slice = ?"
            store.db.execute(sql, (int(repeats[first:last].sum()), last_slice(store)))
        store.put(key, (stop, content))
        if stop == len(posts):
            for path, digest in reading.files.items():
                store.put(f"file {digest}", str(Path(path).resolve()))
        if starts[stop] > store.get("clock")[0] if stop < len(posts) else close:
            close_slice(store)

    def reports() -> Iterator[SliceReport]:
        for batch in [[chunk] for chunk in chunks] if stream.each else _batches(chunks):
            yield from stream.step(partial(store_batch, batch))
            while closed_slices(store):
                yield from stream.step()

    stream.quiet = len(chunks) > LINES
    for _ in progress(reports(), "Slices", total=len(chunks)) if stream.quiet else reports():
        pass
    stream.quiet = False


def _batches(chunks: list[tuple[int, int]]) -> list[list[tuple[int, int]]]:
    """Runs of small slices, which are stored at once so that they form a backlog."""
    batches: list[list[tuple[int, int]]] = []
    for chunk in chunks:
        if batches and len(batches[-1]) < backlog.MOST_SLICES and chunk[1] - batches[-1][0][0] <= backlog.MOST_POSTS:
            batches[-1].append(chunk)
        else:
            batches.append([chunk])
    return batches


def _digest(posts: pd.DataFrame) -> str:
    digest = hashlib.sha256()
    for first in range(0, len(posts), MOST_POSTS):
        digest.update(orjson.dumps(as_rows(posts.iloc[first : first + MOST_POSTS])))
    return digest.hexdigest()
