"""Decoded JSON values -> tables: posts found within pages, wrappers and threads, and grouped by shape."""

import json
import re
import reprlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np
import orjson

from helpers.posts.cells import cell_text
from helpers.posts.columns import DATE, is_prose, suggests
from helpers.posts.paths import dig, flatten, leaves
from helpers.posts.shapes import (
    ASIDES,
    INCLUDED_POSTS,
    NO_POST,
    NOTICE_PATHS,
    PAGE_KEYS,
    PLAIN,
    REFERENCES,
    REPLIES,
    SHAPES,
    Shape,
)
from helpers.posts.table import BROKEN_ROWS, ReadOptions, Table, plain

MAX_DEPTH = 200  # of a post within its page; a reply on Reddit lies five levels below its parent
Records = list[tuple[Shape, Any]]


class _Keys(NamedTuple):
    """A record's keys, sorted by what their names say."""

    texts: list  # named like a text
    loose: list  # not named like anything else, so they may hold a text
    times: list
    ids: list
    inner: list  # may hold posts
    replies: list


class RecordReader:
    """Finds the posts in one file's JSON values. A post has a platform's shape, or else a text and a time."""

    def __init__(self, file: str, options: ReadOptions) -> None:
        self.file, self.options, self.count = file, options, 0
        self.names = {role: set(map(plain, options.names(role))) for role in ("id", "time", "text")}
        self.text_path = options.columns.get("text", "")
        self.keys = lru_cache(maxsize=1024)(self._keys)

    def tables(
        self, values: Sequence[Any], lines: Sequence[int], contents: Callable[[], Sequence], known: Shape | None = None
    ) -> Iterator[Table]:
        """The records in the file's next values, as one table for each shape, which is detected unless `known`.

        In place of a value that could not be decoded stands the shape of its skip. `contents` gives the values as the
        file has them, and is called only if a row is skipped.
        """
        records, origins = values, np.arange(len(values))
        if list in map(type, values):
            lists = [value if type(value) is list else [value] for value in values]
            records, origins = list(chain(*lists)), np.repeat(origins, list(map(len, lists)))
        shapes = [known] * len(records) if known else self._shapes_by_keys(records)
        if shapes is None:
            found = list(map(self._all, records))
            shapes, records = [shape for shape, _ in chain(*found)], [record for _, record in chain(*found)]
            origins = np.repeat(origins, list(map(len, found)))
        # Of a value with several records, a skip shows only its own.
        parts = {at: _dump(records[at]) for at in np.flatnonzero(np.bincount(origins)[origins] > 1).tolist()}

        def locate(members: np.ndarray, positions: np.ndarray) -> Iterator[tuple[int, str]]:
            wholes = contents()
            for member in members[positions].tolist():
                content = parts.get(member) or wholes[origins[member]]
                text = cell_text(content if isinstance(content, str | bytes) else _dump(content))
                yield lines[origins[member]], (text or "").strip()

        first, self.count, each = self.count + 1, self.count + len(records), np.fromiter(shapes, object)
        for shape in dict.fromkeys(shapes):
            members = np.flatnonzero(each == shape)
            alike = [records[member] for member in members.tolist()]
            columns = flatten(alike, shape, self.options) if shape.paths or not shape.skip else {}
            own = [key for key in columns if "." not in key] if shape is PLAIN else []
            unread = list(leaves(alike[0]))
            yield Table(self.file, first + members, columns, partial(locate, members), shape, own, unread, ragged=True)

    def _shapes_by_keys(self, values: Sequence[Any]) -> list[Shape] | None:
        """The shapes of the usual batch, with one post in each value, which its keys alone tell. None for others."""
        if set(map(type, values)) - {dict}:
            return None
        layouts = list(map(tuple, values))
        shapes = {keys: self._own_shape(record) for keys, record in dict(zip(layouts, values, strict=True)).items()}
        places = (self.keys(k).inner if shape is PLAIN else self.keys(k).replies for k, shape in shapes.items())
        below = chain.from_iterable(map(dict.get, values, repeat(key)) for key in set().union(*places))
        flat = all(shapes.values()) and {dict, list}.isdisjoint(map(type, below))
        return [shapes[keys] or PLAIN for keys in layouts] if flat else None

    def _own_shape(self, record: dict) -> Shape | None:
        """The shape of all records with the keys of this one, if no value can make a difference."""
        for shape, terms in _candidates(tuple(record)):
            return None if terms or shape.opens else shape
        return PLAIN if self._is_post(record) else None

    def _all(self, value: Any) -> Records:
        """The rows that one value gives: at least one, so that nothing goes uncounted."""
        if not isinstance(value, dict | list):
            return [(value if isinstance(value, Shape) else BROKEN_ROWS, value)]
        if records := self._within(value, 0, listed=False):
            if len(records) > 1 and any(shape is not PLAIN and not shape.skip for shape, _ in records):
                return [(NO_POST if shape is PLAIN else shape, record) for shape, record in records]
            return records
        if isinstance(value, list):
            return [(NO_POST, value)]
        texts = self.keys(tuple(value)).texts
        if texts and all(type(column) is dict and column for column in value.values()):  # as pandas writes a table
            return [(PLAIN, {name: column.get(row) for name, column in value.items()}) for row in value[texts[0]]]
        notice = any(dig([value], path) != [None] for path in NOTICE_PATHS) or [] in map(value.get, PAGE_KEYS)
        return [(NO_POST if notice and not self._has_time(value) else PLAIN, value)]

    def _within(self, value: Any, depth: int, *, listed: bool = False, sure: bool = False) -> Records:
        """The records in a value. Unless `sure`, an item of a list also counts if it has only a text or a time."""
        if depth > MAX_DEPTH:
            return [(BROKEN_ROWS, value)]
        if type(value) is list:
            items = [item for item in value if type(item) in (dict, list)]
            found = [self._within(item, depth + 1, listed=True, sure=sure) for item in items]
            pairs = zip(found, items, strict=True) if any(found) else ()
            return [record for records, item in pairs for record in records or [(NO_POST, item)]]
        if type(value) is not dict:
            return []
        keys = self.keys(tuple(value))

        def below(names: Iterable[Any], *, sure: bool = True) -> Records:
            return [record for name in names for record in self._within(value[name], depth + 1, sure=sure)]

        shape = next((shape for shape, terms in _candidates(tuple(value)) if _meets(value, terms)), None)
        if shape and shape.opens:
            (post,) = dig([value], shape.opens)
            with suppress(ValueError, RecursionError):
                post = json.loads(post) if type(post) is str else post
            return self._within(post, depth + 1, listed=True) or [(BROKEN_ROWS, value)]
        if shape:
            return [(shape, value), *below(keys.replies)]
        if "includes" in value and "data" in value:
            value = value | {"data": _with_includes(value["data"], value["includes"])}
        if self._is_post(value):
            # A page may have a title or a message and a time too, but it has no id.
            page = below(k for k in keys.inner if k not in keys.replies and (type(value[k]) is list or not keys.ids))
            return ([(PLAIN, value)] if keys.ids or not page else []) + page + below(keys.replies)
        timed = self._has_time(value)
        records = below(keys.inner, sure=sure or (timed and (listed or bool(keys.texts))))
        if not (records or timed or sure):  # a page may have its posts under a key like "user"
            records = below(key for key in value if key not in keys.inner)
        return records or ([(PLAIN, value)] if listed and not sure and (keys.texts or timed) else [])

    def _keys(self, keys: tuple) -> _Keys:
        names = {key: plain(str(key)) for key in keys}
        inner = [key for key, name in names.items() if not re.search(ASIDES, name)]
        return _Keys(
            texts=[key for key, name in names.items() if name in self.names["text"]],
            loose=[key for key, name in names.items() if suggests(name, "text") >= 0],
            times=[key for key, name in names.items() if name in self.names["time"] or suggests(name, "time") > 0],
            ids=[key for key, name in names.items() if name in self.names["id"]],
            inner=inner,
            replies=[key for key in inner if re.search(REPLIES, names[key])],
        )

    def _is_post(self, record: dict) -> bool:
        if "." in self.text_path and dig([record], self.text_path) != [None]:
            return True
        keys = self.keys(tuple(record))
        named = any(type(record[key]) is str for key in keys.texts)
        return (named or any(is_prose(record[key], str(key)) for key in keys.loose)) and self._has_time(record)

    def _has_time(self, record: dict) -> bool:
        if any(type(record[key]) in (str, int, float, dict) for key in self.keys(tuple(record)).times):
            return True
        return any(type(value) is str and DATE.fullmatch(value[:80]) for value in record.values())


