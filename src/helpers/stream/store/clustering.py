"""What the engine reads from a store, and what it writes there."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from helpers.events.live.groups import FACTS, Merge
from helpers.heartbeat.surprise import Beat
from helpers.stream.store.database import StreamStore

TABLES = {"thread": "threads", "event": "events", "story": "stories"}
_CHILDREN = {"thread": "instances", "event": "threads", "story": "events"}
_INSTANCE_POSTS = """instances JOIN posts USING (seq) JOIN texts USING (seq) JOIN slices USING (slice)"""


class KnownCopies(NamedTuple):
    """Stored instances, with their copy keys and the time of their latest copy."""

    instance: np.ndarray
    whole: np.ndarray
    head: np.ndarray
    last: np.ndarray


class SliceOutcome(NamedTuple):
    number: int
    retrieved: int
    new_events: int
    merged_events: int
    beat: Beat


def posts_between(store: StreamStore, first: int, last: int) -> pd.DataFrame:
    """`id, time, text, user` of the posts that arrived from `first` to `last`, by `seq`. Times are microseconds."""
    sql = "SELECT seq, id, time, text, user FROM posts JOIN texts USING (seq) WHERE seq BETWEEN ? AND ? ORDER BY seq"
    return as_frame(store.rows(sql, first, last), seq=int, id=str, time=int, text=str, user=str)


def instance_posts(store: StreamStore, ids: np.ndarray) -> pd.DataFrame:
    """The earliest post of each of these instances that still has one, with its slice and that slice's `start`."""
    sql = f"""SELECT instances.instance, slice, start, time, text, user FROM {_INSTANCE_POSTS}
        WHERE instances.instance IN {{keys}} ORDER BY instances.instance"""
    kinds = {"instance": int, "slice": int, "start": float, "time": int, "text": str, "user": str}
    return as_frame(store.among(sql, ids), **kinds).set_index("instance")


def group_facts(store: StreamStore, ids: np.ndarray) -> list[np.ndarray]:
    """For each level, the FACTS of the groups that these instances are in."""
    sql = "SELECT instance, parent FROM instances WHERE instance IN {keys}"
    parents, levels = dict(store.among(sql, ids)), []
    groups = [parents[id_] for id_ in ids.tolist()]
    for table in TABLES.values():
        sql = f"SELECT parent, id, size, size, start, end, changed, closed FROM {table} WHERE id IN {{keys}}"
        rows = {row[1]: row for row in store.among(sql, list(set(groups)))}
        levels.append(np.array([rows[group][1:] for group in groups], FACTS))
        groups = [rows[group][0] for group in groups]
    return levels


def last_group_ids(store: StreamStore) -> tuple[int, ...]:
    return tuple(store.value(f"SELECT coalesce(max(id), 0) FROM {table}") for table in TABLES.values())


def known_copies(store: StreamStore, wholes: np.ndarray, heads: np.ndarray) -> KnownCopies:
    """The latest instance with each of these `whole` keys, and with the `whole` of any that has one of these heads."""
    sharing = store.among("SELECT whole FROM instances WHERE head IN {keys} AND head != 0", np.unique(heads))
    keys = np.union1d(wholes, np.array(sharing, np.int64).ravel())
    rows = store.among("SELECT max(instance), whole, head, last FROM instances WHERE whole IN {keys} GROUP BY 2", keys)
    columns = zip(*rows, strict=True) if rows else [()] * 4
    return KnownCopies(*map(np.array, columns, [np.int64, np.int64, np.int64, float]))


def save_merges(store: StreamStore, kind: str, merges: Sequence[Merge]) -> None:
    """Record merges in their order, and move the stored members of the merged groups."""
    if merges:
        store.write(f"INSERT OR REPLACE INTO {TABLES[kind]} (id, heir, changed) {{rows}}", *zip(*merges, strict=True))
        sql = f"UPDATE {_CHILDREN[kind]} SET parent = ? WHERE parent = ?"
        store.db.executemany(sql, [(merge.heir, merge.old) for merge in merges])


def save_groups(store: StreamStore, kind: str, facts: np.ndarray, parents: Sequence[int | None] | np.ndarray) -> None:
    names = ["id", "changed", "size", "start", "end", "closed"]
    sql = f"INSERT OR REPLACE INTO {TABLES[kind]} ({', '.join(names)}, parent) {{rows}}"
    store.write(sql, *(facts[name] for name in names), parents)


def save_instances(store: StreamStore, posts: pd.DataFrame, threads: np.ndarray) -> None:
    """Store what `fold_posts` made of some posts. `threads` has an item for each instance that they began."""
    firsts = posts[posts["begins"]]
    whole = firsts["whole"].astype(object).where(firsts["worded"], None)
    columns = firsts["instance"], firsts["seq"], firsts["slice"], whole, firsts["head"], firsts["seconds"], threads
    store.write("INSERT INTO instances {rows}", *map(np.asarray, columns))
    copies = posts[~posts["begins"]].groupby("instance")["seconds"].last()
    sql = "UPDATE instances SET last = given.column2 FROM ({rows}) AS given WHERE instance = given.column1"
    store.write(sql, copies.index.to_numpy(), copies.to_numpy())
    opened = posts[~posts["begins"] & (posts["head"] != 0)].drop_duplicates("instance")
    sql = "UPDATE instances SET head = given.column2 FROM ({rows}) AS given WHERE instance = given.column1 AND head = 0"
    store.write(sql, opened["instance"].to_numpy(), opened["head"].to_numpy())
    sql = "UPDATE posts SET instance = given.column2 FROM ({rows}) AS given WHERE seq = given.column1"
    store.write(sql, posts["seq"].to_numpy(), posts["instance"].to_numpy())


def save_slices(store: StreamStore, outcomes: Sequence[SliceOutcome]) -> None:
    """Mark slices as done."""
    sql = """UPDATE slices SET retrieved = ?2, new_events = ?3, merged_events = ?4, heartbeat = ?5, threshold = ?6,
        flagged = ?7, mark = hex(randomblob(8)) WHERE slice = ?1"""
    for *counts, (heartbeat, threshold, flagged, ranking) in outcomes:
        store.db.execute(sql, (*counts, float(heartbeat), float(threshold), bool(flagged)))
        keywords = json.dumps(list(zip(ranking.words.tolist(), ranking.scores.tolist(), strict=True)))
        store.db.execute("INSERT INTO rankings VALUES (?, ?)", (counts[0], keywords))
    store.put("done", outcomes[-1].number)


def slice_mark(store: StreamStore, number: int) -> str | None:
    """What tells this slice, once it is done, from the slice of the same number in any other history."""
    return store.value("SELECT mark FROM slices WHERE slice = ?", number)


def as_frame(rows: list[tuple], **kinds: type) -> pd.DataFrame:
    """Rows of a query as a frame, given each column's name and type: `str`, `int` or `float`."""
    types = {str: pa.large_string(), int: pa.int64(), float: pa.float64()}
    arrays = [pa.array([row[place] for row in rows], types[kind]) for place, kind in enumerate(kinds.values())]
    return pa.table(arrays, list(kinds)).to_pandas()
