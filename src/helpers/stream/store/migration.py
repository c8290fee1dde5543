"""From format 1 to format 2, in one transaction. Posts, slices, events and stories all keep their ids.

Each event becomes one thread. What format 1 had derived from the texts (copy keys, the search index, counts of words)
is made anew from them, since the handling of text has changed.
"""

import logging

import numpy as np

from helpers.core.progress import progress
from helpers.events.live.state import MOST_KEPT
from helpers.stream.store.database import StreamStore
from helpers.stream.store.words import index_texts
from helpers.text.copies import completed, copy_keys
from helpers.text.rules import TextRules
from helpers.text.tokenizer import tokenize

log = logging.getLogger(__name__)

_ROWS = 50_000  # texts that are read at a time
_TABLES = ("state", "slices", "posts", "skipped", "twins", "instances", "events", "stories")
_COPY = """
INSERT INTO state SELECT * FROM old_state
WHERE key NOT IN ('model', 'instances', 'vector sums', 'topics', 'next topics', 'tracker', 'open slice');
INSERT INTO posts (seq, id, time, instance) SELECT seq, id, time, instance FROM old_posts;
INSERT INTO texts SELECT seq, text, user FROM old_posts ORDER BY seq;
INSERT INTO slices
SELECT slice, start, first, last, posts, late, repeated, 0, retrieved, new_events, merged_events, heartbeat, threshold,
    flagged, iif(keywords IS NULL, NULL, hex(randomblob(8)))
FROM old_slices JOIN (SELECT slice, min(seq) AS first, max(seq) AS last FROM old_posts GROUP BY slice) USING (slice);
INSERT INTO rankings SELECT slice, keywords FROM old_slices WHERE keywords IS NOT NULL ORDER BY slice;
INSERT INTO skipped SELECT *, NULL, NULL FROM old_skipped ORDER BY rowid;
INSERT INTO twins SELECT * FROM old_twins;
INSERT INTO instances
SELECT old_instances.instance, seq, slice, NULL, 0, last, event FROM old_instances JOIN old_posts USING (seq);
INSERT INTO threads SELECT id, changed, NULL, id, size, start, end, 0 FROM old_events WHERE heir IS NULL;
INSERT INTO events
SELECT id, changed, heir, (SELECT story FROM old_instances WHERE event = id), size, start, end, 0 FROM old_events;
INSERT INTO stories SELECT id, changed, heir, NULL, size, start, end, 0 FROM old_stories
"""


def migrate(store: StreamStore) -> None:
    log.info("Migrating the store to a new format, which earlier releases cannot read.")
    store.db.execute("VACUUM")  # format 1 left old text in the pages that it freed
    with store.transaction():
        room = store.get("open slice", 0)
        for name in ("words", "nodes"):
            store.db.execute(f"DROP TABLE {name}")
        for (name,) in store.rows("SELECT name FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"):
            if name != "instances_by_event":  # which the copy needs, and format 2 has no namesake of
                store.db.execute(f"DROP INDEX {name}")
        for name in _TABLES:
            store.db.execute(f"ALTER TABLE {name} RENAME TO old_{name}")
        store.create_tables()
        for statement in _COPY.split(";\n"):
            store.db.execute(statement)
        for name in _TABLES:
            store.db.execute(f"DROP TABLE old_{name}")
        _read_texts(store)
        _convert_state(store, room)
    store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _read_texts(store: StreamStore) -> None:
    for first in progress(range(1, store.value("SELECT count(*) FROM texts") + 1, _ROWS), "Migrating"):
        rows = store.rows("SELECT seq, text FROM texts WHERE seq >= ? LIMIT ?", first, _ROWS)
        index_texts(store, *zip(*rows, strict=True))
        sql = "SELECT instance, text FROM instances JOIN texts USING (seq) WHERE seq BETWEEN ? AND ?"
        if heads := store.rows(sql, first, rows[-1][0]):
            ids, texts = zip(*heads, strict=True)
            keys = copy_keys(tokenize(texts, TextRules()))
            sql = """UPDATE instances SET whole = given.column2, head = given.column3 FROM ({rows}) AS given
                WHERE instance = given.column1"""
            columns = np.array(ids), completed(keys), keys.head * ~keys.cut
            store.write(sql, *(column[keys.worded] for column in columns))


def _convert_state(store: StreamStore, room: int) -> None:
    if settings := store.get("settings"):
        store.put("settings", settings | {"language": None, "stop_words": []})
    if clock := store.get("clock"):
        sizes = [0, 0, *(posts for (posts,) in store.rows("SELECT posts FROM slices ORDER BY slice"))][-2:]
        store.put("clock", {"start": clock[0], "room": room, "lateness": clock[1], "sizes": sizes})
    for key, (position, _) in store.with_prefix("cursor").items():
        store.put(f"cursor {key}", (position, None))  # files may be read better now, so their content is not compared
    for digest, path in store.with_prefix("file").items():
        store.put(f"file {digest}", {"path": path, "readings": []})

    # The latest instances and one of each large event are live, until the next slice renews the state.
    sql = """SELECT * FROM (SELECT instance FROM instances WHERE whole IS NOT NULL ORDER BY instance DESC LIMIT ?1)
        UNION SELECT max(instance) FROM instances WHERE whole IS NOT NULL
        AND parent IN (SELECT id FROM threads ORDER BY size DESC LIMIT ?1) GROUP BY parent ORDER BY 1"""
    store.put("live", np.array(store.rows(sql, MOST_KEPT), "<i8").tobytes())
    instances = store.value("SELECT coalesce(max(instance), 0) FROM instances")
    posts = store.value("SELECT count(instance) FROM posts")
    counts = {f"{when}instances": instances for when in ("", "renewed_", "revised_")}
    store.put("progress", counts | {f"{when}posts": posts for when in ("", "renewed_", "revised_")})
