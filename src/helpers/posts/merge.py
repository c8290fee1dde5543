"""The posts of all tables -> one posts table, with each post once and in order."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.posts.batches import Batch, stack
from helpers.posts.cells import TEXT, as_series, as_text, flags
from helpers.posts.ids import all_different, content_hashes, derived_ids, fingerprints, renamed_ids
from helpers.posts.rows import Rows
from helpers.posts.selection import Selection
from helpers.posts.shapes import NAMES
from helpers.posts.table import ReadOptions, Skip

REPEAT, DELETED = "repeated post", "deleted post"
RESERVED = {*NAMES, "file", "row", "thread", "language"}  # the columns that results have themselves


@dataclass(frozen=True, eq=False)
class Reading:
    """The posts table, and an account of everything else that the input held.

    Attributes
    ----------
    posts : DataFrame
        `id`, `time` and `text`, with `user`, `event` and `story` where the input has them.
    skipped : DataFrame
        The `file`, `line`, `cause` and `content` of each skipped row.
    files : dict
        Path -> SHA-256.
    notes : list of str
        The shapes, columns, encodings and zones that were chosen.
    rows, positions : ndarray
        For a DataFrame `frame`, `posts` comes from `frame.iloc[rows]`. The other way, `labels[positions]` puts a
        label for each post in the frame's order. A repeat gets its post's, and -1 marks another row that is no post.
    extra : DataFrame
        For each post its `file` and `row`, and the input's other columns.
    selection : str
        What `since`, `until` and `match` chose, in words; empty without them.
    kept : tuple of str
        The columns of `extra` that `keep` named, which alone may reach a report.
    platform : str or None
        Like "twitter" or "reddit"; None if unknown or mixed.
    """

    posts: pd.DataFrame
    skipped: pd.DataFrame
    files: dict[str, str]
    notes: list[str]
    rows: np.ndarray
    positions: np.ndarray
    make_extra: Callable[[], pd.DataFrame] = field(repr=False)
    selection: str = ""
    kept: tuple[str, ...] = ()
    platform: str | None = None

    @cached_property
    def extra(self) -> pd.DataFrame:
        return self.make_extra()


def merge(batches: Sequence[Batch], options: ReadOptions) -> Reading:
    tables = [rows for batch in batches for rows in batch.tables]
    skipped, notes = (
        [skip for batch in batches for skip in batch.skipped],
        [n for batch in batches for n in batch.notes],
    )
    posts = stack([_with_ids(rows.posts) for rows in tables])
    if derived := sum(rows.posts["id"].null_count for rows in tables):
        notes.append(f"Missing or rounded ids ({derived:,}) are derived from the posts' content")
    starts = np.cumsum([0, *(len(rows.table) for rows in tables)])
    sources = np.concatenate([np.arange(0), *(rows.positions + at for rows, at in zip(tables, starts, strict=False))])

    deleted = flags(pc.is_in(as_text(posts["id"]), pa.array([id_ for batch in batches for id_ in batch.deleted], TEXT)))
    settled = len(tables) == 1 and tables[0].unique and "key" not in posts.column_names
    posts, keepers, renamed = (posts, np.arange(len(posts)), 0) if settled else _resolve_repeats(posts)
    if renamed:
        notes.append(f"Posts that share an id with a different post ({renamed:,}) are kept, with ~ and a code after it")
    deleted = np.bincount(keepers, deleted, len(posts))[keepers] > 0
    kept = (keepers == np.arange(len(posts))) & ~deleted
    for cause, dropped in ((REPEAT, sources[~kept & ~deleted]), (DELETED, sources[deleted])):
        for rows, share, at in zip(
            tables, np.split(dropped, np.searchsorted(dropped, starts[1:])), starts, strict=False
        ):
            skips = rows.table.skips(share - at, [cause] * len(share))
            skipped += [skip._replace(content="") for skip in skips] if cause == DELETED else skips
    if skipped:
        counts = ", ".join(f"{cause} ({n:,})" for cause, n in Counter(skip.cause for skip in skipped).most_common())
        notes.append(f"Skipped {len(skipped):,} of {kept.sum() + len(skipped):,} rows: {counts}")
    if (selection := Selection(options)).words:
        count, kept = kept.sum(), kept & selection.mask(posts)
        notes.append(f"Selected {kept.sum():,} of {count:,} posts: the {selection.words}")

    posts, order = posts.select([name for name in NAMES if name in posts.column_names]), _order(posts)
    if not np.array_equal(order := order[kept[order]], np.arange(len(posts))):
        posts = posts.combine_chunks().take(order)
    places, positions = np.full(len(kept), -1), np.full(starts[-1], -1)
    places[order] = np.arange(len(order))
    positions[sources] = places[keepers]
    file, line, causes, content = list(zip(*sorted(skipped), strict=True)) or [()] * 4
    account = pa.table([as_text(file), pa.array(line, pa.int64()), as_text(causes), as_text(content)], Skip._fields)
    platforms = {rows.table.shape.platform for rows in tables if len(rows.posts)}
    return Reading(
        posts.to_pandas(),
        account.to_pandas(),
        {path: digest for batch in batches for path, digest in batch.files.items()},
        notes,
        sources[order],
        positions,
        lambda: _extra(tables, options).take(sources[order]).reset_index(drop=True),
        selection.words,
        tuple(dict.fromkeys(_own_name(name, rows) for rows in tables for name in rows.table.present(options.keep))),
        platforms.pop() if len(platforms) == 1 else None,
    )


def _own_name(name: str, rows: Rows) -> str:
    """A column's name in the results, which must not be one of theirs."""
    new = name
    while new in RESERVED or (new != name and new in rows.table.columns):
        new = f"input_{new}"
    return new


