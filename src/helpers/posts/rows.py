"""A table as the file has it -> its posts and its skipped rows."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.parallel import together
from helpers.posts.cells import TEXT, TIME, as_text, flags, join, matches, null_where
from helpers.posts.columns import Columns
from helpers.posts.ids import all_different, clean_ids, content_hashes, times_in_ids, weibo_id
from helpers.posts.shapes import DELETION, NAMES, SURE_NAMES, TWITTER_CLOCK, TWITTER_SIGNS, ZONE_NAMES
from helpers.posts.table import Skip, Table
from helpers.posts.texts import tidy, user_names, with_originals, without_markup
from helpers.posts.times import MISSING, TimeReader

MAX_LENGTH = 100_000  # characters in a post; Reddit allows 40,000
MOST_DOUBTS = 0.1  # the share of a file's rows that may be skipped because their time could be read in two ways
# How many values a column of ids must have for each different post: one named like `id`, and one like `post_id`.
SURE_ID_SHARE, ID_SHARE = 0.5, 0.9
EMPTY, NO_TEXT, NO_TIME, BAD_TIME = "empty row", "no text", "no time", "unreadable time"
NEITHER, TOO_LONG = "no text or time", f"text longer than {MAX_LENGTH:,} characters"
WITHIN_ID = "the time within the id"
STAND_INS = pa.array(["NA", "N/A", "#N/A", "NaN", "nan", "None", "null", "NULL"], TEXT)  # for a missing value


@dataclass
class Rows:
    """The posts of one table, in the file's order. An id is missing where the file has none."""

    table: Table
    posts: pa.Table
    positions: np.ndarray  # of each post among the table's rows
    skipped: list[Skip]
    notes: list[str]
    used: list[str]  # the columns that the posts table gives back in full
    unique: bool  # whether every post has an id of its own
    lacks: dict[str, str] = field(default_factory=dict)  # a column that is needed or named but absent -> the message
    doubt: str | None = None  # why many of the times cannot be read


def read_rows(columns: Columns, reader: TimeReader) -> Rows:
    table, options, chosen = columns.table, columns.options, columns.chosen
    given = columns.text("id")
    ids, notes = _ids(given, columns), list(table.notes)
    unique, (times, timeless), (texts, deleted) = together(
        lambda: all_different(ids),
        lambda: _times(columns, ids, reader),
        lambda: _texts(columns),
        threads=len(table) > 10_000,
    )
    posts = {"id": ids, "time": pa.array(times, TIME), "text": texts}
    users = user_names(_undeleted(columns.text("user", words=True), table))
    posts |= {"user": users} if users.null_count < len(users) else {}
    posts |= {role: columns.text(role) for role in ("event", "story", "key") if columns.paths(role)}

    faults = _faults(texts, times, timeless, deleted)
    bad = np.logical_or.reduce(list(faults.values()))
    causes = np.select([mask[bad] for mask in faults.values()], list(faults), "").tolist()
    skipped = table.skips(np.flatnonzero(bad), causes)
    skipped = [skip if re.search(r'[^\s,;|"]', skip.content) else skip._replace(cause=EMPTY) for skip in skipped]
    kept = pa.table(posts).filter(~bad) if skipped else pa.table(posts)

    sources = {role: " or ".join(chosen[role]) for role in NAMES if role in chosen}
    if "hours" in chosen:
        sources["time"] += f" and {chosen['hours'][0]}"
    if not unique and _shared(kept, columns):
        reader.notes.append(f"different posts share the values of {sources.pop('id')}, so it is not their id")
        kept, given = kept.set_column(0, "id", pa.nulls(len(kept), TEXT)), None
    notes += [f"{table.shape.name} with " + ", ".join(map(" = ".join, sources.items())), *reader.notes]
    # An id that was changed stays among the user's own columns too, so that the results can be joined on it.
    roles = ["time", "hours", "text", "user", *(["id"] if given is not None and given.equals(ids) else [])]
    used = [chosen[role][0] for role in roles if role in chosen]
    rows = Rows(table, kept, np.flatnonzero(~bad), skipped, notes if len(kept) else [], used, unique)
    rows.lacks = {role: columns.lack(role) for role in ["text", "time", *options.columns] if role not in chosen}
    rows.lacks |= {path: columns.lack(path) for path in options.keep if not table.present([path])}
    if reader.doubts and np.mean((times == MISSING) & ~timeless) > MOST_DOUBTS:
        (value, why), *_ = reader.doubts.items()
        line = next((skip.line for skip in skipped if value in skip.content), skipped[0].line)
        rows.doubt = f"{table.file}, line {line}: {why}"
    return rows


