"""A table as the file has it -> posts and skipped rows: which column is which, and what each row says."""

import re
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from helpers.posts.ids import clean_ids, derived_ids, fingerprints, times_in_ids, weibo_id
from helpers.posts.shapes import DELETION, NAMES, plain
from helpers.posts.table import TEXT, Options, Skip, Table, as_text, flags
from helpers.posts.texts import blank_to_null, join, tidy, with_originals, without_markup
from helpers.posts.times import MISSING, Clock, find_zone

MAX_LENGTH = 100_000  # characters in a post; Reddit allows 40,000
TIME = pa.timestamp("us", "UTC")
EMPTY, NO_TEXT, NO_TIME, BAD_TIME = "empty row", "no text", "no time", "unreadable time"
NEITHER, TOO_LONG = "no text or time", f"text longer than {MAX_LENGTH:,} characters"


@dataclass
class Rows:
    """The posts of one table, in the file's order."""

    file: str
    table: Table
    posts: pa.Table
    positions: np.ndarray  # of each post among the table's rows
    skipped: list[Skip]
    notes: list[str]
    lacks: list[str]  # columns that were needed or named and are not there


@dataclass
class _Columns:
    """Looks up the parts of a post in a table, and remembers where it found them."""

    table: Table
    options: Options
    chosen: dict[str, str] = field(default_factory=dict)

    def present(self, names: list[str]) -> list[str]:
        """The table's columns of these names, in their order; the exact spelling before others."""
        known = self.table.columns
        return [hit for name in names for hit in sorted(known, key=name.__ne__) if plain(hit) == plain(name)]

    def values(self, name: str) -> Any:
        values = self.table.columns[name]
        return values if pa.types.is_timestamp(getattr(values, "type", TEXT)) else blank_to_null(as_text(values))

    def raw(self, role: str) -> Any:
        """The values of one part, or None if the table has no such column."""
        paths = [] if role in self.options.columns else self.present(self.table.shape.paths.get(role, "").split())
        if paths:
            self.chosen[role] = " or ".join(paths)
            columns = [self.values(path) for path in paths]
            return reduce(pc.coalesce, map(as_text, columns)) if len(paths) > 1 else columns[0]
        values = None
        for name in self.present(self.options.names(role) if role in NAMES else []):
            candidate = self.values(name)
            if values is None or candidate.null_count < len(candidate):
                self.chosen[role], values = name, candidate
            if values.null_count < len(values):
                break
        return values

    def text(self, role: str) -> pa.Array:
        values = self.raw(role)
        return pa.nulls(self.table.size, TEXT) if values is None else as_text(values)


def read_rows(file: str, table: Table, options: Options) -> Rows:
    columns, notes = _Columns(table, options), list[str]()
    ids = _ids(columns)
    times, timeless = _times(file, columns, ids, notes)
    texts, deleted = _texts(columns)
    posts = {"id": ids, "time": pa.array(times, TIME), "text": texts}
    for role in ("user", "event", "story"):
        values = columns.text(role)
        if role == "user" and table.shape.deleted:
            values = pc.if_else(pc.is_in(values, pa.array(table.shape.deleted, TEXT)), None, values)
        if role in columns.chosen and (role != "user" or values.null_count < len(values)):
            posts[role] = values

    textless, long = flags(texts.is_null()), flags(pc.greater(pc.binary_length(texts), MAX_LENGTH))
    long[long] = flags(pc.greater(pc.utf8_length(texts.filter(long)), MAX_LENGTH))
    faults = {
        DELETION: deleted,
        NEITHER: textless & (times == MISSING),
        NO_TEXT: textless,
        NO_TIME: timeless,
        BAD_TIME: times == MISSING,
        TOO_LONG: long,
    }
    bad = np.logical_or.reduce(list(faults.values()))
    skipped, kept = [], pa.table(posts)
    if bad.any():
        causes = np.select([mask[bad] for mask in faults.values()], list(faults), "").tolist()
        for (line, content), cause in zip(table.locate(np.flatnonzero(bad)), causes, strict=True):
            skipped.append(Skip(file, int(line), cause if re.search(r'[^\s,;|"]', content) else EMPTY, content))
        kept = kept.filter(~bad)
    kept = _complete_ids(kept, columns, notes)

    chosen = ", ".join(f"{role} = {columns.chosen[role]}" for role in NAMES if role in columns.chosen)
    notes = [f"{file}: {note}" for note in dict.fromkeys([f"{table.shape.name} with {chosen}", *notes]) if len(kept)]
    lacks = [role for role in dict.fromkeys(["text", "time", *options.columns]) if role not in columns.chosen]
    return Rows(file, table, kept, np.flatnonzero(~bad), skipped, notes, lacks)


