"""The ids of events and stories. An id is never reused, and one that was merged away still leads to its heir."""

import numpy as np

from helpers.core.arrays import firsts, membership, renumber
from helpers.hin.network import pooled_spans
from helpers.stream.retrieval import TABLES, Past
from helpers.stream.store import Store


def settle(store: Store, kind: str, number: int, labels: np.ndarray, times: np.ndarray, past: Past) -> np.ndarray:
    """Store the groups that the labels make of the new instances and the past groups; return the new instances' ids.

    A group keeps the id of its largest past member, the oldest on a tie, and the others name it as their heir.
    """
    table, fresh, labels = TABLES[kind], len(times), renumber(labels)
    members = membership(labels)
    ids = np.zeros(members.shape[0], np.int64)
    largest = np.argsort(-past.size, kind="stable")
    largest = largest[firsts(labels[fresh:][largest])]
    ids[labels[fresh + largest]] = past.ids[largest]
    changed = (ids == 0) | (np.diff(members.indptr) > 1)
    ids[ids == 0] = store.value(f"SELECT coalesce(max(id), 0) + 1 FROM {table}") + np.arange((ids == 0).sum())

    size = np.bincount(labels, np.r_[np.ones(fresh), past.size]).astype(np.int64)
    start, end = pooled_spans(members, np.r_[times, past.start], np.r_[times, past.end])
    columns = (column[changed] for column in (ids, size, start, end))
    store.each(f"INSERT OR REPLACE INTO {table} VALUES (?, ?, ?, ?, {number}, NULL)", *columns)
    heirs = ids[labels[fresh:]]
    merged = heirs[heirs != past.ids], past.ids[heirs != past.ids]
    store.each(f"UPDATE {table} SET heir = ?, changed = {number} WHERE id = ?", *merged)
    store.each(f"UPDATE instances SET {kind} = ? WHERE {kind} = ?", *merged)
    return ids[labels[:fresh]]


def merges(store: Store, kind: str, after: int = 0, until: int = 2**62) -> list[tuple[int, int, int]]:
    """(old id, current id, the slice that merged it) for the groups merged away in these slices."""
    return store.rows(
        f"""WITH RECURSIVE chain (old, current, slice) AS (
            SELECT id, heir, changed FROM {TABLES[kind]} WHERE changed > ? AND changed <= ? AND heir IS NOT NULL
            UNION ALL
            SELECT old, heir, slice FROM chain JOIN {TABLES[kind]} ON id = current WHERE heir IS NOT NULL
        ) SELECT old, current, slice FROM chain JOIN {TABLES[kind]} ON id = current WHERE heir IS NULL ORDER BY old""",
        after,
        until,
    )


def current_id(store: Store, kind: str, id_: int) -> int | None:
    """The id that this event or story has now, or None if there never was one."""
    while rows := store.rows(f"SELECT heir FROM {TABLES[kind]} WHERE id = ?", id_):
        if rows[0][0] is None:
            return id_
        id_ = rows[0][0]
    return None
