"""Tables with typed cells: workbooks, Parquet files and DataFrames."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.errors import InputError
from helpers.posts.archives import DAMAGE, Budget, as_file
from helpers.posts.cells import as_arrow, cell_text
from helpers.posts.files import Bytes
from helpers.posts.paths import flatten, leaves
from helpers.posts.shapes import NAMES
from helpers.posts.table import HEADER_SEARCH, ReadOptions, Table, find_header, header_names, shape_of

MAX_CELLS = 200_000_000
PARQUET_ROWS = 1 << 15  # read at a time


def _row_text(cells: Iterable[Any]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(str(cell) if isinstance(cell, dict | list) else cell_text(cell) for cell in cells)
    return line.getvalue().removesuffix("\r\n")


def read_workbook(name: str, data: Bytes, options: ReadOptions, budget: Budget) -> Iterator[Table]:
    """One table for each sheet."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data[:2] == b"PK":
            _check_workbook(name, zipfile.ZipFile(as_file(data)), budget)
        book = CalamineWorkbook.from_filelike(as_file(data))
        sheets = {}
        for title in book.sheet_names:
            sheet = book.get_sheet_by_name(title, load_merged_cells=False)
            budget.spend("values", (sheet.total_height + 1) * (sheet.total_width + 1))
            sheets[title] = sheet.to_python(skip_empty_area=False)
    except InputError:
        raise
    except (CalamineError, *DAMAGE) as error:
        raise InputError(f"{name}: the workbook is damaged or locked ({error})") from None
    sheets = {title: rows for title, rows in sheets.items() if rows}
    for title, rows in sheets.items():
        yield _sheet(f"{name}[{title}]" if len(sheets) > 1 else name, rows, options)


def _check_workbook(name: str, archive: zipfile.ZipFile, budget: Budget) -> None:
    """A sheet is held as a rectangle of separate values, so a far cell or a much repeated text would exhaust memory."""
    parts = {entry: budget.drain(archive.open(entry)) for entry in archive.namelist() if "media/" not in entry}
    lengths = np.array([*map(len, bytes(parts.get("xl/sharedStrings.xml", b"")).split(b"<si")[1:]), 0])
    for xml in (part for entry, part in parts.items() if entry.startswith("xl/worksheets/")):
        letters = max(set(re.findall(rb'<c r="([A-Z]{1,3})', xml)) or [b"A"], key=lambda found: (len(found), found))
        last = re.match(rb'<row r="(\d{1,9})', xml[max(xml.rfind(b"<row r="), 0) :][:20])
        if last and int(last[1]) * reduce(lambda total, code: 26 * total + code - 64, letters, 0) > MAX_CELLS:
            raise InputError(f"{name}: a sheet reaches cell {(letters + last[1]).decode()}, past {MAX_CELLS:,} cells")
        shared = np.array(re.findall(rb't="s"[^<]*<v>(\d{1,9})<', xml), "S9").astype(int)
        budget.spend("bytes", int(lengths.take(shared, mode="clip").sum()))


def _sheet(name: str, rows: list[list[Any]], options: ReadOptions) -> Table:
    at = find_header([list(map(str, row)) for row in rows[:HEADER_SEARCH]], map(options.names, NAMES))
    names, body = header_names(rows[at], name, options), rows[at + 1 :]
    columns = {column: as_arrow([row[position] for row in body]) for position, column in enumerate(names)}

    def locate(positions: np.ndarray) -> list[tuple[int, str]]:
        return [(at + 2 + position, _row_text(body[position])) for position in positions]

    return Table(name, np.arange(len(body)) + 1, columns, locate, shape_of(names), names)


