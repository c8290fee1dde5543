"""Decoded JSON values -> tables: pages and wrappers opened, notices set aside, records grouped by shape."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson

from helpers.posts.shapes import ENVELOPES, NAMES, NOTICES, PLAIN, SHAPES, Shape, has_marks, plain
from helpers.posts.table import BROKEN, Options, Part, Skip, Table, cell_text, dig

BATCH = 1000  # records decoded at a time; only the needed values outlive their batch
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

    def table(self) -> Table:
        size = len(self.lines)
        columns = {name: values + [None] * (size - len(values)) for name, values in self.columns.items()}

        def locate(positions: np.ndarray) -> list[tuple[int, str]]:
            return [(self.lines[position], _content(self.contents[position])) for position in positions]

        return Table(size, list(self.found), columns, locate, self.shape)


class Collector:
    """Gathers batches of decoded values into one `Part`."""

    def __init__(self, name: str, options: Options) -> None:
        self.name = name
        self.skipped: list[Skip] = []
        self.groups: dict[str, _Group] = {}
        self.text_keys = {plain(key) for key in NAMES["text"] + options.names("text")}
        self.text_roots = {plain(key).partition(".")[0] for key in options.names("text") if "." in key}
        self.paths: dict[str, set[tuple[str, ...]]] = {}  # plain top-level key -> the ways down from it
        for path in options.paths:
            key, *steps = path.split(".")
            self.paths.setdefault(plain(key), set()).add(tuple(steps))
            self.paths.setdefault(plain(path), set()).add(())

    def skip(self, line: int, cause: str, content: Any) -> None:
        self.skipped.append(Skip(self.name, line, cause, _content(content)))

    def add(self, values: Sequence[Any], lines: Sequence[int], contents: Sequence[Any]) -> None:
        """Take values with their line numbers, and what to show for each should it be skipped."""
        if not self._all_posts(values):
            rows = [row for item in zip(values, lines, contents, strict=True) for row in self._open(*item)]
            values, lines, contents = ([row[i] for row in rows] for i in range(3))
        keys = {plain(str(key)) for key in set().union(*values)}
        shapes = [shape for shape in SHAPES if has_marks(shape, keys)]
        members: dict[int, Sequence[int]] = {0: range(len(values))}
        if shapes:
            layouts: dict[frozenset, list[int]] = {}
            for position, record in enumerate(values):
                layouts.setdefault(frozenset(record), []).append(position)
            members = {}
            for layout, positions in layouts.items():
                keys = {plain(str(key)) for key in layout}
                index = next((i for i, shape in enumerate(shapes) if has_marks(shape, keys)), len(shapes))
                members.setdefault(index, []).extend(positions)  # type: ignore[attr-defined]
        for index, chosen in members.items():
            shape = [*shapes, PLAIN][index]
            picked = (items if len(members) == 1 else [items[i] for i in chosen] for items in (values, lines, contents))
            self.groups.setdefault(shape.name, _Group(shape)).add(*picked, self.paths)  # type: ignore[call-arg]

    def part(self) -> Part:
        return Part(self.name, [group.table() for group in self.groups.values() if group.lines], self.skipped)

    def _all_posts(self, values: Sequence[Any]) -> bool:
        """The usual batch, told at little cost: every record has its text under the same key."""
        if set(map(type, values)) != {dict}:
            return False
        key = self._text_key(values[0])
        return key is not None and {type(record.get(key)) for record in values} == {str}

    def _text_key(self, record: dict) -> Any:
        return next(
            (key for key, value in record.items() if isinstance(value, str) and plain(str(key)) in self.text_keys), None
        )

    def _open(self, value: Any, line: int, content: Any, depth: int = 0) -> Iterator[tuple[dict, int, Any]]:
        """The records in a value, which may be a record, a wrapper, a page or a list."""
        if not isinstance(value, dict | list) or depth > WRAPPER_DEPTH:
            self.skip(line, BROKEN, content)
        elif isinstance(value, list):
            for item in value:
                yield from self._open(item, line, item, depth + 1)
        elif self._text_key(value) is not None or not self.text_roots.isdisjoint(plain(str(key)) for key in value):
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


def _notice(record: dict) -> str | None:
    for key, path, pattern, cause in NOTICES:
        if key in record and (value := dig(record, path.split("."))) is not None:
            if re.fullmatch(pattern, value if isinstance(value, str) else ""):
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

    return [
        whole(tweet) if isinstance(tweet, dict) else tweet for tweet in (data if isinstance(data, list) else [data])
    ]


def _content(content: Any) -> str:
    if isinstance(content, str | bytes):
        return (cell_text(content) or "").strip()
    try:
        return orjson.dumps(content, default=str).decode()
    except orjson.JSONEncodeError:
        import reprlib

        return reprlib.Repr().repr(content)
