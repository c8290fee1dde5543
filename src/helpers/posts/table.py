"""What every format is turned into, and the options that say how to read it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from helpers.core.errors import InputError
from helpers.posts.cells import TEXT, as_text
from helpers.posts.shapes import NAMES, PLAIN, SHAPES, Shape

HEADER_SEARCH = 100  # rows in which the header is looked for
BROKEN = "broken line"
BROKEN_ROWS = Shape("unreadable", skip=BROKEN)


class Skip(NamedTuple):
    file: str
    line: int
    cause: str
    content: str


@dataclass(frozen=True)
class ReadOptions:
    """The options of `load_posts`, which documents them."""

    timezone: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    dayfirst: bool | None = None
    encoding: str | None = None
    keep: Sequence[str] = ()
    since: Any = None
    until: Any = None
    match: str | None = None

    def __post_init__(self) -> None:
        if unknown := sorted(self.columns.keys() - NAMES.keys()):
            raise InputError(f"the posts table has no column {unknown[0]!r}; it has {', '.join(NAMES)}")

    def names(self, role: str) -> list[str]:
        """The names that a column of the posts table may have in the file."""
        return [str(self.columns[role])] if role in self.columns else NAMES[role]


@dataclass
class Table:
    """Rows of one shape from one file or sheet, with their values as it has them."""

    file: str
    rows: np.ndarray  # the number of each among the file's rows, from 1
    columns: dict[str, Any]  # name or path -> Arrow array or pandas Series
    locate: Callable[[np.ndarray], Iterable[tuple[int, str]]]  # positions -> (line, content), asked only for skips
    shape: Shape = PLAIN
    own: Sequence[str] = ()  # the columns that go back to the user with the results
    unread: Sequence[str] = ()  # paths that the records have besides `columns`, for messages
    notes: Sequence[str] = ()
    ragged: bool = False  # made of records, which need not all have the same keys

    def __len__(self) -> int:
        return len(self.rows)

    def present(self, names: Iterable[str]) -> list[str]:
        """The columns of these names, in their order; the exact spelling before others."""
        known: dict[str, list[str]] = {}
        for column in self.columns:
            known.setdefault(plain(column), []).append(column)
        return [hit for name in names for hit in sorted(known.pop(plain(name), []), key=name.__ne__)]

    def skips(self, positions: np.ndarray, causes: Iterable[str]) -> list[Skip]:
        places = self.locate(positions) if len(positions) else []
        return [Skip(self.file, int(line), cause, text) for (line, text), cause in zip(places, causes, strict=False)]


def concatenate(tables: Sequence[Table]) -> Table:
    """Consecutive tables of one file and shape as one."""
    if len(tables) == 1:
        return tables[0]
    starts = np.cumsum([0, *map(len, tables)])

    def column(name: str) -> Any:
        parts = [table.columns.get(name, pa.nulls(len(table), TEXT)) for table in tables]
        if all(isinstance(part, pd.Series) for part in parts):
            return pd.concat(parts, ignore_index=True)
        return pa.chunked_array(map(as_text, parts))

    def locate(positions: np.ndarray) -> Iterable[tuple[int, str]]:
        shares = np.split(positions, np.searchsorted(positions, starts[1:-1]))
        for table, start, share in zip(tables, starts, shares, strict=False):
            yield from table.locate(share - start) if len(share) else []

    return replace(
        tables[0],
        rows=np.concatenate([table.rows for table in tables]),
        columns={name: column(name) for name in dict.fromkeys(name for table in tables for name in table.columns)},
        own=list(dict.fromkeys(name for table in tables for name in table.own)),
        locate=locate,
    )


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A column's name or path without letter case, spaces and the like.

    >>> plain(" Tweet ID") == plain("tweet_id") and plain("author/name") == plain("author[].name")
    True
    """
    return re.sub(r"""[\s_\-"'\ufeff]+|\[\]""", "", name).replace("/", ".").casefold()


def shape_of(names: Iterable[str]) -> Shape:
    """The shape of a table with these columns."""
    paths = [plain(name).split(".") for name in names]
    keys = {".".join(steps[:depth]) for steps in paths for depth in range(1, len(steps) + 1)}
    fitting = (shape for shape in SHAPES for mark in shape.marks if keys.issuperset(map(plain, mark.split())))
    return next((shape for shape in fitting if not shape.skip), PLAIN)


def find_header(rows: Sequence[Sequence[str]], wanted: Iterable[Iterable[str]]) -> int:
    """Position of the header among a file's first rows. `wanted` has the names of each column that is looked for.

    It is the first row that names the most of them, or with no such name the first that is as full as most rows.
    """
    roles = [set(map(plain, names)) for names in wanted]
    cells = [[plain(cell[:200]) for cell in row if cell.strip()] for row in rows]
    scores = [sum(not role.isdisjoint(row) for role in roles) for row in cells]
    usual = max(np.median([len(row) for row in cells if row] or [0]) / 2, 2)
    full = [min(len(row), usual) for row in cells]
    best = scores.index(max(scores))
    # One name alone may be a value, like the type "post", in a row below a header of unknown names.
    values = any(re.search(r"\d\d", cell) for cell in cells[best])
    return best if scores[best] > 1 or (scores[best] and not values) else full.index(max(full))


def header_names(cells: Iterable[Any], file: str, options: ReadOptions) -> list[str]:
    """A header's cells as names that tell the columns apart."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = str(cell).strip() or f"column {number}"
        if name in names and name in options.names("time") + options.names("text"):
            raise InputError(f"{file}: two columns are called {name!r}; rename one")
        names[f"{name} (column {number})" if name in names else name] = None
    return list(names)
