"""Meta-path-guided retrieval (Peng et al., Eqs. 3 and 4): the part of the past that a slice's posts can reach.

Each keyword lists only its latest holders, and each group is met through a sample of its posts. So a slice costs
the same however long the stream has run.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_array

from helpers.core.arrays import adjacency, offsets, owners
from helpers.core.parallel import row_blocks
from helpers.similarity.top import top_columns
from helpers.similarity.weighted import node_weights
from helpers.stream.store import Store

LATEST = 128  # holders kept for each keyword
PER_POST = 10  # earlier posts retrieved for each new one, by score
FEWEST, PER_SLICE = 2000, 1.0  # and for a slice in all: this many for each new post, but at least FEWEST
SAMPLES = {"event": 24, "story": 64}  # posts that stand for a larger group
TABLES = {"event": "events", "story": "stories"}


class Past(NamedTuple):
    """Earlier events or stories, and the instances that stand for them."""

    ids: np.ndarray  # ascending
    size: np.ndarray
    start: np.ndarray
    end: np.ndarray
    instances: np.ndarray
    group: np.ndarray  # for each of `instances`, an index into `ids`


def remember(
    store: Store, path: str, names: list[str], reached: csr_array | None, ids: np.ndarray | None = None
) -> tuple[np.ndarray, list[bytes]]:
    """Count the new instances, the rows of `reached`, under the nodes of a path; with `ids`, list them there too.

    Returns each node's frequency up to and with this slice, and its latest holders before this slice.
    """
    frequency, latest = np.zeros(len(names), np.int64), [b""] * len(names)
    columns = "key, frequency, " + ("latest" if ids is not None else "x''")
    for node, count, holders in store.among(
        f"SELECT {columns} FROM {{keys}} CROSS JOIN nodes ON nodes.path = ?2 AND name = value", names, path
    ):
        frequency[node], latest[node] = count, holders
    if reached is None:
        return frequency, latest
    by_node = reached.tocsc()
    frequency += np.diff(by_node.indptr)
    added = b"" if ids is None else ids[by_node.indices].astype("<i8").tobytes()
    starts, touched = (by_node.indptr * 8).tolist(), np.flatnonzero(np.diff(by_node.indptr)).tolist()
    store.each(
        "INSERT OR REPLACE INTO nodes VALUES (?, ?, ?, ?)",
        [path] * len(touched),
        [names[node] for node in touched],
        frequency[touched],
        [(latest[node] + added[starts[node] : starts[node + 1]])[-8 * LATEST :] for node in touched],
    )
    return frequency, latest


def related(keywords: csr_array, frequency: np.ndarray, latest: list[bytes], instances: int) -> np.ndarray:
    """The earlier instances with the best scores: the rarity of the keywords that they share with a new post."""
    holders, column = np.unique(np.frombuffer(b"".join(latest), "<i8"), return_inverse=True)
    node = owners(offsets(np.array([len(listed) // 8 for listed in latest], int)))
    held = adjacency(node, len(holders) - 1 - column, (len(latest), len(holders)))  # so that ties go to the newest
    held.data *= node_weights(frequency, instances, 1.0)[owners(held.indptr)]
    best = np.zeros(len(holders))
    for block in row_blocks(keywords.shape[0], 4096):
        top = top_columns(keywords[block] @ held, PER_POST)
        place = np.arange(top.nnz) - top.indptr[owners(top.indptr)]
        np.maximum.at(best, top.indices, top.data / (1 + place))  # under the cap, each post's first comes first
    chosen = np.argsort(-best, kind="stable")[: max(FEWEST, int(PER_SLICE * keywords.shape[0]))]
    return np.sort(holders[::-1][chosen[best[chosen] > 0]])


def past_groups(
    store: Store, kind: str, found: np.ndarray, times: np.ndarray, horizon: float, *, keep: bool = False
) -> Past:
    """The events or stories of the instances found, if within `horizon` seconds of `times`, each with a sample.

    With `keep`, the instances found stand for their groups as well.
    """
    rows = store.among(
        f"""SELECT instance, {kind}, size, start, end FROM {{keys}} CROSS JOIN instances ON instance = value
        CROSS JOIN {TABLES[kind]} AS groups ON groups.id = {kind} WHERE end >= ?2 AND start <= ?3""",
        found,
        times.min() - horizon,
        times.max() + horizon,
    )
    instance, group, size, start, end = np.array(rows, float).reshape(-1, 5).T
    ids, first = np.unique(group.astype(np.int64), return_index=True)
    members = store.among(
        f"""SELECT instance, {kind} FROM {{keys}} CROSS JOIN instances ON instance IN
        (SELECT instance FROM instances WHERE {kind} = value ORDER BY lot LIMIT {SAMPLES[kind]})""",
        ids,
    )
    pairs = np.array(members, np.int64).reshape(-1, 2)
    pairs = np.r_[pairs, np.c_[instance, group].astype(np.int64)] if keep else pairs
    pairs = pairs[np.unique(pairs[:, 0], return_index=True)[1]]
    return Past(ids, size[first], start[first], end[first], pairs[:, 0], np.searchsorted(ids, pairs[:, 1]))


def stored_posts(store: Store, instances: np.ndarray) -> tuple[list[tuple], np.ndarray]:
    """The posts of these instances, as rows for `as_posts`, and their stories."""
    sql = """SELECT time, text, user, story FROM {keys} CROSS JOIN instances ON instances.instance = value
        CROSS JOIN posts USING (seq) ORDER BY key"""
    rows = store.among(sql, instances)
    return [row[:3] for row in rows], np.array([row[3] for row in rows], np.int64)


def as_posts(rows: list[tuple]) -> pd.DataFrame:
    """A frame of (time in microseconds, text, user) rows."""
    time, text, user = zip(*rows, strict=True) if rows else ((), (), ())
    times = pd.DatetimeIndex(np.array(time, np.int64).view("datetime64[us]"), tz="UTC")
    texts, users = (pd.array(pa.array(column, pa.large_string()), dtype="str") for column in (text, user))
    return pd.DataFrame({"time": times, "text": texts, "user": users}, copy=False)
