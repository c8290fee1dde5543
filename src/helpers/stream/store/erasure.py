"""Taking posts out of a store, so that no file of it holds their text any more."""

import json
import re
from collections.abc import Collection, Iterable
from typing import Any

from xxhash import xxh3_64_intdigest

from helpers.stream.store.database import WAIT_SECONDS, StreamStore
from helpers.stream.store.words import is_held, unindex_text

_TELLING = 8  # characters from which an id or a text is taken to occur in no other record


def delete(store: StreamStore, ids: Collection[str]) -> int:
    """Erase the posts with these ids, and refuse them from now on. Returns how many there were. Needs a transaction.

    The posts that came under one of the ids with other content, as edits do, go with it.
    """
    store.write("INSERT OR IGNORE INTO deleted {rows}", map(_hash, ids))
    sql = "SELECT seq, id, text FROM posts JOIN texts USING (seq) WHERE id = ?1 OR (id > ?1 || '~' AND id < ?1 || '~g')"
    found = {row[0]: row for id_ in ids for row in store.rows(sql, id_)}.values()
    for seq, _, text in found:
        store.db.execute(
            "INSERT INTO erased SELECT NULL, seq, event, hex(randomblob(8)) FROM labelled WHERE seq = ?", [seq]
        )
        unindex_text(store, seq, text)
        store.db.execute("DELETE FROM posts WHERE seq = ?", [seq])
        store.db.execute(f"UPDATE texts SET text = {_blank('text')}, user = {_blank('user')} WHERE seq = ?", [seq])
    if found:
        erase_traces(store, [seq for seq, *_ in found])
        _drop_titles(store)
        # Format 1 kept the text of each repeat.
        blank_skipped(
            store, [mark for _, id_, text in found for mark in (id_, text) if len(mark) >= _TELLING], old=True
        )
    return len(found)


def deleted_among(store: StreamStore, ids: list[str]) -> set[str]:
    if not store.value("SELECT 1 FROM deleted LIMIT 1"):
        return set()
    by_hash = {_hash(id_): id_ for id_ in ids}
    return {by_hash[key] for (key,) in store.among("SELECT hash FROM deleted WHERE hash IN {keys}", list(by_hash))}


def ids_of_users(store: StreamStore, users: Iterable[str]) -> list[str]:
    """The ids of these users' posts. Case and a leading @ do not count."""
    store.db.create_function("handle", 1, _handle, deterministic=True)
    sql = "SELECT id FROM posts JOIN texts USING (seq) WHERE user IS NOT NULL AND handle(user) IN {keys}"
    return [id_ for (id_,) in store.among(sql, list(map(_handle, users)))]


def blank_skipped(store: StreamStore, names: Collection[str], *, old: bool = False) -> None:
    """Erase the content of the skipped records that hold one of these names; with `old`, of those of format 1 alone."""
    rows = store.rows(f"SELECT rowid, content FROM skipped WHERE content != ''{' AND after IS NULL' if old else ''}")
    if rows and names:
        named = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)
        chosen = [row for row, content in rows if isinstance(content, str) and named.search(content)]
        store.among(f"UPDATE skipped SET content = {_blank('content')} WHERE rowid IN {{keys}}", chosen)


def last_erasure(store: StreamStore) -> int:
    return int(store.value("SELECT coalesce(max(number), 0) FROM erased"))


def erased_since(store: StreamStore, number: int) -> list[int]:
    return [seq for (seq,) in store.rows("SELECT seq FROM erased WHERE number > ?", number)]


def erase_traces(store: StreamStore, seqs: list[int]) -> None:
    """Undo what clustering drew from these erased posts: instances that they stood for, and keywords of their own."""
    sql = "SELECT slice, first, last FROM slices WHERE first <= ? ORDER BY first DESC LIMIT 1"
    for number, first, last in {row for seq in seqs for row in store.rows(sql, seq)}:
        if ranked := store.value("SELECT keywords FROM rankings WHERE slice = ?", number):
            kept = json.dumps([pair for pair in json.loads(ranked) if is_held(store, pair[0], first, last)])
            store.db.execute("UPDATE rankings SET keywords = ? WHERE slice = ?", (kept.ljust(len(ranked)), number))
    heir = "(SELECT min(seq) FROM posts WHERE posts.instance = instances.instance)"
    store.among(f"DELETE FROM instances WHERE seq IN {{keys}} AND {heir} IS NULL", seqs)
    store.among(f"UPDATE instances SET seq = {heir} WHERE seq IN {{keys}}", seqs)


def empty_log(store: StreamStore, *, wait: bool) -> bool:
    """Write SQLite's log into the store and empty it, as it holds pages as they once were. A reader can delay that."""
    store.db.execute(f"PRAGMA busy_timeout = {1000 * WAIT_SECONDS if wait else 0}")
    try:
        return not store.value("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        store.db.execute(f"PRAGMA busy_timeout = {1000 * WAIT_SECONDS}")


def compact_index(store: StreamStore) -> None:
    """Rewrite the search index without the hashes of erased words, which otherwise go as it merges its parts."""
    store.db.execute("INSERT INTO words (words) VALUES ('optimize')")


def quotes_erased_post(store: StreamStore, alert: dict[str, Any]) -> bool:
    return not store.value("SELECT 1 FROM posts WHERE id = ?", alert["post_id"])


def _drop_titles(store: StreamStore) -> None:
    """An alert that has not gone out yet may quote an erased post."""
    for number, line in store.rows("SELECT number, line FROM alerts WHERE number > ?", store.get("delivered", 0)):
        alert = json.loads(line)
        if quotes_erased_post(store, alert):
            plain = json.dumps(alert | {"title": "", "keywords": [], "post_id": ""})
            store.db.execute("UPDATE alerts SET line = ? WHERE number = ?", (plain.ljust(len(line)), number))


def _blank(column: str) -> str:
    """SQL for as many zeros as a column has bytes, so that its row stays where it is."""
    return f"iif({column} IS NULL, NULL, zeroblob(length(CAST({column} AS BLOB))))"


def _hash(id_: str) -> int:
    return xxh3_64_intdigest(id_.encode(errors="replace")) >> 1


def _handle(user: str | bytes) -> str | None:
    return user.casefold().removeprefix("@") if isinstance(user, str) else None
