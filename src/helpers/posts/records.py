"""Decoded JSON values -> tables: pages and wrappers opened, notices set aside, records grouped by shape."""

import json
import re
import reprlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import orjson

from helpers.posts.shapes import ENVELOPES, NAMES, NOTICES, PLAIN, Shape, plain
from helpers.posts.table import BROKEN, Options, Part, Skip, Table, cell_text, dig, shape_of

WRAPPER_DEPTH = 8


@dataclass
class _Group:
    """The records of one shape."""

    shape: Shape
    found: dict[str, None] = field(default_factory=dict)
    columns: dict[str, list[Any]] = field(default_factory=dict)
    lines: list[int] = field(default_factory=list)
    contents: list[Any] = field(default_factory=list)

    def add(self, records: Sequence[dict], lines: Sequence[int], contents: Sequence[Any], paths: dict) -> None:
        keys = sorted(set().union(*records), key=str)
        self.found.update(dict.fromkeys(map(str, keys)))
        for key in keys:
            if wanted := paths.get(plain(str(key))):
                top = [record.get(key) for record in records]
                nested = not {dict, list}.isdisjoint(map(type, top))
                for steps in wanted:
                    if steps and not nested:
                        continue
                    values = [dig(value, steps) for value in top] if steps else top
                    if nested and not steps:
                        values = list(map(cell_text, top))
                    if values.count(None) < len(values) or not nested:
                        column = self.columns.setdefault(".".join([str(key), *steps]), [])
                        column += [None] * (len(self.lines) - len(column)) + values
        self.lines += lines
        self.contents += contents

    def table(self, show: Callable[[int, Any], str]) -> Table:
        size = len(self.lines)
        columns = {name: values + [None] * (size - len(values)) for name, values in self.columns.items()}
        lines, contents = self.lines, self.contents

        def locate(positions: np.ndarray) -> list[tuple[int, str]]:
            return [(lines[position], show(lines[position], contents[position])) for position in positions]

        return Table(size, list(self.found), columns, locate, self.shape)


