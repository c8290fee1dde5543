"""JSON, JSON Lines, the X archive's JavaScript and RSS -> decoded values with their line numbers."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import orjson

from helpers.core.errors import InputError
from helpers.posts.files import Bytes
from helpers.posts.records import RecordReader
from helpers.posts.shapes import FEED, Shape
from helpers.posts.table import BROKEN_ROWS, ReadOptions, Table

BLOCK = 1 << 19  # bytes decoded at a time; only the needed values outlive their block
TOO_DEEP = Shape("unreadable", skip="JSON nested too deeply")

_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*+window\.[\w.]++\s*+=)?")
_FILLED_LINE = re.compile(rb"\S[^\r\n]*+")
_BETWEEN = re.compile(r"[\s,;\[\]\ufeff]*+")
_DECODER = json.JSONDecoder(strict=False)  # takes NaN, half an emoji and a raw tab, which orjson refuses


def looks_like_json(name: str, data: Bytes) -> bool:
    named = re.search(r"(?i)\.(js|json|jsonl|ndjson)(\.(gz|bz2|xz|zst))?$", name)
    return bool(named or re.match(_START.pattern + rb'\s*+(?:\[\s*+)*+(?:\{\s*+["}]|\]\s*\Z)', data))


def looks_like_feed(data: Bytes) -> bool:
    return bool(re.match(rb"(?s)(\xef\xbb\xbf)?\s*+(<[?!].*)?<(rss|feed|rdf:RDF)\b", data[:4000]))


def read_json(name: str, data: Bytes, options: ReadOptions) -> Iterator[Table]:
    start, reader = _START.match(data).end(), RecordReader(name, options)  # type: ignore[union-attr]
    ends = [(data[line.start()], line[0].rstrip()[-1]) for line in islice(_FILLED_LINE.finditer(data, start), 50)]
    if ends and 2 * sum(bytes(pair) in (b"{}", b"[]") for pair in ends) >= len(ends):
        return _lines(data if data.find(b"\n") >= 0 else bytes(data).replace(b"\r", b"\n"), start, reader)
    return _document(data[start:].decode(), reader)


def decode_line(line: bytes) -> Any:
    """The value on a line, or a list of several as joined files leave them, or the shape of the line's skip."""
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        try:
            return [value for _, _, value in _values(line.decode(errors="replace"))]
        except (ValueError, RecursionError) as error:
            return TOO_DEEP if isinstance(error, RecursionError) else BROKEN_ROWS


def _lines(data: Bytes, start: int, reader: RecordReader) -> Iterator[Table]:
    def split(start: int, stop: int) -> list[bytes]:
        return data[start:stop].removesuffix(b"\n").split(b"\n")

    line = 1
    while start < len(data):
        stop = data.find(b"\n", start + BLOCK) + 1 or len(data)
        values = list(map(decode_line, split(start, stop)))
        yield from reader.tables(values, range(line, line + len(values)), partial(split, start, stop))
        start, line = stop, line + len(values)


def _values(text: str) -> Iterator[tuple[int, int, Any]]:
    """The values that follow each other or stand in an array, with where each starts and stops."""
    stop = 0
    while (start := _BETWEEN.match(text, stop).end()) < len(text):  # type: ignore[union-attr]
        value, stop = _DECODER.raw_decode(text, start)
        yield start, stop, value


def _document(text: str, reader: RecordReader) -> Iterator[Table]:
    values, lines, contents = list[Any](), list[int](), list[str]()
    line, previous, first = 1, 0, 0
    try:
        for start, stop, value in _values(text):
            line, previous = line + text.count("\n", previous, start), start
            values.append(value)
            lines.append(line)
            contents.append(text[start:stop])
            if stop - first > BLOCK:
                yield from reader.tables(values, lines, contents.copy)
                values, lines, contents, first = [], [], [], stop
    except json.JSONDecodeError as error:
        cause = f"the JSON is damaged or cut off ({error.msg})"
        raise InputError(f"{reader.file}, line {error.lineno}: {cause}") from None
    except RecursionError:
        raise InputError(f"{reader.file}, after line {line}: {TOO_DEEP.skip}") from None
    yield from reader.tables(values, lines, contents.copy)


def read_feed(name: str, data: Bytes, options: ReadOptions) -> Iterator[Table]:
    """The items of an RSS or Atom feed."""
    from lxml import etree

    def fields(element: Any) -> Any:
        if not len(element) or (element.text or "").strip() or element.get("type") == "xhtml":
            return "".join(element.itertext()) or element.get("href")
        return children(element)

    def children(element: Any) -> dict[str, Any]:
        return {etree.QName(child).localname: fields(child) for child in element.iterchildren("*", reversed=True)}

    try:
        root = etree.fromstring(bytes(data).strip(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"{name}, line {error.lineno}: the XML is damaged ({error.msg})") from None
    items = list(root.iter("{*}item", "{*}entry"))
    lines, contents = [item.sourceline for item in items], [etree.tostring(item, encoding="utf-8") for item in items]
    return RecordReader(name, options).tables(list(map(children, items)), lines, contents.copy, FEED)
