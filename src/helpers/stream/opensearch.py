"""A copy of the posts and events in OpenSearch, made from the store on a thread of its own.

The indexes record the last slice that they hold. So after an outage, or if they were deleted, they catch up from the
store, and the stream never waits for them.
"""

import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from helpers.core.errors import InputError
from helpers.core.extras import extra
from helpers.stream.groups import merges
from helpers.stream.retrieval import TABLES
from helpers.stream.store import Store, reading

log = logging.getLogger(__name__)

FORMAT = 1
PAUSE, TIMEOUT = 2.0, 60  # seconds
MOST_SLICES, MOST_POSTS, MOST_IDS = 500, 20_000, 5000  # in a step, and in a request
_LONG, _WORD, _DATE, _TEXT = ({"type": name} for name in ("long", "keyword", "date", "text"))
_SHARED = {"event": _LONG, "story": _LONG, "text": _TEXT}
_FIELDS = {
    "posts": {**_SHARED, "id": {**_WORD, "ignore_above": 8000}, "user": {**_WORD, "ignore_above": 8000}, "time": _DATE},
    "events": {**_SHARED, "size": _LONG, "start": _DATE, "end": _DATE, "merged": {"type": "boolean"}},
}
_RELABEL = "ctx._source[params.kind] = params.current[String.valueOf(ctx._source[params.kind])]"


class Indexes:
    """`NAME-posts` and `NAME-events` at `http://HOST:PORT/NAME`. The name is `eventbook` unless one is given."""

    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        name = parts.path.strip("/") or "eventbook"
        if (
            parts.scheme not in ("http", "https")
            or not parts.hostname
            or not re.fullmatch(r"[a-z0-9][a-z0-9_-]*", name)
        ):
            raise InputError("write OpenSearch's address like http://HOST:PORT/NAME, with the name in lower case")
        self.library = extra("opensearchpy", "opensearch")
        self.client = self.library.OpenSearch(f"{parts.scheme}://{parts.netloc}", timeout=TIMEOUT, max_retries=0)
        self.shown = f"OpenSearch at {parts.netloc.rpartition('@')[2]}"  # without a password
        self.names = {kind: f"{name}-{kind}" for kind in _FIELDS}

    def catch_up(self, folder: Path) -> None:
        while True:
            with reading(folder) as store:  # one for each step: a long snapshot makes SQLite's log grow
                if not self._step(store):
                    return

    def _step(self, store: Store) -> bool:
        """Index the next slices, if any. A step may be done twice, so it may break off anywhere."""
        mark = {"eventbook": FORMAT, "store": store.get("identity")}
        after, done = min(self._position(kind, mark) for kind in _FIELDS), store.get("done", 0)
        if after >= done:
            return False
        sql = """SELECT max(slice) FROM (SELECT slice, sum(posts) OVER (ORDER BY slice) - posts AS earlier
            FROM slices WHERE slice > ? AND slice <= ?) WHERE earlier < ?"""
        until = store.value(sql, after, min(done, after + MOST_SLICES), MOST_POSTS)
        self.library.helpers.bulk(self.client, self._documents(store, after, until), chunk_size=2000)
        both = ",".join(self.names.values())
        for kind in TABLES:
            pairs = merges(store, kind, after, until)
            for first in range(0, len(pairs), MOST_IDS):
                current = {str(old): new for old, new, _ in pairs[first : first + MOST_IDS]}
                script = {"source": _RELABEL, "params": {"kind": kind, "current": current}}
                self.client.indices.refresh(index=both)
                self.client.update_by_query(index=both, body={"query": {"terms": {kind: [*current]}}, "script": script})
        self.client.indices.refresh(index=both)
        self.client.indices.put_mapping(index=both, body={"_meta": {**mark, "slice": until}})
        return True

    def _position(self, kind: str, mark: dict[str, Any]) -> int:
        name = self.names[kind]
        if not self.client.indices.exists(index=name):
            self.client.indices.create(
                index=name, body={"mappings": {"_meta": {**mark, "slice": 0}, "properties": _FIELDS[kind]}}
            )
        meta = next(iter(self.client.indices.get_mapping(index=name).values()))["mappings"].get("_meta", {})
        if {key: meta.get(key) for key in mark} != mark:
            raise InputError(f"the index {name} was not made from this store; end the address with another /NAME")
        return int(meta["slice"])

    def _documents(self, store: Store, after: int, until: int) -> Iterator[dict[str, Any]]:
        for seq, *values in store.db.execute(
            """SELECT posts.seq, id, time / 1000, text, user, event, story FROM posts JOIN instances USING (instance)
            WHERE slice > ? AND slice <= ?""",
            (after, until),
        ):
            post = dict(zip(("id", "time", "text", "user", "event", "story"), values, strict=True))
            yield {"_index": self.names["posts"], "_id": seq, "_source": post}
        for event, size, start, end, story, text in store.db.execute(
            """SELECT events.id, size, start, end, story, text FROM events JOIN instances ON instances.instance =
            (SELECT min(instance) FROM instances WHERE event = events.id) JOIN posts USING (seq)
            WHERE changed > ? AND changed <= ?""",
            (after, until),
        ):
            span = {"start": round(start * 1000), "end": round(end * 1000)}
            fields = {"event": event, "story": story, "size": size, **span, "text": text, "merged": False}
            yield {"_index": self.names["events"], "_id": event, "_source": fields}
        for old, current, _ in merges(store, "event", after, until):
            yield {"_index": self.names["events"], "_id": old, "_source": {"event": current, "merged": True}}


@contextmanager
def indexing(indexes: Indexes, folder: Path) -> Iterator[None]:
    """Keep the indexes up with the store while the block runs, and once more after it."""
    stop = threading.Event()

    def keep_up() -> None:
        failing = False
        while True:
            last = stop.is_set()
            try:
                indexes.catch_up(folder)
                if failing:
                    log.info(f"{indexes.shown} has caught up")
                failing = False
            except (indexes.library.OpenSearchException, InputError) as error:
                if last or not failing:
                    cause = error if isinstance(error, InputError) else ascii(str(error))[1:-1][:200]
                    then = "the same command catches it up" if last else "the stream goes on, and tries again"
                    log.warning(f"{indexes.shown} is behind ({cause}); {then}")
                failing = True
            if last:
                return
            stop.wait(PAUSE)

    thread = threading.Thread(target=keep_up, daemon=True)  # so that Ctrl-C does not wait for a server
    thread.start()
    try:
        yield
    finally:
        stop.set()
    thread.join()
