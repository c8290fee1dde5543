"""CSV and TSV. Arrow reads a sound file; a damaged one is read row by row, so that one fault costs one line."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from helpers.posts.files import Bytes
from helpers.posts.table import BROKEN, HEADER_SEARCH, TEXT, Options, Part, Skip, Table, as_text, shape_of

SEPARATORS = ",;\t|"
OUR_HEADER = b"\xef\xbb\xbfid,time,text,event,story"
_LINE = re.compile(rb"([^\r\n]*+)(\r*+\n|\r|\Z)")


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

    @cache
    def rows() -> list[tuple[int, str, list[str] | None]]:
        return list(_scan(data[start:].decode(), separator, len(names), first_line=at + 2))

    part = Part(name, notes=[f"{name}: the header is on line {at + 1}"] if any(texts[:at]) else [])
    table = _read_sound(pa.py_buffer(data)[start:], separator, len(names), list(needed.values()))
    if table is not None:
        size, columns = len(table), {column: table[str(position)] for column, position in needed.items()}
    else:
        cells = [cells for _, _, cells in rows() if cells]
        size, columns = len(cells), {column: [row[position] for row in cells] for column, position in needed.items()}
        part.skipped = [Skip(name, line, BROKEN, content) for line, content, cells in rows() if not cells]
    if data[: len(OUR_HEADER)] == OUR_HEADER and "text" in columns:  # undo our own escape for spreadsheets
        columns["text"] = pc.replace_substring_regex(as_text(columns["text"]), r"^'('*[=+\-@])", r"\1")

    def locate(positions: np.ndarray) -> list[tuple[int, str]]:
        sound = [row for row in rows() if row[2]]
        return [sound[position][:2] for position in positions]

    part.tables.append(Table(size, names, columns, locate, shape_of(names)))
    return part


def _read_sound(body: pa.Buffer, separator: str, width: int, needed: list[int]) -> pa.Table | None:
    """The needed columns, or None unless every row has `width` cells and every quote opens or closes a cell.

    Arrow alone would let a stray quote swallow the rows after it.
    """
    codes = np.frombuffer(body, np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    outside = np.concatenate([quotes[::2] - 1, quotes[1::2] + 1]).clip(0, len(codes) - 1)
    if len(quotes) % 2 or not np.isin(codes[outside], list(f'"\r\n{separator}'.encode())).all():
        return None
    names = [str(position) for position in range(width)]
    try:
        return pyarrow.csv.read_csv(
            body,
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 22),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, TEXT), include_columns=[names[i] for i in needed], check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None


def _scan(text: str, separator: str, width: int, *, first_line: int) -> Iterator[tuple[int, str, list[str] | None]]:
    """(line, content, cells) of each row; a broken one has no cells."""
    between = re.escape(separator)
    quoted = r'[ ]*+"(?:[^"]++|"")*+"[ ]*+'
    bare = rf'(?![ ]*+")[^{between}\n]*+'
    row_pattern = re.compile(
        rf"(?:{quoted}|{bare})(?:{between}(?:{quoted}|{bare})){{0,{width - 1}}}+{between}*+\r*+(?:\n|\Z)"
    )
    cell_pattern = re.compile(rf'(?:[ ]*+"((?:[^"]++|"")*+)"[ ]*+|([^{between}]*+)){between}')
    position, line = 0, first_line
    while position < len(text):
        match = row_pattern.match(text, position)
        end = match.end() if match else (text.find("\n", position) + 1 or len(text))
        content = text[position:end].rstrip("\r\n")
        if content:
            if match and '"' in content:
                cells = [
                    inner.replace('""', '"') or other for inner, other in cell_pattern.findall(content + separator)
                ]
            else:
                cells = content.split(separator)
            # Tab-separated files often quote nothing, so there a stray quote is text.
            sound = match or (separator == "\t" and len(cells) == width)
            yield line, content, cells + [""] * (width - len(cells)) if sound else None
        line += text.count("\n", position, end)
        position = end
