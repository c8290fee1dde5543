"""CSV and TSV. Arrow reads a sound file; a damaged one is read row by row, so that one fault costs one line."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from helpers.core.progress import progress
from helpers.posts.files import Bytes
from helpers.posts.table import BROKEN, HEADER_SEARCH, TEXT, Options, Part, Skip, Table, as_text, find_bytes, shape_of

SEPARATORS = ",;\t|"
_OUR_START = re.compile(rb'\xef\xbb\xbfid,time,text[\w,]*\n"')  # how a table of posts that we wrote begins
_LINE = re.compile(rb"([^\r\n]*+)(\r*+\n|\r|\Z)")
_Read = tuple[int, dict[str, Any], Callable[[np.ndarray], list[tuple[int, str]]]]  # a `Table`'s size, columns, locate


class _Layout(NamedTuple):
    separator: str
    width: int
    needed: dict[str, int]
    first_line: int


def read_delimited(name: str, data: Bytes, options: Options) -> Part:
    lines = list(islice(_LINE.finditer(data), HEADER_SEARCH))
    texts = [line[1][:100_000].decode(errors="replace").lstrip("\ufeff") for line in lines]
    at = options.header([re.split(f"[{SEPARATORS}]", text) for text in texts])
    if not texts[at].strip():
        return Part(name)
    try:
        separator = csv.Sniffer().sniff(texts[at][:2000], SEPARATORS).delimiter
    except csv.Error:  # a single column
        separator = ","
    names = [cell.strip() for cell in next(csv.reader([texts[at]], delimiter=separator, skipinitialspace=True))]
    needed = options.needed(names, name)
    start = lines[at].end()
    if lines[at][2] == b"\r":
        data = bytes(data).replace(b"\r", b"\n")

    part = Part(name, notes=[f"{name}: the header is on line {at + 1}"] if any(texts[:at]) else [])
    body, layout = pa.py_buffer(data)[start:], _Layout(separator, len(names), needed, first_line=at + 2)
    size, columns, locate = _read_sound(body, layout) or _read_damaged(body, layout, part)
    if _OUR_START.match(data) and "text" in columns:  # undo our own escape for spreadsheets
        columns["text"] = pc.replace_substring_regex(as_text(columns["text"]), r"^'('*[=+\-@])", r"\1")
    part.tables.append(Table(size, names, columns, locate, shape_of(names)))
    return part


def _read_sound(body: pa.Buffer, layout: _Layout) -> _Read | None:
    """None unless every row has all its cells and every quote opens or closes a cell.

    Arrow alone would let a stray quote swallow the rows after it.
    """
    codes = np.frombuffer(body, np.uint8)
    quotes = find_bytes(codes, b'"')
    beside = np.concatenate([quotes[::2] - 1, quotes[1::2] + 1]).clip(0, len(codes) - 1)
    if len(quotes) % 2 or not np.isin(codes[beside], list(f'"\r\n{layout.separator}'.encode())).all():
        return None
    if layout.separator == "\t" and (np.searchsorted(quotes, find_bytes(codes, b"\t")) % 2).any():
        return None
    names = [str(position) for position in range(layout.width)]
    needed = {column: names[position] for column, position in layout.needed.items()}
    try:
        table = pyarrow.csv.read_csv(
            body,
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 22),
            pyarrow.csv.ParseOptions(delimiter=layout.separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, TEXT), include_columns=list(needed.values()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None

    def locate(positions: np.ndarray) -> list[tuple[int, str]]:
        breaks = find_bytes(codes, b"\r\n")
        bounds = np.concatenate([[-1], breaks[np.searchsorted(quotes, breaks) % 2 == 0], [len(codes)]])
        rows = np.flatnonzero(np.diff(bounds) > 1)[positions]
        starts, ends = bounds[rows] + 1, bounds[rows + 1]
        lines = layout.first_line + np.searchsorted(breaks[codes[breaks] == ord("\n")], starts)
        return [(line, codes[a:b].tobytes().decode()) for line, a, b in zip(lines, starts, ends, strict=True)]

    return len(table), {column: table[name] for column, name in needed.items()}, locate


def _read_damaged(body: pa.Buffer, layout: _Layout, part: Part) -> _Read:
    places, columns = [], {column: list[str]() for column in layout.needed}
    for line, content, cells in progress(_scan(str(body, "utf-8"), layout), "Reading"):
        if cells is None:
            part.skipped.append(Skip(part.name, line, BROKEN, content))
            continue
        places.append((line, content))
        for column, position in layout.needed.items():
            columns[column].append(cells[position] if position < len(cells) else "")
    return len(places), columns, lambda positions: [places[position] for position in positions]


def _scan(text: str, layout: _Layout) -> Iterator[tuple[int, str, list[str] | None]]:
    """(line, content, cells) of each row. A broken one has no cells, and reading goes on with the next line."""
    separator, between = layout.separator, re.escape(layout.separator)
    cell = rf'(?:[ ]*+"(?:[^"]++|"")*+"[ ]*+|(?![ ]*+")[^{between}\n]*+)'
    row_pattern = re.compile(rf"{cell}(?:{between}{cell}){{0,{layout.width - 1}}}+{between}*+\r*+(?:\n|\Z)")
    cell_pattern = re.compile(rf'(?:[ ]*+"((?:[^"]++|"")*+)"[ ]*+|([^{between}]*+)){between}')

    def unquoted(line: str) -> bool:
        """Tab-separated files often quote nothing, so on a line with all its tabs a stray quote is text."""
        return separator == "\t" and line.count("\t") == layout.width - 1

    position, line = 0, layout.first_line
    while position < len(text):
        end = text.find("\n", position) + 1 or len(text)
        content = text[position:end].rstrip("\r\n")
        match = row_pattern.match(text, position)
        if match and match.end() > end and unquoted(content) and unquoted(match[0].rstrip("\r\n").rpartition("\n")[2]):
            match = None
        if match and '"' in content:
            content, end = match[0].rstrip("\r\n"), match.end()
            found = cell_pattern.findall(content + separator)
            yield line, content, [quoted.replace('""', '"') or bare for quoted, bare in found]
        elif content:
            yield line, content, content.split(separator) if match or unquoted(content) else None
        line += text.count("\n", position, end)
        position = end
