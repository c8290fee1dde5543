"""Paths like `user.name` into nested records, and the columns that they give."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, repeat
from typing import Any

import numpy as np
import pyarrow as pa

from helpers.posts.cells import as_arrow
from helpers.posts.shapes import HINTS, NAMES, PLAIN, SURE_NAMES, ZONE_NAMES, Shape
from helpers.posts.table import ReadOptions, plain

LEAF_DEPTH, LEAF_RECORDS, MAX_COLUMNS = 6, 50, 1000  # how far an unknown layout is searched for its columns


def dig(values: Sequence[Any], path: str) -> Sequence[Any]:
    """What each record has at a path."""
    for key in path.replace("[]", "").split("."):
        values = [
            value.get(key) if type(value) is dict else None if value is None else _step(value, key) for value in values
        ]
    return values


def _step(value: Any, key: str) -> Any:
    """In a list, a key picks the item of that position or `type`, or else goes on into every item."""
    if not isinstance(value, list | np.ndarray):
        return None
    if key.isdecimal():
        return value[int(key)] if int(key) < len(value) else None
    records = [item for item in value if isinstance(item, dict)]
    if picked := next((item for item in records if item.get("type") == key), None):
        return picked
    found = [item[key] for item in records if item.get(key) is not None]
    return [part for item in found for part in (item if isinstance(item, list) else [item])] or None


def leaves(value: Any, path: str = "", depth: int = LEAF_DEPTH) -> Iterator[str]:
    """The paths of a record's plain values."""
    if isinstance(value, dict):
        for key, inner in islice(value.items(), MAX_COLUMNS if depth else 0):
            yield from leaves(inner, f"{path}.{key}", depth - 1)
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        yield from (leaf for item in value[:3] for leaf in leaves(item, path, depth))
    elif path:
        yield path[1:]


def flatten(records: Sequence[dict], shape: Shape, options: ReadOptions) -> dict[str, pa.Array]:
    """The columns that a shape or the user may ask for; for an unknown layout, those that may be worth a choice."""
    keys = {plain(str(key)): key for key in [*records[0], *sorted(set().union(*records), key=str)]} if records else {}
    columns: dict[str, pa.Array] = {}
    tops: dict[str, list[Any]] = {}

    def add(path: str) -> bool:
        root, _, rest = (plain(path), "", "") if plain(path) in keys else path.partition(".")
        if (key := keys.get(plain(root))) is None:
            return False
        if (name := f"{key}.{rest}" if rest else str(key)) not in columns and len(columns) < MAX_COLUMNS:
            top = tops[key] = tops.get(key) or list(map(dict.get, records, repeat(key)))
            values = dig(top, rest) if rest else top
            column = as_arrow(values)
            if column.null_count < len(column) or (not rest and {dict, list}.isdisjoint(map(type, values))):
                columns[name] = column
        return name in columns

    for path in [*options.columns.values(), *options.keep, *ZONE_NAMES]:
        add(str(path))
    for role in dict.fromkeys([*shape.paths, *NAMES]):
        if not sum(map(add, re.findall(r"[^\s{}#/]+", shape.paths.get(role, "")))):
            for name in NAMES.get(role, []):
                add(name)
    if shape is PLAIN:
        known = all(not keys.keys().isdisjoint(map(plain, names)) for names in (SURE_NAMES["text"], NAMES["time"]))
        nested = [leaf for record in records[: 3 if known else LEAF_RECORDS] for leaf in leaves(record)]
        nested = [leaf for leaf in nested if not known or re.search(HINTS["user"], plain(leaf))]
        for path in dict.fromkeys([*map(str, keys.values()), *nested]):
            add(path)
    return columns
