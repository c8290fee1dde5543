"""CSV and TSV, parsed by Arrow a block of rows at a time."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from helpers.posts.cells import TEXT, find_bytes
from helpers.posts.files import Bytes
from helpers.posts.shapes import NAMES
from helpers.posts.table import BROKEN_ROWS, HEADER_SEARCH, ReadOptions, Table, find_header, header_names, shape_of

SEPARATORS = ",;\t|"
BLOCK = 1 << 22  # bytes parsed at a time
ESCAPED = (
    r"^'('*\s*[=+\-@]|[\t\r])"  # a cell of our results with the apostrophe that keeps spreadsheets from running it
)
_OUR_START = re.compile(rb'\xef\xbb\xbfid,time,text.*\n"')
_LINE = re.compile(rb"([^\r\n]*+)(\r*+\n|\r|\Z)")
_LONE_RETURN = re.compile(rb"\r(?<!\r\r)\r*+(?!\n|\Z)")


def read_delimited(
    name: str, data: Bytes, options: ReadOptions, wanted: Iterable[Iterable[str]] | None = None
) -> Iterator[Table]:
    """A file's rows. `wanted` has the names by which its header is found, if it is not a table of posts."""
    lines = list(islice(_LINE.finditer(data), HEADER_SEARCH))
    texts = [line[1][:100_000].decode(errors="replace").lstrip("\ufeff") for line in lines]
    at = find_header([re.split(f"[{SEPARATORS}]", text) for text in texts], wanted or map(options.names, NAMES))
    if not texts[at].strip():
        return
    separator = max(SEPARATORS, key=re.sub('"[^"]*"', "", texts[at]).count)
    names = header_names(next(csv.reader([texts[at]], delimiter=separator, skipinitialspace=True)), name, options)
    if lines[at][2] == b"\r":
        data = bytes(data).replace(b"\r", b"\n")
    notes = [f"the header is on line {at + 1}"] if any(texts[:at]) else []
    line, count = at + 2, 0
    for start, stop, block in _blocks(data, lines[at].end(), separator.encode(), len(names)):
        if returns := _LONE_RETURN.search(block):  # it would end Arrow's row, so another sign stands in for a while
            block = _LONE_RETURN.sub(b"\v", block)
        cells, sound, broken = _parse(block, separator, names)
        columns = dict(zip(names, cells.columns, strict=True))
        if returns:
            columns = {key: pc.replace_substring(values, "\v", "\r") for key, values in columns.items()}
        if _OUR_START.match(data):
            columns = {key: pc.replace_substring_regex(values, ESCAPED, r"\1") for key, values in columns.items()}
        locate = partial(_locate, memoryview(data)[start:stop], block, line)
        table = Table(name, count + sound + 1, columns, partial(locate, sound), shape_of(names), names, notes=notes)
        yield table
        if len(broken):
            yield replace(table, rows=count + broken + 1, locate=partial(locate, broken), shape=BROKEN_ROWS)
        line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        count += len(sound) + len(broken)


def _blocks(data: Bytes, start: int, separator: bytes, width: int) -> Iterator[tuple[int, int, bytes | memoryview]]:
    """Spans of whole rows, each with its bytes mended so that every quote opens or closes a cell.

    Arrow alone would let a stray quote swallow the rows after it.
    """
    between, tabs = re.escape(separator), separator == b"\t"
    inside = rb'[^"\t]' if tabs else rb'[^"]'
    sound = re.compile(rb'(?:[^"]++|(?<![^%b\n])"(?:%b++|"")*+"(?![^%b\r\n]))*+' % (between, inside, between))
    quoted = re.compile(rb' *+("(?:[^"]++|"")*+") *+(?![^%b\r\n])' % between)
    bare, rest = re.compile(rb"(?:[^%b\r\n]++|\r++(?!\n))*+" % between), re.compile(rb"[^\n]*+")
    while True:
        pieces, position = list[bytes | memoryview](), start
        stop = data.find(b"\n", start + BLOCK) + 1 or len(data)
        while (quote := sound.match(data, position, stop).end()) < stop:  # type: ignore[union-attr]
            cell = max(data.rfind(separator, position, quote), data.rfind(b"\n", position, quote), position - 1) + 1
            found = quoted.match(data, cell)
            if found and not (tabs and b"\n" in found[1] and found[1].count(b"\t") >= width - 1):
                mended = found[1]
            elif (found := bare.match(data, cell)) and (tabs or not found[0].lstrip().startswith(b'"')):
                mended = b'"%b"' % found[0].replace(b'"', b'""')  # in such a cell a quote is text
            else:
                found, mended = rest.match(data, cell), separator * width + b"?"  # too many cells make a broken line
            pieces += [data[position:cell], mended]
            if (position := found.end()) >= stop:  # type: ignore[union-attr]
                stop = data.find(b"\n", position) + 1 or len(data)
        tail = memoryview(data)[position:stop]
        yield start, stop, b"".join([*pieces, tail]) if pieces else tail
        if (start := stop) == len(data):
            return


def _parse(block: memoryview | bytes, separator: str, names: list[str]) -> tuple[pa.Table, np.ndarray, np.ndarray]:
    """A block's sound rows, their positions, and those of rows with more filled cells than the header."""
    uneven: dict[int, str | None] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        lacking = row.expected_columns - row.actual_columns
        fits = row.text.endswith(separator * -lacking)
        uneven[row.number - 1] = (row.text + separator * lacking)[: lacking if lacking < 0 else None] if fits else None
        return "skip"

    table = pyarrow.csv.read_csv(
        pa.py_buffer(block if len(block) else b"\n"),
        pyarrow.csv.ReadOptions(column_names=names, block_size=len(block) + 2, use_threads=False),
        pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, invalid_row_handler=set_aside),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
    )
    sound = np.delete(np.arange(len(table) + len(uneven)), list(uneven))
    if fitted := {position: text for position, text in uneven.items() if text}:
        more, sound = _parse("\n".join(fitted.values()).encode(), separator, names)[0], np.r_[sound, list(fitted)]
        table, sound = pa.concat_tables([table, more]).take(np.argsort(sound)), np.sort(sound)
    return table, sound, np.array([position for position in uneven if position not in fitted], int)


def _locate(
    given: memoryview, block: bytes | memoryview, first_line: int, rows: np.ndarray, positions: np.ndarray
) -> list[tuple[int, str]]:
    """The line and content of some of a block's rows. The mended `block` has the same lines as the `given` bytes."""
    codes = np.frombuffer(block, np.uint8)
    breaks = find_bytes(codes, b"\r\n")
    bounds = np.r_[-1, breaks[np.searchsorted(find_bytes(codes, b'"'), breaks) % 2 == 0], len(codes)]
    filled = np.flatnonzero(np.diff(bounds) > 1)[rows[positions]]
    firsts, lasts = np.searchsorted(breaks[codes[breaks] == ord("\n")], [bounds[filled] + 1, bounds[filled + 1]])
    ends = np.r_[-1, find_bytes(np.frombuffer(given, np.uint8), b"\n"), len(given)]
    spans = zip((first_line + firsts).tolist(), ends[firsts] + 1, ends[lasts + 1], strict=True)
    return [(line, str(given[start:stop], "utf-8").rstrip("\r")) for line, start, stop in spans]
