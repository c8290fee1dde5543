"""Tables as the formats give them -> batches of posts in the input's order, with each file accepted or refused."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from helpers.core.errors import InputError
from helpers.core.progress import progress
from helpers.posts.archives import Budget, is_workbook, unpack
from helpers.posts.cells import TEXT, TIME, as_text
from helpers.posts.columns import Columns
from helpers.posts.delimited import read_delimited
from helpers.posts.documents import TOO_DEEP, looks_like_feed, looks_like_json, read_feed, read_json
from helpers.posts.files import Bytes, as_utf8, read_bytes
from helpers.posts.rows import BAD_TIME, NEITHER, NO_TIME, Rows, read_rows
from helpers.posts.shapes import DELETION, LONG_TEXT, NAMES, PLAIN, Shape
from helpers.posts.sheets import read_parquet, read_workbook
from helpers.posts.table import BROKEN, ReadOptions, Skip, Table, concatenate, plain
from helpers.posts.texts import completed, tidy
from helpers.posts.times import TimeReader, find_zone

UNREADABLE = (BROKEN, TOO_DEEP.skip, NEITHER, NO_TIME, BAD_TIME)
_NO_POSTS = pa.schema({"id": TEXT, "time": TIME, "text": TEXT}).empty_table()


@dataclass
class Batch:
    """Consecutive rows of one file or live source.

    Attributes
    ----------
    posts : pyarrow.Table
        The posts in the input's order, with `file` and `row`. Repeats and deleted posts are still among them, and
        `id` is missing where the input has none.
    deleted : list of str
        The ids that deletion notices name.
    """

    posts: pa.Table = field(default_factory=lambda: stack([]))
    tables: list[Rows] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # path -> SHA-256


def stack(posts: Sequence[pa.Table]) -> pa.Table:
    return pa.concat_tables([_NO_POSTS, *filter(len, posts)], promote_options="default")


class BatchReader:
    """Reads the files of one input. Within a file, the columns and the order of day and month stay as first chosen."""

    def __init__(self, options: ReadOptions, size: float = np.inf) -> None:
        self.options, self.size = options, size
        self.choices: dict[Shape, tuple[dict[str, list[str]], TimeReader]] = {}
        self.long_texts: list[str] = []

    def read(self, tables: Iterable[Table]) -> Batch:
        """The rows of some tables from one file."""
        batch, groups = Batch(), dict[Shape, list[Table]]()
        for table in tables:
            groups.setdefault(table.shape, []).append(table)
        for shape, table in zip(groups, map(concatenate, groups.values()), strict=True):
            zone = self.options.timezone or shape.timezone
            times = TimeReader(find_zone(zone) if zone else None, self.options.dayfirst)
            chosen, times = self.choices.setdefault(shape, ({}, times))
            if shape.skip:
                columns = Columns(table, ReadOptions(), {})
                batch.skipped += table.skips(np.arange(len(table)), [shape.skip] * len(table))
                if shape.skip == DELETION:
                    batch.deleted += columns.text("id").drop_null().to_pylist()
                elif shape.skip == LONG_TEXT:
                    self.long_texts += tidy(columns.text("text")).drop_null().to_pylist()
                continue
            rows = read_rows(Columns(table, self.options, chosen), times)
            if self.long_texts:
                rows.posts = rows.posts.set_column(2, "text", completed(as_text(rows.posts["text"]), self.long_texts))
            batch.tables.append(rows)
            batch.skipped += rows.skipped
            batch.notes += [f"{table.file}: {note}" for note in dict.fromkeys(rows.notes)]
        return batch

    def read_paths(self, paths: dict[Path, bool]) -> Iterator[Batch]:
        """The batches of files, each of which is optional or not. The last batch raises if none held a post."""
        held: list[Batch] = []  # from optional files whose text column is a guess, as in a list of users
        named = False
        for path, optional in progress(paths.items(), "Reading files") if len(paths) > 1 else paths.items():
            data = read_bytes(path)
            files, budget = {str(path): hashlib.sha256(data).hexdigest()}, Budget(str(path), len(data))
            for name, content, several in unpack(str(path), data, budget):
                for file, tables in _sheets(name, content, self.options, budget).items():
                    spare = optional or several or file != name
                    blocks = progress(map(budget.spend_rows, tables), f"Reading {path.name}, blocks")
                    for batch in self.read_file(file, blocks, optional=spare):
                        batch.files = files
                        if spare and any(map(self._is_guess, batch.tables)):
                            held.append(batch)
                        else:
                            named |= any(len(rows.posts) for rows in batch.tables)
                            yield batch
            yield Batch(files=files)
        for batch in held:
            file = batch.tables[0].table.file
            cause = f"{file}: no column has a usual name for a text, as in the other files; name the file to read it"
            yield replace(_left_out(file, cause), files=batch.files) if named else batch

    def _is_guess(self, rows: Rows) -> bool:
        known = rows.table.shape is not PLAIN or "text" in self.options.columns
        return not known and set(map(plain, NAMES["text"])).isdisjoint(map(plain, rows.used))

    def read_file(self, file: str, tables: Iterable[Table], *, optional: bool) -> Iterator[Batch]:
        """The batches of one file or sheet. It is refused if it lacks a column or is mostly unreadable."""
        self.choices, count, causes = {}, 0, Counter[str]()
        examples: dict[str, Skip] = {}
        for group in _grouped(tables, self.size):
            batch = self.read(group)
            lacks = [rows.lacks for rows in batch.tables if len(rows.table) or "text" in rows.lacks]
            lacking = [why for role, why in lacks[0].items() if all(role in lack for lack in lacks)] if lacks else []
            if lacking and not count:
                if not optional:
                    raise InputError(f"{file}: {lacking[0]}")
                yield _left_out(file, f"{file}: {lacking[0]}")
                return
            if doubt := next((rows.doubt for rows in batch.tables if rows.doubt), None):
                raise InputError(doubt)
            count += sum(len(rows.posts) for rows in batch.tables)
            causes.update(skip.cause for skip in batch.skipped)
            examples = {skip.cause: skip for skip in sorted(batch.skipped, reverse=True)} | examples
            yield batch
        if (faults := sum(causes[cause] for cause in UNREADABLE)) > count:
            skip = examples[max(UNREADABLE, key=causes.__getitem__)]
            raise InputError(
                f"{file}, line {skip.line}: {skip.cause} in {skip.content[:100]!r}; "
                f"{faults:,} of {count + causes.total():,} rows cannot be read"
            )
        if not count and causes.keys() != {LONG_TEXT}:
            why = "it has no rows, or is not a CSV, JSON, Excel, Parquet or RSS file"
            why = next((f"line {skip.line}: {skip.cause}" for skip in sorted(examples.values())), why)
            yield Batch(notes=[f"Left out {file}: holds no posts ({why})"])


def _left_out(file: str, why: str) -> Batch:
    return Batch(skipped=[Skip(file, 0, "file left out", why)], notes=[f"Left out {why}"])


def _grouped(tables: Iterable[Table], size: float) -> Iterator[list[Table]]:
    """Runs of about `size` rows. Tables whose rows lie between each other's stay together."""
    group, count, last = list[Table](), 0, 0
    for table in tables:
        if count >= size and len(table) and table.rows[0] > last:
            yield group
            group, count = [], 0
        group.append(table)
        count, last = count + len(table), table.rows.max(initial=last)
    yield group


def _sheets(name: str, data: Bytes, options: ReadOptions, budget: Budget) -> dict[str, Iterable[Table]]:
    """A file's tables under its name, or those of a workbook with several sheets under the name of each."""
    if is_workbook(data):
        return {table.file: [table] for table in read_workbook(name, data, options, budget)} or {name: []}
    return {name: read_parquet(name, data, options, budget) if data[:4] == b"PAR1" else _read_text(name, data, options)}


def _read_text(name: str, data: Bytes, options: ReadOptions) -> Iterator[Table]:
    data, encoding = as_utf8(data, options.encoding)
    notes = [] if encoding == "utf-8" else [f"the encoding is taken as {encoding} (see --encoding)"]
    read = read_feed if looks_like_feed(data) else read_json if looks_like_json(name, data) else read_delimited
    if data[:1000].count(0) <= 10:  # with more zeros it is no text
        yield from (replace(table, notes=[*notes, *table.notes]) for table in read(name, data, options))
