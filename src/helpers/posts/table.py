"""What every format is turned into, and the options that say how to read it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.errors import InputError
from helpers.core.parallel import row_blocks
from helpers.posts.shapes import NAMES, PLAIN, SHAPES, Shape, has_marks, plain

HEADER_SEARCH = 100  # rows in which the header is looked for
TEXT = pa.large_string()
BROKEN = "broken line"


class Skip(NamedTuple):
    file: str
    line: int
    cause: str
    content: str


@dataclass
class Table:
    """Rows of one shape, with their values as the file has them."""

    size: int
    found: list[str]  # every column's name
    columns: dict[str, Any]  # those that may be needed: name -> Arrow array or list
    locate: Callable[[np.ndarray], Iterable[tuple[int, str]]]  # row positions -> (line, content); asked only for skips
    shape: Shape


@dataclass
class Part:
    """A file, a member of an archive or a sheet."""

    name: str
    tables: list[Table] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    optional: bool = False  # found beside others rather than named by the user, so it need not hold posts


@dataclass(frozen=True)
class Options:
    timezone: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    dayfirst: bool | None = None

    def __post_init__(self) -> None:
        if unknown := sorted(self.columns.keys() - NAMES.keys()):
            raise InputError(f"the posts table has no column {unknown[0]!r}; it has {', '.join(NAMES)}")

    def names(self, role: str) -> list[str]:
        """The names that a column of the posts table may have in the file."""
        return [str(self.columns[role])] if role in self.columns else NAMES[role]

    @cached_property
    def paths(self) -> list[str]:
        """Every name or path that some shape may ask for."""
        paths = [name for role in NAMES for name in self.names(role)]
        for shape in SHAPES:
            paths += " ".join(shape.paths.values()).split() + re.findall(r"\{(.+?)\}", shape.id_template)
        return list(dict.fromkeys(paths))

    def needed(self, names: Sequence[str], file: str) -> dict[str, int]:
        """Name -> position, for the columns of a header that may be needed."""
        known = set(map(plain, self.paths))
        for role in ("time", "text"):
            if twice := [name for name in self.names(role) if names.count(name) > 1]:
                raise InputError(f"{file}: two columns are called {twice[0]!r}; rename one")
        return {name: names.index(name) for name in names if plain(name) in known}

    def header(self, rows: Sequence[Sequence[str]]) -> int:
        """Position of the header among a file's first rows: the first row that names the most columns."""
        roles = [set(map(plain, self.names(role))) for role in NAMES]
        cells = [{plain(cell) for cell in row if len(cell) < 200} - {""} for row in rows]
        scores = [sum(not role.isdisjoint(row) for role in roles) for row in cells]
        if not any(scores):  # then the first row of several cells, so that the error lists names and not a title
            scores = [min(len(row), 2) for row in cells]
        return scores.index(max(scores))


def shape_of(names: Iterable[str]) -> Shape:
    keys = {plain(name).partition(".")[0] for name in names}
    return next((shape for shape in SHAPES if has_marks(shape, keys)), PLAIN)


def dig(value: Any, path: Iterable[str]) -> Any:
    """Follow a path into a record. In a list, a step picks the item of that `type`, as Twitter lists references."""
    for key in path:
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list | np.ndarray):
            value = next((item for item in value if isinstance(item, dict) and item.get("type") == key), None)
        else:
            return None
    return value


def cell_text(value: Any) -> str | None:
    """One value of any type as text. Containers and missing values have none."""
    if isinstance(value, str):
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # an emoji cut in half
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, dict):  # MongoDB writes {"$date": ...} and {"$numberLong": ...}
        value = dig(value, ["$date"]) or value
        inner = (value.get("$numberLong") or value.get("$oid")) if isinstance(value, dict) else value
        return str(inner) if isinstance(inner, str | int) else None
    return None if isinstance(value, list | tuple | np.ndarray) or pd.isna(value) else str(value)


def as_text(values: Any) -> pa.Array:
    """An Arrow array or a list of anything as one array of text."""
    if isinstance(values, pa.ChunkedArray | pa.Array):
        if values.type in (TEXT, pa.string(), pa.null()) or pa.types.is_integer(values.type):
            values = values.cast(TEXT)
            if isinstance(values, pa.Array):
                return values
            return values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()
        values = values.to_pylist()
    try:
        return pa.array(values, TEXT)
    except (pa.ArrowException, UnicodeError):
        return pa.array(map(cell_text, values), TEXT, size=len(values))


def text_bytes(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """An array of text as NumPy sees it: (n + 1,) places where the values start, and their bytes end to end."""
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    return starts - starts[0], np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]


def find_bytes(codes: np.ndarray, signs: bytes) -> np.ndarray:
    """Where any of a few bytes stand. Going by blocks keeps the comparisons within the processor's cache."""
    found = [
        block.start + np.flatnonzero(reduce(or_, (codes[block] == sign for sign in signs)))
        for block in row_blocks(len(codes), 1 << 18)
    ]
    return np.concatenate([np.zeros(0, np.int64), *found])


def flags(mask: pa.Array) -> np.ndarray:
    """An Arrow mask as a NumPy one, false where missing."""
    return np.array(mask.fill_null(False))


def patch(values: pa.Array, mask: np.ndarray, change: Callable[[Any], Any]) -> pa.Array:
    """Apply a Python function to the few values that need it."""
    if not mask.any():
        return values
    changed = pa.array([change(value) for value in values.filter(mask).to_pylist()], values.type)
    return pc.replace_with_mask(values, pa.array(mask), changed)