def _extra(tables: Sequence[Rows], options: ReadOptions) -> pd.DataFrame:
    frames = [] if tables else [pd.DataFrame({"file": [], "row": []})]
    for rows in tables:
        table = rows.table
        names = [name for name in table.own if name not in rows.used] + table.present(options.keep)
        columns = {_own_name(name, rows): as_series(table.columns[name]) for name in names}
        frames.append(pd.DataFrame({"file": table.file, "row": table.rows, **columns}))
    return pd.concat(frames, ignore_index=True)


def _with_ids(posts: pa.Table) -> pa.Table:
    """One table's posts with ids derived where they are missing."""
    if not (missing := flags(posts["id"].is_null())).any():
        return posts
    lacking = posts if missing.all() else posts.filter(missing)
    hashes, labels = (
        content_hashes(lacking),
        [as_text(lacking[n]) for n in ("event", "story") if n in posts.column_names],
    )
    derived = derived_ids(hashes, ties=fingerprints(hashes, labels) if labels else None)
    ids = derived if missing.all() else pc.replace_with_mask(as_text(posts["id"]), pa.array(missing), derived)
    return posts.set_column(0, "id", ids)


def _order(posts: pa.Table) -> np.ndarray:
    """Positions by time, then id. A table that is in order already costs one pass."""
    steps, ids = np.diff(posts["time"].cast(pa.int64()).to_numpy()), as_text(posts["id"])
    if (steps >= 0).all() and ((steps > 0) | flags(pc.less(ids[:-1], ids[1:]))).all():
        return np.arange(len(posts))
    keys = pa.record_batch({"time": posts["time"].combine_chunks(), "id": ids})
    return pc.sort_indices(keys, [("time", "ascending"), ("id", "ascending")]).to_numpy().astype(np.int64)


def _resolve_repeats(posts: pa.Table) -> tuple[pa.Table, np.ndarray, int]:
    """The posts with ids that tell them apart, the row kept for each row, and the number of ids changed.

    Rows are one post if they agree in id, text, time (to the second) and user (where both name one), or in their
    platform's key. Which row is kept, and which post keeps a shared id, depends on content and not on order.
    """
    ids, keepers = as_text(posts["id"]), np.arange(len(posts))
    if "key" not in posts.column_names and all_different(ids):
        return posts, keepers, 0
    keys = [ids, *([pc.coalesce(as_text(posts["key"]), ids)] if "key" in posts.column_names else [])]
    codes = [key.dictionary_encode().indices.to_numpy() for key in keys]
    if not len(shared := np.flatnonzero(np.logical_or.reduce([np.bincount(code)[code] > 1 for code in codes]))):
        return posts, keepers, 0
    rows = posts.take(shared).to_pandas().set_axis(shared)
    rows = rows.sort_values(list(rows.columns))  # missing values go last, so a row with labels is the one kept
    rows["time"] = rows["time"].dt.floor("s")
    if "key" in rows:
        names = rows.columns.intersection(["id", "user"])
        rows.update(rows.dropna(subset="key").groupby("key")[names].transform("first"))
    content = ["id", "time", "text"]
    if "user" in rows:
        rows["user"] = rows["user"].fillna(rows.groupby(content)["user"].transform("first"))
        content.append("user")
    keepers[rows.index] = rows.assign(row=rows.index).groupby(content, dropna=False)["row"].transform("first")

    distinct = rows[keepers[rows.index] == rows.index]
    others = distinct[distinct["id"].duplicated()].sort_index()
    if len(others):
        names = renamed_ids(pa.table(others[content].reset_index(drop=True)))
        ids = pc.replace_with_mask(ids, pa.array(np.isin(np.arange(len(ids)), others.index)), names).take(keepers)
        # A new id can meet its like, where results are read together with their input.
        posts = posts.set_column(0, "id", ids).drop_columns([name for name in ["key"] if name in rows])
        posts, again, _ = _resolve_repeats(posts)
        keepers = again[keepers]
    return posts, keepers, len(others)
