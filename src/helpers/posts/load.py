"""The ways in: files, folders and DataFrames, or records that are decoded already."""

import hashlib
import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from helpers.core.errors import InputError
from helpers.core.progress import progress
from helpers.posts.delimited import read_delimited
from helpers.posts.files import Member, Unpacker, as_utf8, list_folder, read_bytes
from helpers.posts.jsontext import TOO_DEEP, looks_like_json, read_json
from helpers.posts.merge import Reading, merge
from helpers.posts.records import Collector
from helpers.posts.rows import BAD_TIME, NEITHER, NO_TIME, Rows, read_rows
from helpers.posts.shapes import NAMES
from helpers.posts.sheets import read_frame, read_parquet, read_workbook
from helpers.posts.table import BROKEN, Options, Part, Skip
from helpers.posts.times import find_zone

log = logging.getLogger(__name__)

Sources: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | pd.DataFrame
UNREADABLE = (BROKEN, TOO_DEEP, NEITHER, NO_TIME, BAD_TIME)
NOTES_LOGGED = 20


def read_posts(
    sources: Sources,
    *,
    timezone: str | None = None,
    columns: Mapping[str, str] | None = None,
    dayfirst: bool | None = None,
) -> pd.DataFrame:
    """The posts table of a file, a folder, several of them or a DataFrame, sorted by time and then id.

    Its columns are `id`, `time` (UTC) and `text`, and `user`, `event` and `story` where the input has them.
    `timezone` is that of times written without one. `columns` names columns that are not recognised, like
    `{"text": "Tweet"}`. `dayfirst` says how to read 01/02/2024 where no other date tells.
    """
    return load_posts(sources, timezone=timezone, columns=columns, dayfirst=dayfirst).posts


def load_posts(
    sources: Sources,
    *,
    timezone: str | None = None,
    columns: Mapping[str, str] | None = None,
    dayfirst: bool | None = None,
) -> Reading:
    """As `read_posts`, with the rows skipped, the files' hashes and notes on what was chosen."""
    options, files = _options(timezone, columns, dayfirst), dict[str, str]()
    if isinstance(sources, pd.DataFrame):
        parts: Iterable[Part] = [read_frame("DataFrame", sources, options)]
    else:
        parts = _read_paths([sources] if isinstance(sources, str | os.PathLike) else list(sources), options, files)

    tables, skipped, notes, refusals = list[Rows](), list[Skip](), list[str](), list[str]()
    for part in parts:
        read = [read_rows(part.name, table, options) for table in part.tables]
        skips = part.skipped + [skip for rows in read for skip in rows.skipped]
        count = sum(len(rows.posts) for rows in read)
        lack = _lack(part.name, read, options)
        if (fault := lack or _unreadable(part.name, count, skips)) and not (lack and part.optional):
            raise InputError(fault)
        if not count:
            refusals.append(
                fault
                or f"{part.name}: holds no posts" + (f" (line {skips[0].line}: {skips[0].cause})" if skips else "")
            )
            notes.append(f"Left out {refusals[-1]}")
        if lack:
            skipped.append(Skip(part.name, 0, "file left out", lack))
            notes += [f"Left out {lack}"] if count else []
        else:
            tables += read
            skipped += skips
            notes += part.notes + [note for rows in read for note in rows.notes]
    if not any(len(rows.posts) for rows in tables):
        raise InputError(refusals[0] if refusals else f"{', '.join(files) or 'the input'}: holds no posts")

    reading = merge(tables, skipped, files, notes)
    # A detector reads the posts table once more, which is no news.
    if not (isinstance(sources, pd.DataFrame) and set(sources.columns) <= set(NAMES) and len(reading.notes) == 1):
        _log(reading.notes)
    return reading


def load_records(
    records: Sequence[Any],
    *,
    name: str = "records",
    lines: Sequence[int] | None = None,
    timezone: str | None = None,
    columns: Mapping[str, str] | None = None,
    dayfirst: bool | None = None,
) -> Reading:
    """The posts in a batch of decoded JSON values, as from a stream. `lines` numbers them, by default from 1.

    A batch may hold no posts at all: unreadable records are skipped however many they are, and nothing is logged.
    """
    options = _options(timezone, columns, dayfirst)
    collector = Collector(name, options)
    collector.add(records, range(1, len(records) + 1) if lines is None else lines, records)
    part = collector.part()
    tables = [read_rows(name, table, options) for table in part.tables]
    skipped = part.skipped + [skip for rows in tables for skip in rows.skipped]
    return merge(tables, skipped, {}, [note for rows in tables for note in rows.notes])


