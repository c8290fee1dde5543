"""The SQLite file that holds all of a stream: nothing needed to go on lives only in memory."""

import io
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from filelock import FileLock, Timeout

from helpers.core.errors import InputError

FORMAT = 1
FILE = "stream.sqlite"
_APPLICATION = 0x45564E54  # "EVNT"


class Store:
    """An open store. Use `writing` or `reading` to get one."""

    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self.db, self.folder = connection, folder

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
        """The rows of a query in which `{keys}` is a table of the keys: their position `key` and their `value`."""
        listed = orjson.dumps(keys.tolist() if isinstance(keys, np.ndarray) else keys).decode()
        return self.db.execute(sql.format(keys="json_each(?1) AS given"), (listed, *parameters)).fetchall()

    def each(self, sql: str, *columns: Iterable[Any]) -> None:
        """Run a statement once for each row of these columns."""
        lists = [column.tolist() if isinstance(column, np.ndarray) else column for column in columns]
        self.db.executemany(sql, zip(*lists, strict=True))

    def get(self, key: str, default: Any = None) -> Any:
        """A value of the `state` table: bytes as they are, anything else through JSON."""
        value = self.value("SELECT value FROM state WHERE key = ?", key)
        return default if value is None else value if isinstance(value, bytes) else json.loads(value)

    def put(self, key: str, value: Any) -> None:
        stored = value if isinstance(value, bytes) else json.dumps(value)
        self.db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, stored))

    def get_arrays(self, key: str) -> dict[str, np.ndarray]:
        return dict(np.load(io.BytesIO(stored), allow_pickle=False)) if (stored := self.get(key)) else {}

    def put_arrays(self, key: str, **arrays: Any) -> None:
        np.savez(file := io.BytesIO(), **arrays)
        self.put(key, file.getvalue())


@contextmanager
def writing(folder: str | Path, *, replayable: bool = False) -> Iterator[Store]:
    """The store in this folder, made if there is none, for its one writer.

    A `replayable` source need not wait for the disk: a power cut takes its cursor back together with its last slices.
    """
    folder = Path(folder).expanduser()
    if folder.is_file():
        raise InputError(f"{folder}: is a file, and a store is a folder")
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder / "writer.lock", timeout=0))
        except Timeout:
            raise InputError(f"{folder}: another stream is writing to this store; stop that one first") from None
        store = stack.enter_context(_connected(folder, "rwc"))
        if not store.value("SELECT count(*) FROM sqlite_master"):
            store.db.execute("PRAGMA journal_mode = WAL")  # readers and the writer do not wait for each other
            marks = f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT};"
            store.db.executescript(f"BEGIN; {Path(__file__).with_name('schema.sql').read_text()} {marks} COMMIT;")
        _check_format(store)
        store.db.executescript(f"PRAGMA synchronous = {'NORMAL' if replayable else 'FULL'}; PRAGMA cache_size = -65536")
        yield store


@contextmanager
def reading(folder: str | Path) -> Iterator[Store]:
    """The store as it is now: what a running stream adds meanwhile is not seen."""
    folder = Path(folder).expanduser()
    if not (folder / FILE).is_file():
        raise InputError(f"{folder}: no stream store here; `eventbook stream` makes one")
    with _connected(folder, "ro") as store:
        store.db.execute("BEGIN")
        _check_format(store)
        yield store


@contextmanager
def _connected(folder: Path, mode: str) -> Iterator[Store]:
    address = f"{(folder / FILE).resolve().as_uri()}?mode={mode}"
    try:
        with closing(sqlite3.connect(address, timeout=60, isolation_level=None, uri=True)) as connection:
            yield Store(connection, folder)
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise  # our own fault, and not the disk's
        advice = "; what was stored is safe, and the same command goes on from there"
        full = mode != "ro" and getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
        raise InputError(f"{folder / FILE}: {error}{advice if full else ''}") from error


def _check_format(store: Store) -> None:
    if store.value("PRAGMA application_id") != _APPLICATION:
        raise InputError(f"{store.folder / FILE}: not a stream store, or one that holds nothing yet")
    if (version := store.value("PRAGMA user_version")) != FORMAT:
        raise InputError(f"{store.folder / FILE}: it has format {version}, and this eventbook reads format {FORMAT}")
