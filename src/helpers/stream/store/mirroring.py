"""What a search server needs, to keep a copy of a store's posts and events."""

from collections.abc import Iterator
from typing import Any

from helpers.stream.store.database import StreamStore


def step_end(store: StreamStore, after: int, until: int, posts: int) -> int:
    """The last slice of a step that begins after a slice, and takes about so many posts."""
    sql = """SELECT max(slice) FROM (SELECT slice, sum(posts) OVER (ORDER BY slice) - posts AS earlier
        FROM slices WHERE slice > ? AND slice <= ?) WHERE earlier < ?"""
    return int(store.value(sql, after, until, posts) or after)


def post_documents(store: StreamStore, after: int, until: int) -> Iterator[tuple[int, dict[str, Any]]]:
    """The posts of these slices, each with its `seq`."""
    sql = """SELECT seq, id, time / 1000, text, user, event, story FROM slices
        JOIN labelled ON seq BETWEEN first AND last WHERE slice > ? AND slice <= ?"""
    for seq, *values in store.db.execute(sql, (after, until)):
        yield seq, dict(zip(("id", "time", "text", "user", "event", "story"), values, strict=True))


def changed_events(store: StreamStore, after: int, until: int) -> list[int]:
    sql = "SELECT id FROM events WHERE changed > ? AND changed <= ? AND heir IS NULL"
    return [event for (event,) in store.rows(sql, after, until)]


def event_documents(store: StreamStore, events: list[int]) -> Iterator[dict[str, Any]]:
    """Each event with the text of its first instance, which is None if all of its posts were erased."""
    sql = """SELECT id, parent, size, start, end, (SELECT text FROM texts WHERE seq = (
            SELECT min(seq) FROM threads JOIN instances ON instances.parent = threads.id
            WHERE threads.parent = events.id
        )) FROM events WHERE id IN {keys}"""
    for event, story, size, start, end, text in store.among(sql, events):
        span = {"start": round(start * 1000), "end": round(end * 1000)}
        yield {"event": event, "story": story, "size": size, **span, "text": text, "merged": False}


def erasures(store: StreamStore, after: int, most: int) -> list[tuple[int, int, int | None]]:
    """The number, the post's `seq`, and its event at the time, of the next erasures."""
    return store.rows("SELECT number, seq, event FROM erased WHERE number > ? ORDER BY number LIMIT ?", after, most)


def erasure_mark(store: StreamStore, number: int) -> str | None:
    return store.value("SELECT mark FROM erased WHERE number = ?", number)
