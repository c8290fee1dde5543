"""The posts of all tables -> one posts table, with each post once and in order."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.posts.ids import count_distinct, fingerprints
from helpers.posts.rows import TIME, Rows
from helpers.posts.shapes import NAMES
from helpers.posts.table import TEXT, Skip, as_text, flags

REPEAT = "repeated post"
_NO_POSTS = pa.schema({"id": TEXT, "time": TIME, "text": TEXT}).empty_table()


@dataclass(frozen=True, eq=False)
class Reading:
    """The posts table, and an account of everything else that the input held.

    For a DataFrame `frame`, `posts` comes from `frame.iloc[rows]`. The other way, `labels[positions]` puts a label
    for each post in the frame's order, except where `positions` is -1.
    """

    posts: pd.DataFrame
    skipped: pd.DataFrame  # file, line, cause, content
    files: dict[str, str]  # path -> SHA-256
    notes: list[str]
    rows: np.ndarray  # (posts,) the row that each post came from
    positions: np.ndarray  # (rows given,) each row's post: for a repeat the one kept, for another skipped row -1
    extra: pd.DataFrame  # one row for each post: file, row, then the input's other columns
    selection: str = ""  # in words, what `since`, `until` and `match` chose
    kept: tuple[str, ...] = ()  # the columns of `extra` that `keep` named, which alone may reach a report
    platform: str | None = None  # "twitter", "reddit" and so on; None if unknown or mixed


def merge(tables: Sequence[Rows], skipped: list[Skip], files: dict[str, str], notes: list[str]) -> Reading:
    posts = pa.concat_tables(
        [_NO_POSTS, *(rows.posts for rows in tables if len(rows.posts))], promote_options="default"
    )
    posts = posts.select([name for name in NAMES if name in posts.column_names])
    starts = np.cumsum([0, *(rows.table.size for rows in tables)])
    sources = np.concatenate(
        [np.arange(0), *(rows.positions + start for rows, start in zip(tables, starts, strict=False))]
    )

    settled = len(tables) == 1 and tables[0].own_ids
    posts, keepers, renamed = (posts, np.arange(len(posts)), 0) if settled else _resolve_repeats(posts)
    kept = keepers == np.arange(len(posts))
    repeats = sources[~kept]
    for rows, mine, start in zip(tables, np.split(repeats, np.searchsorted(repeats, starts[1:])), starts, strict=False):
        if len(mine):
            skipped = skipped + [
                Skip(rows.file, int(line), REPEAT, text) for line, text in rows.table.locate(mine - start)
            ]
    if renamed:
        notes = [
            *notes,
            f"Posts that share an id with a different post ({renamed:,}) are kept, with ~ and a code after it",
        ]

    order = _order(posts)
    order = order[kept[order]]
    if not np.array_equal(order, np.arange(len(posts))):
        posts = posts.combine_chunks().take(order)
    places, positions = np.empty(len(kept), np.int64), np.full(starts[-1], -1)
    places[order] = np.arange(len(order))
    positions[sources] = places[keepers]

    if skipped:
        counts = ", ".join(
            f"{cause} ({count:,})" for cause, count in Counter(skip.cause for skip in skipped).most_common()
        )
        notes = [*notes, f"Skipped {len(skipped):,} of {len(posts) + len(skipped):,} rows: {counts}"]
    file, line, cause, content = list(zip(*sorted(skipped), strict=True)) or [()] * 4
    account = pa.table([as_text(file), pa.array(line, pa.int64()), as_text(cause), as_text(content)], Skip._fields)
    table = np.searchsorted(starts, sources[order], side="right") - 1
    names = pa.array([rows.file for rows in tables], TEXT).take(table)
    extra = pd.DataFrame({"file": names.to_pandas(), "row": sources[order] - starts[table] + 1})
    return Reading(posts.to_pandas(), account.to_pandas(), files, notes, sources[order], positions, extra)


def _order(posts: pa.Table) -> np.ndarray:
    """Positions by time, then id. A table that is in order already costs one pass."""
    steps, ids = np.diff(posts["time"].cast(pa.int64()).to_numpy()), as_text(posts["id"])
    if (steps >= 0).all() and ((steps > 0) | flags(pc.less(ids[:-1], ids[1:]))).all():
        return np.arange(len(posts))
    keys = pa.record_batch({"time": posts["time"].combine_chunks(), "id": ids})
    return pc.sort_indices(keys, [("time", "ascending"), ("id", "ascending")]).to_numpy().astype(np.int64)


def _resolve_repeats(posts: pa.Table) -> tuple[pa.Table, np.ndarray, int]:
    """The posts with ids that tell them apart, the row kept for each row, and the number of ids changed.

    Rows are one post if they agree in id, text, time (to the second) and user (where both name one). The choice
    of the row kept, and of the post that keeps a shared id, depends on content alone and not on order.
    """
    ids, keepers = as_text(posts["id"]), np.arange(len(posts))
    if count_distinct(ids) == len(ids):
        return posts, keepers, 0
    codes = ids.dictionary_encode().indices.to_numpy()
    shared = np.flatnonzero(np.bincount(codes)[codes] > 1)
    rows = posts.take(shared).to_pandas().set_axis(shared)
    rows = rows.sort_values(list(rows.columns))  # missing values go last, so a row with labels is the one kept
    rows["time"] = rows["time"].dt.floor("s")
    content = ["id", "time", "text"]
    if "user" in rows:
        rows["user"] = rows["user"].fillna(rows.groupby(content)["user"].transform("first"))
        content.append("user")
    keepers[rows.index] = rows.assign(row=rows.index).groupby(content, dropna=False)["row"].transform("first")

    distinct = rows[keepers[rows.index] == rows.index]
    others = distinct[distinct["id"].duplicated()].sort_index()
    if len(others):
        hashes = fingerprints(others["time"].array.asi8, [as_text(pa.array(others[name])) for name in content[2:]])
        names = pa.array([f"{id_}~{code:016x}" for id_, code in zip(others["id"], hashes.tolist(), strict=True)], TEXT)
        ids = pc.replace_with_mask(ids, pa.array(np.isin(np.arange(len(ids)), others.index)), names).take(keepers)
        # A new id can meet its like, where results are read together with their input.
        posts, keepers, _ = _resolve_repeats(posts.set_column(0, "id", ids))
    return posts, keepers, len(others)