class Collector:
    """Gathers batches of decoded values into one `Part`. `source` gives back a line of the file from its number."""

    def __init__(self, name: str, options: Options, source: Callable[[int], bytes] | None = None) -> None:
        self.name, self.source = name, source
        self.skipped: list[Skip] = []
        self.groups: dict[str, _Group] = {}
        self.text_keys = {plain(key) for key in NAMES["text"] + options.names("text")}
        self.time_keys = {plain(key) for key in options.names("time")}
        self.text_roots = {key.partition(".")[0] for key in options.names("text") if "." in key}
        self.paths: dict[str, set[tuple[str, ...]]] = {}  # plain top-level key -> the ways down from it
        for path in options.paths:
            key, *steps = path.split(".")
            self.paths.setdefault(plain(key), set()).add(tuple(steps))
            self.paths.setdefault(plain(path), set()).add(())

    def skip(self, line: int, cause: str, content: Any) -> None:
        self.skipped.append(Skip(self.name, line, cause, self._show(line, content)))

    def add(self, values: Sequence[Any], lines: Sequence[int], contents: Sequence[Any]) -> None:
        """Take values with their line numbers, and what to show for each should it be skipped (None: its line)."""
        if not self._all_posts(values):
            rows = [row for item in zip(values, lines, contents, strict=True) for row in self._open(*item)]
            values, lines, contents = [row[0] for row in rows], [row[1] for row in rows], [row[2] for row in rows]
        if shape_of(map(str, set().union(*values))) is PLAIN:
            self._group(PLAIN).add(values, lines, contents, self.paths)
            return
        members: dict[str, list[int]] = {}
        for position, record in enumerate(values):
            members.setdefault(self._group(_record_shape(frozenset(record))).shape.name, []).append(position)
        for name, chosen in members.items():
            picked = [values[i] for i in chosen], [lines[i] for i in chosen], [contents[i] for i in chosen]
            self.groups[name].add(*picked, self.paths)

    def part(self) -> Part:
        tables = [group.table(self._show) for group in self.groups.values() if group.lines]
        self.groups = {}
        return Part(self.name, tables, self.skipped)

    def _group(self, shape: Shape) -> _Group:
        return self.groups.get(shape.name) or self.groups.setdefault(shape.name, _Group(shape))

    def _show(self, line: int, content: Any) -> str:
        if content is None and self.source:
            content = self.source(line)
        return (cell_text(content if isinstance(content, str | bytes) else _dump(content)) or "").strip()

    def _all_posts(self, values: Sequence[Any]) -> bool:
        """The usual batch, told at little cost: every record has its text under the same key."""
        if set(map(type, values)) != {dict}:
            return False
        key = self._text_key(values[0])
        return key is not None and {type(record.get(key)) for record in values} == {str}

    def _text_key(self, record: dict) -> Any:
        """The key of a post's text. A page may have a title or a message too, but has no time."""
        pages = any(isinstance(record.get(key), list) for key in ENVELOPES)
        if pages and self.time_keys.isdisjoint(plain(str(key)) for key in record):
            return None
        texts = (key for key, value in record.items() if isinstance(value, str))
        return next((key for key in texts if plain(str(key)) in self.text_keys), None)

    def _open(self, value: Any, line: int, content: Any, depth: int = 0) -> Iterator[tuple[dict, int, Any]]:
        """The records in a value, which may be a record, a wrapper, a page or a list."""
        if not isinstance(value, dict | list) or depth > WRAPPER_DEPTH:
            self.skip(line, BROKEN, content)
        elif isinstance(value, list):
            for item in value:
                yield from self._open(item, line, _dump(item), depth + 1)
        elif self._text_key(value) is not None or any(root in value for root in self.text_roots):
            yield value, line, content
        elif (inner := self._inside(value)) is not None:
            yield from self._open(inner, line, content, depth + 1)
        elif cause := _notice(value):
            self.skip(line, cause, content)
        else:
            yield value, line, content

    def _inside(self, record: dict) -> Any:
        """What a page or wrapper holds, or None if the record is neither."""
        for key in ENVELOPES:
            if isinstance(inner := record.get(key), dict | list):
                return _with_includes(inner, record["includes"]) if "includes" in record else inner
        for key, inner in record.items():
            if isinstance(inner, list) and inner and isinstance(inner[0], dict):
                if key != "errors" and len(record) < 8 and self._text_key(inner[0]) is not None:
                    return inner
            elif plain(str(key)) in self.text_keys and all(isinstance(column, dict) for column in record.values()):
                return [{name: column.get(row) for name, column in record.items()} for row in inner]  # pandas' to_json
        return None


@lru_cache(maxsize=1024)
def _record_shape(keys: frozenset) -> Shape:
    return shape_of(map(str, keys))


def _notice(record: dict) -> str | None:
    for key, path, pattern, cause in NOTICES:
        value = dig(record, path.split(".")) if key in record else None
        if value is not None and re.fullmatch(pattern, value if isinstance(value, str) else ""):
            return cause
    return None


def _with_includes(data: Any, includes: Any) -> list[Any]:
    """Twitter v2 tweets with their authors and the tweets that they refer to, which a page lists apart."""

    def dicts(items: Any) -> list[dict]:
        return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []

    users, tweets = ({str(item.get("id")): item for item in dicts(dig(includes, [key]))} for key in ("users", "tweets"))

    def with_author(tweet: dict) -> dict:
        author = users.get(str(tweet.get("author_id")))
        return tweet | {"author": author} if author else tweet

    def whole(tweet: dict) -> dict:
        references = [
            with_author(tweets.get(str(item.get("id")), {})) | item for item in dicts(tweet.get("referenced_tweets"))
        ]
        return with_author(tweet) | {"referenced_tweets": references}

    page = data if isinstance(data, list) else [data]
    return [whole(tweet) if isinstance(tweet, dict) else tweet for tweet in page]


def _dump(value: Any) -> bytes:
    try:
        return bytes(memoryview(orjson.dumps(value, default=str)))  # a copy, as orjson's own reserves kilobytes
    except orjson.JSONEncodeError:  # half an emoji, or nested very deeply
        with suppress(TypeError, ValueError, RecursionError):
            return json.dumps(value, default=str).encode()
        return reprlib.repr(value).encode()
