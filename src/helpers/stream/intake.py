"""Posts enter the store: each once, each in a slice that depends on the order of arrival alone."""

import hashlib
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.instants import unix_micros
from helpers.posts.merge import REPEAT
from helpers.stream.search import searchable
from helpers.stream.store import Store

MOST_POSTS = 100_000  # in a slice; a busier one is cut
REWIND = 200  # late posts in a row that show the clock to be wrong, as after one stray date in the future

Post = tuple[str, int, str, str | None]  # id, time in microseconds, text, user


def as_rows(posts: pd.DataFrame) -> list[Post]:
    times = unix_micros(posts["time"]).tolist()
    users = posts["user"].to_numpy(object, na_value=None).tolist() if "user" in posts else [None] * len(times)
    return list(zip(posts["id"].tolist(), times, posts["text"].tolist(), users, strict=True))


def receive(store: Store, posts: list[Post], slice_seconds: float, source: str) -> None:
    """Store posts, given in order of arrival, as waiting. To be called within a transaction.

    A post of a later slice closes the open one. A late post joins the open one, with its own time kept. A repeated
    post is listed as skipped, and counted under the latest slice.
    """
    ids = _new_ids(store, posts)
    number, first = last_slice(store), store.value("SELECT coalesce(max(seq), 0) + 1 FROM posts")
    start, late_run = store.get("clock", (-np.inf, 0))
    room = store.get("open slice", 0)
    rows: list[tuple[Any, ...]] = []
    counts = defaultdict[int, list[int]](lambda: [0, 0, 0])  # posts, late, repeated
    for id_, (given, time, text, user) in zip(ids, posts, strict=True):
        if id_ is None:
            store.db.execute("INSERT INTO skipped VALUES (?, 0, ?, ?)", (source, REPEAT, f"{given}: {text}"))
            counts[number][2] += 1
            continue
        own = time / 1e6 // slice_seconds * slice_seconds
        late_run = late_run + 1 if own < start else 0
        if own > start or late_run > REWIND:
            start, late_run, room = own, 0, 0
        if not room:
            number, room = number + 1, MOST_POSTS
            store.db.execute("INSERT INTO slices (slice, start) VALUES (?, ?)", (number, start))
        counts[number][0] += 1
        counts[number][1] += own < start
        room -= 1
        rows.append((first + len(rows), id_, time, text, user, number))

    store.db.executemany("INSERT INTO posts VALUES (?, ?, ?, ?, ?, ?, NULL)", rows)
    texts = searchable([row[3] for row in rows])
    store.each("INSERT INTO words (rowid, text) VALUES (?, ?)", range(first, first + len(rows)), texts)
    sql = "UPDATE slices SET posts = posts + ?, late = late + ?, repeated = repeated + ? WHERE slice = ?"
    store.db.executemany(sql, [(*counted, number) for number, counted in counts.items()])
    if rows:
        store.put("clock", (start, late_run))
        store.put("open slice", room)


def skip(store: Store, skipped: pd.DataFrame) -> None:
    """List rows that are no posts: `file, line, cause, content`."""
    store.each("INSERT INTO skipped VALUES (?, ?, ?, ?)", *(column.tolist() for _, column in skipped.items()))


def last_slice(store: Store) -> int:
    return int(store.value("SELECT coalesce(max(slice), 0) FROM slices"))


def open_slice(store: Store) -> int | None:
    """The slice that still takes posts, if there is one."""
    return last_slice(store) if store.get("open slice") else None


def close_slice(store: Store) -> None:
    """Let the open slice be clustered now. Posts that come for its time afterwards start another."""
    store.put("open slice", 0)


def closed_slices(store: Store) -> range:
    """The slices that wait to be clustered, oldest first."""
    return range(store.get("done", 0) + 1, open_slice(store) or last_slice(store) + 1)


def _new_ids(store: Store, posts: list[Post]) -> list[str | None]:
    """None for a post that came before. A different post under a known id gets a longer one.

    As in files, two posts are one if they agree in id, text, time (to the second) and user (where both name one).
    """
    sql = "SELECT id, time, text, user FROM posts WHERE id = ?"
    arrived, ids = dict[str, Post](), list[str | None]()
    for post in posts:
        id_, time, text, user = post
        while (other := arrived.get(id_) or store.db.execute(sql, (id_,)).fetchone()) and not _same(post, other):
            id_ += "~" + hashlib.sha256(f"{time // 10**6} {text} {user}".encode()).hexdigest()[:8]
        ids.append(None if other else id_)
        if not other:
            arrived[id_] = post
    return ids


def _same(post: Post, other: tuple) -> bool:
    users = {post[3], other[3]} - {None}
    return (post[1] // 10**6, post[2]) == (other[1] // 10**6, other[2]) and len(users) < 2