def read_parquet(name: str, data: Bytes, options: ReadOptions, budget: Budget) -> Iterator[Table]:
    import pyarrow.parquet

    try:
        source = pa.BufferReader(pa.py_buffer(data))
        file = pyarrow.parquet.ParquetFile(source)
        groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
        budget.spend("bytes", sum(group.total_byte_size for group in groups))
        # Reading comes first, because Arrow ends the process if asked to describe a damaged column.
        longest = _longest_shared(pyarrow.parquet.ParquetFile(source, read_dictionary=[c.path for c in file.schema]))
        chunks = [group.column(number) for group in groups for number in range(group.num_columns)]
        budget.spend("bytes", 8 * (values := sum(chunk.num_values for chunk in chunks)))
        # A text that many rows share is stored once. Where that could matter, it is measured before it is copied out.
        risky = longest * values > budget.left["bytes"]
        coded = {chunk.path_in_schema for chunk in chunks if risky and chunk.has_dictionary_page}
        deltas = [chunk.total_uncompressed_size + 1 for chunk in chunks if "DELTA_BYTE_ARRAY" in chunk.encodings]
        size, first = min([PARQUET_ROWS, *(1 + budget.left["bytes"] // most for most in deltas)]), 1
        stored = pyarrow.parquet.ParquetFile(source, read_dictionary=coded).iter_batches(size)
        batches = (_paid_for(batch, budget).cast(file.schema_arrow) for batch in stored)
        while part := list(islice(batches, PARQUET_ROWS // size)):
            frame = pa.Table.from_batches(part).to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
            yield read_frame(name, frame, options, first)
            first += len(frame)
    except InputError:
        raise
    except (pa.ArrowException, KeyError, *DAMAGE) as error:
        raise InputError(f"{name}: the Parquet file is damaged ({str(error).splitlines()[0]})") from None


def _paid_for(batch: pa.RecordBatch, budget: Budget) -> pa.RecordBatch:
    """The batch, once the size that it will have without its dictionaries is taken from the budget."""
    for leaf in chain(*map(_leaf_arrays, batch.columns)):
        lengths = _lengths(leaf)
        budget.spend("bytes", lengths[leaf.indices.drop_null()].sum() if len(lengths) else leaf.nbytes)
    return batch


def _longest_shared(file: Any) -> float:
    """The size of the longest text in a Parquet file's dictionaries, which come with the first row of each group."""
    firsts = (islice(file.iter_batches(1, [number]), 1) for number in range(file.num_row_groups))
    longest = 0.0
    for first in firsts:
        try:
            arrays = [leaf for batch in first for column in batch.columns for leaf in _leaf_arrays(column)]
            longest = max([longest, *(_lengths(leaf).max(initial=0) for leaf in arrays)])
        except OSError as error:
            if "Not yet implemented" not in str(error):
                raise
            longest = np.inf  # some encodings cannot be read this way
    return longest


def _leaf_arrays(values: pa.Array) -> list[pa.Array]:
    if isinstance(values, pa.StructArray):
        return [leaf for child in values.flatten() for leaf in _leaf_arrays(child)]
    return _leaf_arrays(values.values) if pa.types.is_nested(values.type) else [values]


def _lengths(values: pa.Array) -> np.ndarray:
    """The sizes of the texts in an array's dictionary, if it has one."""
    texts = pa.types.is_dictionary(values.type) and not pa.types.is_primitive(values.type.value_type)
    return np.array(pc.binary_length(values.dictionary) if texts else [], np.int64)


def read_frame(name: str, frame: pd.DataFrame, options: ReadOptions, first: int = 1) -> Table:
    """A frame's rows, numbered from `first`. A named index, or one of times, counts as a column."""
    if isinstance(frame.index, pd.DatetimeIndex) and frame.index.name is None:
        frame = frame.rename_axis("date")
    if levels := [level for level in frame.index.names if level is not None and level not in frame.columns]:
        frame = frame.reset_index(levels)
    names = header_names(frame.columns, name, options)
    columns: dict[str, Any] = dict(frame.set_axis(names, axis="columns").reset_index(drop=True).items())
    loose = {key: cells.tolist() for key, cells in columns.items() if cells.dtype.type in (np.object_, dict, list)}
    nested = {key: cells for key, cells in loose.items() if not {dict, list, np.ndarray}.isdisjoint(map(type, cells))}
    records = [dict(zip(nested, row, strict=True)) for row in zip(*nested.values(), strict=True)]
    unread = [leaf for record in records[:5] for leaf in leaves(record)]
    shape = shape_of(names + unread)
    columns = flatten(records, shape, options) | {key: cells for key, cells in columns.items() if key not in nested}

    def locate(positions: np.ndarray) -> Iterable[tuple[int, str]]:
        return zip(positions + first, map(_row_text, frame.iloc[positions].itertuples(index=False)), strict=True)

    own = [column for column in names if column in columns]
    return Table(name, np.arange(len(frame)) + first, columns, locate, shape, own, unread)
