"""Posts enter the store: each once, under the id that a batch would give it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from helpers.posts.cells import TEXT
from helpers.posts.ids import content_hashes, derived_ids, renamed_ids
from helpers.posts.merge import DELETED, REPEAT
from helpers.posts.table import Skip
from helpers.stream.store.database import StreamStore
from helpers.stream.store.erasure import deleted_among
from helpers.stream.store.words import index_texts

_CONTENT = pa.schema({"id": TEXT, "time": pa.timestamp("us", "UTC"), "text": TEXT, "user": TEXT})


class Post(NamedTuple):
    id: str
    time: int  # in Unix microseconds
    text: str
    user: str | None
    file: str
    row: int


def with_ids(store: StreamStore, source: str, posts: pa.Table) -> list[Post]:
    """The rows of a `Batch`'s posts. One without an id gets the id that it would get in one file of the source."""
    if not len(posts):
        return []
    ids = posts["id"].combine_chunks()
    if ids.null_count:
        hashes = content_hashes(posts.filter(ids.is_null()))
        keys, twin, counts = np.unique(hashes.view(np.int64), return_inverse=True, return_counts=True)
        sql = "SELECT fingerprint, count FROM twins WHERE fingerprint IN {keys} AND source = ?"
        seen = dict(store.among(sql, keys, source))
        before = np.array([seen.get(key, 0) for key in keys.tolist()])
        store.write("INSERT OR REPLACE INTO twins {rows}", [source] * len(keys), keys, before + counts)
        ids = pc.replace_with_mask(ids.cast(TEXT), ids.is_null(), derived_ids(hashes, before=before[twin]))
    users = posts["user"] if "user" in posts.column_names else pa.nulls(len(posts))
    columns = ids, posts["time"].cast(pa.int64()), posts["text"], users, posts["file"], posts["row"]
    return list(map(Post, *(column.to_pylist() for column in columns)))


def forget_twins(store: StreamStore, source: str) -> None:
    """Count a source's identical posts anew, so that the same feed gives the same ids again."""
    store.db.execute("DELETE FROM twins WHERE source = ?", [source])


def receive(store: StreamStore, posts: list[Post]) -> None:
    """Store posts in their order of arrival. A repeated or deleted one is listed as skipped. Needs a transaction."""
    ids, first = [post.id for post in posts], last_arrival(store) + 1
    known, deleted = _stored(store, ids), deleted_among(store, ids)
    new, skipped = list[Post](), list[tuple]()
    for post in posts:
        if post.id in deleted:
            skipped.append((post.file, post.row, DELETED, "", first + len(new) - 1, None))
            continue
        while post.id in known and not _same(post, known[post.id][1]):
            post = post._replace(id=_renamed(post))
            known |= _stored(store, [post.id])
        if post.id in known:
            skipped.append((post.file, post.row, REPEAT, None, first + len(new) - 1, known[post.id][0]))
        else:
            known[post.id] = first + len(new), post
            new.append(post)
    if skipped:
        store.write("INSERT INTO skipped {rows}", *zip(*skipped, strict=True))
    if new:
        _insert(store, new, range(first, first + len(new)))


def has_all(store: StreamStore, posts: list[Post]) -> bool:
    """Whether each of these posts has come before, just as it is."""
    ids = [post.id for post in posts]
    known, deleted = _stored(store, ids), deleted_among(store, ids)
    others = [post for post in posts if post.id not in deleted and not _same(post, known.get(post.id, (0, None))[1])]
    return all(post.id in known and _stored(store, [_renamed(post)]) for post in others)


def skip(store: StreamStore, rows: Iterable[Skip]) -> None:
    """List records that are no posts."""
    if columns := list(zip(*rows, strict=True)):
        after = [last_arrival(store)] * len(columns[0])
        store.write("INSERT INTO skipped (file, line, cause, content, after) {rows}", *columns, after)


def last_arrival(store: StreamStore) -> int:
    """The `seq` of the latest post, even if it was erased; 0 if there has been none."""
    return int(store.value("SELECT coalesce(max(seq), 0) FROM texts"))


def _insert(store: StreamStore, posts: list[Post], seqs: range) -> None:
    ids, times, texts, users, files, rows = zip(*posts, strict=True)
    numbers = {name: _file_number(store, name) for name in dict.fromkeys(files)}
    store.write("INSERT INTO posts (seq, id, time, file, row) {rows}", seqs, ids, times, map(numbers.get, files), rows)
    store.write("INSERT INTO texts {rows}", seqs, texts, users)
    index_texts(store, seqs, texts)


def _stored(store: StreamStore, ids: list[str]) -> dict[str, tuple[int, Post]]:
    rows = store.among("SELECT seq, id, time, text, user FROM posts JOIN texts USING (seq) WHERE id IN {keys}", ids)
    return {id_: (seq, Post(id_, time, text, user, "", 0)) for seq, id_, time, text, user in rows}


def _same(post: Post, other: Post | None) -> bool:
    """As in files, posts of one id are one post if they agree in text, time (to the second) and user (if both say)."""
    if other is None or (post.time // 10**6, post.text) != (other.time // 10**6, other.text):
        return False
    return post.user == other.user or None in (post.user, other.user)


def _renamed(post: Post) -> str:
    return str(renamed_ids(pa.table([[value] for value in post[: len(_CONTENT)]], schema=_CONTENT))[0])


def _file_number(store: StreamStore, name: str) -> int:
    store.db.execute("INSERT OR IGNORE INTO files (name) VALUES (?)", [name])
    return int(store.value("SELECT file FROM files WHERE name = ?", name))
