"""The ways in: files, folders and DataFrames, whole or in batches, and the records of a live source."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from helpers.core.errors import InputError
from helpers.posts.batches import Batch, BatchReader, stack
from helpers.posts.cells import TEXT
from helpers.posts.documents import decode_line
from helpers.posts.files import list_files
from helpers.posts.merge import Reading, merge
from helpers.posts.records import RecordReader
from helpers.posts.selection import Selection
from helpers.posts.shapes import NAMES, NO_POST
from helpers.posts.sheets import read_frame
from helpers.posts.table import ReadOptions
from helpers.posts.times import find_zone

log = logging.getLogger(__name__)

Sources: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | pd.DataFrame
BATCH_ROWS = 50_000
NOTES_LOGGED = 20


def load_posts(sources: Sources, **options: Any) -> Reading:
    """Read posts, with an account of the rows skipped, the files' hashes and notes on what was chosen.

    Parameters
    ----------
    sources : path, iterable of paths, or DataFrame
        Files, folders, or patterns like `"*.csv"`.
    timezone : str, default=None
        The zone of times written without one, like "Europe/Paris" or "+08:00". By default the file's, or else UTC.
    columns : dict, default=None
        Where to find `id`, `time`, `text`, `user`, `event` or `story`, like `{"text": "doc.body"}`.
    dayfirst : bool, default=None
        How to read 01/02/2024. By default the file's other dates must tell.
    encoding : str, default=None
        The encoding of text files, like "cp1256". By default it is detected.
    keep : list of str, default=None
        Columns or paths to add to `extra`, and to show in reports.
    since, until : str or datetime, default=None
        Take only the posts from `since` on and before `until`.
    match : str, default=None
        Take only the posts with all these words. Commas separate alternatives, as in "dam break, flood".
    """
    settings = _checked(options)
    reading = merge(list(_batches(sources, BatchReader(settings))), settings)
    if reading.posts.empty:
        raise InputError(f"{', '.join(reading.files) or 'DataFrame'}: no post is left. {reading.notes[-1]}")
    # A detector reads the posts table once more, which is no news.
    if not (isinstance(sources, pd.DataFrame) and set(sources.columns) <= set(NAMES) and len(reading.notes) == 1):
        _log(reading.notes, set())
    return reading


def read_posts(sources: Sources, **options: Any) -> pd.DataFrame:
    """The posts table alone, sorted by time and then id. The parameters are those of `load_posts`.

    Its columns are `id`, `time` (UTC) and `text`, and `user`, `event` and `story` where the input has them.
    """
    return load_posts(sources, **options).posts


def read_batches(sources: Sources, **options: Any) -> Iterator[Batch]:
    """As `load_posts`, but a part at a time and in the input's order, so that no file need fit in memory."""
    settings, told = _checked(options), set[str]()
    for batch in _batches(sources, BatchReader(settings, BATCH_ROWS)):
        _log(batch.notes, told)
        yield _with_posts(batch, settings)


def read_records(
    records: Sequence[Any], *, name: str = "records", lines: Sequence[int] | None = None, **options: Any
) -> Batch:
    """The posts in JSON values, decoded or as bytes. `lines` numbers them, by default from 1.

    There may be no posts at all: unreadable records are skipped however many they are, and nothing is logged.
    """
    settings = _checked(options)
    values = [decode_line(record) if type(record) is bytes else record for record in records]
    values = [NO_POST if value == [] else value for value in values]  # such as brackets alone, which would give no row
    lines = range(1, len(records) + 1) if lines is None else lines
    tables = RecordReader(name, settings).tables(values, lines, lambda: records)
    return _with_posts(BatchReader(settings).read(tables), settings)


def load_records(
    records: Sequence[Any], *, name: str = "records", lines: Sequence[int] | None = None, **options: Any
) -> Reading:
    """As `read_records`, with the posts merged and sorted as `load_posts` does."""
    return merge([read_records(records, name=name, lines=lines, **options)], _checked(options))


def _checked(options: dict[str, Any]) -> ReadOptions:
    """The options, with mistyped ones refused before any reading."""
    given = {name: value for name, value in options.items() if value is not None}
    if isinstance(given.get("keep"), str):
        given["keep"] = [given["keep"]]
    settings = ReadOptions(**given)
    find_zone(settings.timezone or "UTC")
    Selection(settings)
    try:
        "".encode(settings.encoding or "utf-8")
    except LookupError:
        raise InputError(f"{settings.encoding!r} is not an encoding: write it like utf-8, cp1256 or cp949") from None
    return settings


def _batches(sources: Sources, reader: BatchReader) -> Iterator[Batch]:
    if isinstance(sources, pd.DataFrame):
        batches = reader.read_file("DataFrame", [read_frame("DataFrame", sources, reader.options)], optional=False)
    else:
        batches = reader.read_paths(list_files(sources))
    found, refusals = False, list[str]()
    for batch in batches:
        found |= any(len(rows.posts) for rows in batch.tables)
        refusals += [note.removeprefix("Left out ") for note in batch.notes if note.startswith("Left out ")]
        yield batch
    if not found:
        raise InputError(refusals[0] if refusals else f"{sources}: holds no posts")


def _with_posts(batch: Batch, options: ReadOptions) -> Batch:
    """The batch with the selected posts of its tables as one table, in the input's order."""
    posts = stack([rows.posts for rows in batch.tables])
    numbers = np.concatenate([np.arange(0), *(rows.table.rows[rows.positions] for rows in batch.tables)])
    file = pa.scalar(batch.tables[0].table.file if batch.tables else "", TEXT)
    posts = posts.select([name for name in NAMES if name in posts.column_names])
    posts = posts.append_column("file", pa.repeat(file, len(posts))).append_column("row", pa.array(numbers))
    order = np.argsort(numbers, kind="stable")
    batch.posts = posts.take(order[Selection(options).mask(posts)[order]])
    batch.skipped.sort()
    return batch


def _log(notes: list[str], told: set[str]) -> None:
    """Log the first notes, and always what was left out, skipped or selected."""
    for note in (note for note in notes if note not in told):
        told.add(note)
        if len(told) <= NOTES_LOGGED or note.startswith(("Left out", "Skipped", "Selected")):
            log.info("%s", note)
        elif len(told) == NOTES_LOGGED + 1:
            log.info("More notes on the files are not shown")
