"""Files and DataFrames, replayed in order of time. A cursor moves as they are stored, so nothing is counted twice."""

import hashlib
import json
import logging
import time
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby, islice, pairwise
from pathlib import Path
from typing import Any

from helpers.core.errors import InputError
from helpers.core.progress import progress
from helpers.stream import engine
from helpers.stream.run import StreamRun
from helpers.stream.store.database import StreamStore
from helpers.stream.store.erasure import delete
from helpers.stream.store.intake import Post, has_all, receive, skip
from helpers.stream.store.slices import close_slice, place_posts, stored_clock
from helpers.stream.store.spool import Spool

log = logging.getLogger(__name__)

LINES = 50  # a replay of more slices than this shows a progress bar, and no line for each
_SELECTING = ("since", "until", "match")


def replay(run: StreamRun, spool: Spool, options: Mapping[str, Any], *, close: bool) -> None:
    """Stream what the store has not had of a spool, which was read under `options`. `close` ends the last slice."""
    reading = json.loads(
        json.dumps({name: value for name, value in options.items() if value not in (None, {}, [])}, default=str)
    )
    count = len(spool.files)
    _drop_known_files(run.store, spool, reading)
    if len(spool.files) < count:  # as when a folder has gained a file
        log.info(f"{count - len(spool.files):,} of {count:,} files hold nothing new to the store")
    if spool.files or not count:
        _replay(run, spool, reading, close)
    if close:
        run.flush()


def _drop_known_files(store: StreamStore, spool: Spool, reading: dict[str, Any]) -> None:
    """A file that was streamed under other options is refused, unless they give the same posts or select others."""
    for digest, path in {digest: path for path, digest in spool.files.items()}.items():
        if not (known := store.get(f"file {digest}")):
            continue
        earlier = known["readings"]  # which format 1 did not record
        if reading in (earlier or [{}]) or all(has_all(store, posts) for posts in spool.posts_of(digest)):
            spool.drop(digest)
        elif _without_selection(reading) not in map(_without_selection, earlier or [{}]):
            raise InputError(
                f"{path}: the store holds this file's posts as other options read them, and posts are never changed. "
                "To read it with another --timezone, --column, --encoding or date order, name a new --store"
            )


def _without_selection(reading: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in reading.items() if name not in _SELECTING}


def _replay(run: StreamRun, spool: Spool, reading: dict[str, Any], close: bool) -> None:
    """The cursor counts the different times and ids that are stored."""
    store, seconds = run.store, run.setup.slice
    selection = [json.dumps(reading[name]) + name for name in _SELECTING if name in reading]
    sources = sorted(set(spool.files.values())) or [spool.content]
    key = "cursor " + hashlib.sha256(" ".join(sources + selection).encode()).hexdigest()
    position, before = store.get(key, (0, None))
    if before not in (None, spool.content):
        name = next(iter(spool.files)) if len(spool.files) == 1 else "files"
        raise InputError(f"{name}: read differently before; go on with the same --timezone, --column and date order")
    total, slices = spool.count(seconds)
    if 0 < position < total:
        log.info(f"Going on after {position:,} of {total:,} posts")

    def store_part(posts: list[Post], following: list[Post] | None) -> None:
        nonlocal position
        if not position:
            delete(store, spool.deleted)
            for rows in spool.skipped():
                skip(store, rows)
        receive(store, posts)
        place_posts(store, seconds, final=True)
        position += len({post[:2] for post in posts})
        store.put(key, (position, spool.content))
        if following is None:
            _record_files(store, spool.files, reading)
            if close:
                close_slice(store, flushed=True)
        elif _ends_the_slice(following[0], stored_clock(store).start, seconds):
            close_slice(store, flushed=False)

    def reports() -> Iterator[object]:
        moments = (list(same) for _, same in islice(groupby(spool.in_order(), lambda post: post[:2]), position, None))
        parts = _parts(moments, seconds, 1 if run.each else engine.BLOCK_SLICES)
        for posts, following in pairwise(chain([next(parts, [])], parts, [None])):
            with store.transaction():
                store_part(posts or [], following)
            yield from run.reports(quiet=slices > LINES)

    for _ in progress(reports(), "Slices", total=slices) if slices > LINES else reports():
        pass


def _ends_the_slice(post: Post, start: float | None, seconds: float) -> bool:
    """Whether the next post of a replay lies past the slice from `start`. One dated in the future does not count."""
    return start is not None and start + seconds <= post.time / 1e6 < time.time()


def _parts(moments: Iterable[list[Post]], seconds: float, most_slices: int) -> Iterator[list[Post]]:
    """Runs of posts that are stored at once. Those of one time and id stay together."""
    part, slices, latest = list[Post](), 0, None
    for same in moments:
        number = same[0].time / 1e6 // seconds
        if len(part) >= engine.BLOCK_POSTS or (number != latest and slices == most_slices):
            yield part
            part, slices, latest = [], 0, None
        part += same
        slices, latest = slices + (number != latest), number
    if part:
        yield part


def _record_files(store: StreamStore, files: dict[str, str], reading: dict[str, Any]) -> None:
    for path, digest in files.items():
        earlier = store.get(f"file {digest}", {"readings": []})["readings"]
        store.put(f"file {digest}", {"path": str(Path(path).resolve()), "readings": [*earlier, reading]})
