"""The slices: posts are placed in them as they arrive, and they wait there until they are closed and clustered."""

import time
from dataclasses import asdict
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from helpers.stream.clock import SliceClock
from helpers.stream.store.database import StreamStore


class ClosedSlice(NamedTuple):
    number: int
    start: float
    first: int  # the `seq` of its first post, and of its last
    last: int
    posts: int
    late: int
    repeated: int
    flushed: bool


# The repeats that arrived after one of a slice's posts.
REPEATED = """repeated + (SELECT count(repeats) FROM skipped WHERE after BETWEEN slices.first AND slices.last)"""


def place_posts(store: StreamStore, seconds: float, *, final: bool) -> bool:
    """Give the posts that have no slice theirs, as far as the clock can tell. Returns whether some still wait."""
    number = _last_slice(store)
    placed_until = store.value("SELECT last FROM slices WHERE slice = ?", number) or 0
    rows = store.rows("SELECT seq, time FROM posts WHERE seq > ? ORDER BY seq", placed_until)
    if not rows:
        return False
    seqs, micros = np.array(rows).T
    clock = stored_clock(store)
    opens, late = clock.place(micros / 1e6, seconds, time.time(), final=final)
    edges = [*(position for position, _ in opens), len(late)]
    if joined := edges[0]:
        sql = "UPDATE slices SET last = ?, posts = posts + ?, late = late + ? WHERE slice = ?"
        store.db.execute(sql, (int(seqs[joined - 1]), joined, sum(late[:joined]), number))
    for (first, stop), (_, start) in zip(pairwise(edges), opens, strict=True):
        values = start, int(seqs[first]), int(seqs[stop - 1]), stop - first, sum(late[first:stop])
        store.db.execute("INSERT INTO slices (start, first, last, posts, late) VALUES (?, ?, ?, ?, ?)", values)
    store.put("clock", asdict(clock))
    return len(late) < len(rows)


def stored_clock(store: StreamStore) -> SliceClock:
    return SliceClock(**store.get("clock", {}))


def open_slice(store: StreamStore) -> int | None:
    """The slice that still takes posts, if there is one."""
    return _last_slice(store) if stored_clock(store).room else None


def close_slice(store: StreamStore, *, flushed: bool) -> None:
    """Let the open slice be clustered now. Posts that come for its time afterwards start another."""
    if number := open_slice(store):
        store.put("clock", asdict(stored_clock(store)) | {"room": 0})
        store.db.execute("UPDATE slices SET flushed = ? WHERE slice = ?", (flushed, number))


def closed_slices(store: StreamStore, most: int) -> list[ClosedSlice]:
    """The oldest slices that wait to be clustered."""
    # One statement, so that it sees the clock and the slices at one moment while another connection adds to them.
    sql = f"""SELECT slice, start, first, last, posts, late, {REPEATED}, flushed FROM slices
        WHERE slice > ? AND slice <=
        (SELECT max(slice) FROM slices) - (SELECT json_extract(value, '$.room') > 0 FROM state WHERE key = 'clock')
        ORDER BY slice LIMIT ?"""
    return [ClosedSlice(*row) for row in store.rows(sql, store.get("done", 0), most)]


def _last_slice(store: StreamStore) -> int:
    return int(store.value("SELECT coalesce(max(slice), 0) FROM slices"))
