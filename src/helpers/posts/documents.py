"""JSON, JSON Lines, the X archive's JavaScript and RSS -> decoded values with their line numbers."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from typing import Any

import orjson

from helpers.core.errors import InputError
from helpers.posts.files import Bytes
from helpers.posts.records import Found, RecordFinder, tabulate_records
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
    start, finder, numbers = _START.match(data).end(), RecordFinder(options), count(1)  # type: ignore[union-attr]
    ends = [(data[line.start()], line[0].rstrip()[-1]) for line in islice(_FILLED_LINE.finditer(data, start), 50)]
    if ends and 2 * sum(bytes(pair) in (b"{}", b"[]") for pair in ends) >= len(ends):
        blocks = _lines(data if data.find(b"\n") >= 0 else bytes(data).replace(b"\r", b"\n"), start, finder)
    else:
        blocks = _document(name, data[start:].decode(), finder)
    for found in blocks:
        yield from tabulate_records(name, found, numbers, options)


def decode_lines(texts: Sequence[Any], lines: Sequence[int], contents: Sequence[Any], finder: RecordFinder) -> Found:
    """The records on some lines, of which those that are not bytes are decoded already."""
    try:
        return finder.find([orjson.loads(text) if type(text) is bytes else text for text in texts], lines, contents)
    except orjson.JSONDecodeError:
        each = zip(map(_decoded, texts), lines, contents, strict=True)
    rows = [(value, line, content) for values, line, content in each for value in values]
    return finder.find(*zip(*rows, strict=True)) if rows else Found()


def _decoded(text: Any) -> list[Any]:
    """The values on one line: usually one, but joined files leave two."""
    with suppress(orjson.JSONDecodeError):
        return [orjson.loads(text) if type(text) is bytes else text]
    try:
        return [value for _, _, value in _values(text.decode(errors="replace"))]
    except (ValueError, RecursionError) as error:
        return [TOO_DEEP if isinstance(error, RecursionError) else BROKEN_ROWS]


def _lines(data: Bytes, start: int, finder: RecordFinder) -> Iterator[Found]:
    line = 1
    while start < len(data):
        stop = data.find(b"\n", start + BLOCK) + 1 or len(data)
        texts = data[start:stop].removesuffix(b"\n").split(b"\n")
        # A row is shown from the file's own bytes, so that a large file's lines need not stay in memory.
        found = decode_lines(texts, range(line, line + len(texts)), [None] * len(texts), finder)
        found.source = line, memoryview(data)[start:stop]
        yield found
        start, line = stop, line + len(texts)


def _values(text: str) -> Iterator[tuple[int, int, Any]]:
    """The values that follow each other or stand in an array, with where each starts and stops."""
    stop = 0
    while (start := _BETWEEN.match(text, stop).end()) < len(text):  # type: ignore[union-attr]
        value, stop = _DECODER.raw_decode(text, start)
        yield start, stop, value


def _document(name: str, text: str, finder: RecordFinder) -> Iterator[Found]:
    block, line, previous, first = list[tuple[Any, int, str]](), 1, 0, 0
    try:
        for start, stop, value in _values(text):
            line, previous = line + text.count("\n", previous, start), start
            block.append((value, line, text[start:stop]))
            if stop - first > BLOCK:
                yield finder.find(*zip(*block, strict=True))
                block, first = [], stop
    except json.JSONDecodeError as error:
        raise InputError(f"{name}, line {error.lineno}: the JSON is damaged or cut off ({error.msg})") from None
    except RecursionError:
        raise InputError(f"{name}, after line {line}: {TOO_DEEP.skip}") from None
    if block:
        yield finder.find(*zip(*block, strict=True))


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
    found = Found()
    for item in root.iter("{*}item", "{*}entry"):
        found.add(FEED, children(item), item.sourceline, etree.tostring(item, encoding="utf-8"))
    yield from tabulate_records(name, found, count(1), options)