def _faults(texts: pa.Array, times: np.ndarray, timeless: np.ndarray, deleted: np.ndarray) -> dict[str, np.ndarray]:
    """The rows to skip for each cause, of which the first that applies is given."""
    textless, long = flags(texts.is_null()), flags(pc.greater(pc.binary_length(texts), MAX_LENGTH))
    long[long] = flags(pc.greater(pc.utf8_length(texts.filter(long)), MAX_LENGTH))
    return {
        DELETION: deleted,
        NEITHER: textless & (times == MISSING),
        NO_TEXT: textless,
        NO_TIME: timeless,
        BAD_TIME: times == MISSING,
        TOO_LONG: long,
    }


def _shared(posts: pa.Table, columns: Columns) -> bool:
    """Whether the ids are too few for the different posts that have one, so that they belong to something else."""
    sure = "id" in columns.options.columns or columns.table.present(SURE_NAMES["id"])[:1] == columns.paths("id")[:1]
    most = pc.count_distinct(posts["id"]).as_py() / (SURE_ID_SHARE if sure or columns.table.shape.paths else ID_SHARE)
    given = posts.filter(posts["id"].is_valid())
    return most < len(given) and most < len(np.unique(content_hashes(given)))


def _known(values: pa.Array) -> pa.Array:
    return null_where(values, pc.is_in(values, STAND_INS))


def _undeleted(values: pa.Array, table: Table) -> pa.Array:
    return null_where(values, pc.match_substring_regex(values, table.shape.deleted)) if table.shape.deleted else values


def _ids(given: pa.Array, columns: Columns) -> pa.Array:
    ids = clean_ids(_known(given))
    if not columns.paths("base62_id"):
        return ids
    rounded = pc.ends_with(ids, "0").fill_null(True)  # Excel keeps 15 of a Weibo id's 16 digits
    return pc.coalesce(
        pa.array(map(weibo_id, pc.if_else(rounded, columns.text("base62_id"), None).to_pylist()), TEXT), ids
    )


def _times(columns: Columns, ids: pa.Array, reader: TimeReader) -> tuple[np.ndarray, np.ndarray]:
    """Each row's time, from the first of its columns that gives one or else from its id; and whether it has none."""
    table, options, paths = columns.table, columns.options, columns.paths("time")
    zones = [columns.column(name) for name in table.present([] if options.timezone else ZONE_NAMES)]
    times, timeless = np.full(len(table), MISSING), np.ones(len(table), bool)
    asked = "time" in options.columns and paths == columns.paths("id")
    for path in [] if asked else paths:
        values = columns.column(path)
        if "time" not in table.shape.paths and (hours := columns.hours(path)):
            columns.chosen["hours"] = [hours]
            values = join(
                pc.replace_substring_regex(as_text(values), r"[ T]\d\d?:\d\d.*", ""), " ", columns.column(hours)
            )
        if (times == MISSING).any():
            times = np.where(times == MISSING, reader.read(values, *zones[:1]), times)
            timeless &= flags(values.is_null())
    for path in [] if "time" in options.columns else columns.paths("seen"):
        seen = reader.read(columns.column(path))
        times = np.where((times == MISSING) | ((seen != MISSING) & (seen < times)), seen, times)
        columns.chosen.setdefault("time", [path])

    tweets = asked or paths == [WITHIN_ID] or (not paths and _are_tweets(columns))
    clock = table.shape.id_clock or (TWITTER_CLOCK if tweets else None)
    if clock and (paths or "time" not in options.columns) and (times == MISSING).any():
        within = times_in_ids(ids, clock).fill_null(MISSING).to_numpy()
        if 2 * np.count_nonzero(within != MISSING) > pc.count(ids).as_py():
            times = np.where(times == MISSING, within, times)
            columns.chosen.setdefault("time", [WITHIN_ID])
    return times, timeless & (times == MISSING)


def _are_tweets(columns: Columns) -> bool:
    """Other platforms have long ids too, with other clocks in them."""
    named = any("tweet" in name.casefold() for name in columns.table.columns)
    return "time" not in columns.rivals and (named or any(matches(columns.text("text")[:1000], TWITTER_SIGNS)))


def _texts(columns: Columns) -> tuple[pa.Array, np.ndarray]:
    """Each row's text, and whether it only says that the post was deleted."""
    table, markup = columns.table, columns.table.shape.markup
    given = without_markup(columns.text("text", words=True), markup)
    texts, filled = _undeleted(given, table), flags(given.is_valid())
    if "text" not in columns.options.columns:
        if columns.paths("original"):
            originals = without_markup(_known(columns.text("original", words=True)), markup)
            texts = with_originals(texts, originals, _known(columns.text("original_user")))
        if (paths := columns.paths("title")) and paths != columns.chosen.setdefault("text", paths):
            titles = columns.text("title", words=True)
            filled, titles = filled | flags(titles.is_valid()), _undeleted(titles, table)
            texts = pc.coalesce(join(titles, "\n", texts), texts, titles)
        elif paths and texts.null_count == len(texts):
            texts = _undeleted(columns.text("title", words=True), table)
    return tidy(texts), filled & flags(texts.is_null())
