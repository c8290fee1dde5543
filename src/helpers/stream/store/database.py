"""An open store, and the few ways in which the other modules of this package talk to it."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

FORMAT = 2
APPLICATION = 0x45564E54  # "EVNT"
WAIT_SECONDS = 600  # for another connection's transaction
# Rows go in and keys are sought many at a time: Python's lock is given up once a statement, and is slow to get back
# while another thread computes.
_ROWS_A_STATEMENT = 500


class StreamStore:
    """Use `writing`, `reading` or `amending` of the module `connection` to get one."""

    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self.db, self.folder = connection, folder

    def create_tables(self) -> None:
        """To be called within a transaction."""
        for statement in Path(__file__).with_name("schema.sql").read_text().split(";\n"):
            self.db.execute(statement)
        self.db.execute(f"PRAGMA application_id = {APPLICATION}")
        self.db.execute(f"PRAGMA user_version = {FORMAT}")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All of it is stored, or none."""
        self.db.execute("BEGIN IMMEDIATE")
        with self.db:
            yield

    def value(self, sql: str, *parameters: Any) -> Any:
        row = self.db.execute(sql, parameters).fetchone()
        return row[0] if row else None

    def rows(self, sql: str, *parameters: Any) -> list[tuple]:
        return self.db.execute(sql, parameters).fetchall()

    def among(self, sql: str, keys: Sequence[Any] | np.ndarray, *parameters: Any) -> list[tuple]:
        """The rows of a query in which `{keys}` is a list for `IN`, which comes before any other parameter."""
        parts = _parts(_listed(keys))
        return [row for part in parts for row in self.rows(sql.format(keys=_marks(len(part))), *part, *parameters)]

    def write(self, sql: str, *columns: Iterable[Any]) -> None:
        """Run a statement in which `{rows}` is a VALUES clause, of the rows that these columns make."""
        cells = list(chain.from_iterable(zip(*map(_listed, columns), strict=True)))
        for part in _parts(cells, len(columns)):
            values = "VALUES " + ",".join([_marks(len(columns))] * (len(part) // len(columns)))
            self.db.execute(sql.format(rows=values), part)

    def get(self, key: str, default: Any = None) -> Any:
        """A value of the `state` table: bytes as they are, anything else through JSON."""
        value = self.value("SELECT value FROM state WHERE key = ?", key)
        return default if value is None else value if isinstance(value, bytes) else json.loads(value)

    def put(self, key: str, value: Any) -> None:
        stored = value if isinstance(value, bytes) else json.dumps(value)
        self.db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, stored))

    def with_prefix(self, prefix: str) -> dict[str, Any]:
        """The JSON values whose keys begin with a word and a space, by the rest of their key."""
        rows = self.rows("SELECT key, value FROM state WHERE key GLOB ?", f"{prefix} *")
        return {key.removeprefix(f"{prefix} "): json.loads(value) for key, value in rows}


def _listed(column: Iterable[Any]) -> list[Any]:
    return column.tolist() if isinstance(column, np.ndarray) else list(column)


def _parts(cells: list[Any], columns: int = 1) -> Iterator[list[Any]]:
    size = _ROWS_A_STATEMENT * columns
    return (cells[first : first + size] for first in range(0, len(cells), size))


def _marks(count: int) -> str:
    return f"({','.join('?' * count)})"
