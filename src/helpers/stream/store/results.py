"""What readers ask of a store."""

import json
from typing import NamedTuple

import pandas as pd

from helpers.core.instants import as_times
from helpers.stream.store.clustering import TABLES, as_frame
from helpers.stream.store.database import StreamStore
from helpers.stream.store.slices import REPEATED

_NO_LIMIT = 2**62
_ROWS = 100_000  # turned into a frame at a time
_LABELLED = {"seq": int, "id": str, "time": int, "text": str, "user": str, "name": str}
_LABELLED |= dict.fromkeys(["row", "thread", "event", "story"], int)


class StoreTotals(NamedTuple):
    slices: int
    posts: int
    late: int
    repeated: int


def labelled_posts(store: StreamStore, first: int = 0, last: int = _NO_LIMIT) -> pd.DataFrame:
    """The posts that arrived from `first` to `last`, by time, with their origin, slice and current groups."""
    sql = f"SELECT {', '.join(_LABELLED)} FROM labelled LEFT JOIN files USING (file) WHERE seq BETWEEN ? AND ?"
    cursor, parts = store.db.execute(sql, (first, last)), [as_frame([], **_LABELLED)]
    while rows := cursor.fetchmany(_ROWS):
        parts.append(as_frame(rows, **_LABELLED))
    posts = pd.concat(parts).sort_values(["time", "id"], ignore_index=True).rename(columns={"name": "file"})
    # A post that the clock has yet to place is shown in the latest slice.
    sql = "SELECT first, slice FROM slices WHERE first BETWEEN ? AND ? ORDER BY first"
    edges = as_frame([(0, slice_of(store, first)), *store.rows(sql, first, last)], first=int, slice=int)
    posts["slice"] = edges["slice"].to_numpy()[edges["first"].searchsorted(posts["seq"], "right") - 1]
    posts["time"] = pd.to_datetime(posts["time"], unit="us", utc=True)
    return posts.astype(dict.fromkeys(["row", "slice", *TABLES], "Int64"))


def slice_of(store: StreamStore, seq: int) -> int:
    return int(store.value("SELECT slice FROM slices WHERE first <= ? ORDER BY first DESC LIMIT 1", seq) or 1)


def slice_span(store: StreamStore, number: int) -> tuple[float, int, int]:
    """A slice's start, and the `seq` of its first and its last post."""
    return store.rows("SELECT start, first, last FROM slices WHERE slice = ?", number)[0]


def slice_table(store: StreamStore, first: int = 0, last: int = _NO_LIMIT) -> pd.DataFrame:
    """The slices' counts and heartbeats, and their `keywords` as lists of (word, score). Open ones lack some."""
    sql = f"""SELECT slice, start, posts, late, {REPEATED}, retrieved, new_events, merged_events, heartbeat, threshold,
        flagged, keywords FROM slices LEFT JOIN rankings USING (slice) WHERE slice BETWEEN ? AND ? ORDER BY slice"""
    counts = dict.fromkeys(["posts", "late", "repeated", "retrieved", "new_events", "merged_events"], int)
    beat = {"heartbeat": float, "threshold": float, "flagged": int, "keywords": str}
    slices = as_frame(store.rows(sql, first, last), slice=int, start=float, **counts, **beat)
    keywords = slices["keywords"].astype(object).map(json.loads, na_action="ignore")
    slices = slices.assign(start=as_times(slices["start"].to_numpy("int64")), flagged=slices["flagged"] == 1)
    return slices.assign(keywords=keywords).astype(dict.fromkeys(counts, "Int64"))


def skipped_table(store: StreamStore, *, latest: int = _NO_LIMIT) -> pd.DataFrame:
    """`file, line, cause, content`. A repeat shows the post that it repeats, and erased content is empty."""
    sql = """SELECT skipped.file, line, cause, iif(typeof(content) = 'text', content, coalesce(id || ': ' || text, ''))
        FROM skipped LEFT JOIN posts ON seq = repeats LEFT JOIN texts USING (seq) ORDER BY skipped.rowid DESC LIMIT ?"""
    return as_frame(store.rows(sql, latest)[::-1], file=str, line=int, cause=str, content=str)


def last_skipped(store: StreamStore) -> tuple[int, str] | None:
    """The line and the cause of the latest record that became no post."""
    return next(iter(store.rows("SELECT line, cause FROM skipped ORDER BY rowid DESC LIMIT 1")), None)


def totals(store: StreamStore) -> StoreTotals:
    sql = f"SELECT count(*), (SELECT count(*) FROM posts), total(late), total({REPEATED}) FROM slices"
    return StoreTotals(*map(int, store.rows(sql)[0]))


def version(store: StreamStore) -> tuple:
    """Changes whenever a report of the store would."""
    sql = """SELECT (SELECT max(number) FROM erased), mark FROM slices WHERE slice = ?"""
    return tuple(store.rows(sql, store.get("done", 0)))


def merges(store: StreamStore, kind: str, after: int = 0, until: int = _NO_LIMIT) -> list[tuple[int, int, int]]:
    """(old id, current id, the slice that merged it) for the groups merged away in these slices."""
    sql = f"""WITH RECURSIVE chain (old, current, slice) AS (
            SELECT id, heir, changed FROM {TABLES[kind]} WHERE changed > ? AND changed <= ? AND heir IS NOT NULL
            UNION ALL
            SELECT old, heir, slice FROM chain JOIN {TABLES[kind]} ON id = current WHERE heir IS NOT NULL
        ) SELECT old, current, slice FROM chain JOIN {TABLES[kind]} ON id = current WHERE heir IS NULL ORDER BY old"""
    return store.rows(sql, after, until)


def current_id(store: StreamStore, kind: str, id_: int) -> int | None:
    """The id that this event or story has now, or None if there never was one."""
    while rows := store.rows(f"SELECT heir FROM {TABLES[kind]} WHERE id = ?", id_):
        if rows[0][0] is None:
            return id_
        id_ = rows[0][0]
    return None


def slice_texts(store: StreamStore, number: int) -> list[str]:
    """A slice's texts by time, or none if there is no such slice."""
    sql = """SELECT text FROM slices JOIN posts ON seq BETWEEN first AND last JOIN texts USING (seq) WHERE slice = ?
        ORDER BY time, id"""
    return [text for (text,) in store.rows(sql, number)]
