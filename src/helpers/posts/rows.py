"""A table as the file has it -> posts and skipped rows: which column is which, and what each row says."""

import re
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.parallel import together
from helpers.posts.ids import clean_ids, count_distinct, derived_ids, fingerprints, times_in_ids, weibo_id
from helpers.posts.shapes import DELETION, NAMES, plain
from helpers.posts.table import TEXT, Options, Skip, Table, as_text, flags
from helpers.posts.texts import blank_to_null, join, tidy, with_originals, without_markup, without_stand_ins
from helpers.posts.times import MISSING, Clock, find_zone

MAX_LENGTH = 100_000  # characters in a post; Reddit allows 40,000
TIME = pa.timestamp("us", "UTC")
EMPTY, NO_TEXT, NO_TIME, BAD_TIME = "empty row", "no text", "no time", "unreadable time"
NEITHER, TOO_LONG = "no text or time", f"text longer than {MAX_LENGTH:,} characters"
STAND_INS = ("NA", "N/A", "#N/A", "NaN", "nan", "None", "null", "NULL")  # how R and others write a missing id
_BARE_HOUR = r"(?i)^\d\d?:\d\d[\d:.]* ?([ap]m)?( ?[z+-][\d:]*| [a-z]+)?$"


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
    own_ids: bool  # whether every row was seen to have an id of its own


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

    def values(self, names: list[str]) -> Any:
        """Each row's first value in these columns: text, unless one column of timestamps."""
        columns = [self.table.columns[name] for name in names]
        if len(names) == 1 and pa.types.is_timestamp(getattr(columns[0], "type", TEXT)):
            return columns[0]
        return reduce(pc.coalesce, (blank_to_null(as_text(column)) for column in columns))

    def raw(self, role: str) -> Any:
        """The values of one part, or None if the table has no such column. An empty column gives way to the next."""
        paths = [] if role in self.options.columns else self.table.shape.paths.get(role, "").split()
        values = None
        for wanted in [paths, *([name] for name in (self.options.names(role) if role in NAMES else []))]:
            if names := self.present(wanted):
                candidate = self.values(names)
                filled = candidate.null_count < len(candidate)
                if values is None or filled:
                    self.chosen[role], values = " or ".join(names), candidate
                if filled or wanted is paths:
                    break
        return values

    def text(self, role: str) -> pa.Array:
        values = self.raw(role)
        return pa.nulls(self.table.size, TEXT) if values is None else as_text(values)


def read_rows(file: str, table: Table, options: Options) -> Rows:
    columns, notes = _Columns(table, options), list[str]()
    ids = _ids(columns)
    distinct, (times, timeless), (texts, deleted) = together(
        lambda: count_distinct(ids),
        lambda: _times(file, columns, ids, notes),
        lambda: _texts(columns),
        threads=table.size > 10_000,
    )
    posts = {"id": ids, "time": pa.array(times, TIME), "text": texts}
    for role in ("user", "event", "story"):
        values = columns.text(role)
        if role == "user" and table.shape.deleted:
            values = without_stand_ins(values, table.shape.deleted)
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
    if not (own_ids := distinct == table.size):
        kept = _complete_ids(kept, columns, notes)

    chosen = ", ".join(f"{role} = {columns.chosen[role]}" for role in NAMES if role in columns.chosen)
    notes = [f"{file}: {note}" for note in dict.fromkeys([f"{table.shape.name} with {chosen}", *notes]) if len(kept)]
    lacks = [role for role in dict.fromkeys(["text", "time", *options.columns]) if role not in columns.chosen]
    return Rows(file, table, kept, np.flatnonzero(~bad), skipped, notes, lacks, own_ids)


def _ids(columns: _Columns) -> pa.Array:
    shape = columns.table.shape
    if shape.id_template and "id" not in columns.options.columns:
        pieces = re.split("[{}]", shape.id_template)
        if all(columns.present([path]) for path in pieces[1::2]):
            columns.chosen["id"] = shape.id_template
            return join(*(columns.values(columns.present([p])) if i % 2 else p for i, p in enumerate(pieces)))
    ids = clean_ids(without_stand_ins(columns.text("id"), STAND_INS))
    if (bids := columns.raw("base62_id")) is not None:
        rounded = pc.ends_with(ids, "0").fill_null(True)  # Excel keeps 15 of a Weibo id's 16 digits
        restored = pa.array(map(weibo_id, pc.if_else(rounded, bids, None).to_pylist()), TEXT)
        ids = pc.coalesce(restored, ids)
    return ids


def _times(file: str, columns: _Columns, ids: pa.Array, notes: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each row's time, and whether the row gives none at all."""
    table, options = columns.table, columns.options
    values = columns.raw("time")
    if values is None:
        times = times_in_ids(ids, table.shape.id_clock)
        if "time" in options.columns or 2 * pc.count(times).as_py() <= pc.count(ids).as_py():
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
    """The times, completed from a column of dates where they are mostly bare hours."""
    sample = values.drop_null()[:100]
    others = [name for name in columns.present(["date", *NAMES["time"]]) if name != columns.chosen["time"]]
    if not others or 2 * pc.match_substring_regex(sample, _BARE_HOUR).true_count <= len(sample):
        return values
    columns.chosen["time"] = f"{others[0]} and {columns.chosen['time']}"
    dates = pc.replace_substring_regex(as_text(columns.values(others[:1])), r"[ T]\d\d?:\d\d.*", "")
    return join(dates, " ", values)


def _texts(columns: _Columns) -> tuple[pa.Array, np.ndarray]:
    """Each row's text, and whether it only says that the post was deleted."""
    shape = columns.table.shape
    given = without_markup(columns.text("text"), shape.markup)
    texts = without_stand_ins(given, shape.deleted) if shape.deleted else given
    if "text" not in columns.options.columns:
        if (originals := columns.raw("original")) is not None:
            originals = without_markup(without_stand_ins(as_text(originals), STAND_INS), shape.markup)
            texts = with_originals(texts, originals, without_stand_ins(columns.text("original_user"), STAND_INS))
        if (titles := columns.raw("title")) is not None and columns.chosen["title"] != columns.chosen.get("text"):
            texts = pc.coalesce(join(as_text(titles), "\n", texts), texts, as_text(titles))
    return tidy(texts), flags(given.is_valid()) & flags(texts.is_null())


def _complete_ids(posts: pa.Table, columns: _Columns, notes: list[str]) -> pa.Table:
    """Derive the ids that are missing, or all of them where the column turns out not to identify posts."""
    ids = as_text(posts["id"])
    given, distinct = len(ids) - ids.null_count, count_distinct(ids)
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
    notes.append(f"missing or rounded ids ({len(derived):,}) are derived from the posts' content")
    ids = derived if missing.all() else pc.replace_with_mask(ids, pa.array(missing), derived)
    return posts.set_column(0, "id", ids)
