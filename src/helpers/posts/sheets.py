"""Tables with typed cells: workbooks, Parquet files and DataFrames."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from helpers.core.errors import InputError
from helpers.posts.files import DAMAGE, Bytes, stream
from helpers.posts.shapes import plain
from helpers.posts.table import HEADER_SEARCH, Options, Part, Table, cell_text, dig, shape_of

MAX_CELLS = 200_000_000


def _row_text(cells: Iterable[Any]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(str(cell) if isinstance(cell, dict | list) else cell_text(cell) for cell in cells)
    return line.getvalue().removesuffix("\r\n")


def read_workbook(name: str, data: Bytes, options: Options) -> Iterator[Part]:
    """One part for each sheet."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_extent(name, data)
        book = CalamineWorkbook.from_filelike(stream(data))
        sheets = {
            title: book.get_sheet_by_name(title, load_merged_cells=False).to_python(skip_empty_area=False)
            for title in book.sheet_names
        }
    except InputError:
        raise
    except (CalamineError, *DAMAGE) as error:
        raise InputError(f"{name}: the workbook is damaged or locked ({error})") from None
    sheets = {title: rows for title, rows in sheets.items() if rows}
    for title, rows in sheets.items():
        label = f"{name}[{title}]" if len(sheets) > 1 else name
        yield Part(label, [_sheet(label, rows, options)], optional=len(sheets) > 1)


def _check_extent(name: str, data: Bytes) -> None:
    """A sheet is held as a rectangle, so one stray cell in a far corner would exhaust memory."""
    if data[:2] != b"PK":
        return
    archive = zipfile.ZipFile(stream(data))
    for entry in archive.namelist():
        if entry.startswith("xl/worksheets/sheet"):
            corner = re.search(rb'<dimension ref="\w+:(([A-Z]{1,3})(\d{1,9}))"', archive.open(entry).read(4096))
            if corner and int(corner[3]) * reduce(lambda total, code: 26 * total + code - 64, corner[2], 0) > MAX_CELLS:
                raise InputError(f"{name}: a sheet reaches cell {corner[1].decode()}, past {MAX_CELLS:,} cells")


def _sheet(name: str, rows: list[list[Any]], options: Options) -> Table:
    top = [[str(cell).strip() for cell in row] for row in rows[:HEADER_SEARCH]]
    at = options.header(top)
    names, body = top[at], rows[at + 1 :]
    columns = {column: [row[position] for row in body] for column, position in options.needed(names, name).items()}

    def locate(positions: np.ndarray) -> list[tuple[int, str]]:
        return [(at + 2 + position, _row_text(body[position])) for position in positions]

    return Table(len(body), names, columns, locate, shape_of(names))


def read_parquet(name: str, data: Bytes, options: Options) -> Part:
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(pa.BufferReader(pa.py_buffer(data))).read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{name}: the Parquet file is damaged ({str(error).splitlines()[0]})") from None
    return read_frame(name, table.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True), options)


def read_frame(name: str, frame: pd.DataFrame, options: Options) -> Part:
    """A frame's rows, numbered from 1. A named index, or one of times, counts as a column."""
    if isinstance(frame.index, pd.DatetimeIndex) and frame.index.name is None:
        frame = frame.rename_axis("date")
    if levels := [level for level in frame.index.names if level is not None and level not in frame.columns]:
        frame = frame.reset_index(levels)
    names = [str(column) for column in frame.columns]
    columns = {column: _values(frame.iloc[:, position]) for column, position in options.needed(names, name).items()}
    for position, column in enumerate(names):
        series = frame.iloc[:, position]
        paths = [path for path in options.paths if plain(path).startswith(plain(column) + ".") and path not in columns]
        if paths and series.dtype.type in (np.object_, dict, list):  # cells that are records themselves
            records = series.tolist()
            for path in paths:
                steps = path.split(".")[1:]
                if any(values := [dig(record, steps) for record in records]):
                    columns[path] = values

    def locate(positions: np.ndarray) -> Iterable[tuple[int, str]]:
        return zip(positions + 1, map(_row_text, frame.iloc[positions].itertuples(index=False)), strict=True)

    return Part(name, [Table(len(frame), names, columns, locate, shape_of(names))])


def _values(series: pd.Series) -> Any:
    # Arrow would turn a mix of Python objects into one type, and lose the digits of a long id or a time's zone.
    typed = series.dtype.kind in "iufM" or pd.api.types.is_string_dtype(series.dtype)
    return pa.array(series) if typed and not series.dtype.name.startswith(("object", "Sparse")) else series.tolist()
