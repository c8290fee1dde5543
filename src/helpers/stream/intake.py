"""Posts enter the store: each once, each in a slice that depends on the order of arrival alone."""

import hashlib
from collections import Counter

import numpy as np
import pandas as pd

from helpers.posts.merge import REPEAT
from helpers.stream.search import searchable
from helpers.stream.store import Store

MOST_POSTS = 100_000  # in a slice; a busier one is cut
REWIND = 200  # late posts in a row that show the clock to be wrong, as after one stray date in the future


def receive(store: Store, posts: pd.DataFrame, skipped: pd.DataFrame | None, slice_seconds: float) -> None:
    """Store posts, given in order of arrival, as waiting. To be called within a transaction.

    A post of a later slice closes the open one. A late post joins the open one, with its own time kept. A repeated
    post is only listed as skipped.
    """
    if skipped is not None:
        store.each("INSERT INTO skipped VALUES (?, ?, ?, ?)", *(column.tolist() for _, column in skipped.items()))
    ids, texts = posts["id"].tolist(), posts["text"].tolist()
    times = posts["time"].to_numpy("datetime64[us]").astype(np.int64).tolist()
    users = posts["user"].to_numpy(object, na_value=None).tolist() if "user" in posts else [None] * len(ids)
    kept = _new_posts(store, ids, times, texts)
    ids, times, texts, users = ([column[row] for row in kept] for column in (ids, times, texts, users))

    first = store.value("SELECT coalesce(max(seq), 0) + 1 FROM posts")
    numbers, slices = range(first, first + len(ids)), _slices(store, times, slice_seconds)
    store.each("INSERT INTO posts VALUES (?, ?, ?, ?, ?, ?, NULL)", numbers, ids, times, texts, users, slices)
    store.each("INSERT INTO words (rowid, text) VALUES (?, ?)", numbers, searchable(texts))


def close_slice(store: Store) -> None:
    """Let the open slice be clustered now. Posts that come for its time afterwards start another."""
    store.put("open slice", None)


def closed_slices(store: Store) -> list[int]:
    """The slices that wait to be clustered, oldest first."""
    last, done = store.value("SELECT coalesce(max(slice), 0) FROM slices"), store.get("done", 0)
    return list(range(done + 1, last + (store.get("open slice") is None)))


def _new_posts(store: Store, ids: list[str], times: list[int], texts: list[str]) -> list[int]:
    """The rows that are not in the store yet. A different post under a known id gets a longer one, in `ids`."""
    repeats = set()
    for row, time, text in store.among("SELECT key, time, text FROM {keys} JOIN posts ON posts.id = value", ids):
        if (time // 10**6, text) != (times[row] // 10**6, texts[row]):
            ids[row] += "~" + hashlib.sha256(f"{times[row] // 10**6} {texts[row]}".encode()).hexdigest()[:8]
        if store.value("SELECT 1 FROM posts WHERE id = ?", ids[row]):
            repeats.add(row)
            store.db.execute("INSERT INTO skipped VALUES ('stream', 0, ?, ?)", (REPEAT, f"{ids[row]}: {texts[row]}"))
    return [row for row in range(len(ids)) if row not in repeats]


def _slices(store: Store, times: list[int], seconds: float) -> list[int]:
    number = store.value("SELECT coalesce(max(slice), 0) FROM slices")
    start, late_run = store.get("clock", (-np.inf, 0))
    room = store.get("open slice") or 0
    slices, late = [], Counter[int]()
    for time in times:
        own = time / 1e6 // seconds * seconds
        late_run = late_run + 1 if own < start else 0
        if own > start or late_run > REWIND or not room:
            start, late_run = (own, 0) if own > start or late_run > REWIND else (start, late_run)
            number, room = number + 1, MOST_POSTS
            store.db.execute("INSERT INTO slices (slice, start) VALUES (?, ?)", (number, start))
        late[number] += own < start
        room -= 1
        slices.append(number)
    counts = Counter(slices)
    sql = "UPDATE slices SET posts = posts + ?, late = late + ? WHERE slice = ?"
    store.each(sql, counts.values(), [late[number] for number in counts], counts)
    if times:
        store.put("clock", (start, late_run))
        store.put("open slice", room or None)
    return slices