@lru_cache(maxsize=1024)
def _candidates(keys: tuple) -> list[tuple[Shape, list[tuple[str, str]]]]:
    """The marks that a record with these keys may meet, each with its terms that look below the keys."""
    names, found = {plain(str(key)) for key in keys}, []
    for shape in SHAPES:
        for mark in shape.marks:
            terms = [term.partition("=")[::2] for term in mark.split()]
            if all(plain(path).partition(".")[0] in names for path, _ in terms):
                found.append((shape, [(path, pattern) for path, pattern in terms if pattern or "." in path]))
    return found


def _meets(record: dict, terms: list[tuple[str, str]]) -> bool:
    for path, pattern in terms:
        (value,) = dig([record], path)
        if value is None or (pattern and not (type(value) is str and re.fullmatch(pattern, value))):
            return False
    return True


def _with_includes(data: Any, includes: Any) -> list[Any]:
    """X's posts with their authors and the posts that they refer to, which a page lists apart."""

    def dicts(record: Any, *keys: str) -> list[dict]:
        lists = [record[key] for key in keys if isinstance(record, dict) and isinstance(record.get(key), list)]
        return [item for items in lists for item in items if isinstance(item, dict)]

    users, posts = ({str(i.get("id")): i for i in dicts(includes, *keys)} for keys in (["users"], INCLUDED_POSTS))

    def with_author(post: dict) -> dict:
        author = users.get(str(post.get("author_id")))
        return post | {"author": author} if author else post

    def whole(post: dict) -> dict:
        references = [with_author(posts.get(str(item.get("id")), {})) | item for item in dicts(post, *REFERENCES)]
        return with_author(post) | {next((key for key in REFERENCES if key in post), REFERENCES[0]): references}

    return [whole(post) if isinstance(post, dict) else post for post in (data if isinstance(data, list) else [data])]


def _dump(value: Any) -> bytes:
    with suppress(orjson.JSONEncodeError):  # half an emoji, or nested very deeply
        return bytes(memoryview(orjson.dumps(value, default=str)))  # a copy, as orjson's own reserves kilobytes
    return reprlib.repr(value).encode(errors="replace")
