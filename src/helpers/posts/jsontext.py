"""JSON, JSON Lines and the X archive's JavaScript -> decoded values with their line numbers."""

import json
import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

import orjson

from helpers.core.errors import InputError
from helpers.core.progress import progress
from helpers.posts.files import Bytes
from helpers.posts.records import Collector
from helpers.posts.table import BROKEN, Options, Part

BATCH = 1000  # records decoded at a time; only the needed values outlive their batch
TOO_DEEP = "JSON nested too deeply"
MAX_FAULTS = 100  # in a file that is not one record a line, where finding the next record takes a search

_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*+window\.[\w.]++\s*+=)?")
_FILLED_LINE = re.compile(rb"\S[^\r\n]*+")
_BETWEEN = re.compile(r"[\s,;\[\]\ufeff]*+")
_FORGIVING = json.JSONDecoder(strict=False)  # takes NaN, half an emoji and a raw tab, which orjson refuses


def looks_like_json(data: Bytes) -> bool:
    return bool(re.match(_START.pattern + rb'\s*+(?:\[\s*+)*+(?:\{\s*+["}]|\]\s*\Z)', data))


def read_json(name: str, data: Bytes, options: Options) -> Part:
    start = _START.match(data).end()  # type: ignore[union-attr]
    ends = [(data[line.start()], line[0].rstrip()[-1]) for line in islice(_FILLED_LINE.finditer(data, start), 50)]
    whole = sum(bytes(pair) in (b"{}", b"[]") for pair in ends)
    if whole and 2 * whole >= len(ends):
        return _read_lines(name, data if data.find(b"\n") >= 0 else bytes(data).replace(b"\r", b"\n"), start, options)
    collector = Collector(name, options)
    _read_document(data[start:].decode(), collector)
    return collector.part()


def _blocks(data: Bytes, start: int, size: int = 1 << 19) -> Iterator[tuple[int, int]]:
    """Spans of whole lines, small enough that a block's records are freed while still in the processor's cache."""
    while start < len(data):
        end = data.find(b"\n", start + size) + 1 or len(data)
        yield start, end
        start = end


def _read_lines(name: str, data: Bytes, start: int, options: Options) -> Part:
    blocks, firsts = list(_blocks(data, start)), [1]

    @lru_cache(maxsize=1)
    def lines_of(block: int) -> list[bytes]:
        return data[slice(*blocks[block])].removesuffix(b"\n").split(b"\n")

    def source(line: int) -> bytes:
        block = bisect(firsts, line) - 1
        return lines_of(block)[line - firsts[block]]

    collector = Collector(name, options, source)
    for block in progress(range(len(blocks)), "Reading"):
        lines = lines_of(block)
        numbers = list(range(firsts[-1], firsts[-1] + len(lines)))
        firsts.append(numbers[-1] + 1)
        try:
            values = list(map(orjson.loads, lines))
        except orjson.JSONDecodeError:
            found = [(n, value) for n, line in zip(numbers, lines, strict=True) for value in _line(n, line, collector)]
            numbers, values = [number for number, _ in found], [value for _, value in found]
        collector.add(values, numbers, [None] * len(values))
    return collector.part()


def _line(number: int, line: bytes, collector: Collector) -> list[Any]:
    """The values on one line: usually one, but joined files leave two."""
    try:
        return [orjson.loads(line)]
    except orjson.JSONDecodeError:
        text, values = line.decode().strip(), []
    position = len(text) - len(text.lstrip("\ufeff"))
    try:
        while position < len(text):
            value, position = _FORGIVING.raw_decode(text, position)
            values.append(value)
            position = _next(text, position)
    except (ValueError, RecursionError) as error:
        collector.skip(number, TOO_DEEP if isinstance(error, RecursionError) else BROKEN, text)
        return []
    return values


def _next(text: str, position: int) -> int:
    return _BETWEEN.match(text, position).end()  # type: ignore[union-attr]


def _read_document(text: str, collector: Collector) -> None:
    """Values that follow each other or stand in an array, however they are laid out."""
    batch: list[tuple[Any, int, str]] = []
    previous, line, faults = 0, 1, 0
    position = _next(text, 0)
    while position < len(text):
        line += text.count("\n", previous, position)
        try:
            value, end = _FORGIVING.raw_decode(text, position)
            batch.append((value, line, text[position:end]))
        except (ValueError, RecursionError) as error:
            cause = TOO_DEEP if isinstance(error, RecursionError) else BROKEN
            if (faults := faults + 1) > MAX_FAULTS:
                raise InputError(f"{collector.name}, line {line}: not JSON, as in {MAX_FAULTS} places before") from None
            indent = text[text.rfind("\n", 0, position) + 1 : position]
            # Go on at the next record as far indented, or after a stray line such as a comment.
            opening = f"{indent if indent.isspace() else ''}{{" if text[position] == "{" else ""
            end = text.find(f"\n{opening}", position) + 1 or len(text)
            collector.skip(line, cause, text[position:end].strip())
        previous, position = position, _next(text, end)
        if batch and (len(batch) == BATCH or position == len(text)):
            collector.add(*zip(*batch, strict=True))
            batch = []