def _ids(columns: _Columns) -> pa.Array:
    shape = columns.table.shape
    if shape.id_template and "id" not in columns.options.columns:
        pieces = re.split("[{}]", shape.id_template)
        if all(columns.present([path]) for path in pieces[1::2]):
            columns.chosen["id"] = shape.id_template
            return join(*(columns.values(columns.present([p])[0]) if i % 2 else p for i, p in enumerate(pieces)))
    ids = clean_ids(columns.text("id"))
    if ids.null_count and (bids := columns.raw("base62_id")) is not None:
        ids = pc.coalesce(ids, pa.array(map(weibo_id, bids.to_pylist()), TEXT))
    return ids


def _times(file: str, columns: _Columns, ids: pa.Array, notes: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's time, and whether the row gives none at all."""
    table, options = columns.table, columns.options
    values = columns.raw("time")
    if values is None:
        times = times_in_ids(ids, table.shape.id_clock)
        if "time" in options.columns or 2 * times.null_count > len(ids) - ids.null_count + times.null_count:
            times = pa.nulls(table.size, pa.int64())
        if times.null_count < len(times):
            columns.chosen["time"] = "the time within the id"
        return times.fill_null(MISSING).to_numpy(), flags(times.is_null())

    if values.type == TEXT:
        values = _with_date(values, columns)

    def place(value: str) -> str:
        ((line, _),) = table.locate(np.array([pc.index(values, value).as_py()]))
        return f"{file}, line {line}"

    zone = options.timezone or table.shape.timezone
    clock = Clock(find_zone(zone) if zone else None, options.dayfirst, place, notes)
    return clock.read(values), flags(values.is_null())


def _with_date(values: pa.Array, columns: _Columns) -> pa.Array:
    """Where the times are mostly bare hours, they with the dates of another column."""
    sample = values.drop_null()[:100]
    if 2 * pc.match_substring_regex(
        sample, r"(?i)^\d\d?:\d\d[\d:.]* ?([ap]m)?( ?[z+-][\d:]*| [a-z]+)?$"
    ).true_count <= len(sample):
        return values
    for name in columns.present(["date", *NAMES["time"]]):
        if name != columns.chosen["time"]:
            columns.chosen["time"] = f"{name} and {columns.chosen['time']}"
            return join(pc.replace_substring_regex(as_text(columns.values(name)), r"[ T]\d\d?:\d\d.*", ""), " ", values)
    return values


def _texts(columns: _Columns) -> tuple[pa.Array, np.ndarray]:
    """Each row's text, and whether it only says that the post was deleted."""
    shape = columns.table.shape
    texts = without_markup(columns.text("text"), shape.markup)
    deleted = np.zeros(len(texts), bool)
    if shape.deleted:
        deleted = flags(pc.is_in(texts, pa.array(shape.deleted, TEXT)))
        texts = pc.if_else(deleted, None, texts)
    if "text" not in columns.options.columns:
        if (originals := columns.raw("original")) is not None:
            texts = with_originals(
                texts, without_markup(as_text(originals), shape.markup), columns.text("original_user")
            )
        if (titles := columns.raw("title")) is not None and columns.chosen["title"] != columns.chosen.get("text"):
            texts = pc.coalesce(join(as_text(titles), "\n", texts), texts, as_text(titles))
    return tidy(texts), deleted & flags(texts.is_null())


def _complete_ids(posts: pa.Table, columns: _Columns, notes: list[str]) -> pa.Table:
    """Derive the ids that are missing, or all of them where the column turns out not to identify posts."""
    ids = as_text(posts["id"])
    given, distinct = len(ids) - ids.null_count, pc.count_distinct(ids).as_py()
    if not ids.null_count and 2 * distinct >= given:
        return posts
    content = [as_text(posts[name]) for name in ("text", "user") if name in posts.column_names]
    hashes = fingerprints(posts["time"].cast(pa.int64()).to_numpy(), content)
    if 2 * distinct < given and 2 * distinct < len(pc.unique(pa.array(hashes).filter(ids.is_valid()))):
        notes.append(f"different posts share the values of {columns.chosen.pop('id')}, so it is not their id")
        ids = pa.nulls(len(ids), TEXT)
    missing = flags(ids.is_null())
    if not missing.any():
        return posts
    labels = [as_text(posts[name]).filter(missing) for name in ("event", "story") if name in posts.column_names]
    derived = derived_ids(hashes[missing], ties=fingerprints(hashes[missing], labels) if labels else None)
    notes.append(f"{len(derived):,} missing or rounded ids are derived from the posts' content")
    return posts.set_column(
        0, "id", derived if missing.all() else pc.replace_with_mask(ids, pa.array(missing), derived)
    )
