"""A copy of the posts and events in OpenSearch, made from the store on a thread of its own.

The indexes record the last slice and the last erasure that they hold, each with its mark. So after an outage, or if
they were deleted, they catch up from the store, and the stream never waits for them. If the store has not got those
marks, it was restored from a backup, and the indexes are filled anew.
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
from helpers.stream.store import mirroring
from helpers.stream.store.clustering import slice_mark
from helpers.stream.store.connection import reading
from helpers.stream.store.database import StreamStore
from helpers.stream.store.results import current_id, merges

log = logging.getLogger(__name__)

FORMAT = 2  # indexes of format 1 have no marks, and are filled anew
ADDRESS = "opensearch"  # the key under which a store keeps the address of its copy, without a password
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
        host = parts.netloc.rpartition("@")[2]
        self.shown, self.plain_address = f"OpenSearch at {host}", f"{parts.scheme}://{host}/{name}"  # no password
        self.names = {kind: f"{name}-{kind}" for kind in _FIELDS}
        self.both = ",".join(self.names.values())

    def catch_up(self, folder: Path) -> str | None:
        """Bring the indexes up with a store. Returns why that failed, if it did."""
        try:
            while True:
                with reading(folder) as store:  # one for each step: a long snapshot makes SQLite's log grow
                    if not self._step(store):
                        return None
        except (self.library.OpenSearchException, InputError) as error:
            cause = error if isinstance(error, InputError) else ascii(str(error))[1:-1][:200]
            return f"{self.shown} is behind ({cause})"

    def _step(self, store: StreamStore) -> bool:
        """Index the next slices and erasures, if any. A step may be done twice, so it may break off anywhere."""
        positions = [self._position(store, kind) for kind in _FIELDS]
        after, erased = map(min, zip(*positions, strict=True))
        until = mirroring.step_end(store, after, min(store.get("done", 0), after + MOST_SLICES), MOST_POSTS)
        erasures = mirroring.erasures(store, erased, MOST_IDS)
        if until == after and not erasures:
            return False
        self.library.helpers.bulk(
            self.client, self._actions(store, after, until, erasures), chunk_size=2000, ignore_status=404
        )
        for kind in ("event", "story"):
            pairs = merges(store, kind, after, until)
            for first in range(0, len(pairs), MOST_IDS):
                current = {str(old): new for old, new, _ in pairs[first : first + MOST_IDS]}
                script = {"source": _RELABEL, "params": {"kind": kind, "current": current}}
                self.client.indices.refresh(index=self.both)
                self.client.update_by_query(
                    index=self.both, body={"query": {"terms": {kind: [*current]}}, "script": script}
                )
        self.client.indices.refresh(index=self.both)
        self.client.indices.put_mapping(
            index=self.both, body={"_meta": _meta(store, until, erasures[-1][0] if erasures else erased)}
        )
        return True

    def _position(self, store: StreamStore, kind: str) -> tuple[int, int]:
        """The last slice and the last erasure that an index holds. One of another history is emptied."""
        name, empty = self.names[kind], _meta(store, 0, 0)
        if not self.client.indices.exists(index=name):
            self.client.indices.create(index=name, body={"mappings": {"_meta": empty, "properties": _FIELDS[kind]}})
        meta = next(iter(self.client.indices.get_mapping(index=name).values()))["mappings"].get("_meta", {})
        if meta.get("store") != empty["store"] or meta.get("eventbook") not in range(1, FORMAT + 1):
            raise InputError(f"the index {name} was not made from this store; end the address with another /NAME")
        position = meta["slice"], meta.get("erased", 0)
        if meta == _meta(store, *position):
            return position
        self.client.indices.refresh(index=name)
        self.client.delete_by_query(index=name, body={"query": {"match_all": {}}}, refresh=True)
        self.client.indices.put_mapping(index=name, body={"_meta": empty})
        return 0, 0

    def _actions(self, store: StreamStore, after: int, until: int, erasures: list[tuple]) -> Iterator[dict[str, Any]]:
        posts, events = self.names.values()
        for seq, post in mirroring.post_documents(store, after, until):
            yield {"_index": posts, "_id": seq, "_source": post}
        for _, seq, _ in erasures:
            yield {"_op_type": "delete", "_index": posts, "_id": seq}
        merged = {old: current for old, current, _ in merges(store, "event", after, until)}
        merged |= {event: current_id(store, "event", event) for *_, event in erasures if event}  # for their texts
        for event in mirroring.event_documents(
            store, sorted({*mirroring.changed_events(store, after, until), *merged.values()})
        ):
            gone = {"_op_type": "delete"} if event["text"] is None else {"_source": event}
            yield {"_index": events, "_id": event["event"], **gone}
        for old, current in merged.items():
            if old != current:
                yield {"_index": events, "_id": old, "_source": {"event": current, "merged": True}}


def _meta(store: StreamStore, number: int, erased: int) -> dict[str, Any]:
    marks = f"{slice_mark(store, number)} {mirroring.erasure_mark(store, erased)}"
    return {"eventbook": FORMAT, "store": store.get("identity"), "slice": number, "erased": erased, "marks": marks}


@contextmanager
def indexing(indexes: Indexes, folder: Path) -> Iterator[None]:
    """Keep the indexes up with the store while the block runs, and once more after it."""
    stop = threading.Event()

    def keep_up() -> None:
        failing = False
        while True:
            last = stop.is_set()
            cause = indexes.catch_up(folder)
            if cause and (last or not failing):
                log.warning(
                    f"{cause}; {'the same command catches it up' if last else 'the stream goes on, and tries again'}"
                )
            elif failing and not cause:
                log.info(f"{indexes.shown} has caught up")
            failing = bool(cause)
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