def _options(timezone: str | None, columns: Mapping[str, str] | None, dayfirst: bool | None) -> Options:
    if timezone:
        find_zone(timezone)  # a mistyped zone is refused before any reading
    return Options(timezone, columns or {}, dayfirst)


def _read_paths(sources: list[Any], options: Options, files: dict[str, str]) -> Iterator[Part]:
    """The parts of each file. Fills `files` with the hashes."""
    paths: dict[Path, tuple[Path, bool]] = {}
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            raise InputError(f"posts are read from paths or a DataFrame, not from {type(source).__name__} values")
        path = Path(source).expanduser()
        found = list_folder(path) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: the folder holds no CSV, JSON, Excel or Parquet file of posts")
        paths |= {Path(os.path.realpath(file)): (file, file != path) for file in found}
    with ThreadPoolExecutor(1) as aside:
        for path, optional in progress(paths.values(), "Reading files") if len(paths) > 1 else paths.values():
            data = read_bytes(path)
            digest = aside.submit(hashlib.sha256, data)
            for member in Unpacker(len(data)).members(str(path), data, optional=optional):
                for part in _read_member(member, options):
                    part.optional |= member.optional
                    yield part
            files[str(path)] = digest.result().hexdigest()


def _read_member(member: Member, options: Options) -> Iterable[Part]:
    name, data = member.name, member.data
    if member.workbook:
        return read_workbook(name, data, options)
    if data[:4] == b"PAR1":
        return [read_parquet(name, data, options)]
    data, encoding = as_utf8(data)
    if data[:1000].count(0) > 10:
        if member.optional:
            return [Part(name)]
        raise InputError(f"{name}: not a CSV, JSON, Excel or Parquet file, nor a zip or gzip of one")
    json = looks_like_json(data) or re.search(r"(?i)\.(js|json|jsonl|ndjson)(\.(gz|bz2|xz|zst))?$", name)
    part = (read_json if json else read_delimited)(name, data, options)
    if encoding != "utf-8":
        part.notes.insert(0, f"{name}: the encoding is taken as {encoding}")
    return [part]


def _lack(name: str, tables: list[Rows], options: Options) -> str | None:
    """The message for a column that no table of a file has."""
    if not tables or not (lacking := [role for role in tables[0].lacks if all(role in rows.lacks for rows in tables)]):
        return None
    role = lacking[0]
    names = list(dict.fromkeys(name for rows in tables for name in rows.table.found if name))
    found = ", ".join(repr(name[:40]) for name in names[:40]) + (", ..." if len(names) > 40 else "")
    if role in options.columns:
        return f"{name}: no column is called {options.columns[role]!r}; the columns are {found}"
    if not tables[0].table.size and role == "time":
        return None  # ids might have supplied it
    return f"{name}: no {role} column among {found}; name it with --column {role}=NAME (in Python, columns=)"


def _unreadable(name: str, posts: int, skipped: list[Skip]) -> str | None:
    """The message for a file with more unreadable rows than posts."""
    faults = [skip for skip in skipped if skip.cause in UNREADABLE]
    if len(faults) <= posts:
        return None
    cause = Counter(skip.cause for skip in faults).most_common(1)[0][0]
    first = min(skip for skip in faults if skip.cause == cause)
    return (
        f"{name}, line {first.line}: {cause} in {first.content[:100]!r}; "
        f"{len(faults):,} of {posts + len(skipped):,} rows cannot be read"
    )


def _log(notes: list[str]) -> None:
    """Log the first notes, and always what was left out or skipped."""
    hidden = 0
    for number, note in enumerate(notes):
        if number < NOTES_LOGGED or note.startswith(("Left out", "Skipped")):
            log.info("%s", note)
        else:
            hidden += 1
    if hidden:
        log.info("%d more notes on the files are not shown", hidden)
