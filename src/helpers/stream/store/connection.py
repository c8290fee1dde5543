"""Opening a store: for its one stream, for readers, and for changes beside a running stream."""

import logging
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from helpers.core.errors import InputError
from helpers.stream.store.database import APPLICATION, FORMAT, WAIT_SECONDS, StreamStore

log = logging.getLogger(__name__)

FILE = "stream.sqlite"
_LOG = f"{FILE}-wal"  # SQLite's, which holds the latest changes
_CACHE_KIB = 8192  # the system caches the file too, and a larger cache would only fill up as the store grows


@contextmanager
def writing(folder: str | Path, *, replayable: bool = False) -> Iterator[StreamStore]:
    """The store in this folder, for its one stream. It is made if there is none, and migrated if it is old.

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
        store = stack.enter_context(_connected(folder, "mode=rwc"))
        if not store.value("SELECT count(*) FROM sqlite_master"):
            store.db.execute("PRAGMA journal_mode = WAL")  # readers and the writer do not wait for each other
            with store.transaction():
                store.create_tables()
        _bring_up_to_date(store)
        store.db.execute(f"PRAGMA synchronous = {'NORMAL' if replayable else 'FULL'}")
        yield store


@contextmanager
def amending(folder: str | Path) -> Iterator[StreamStore]:
    """A further connection that may write, whether or not a stream runs."""
    folder = _existing(folder)
    with _connected(folder, "mode=rw") as store:
        if _format(store) < FORMAT:
            with writing(folder):
                pass
        yield store


@contextmanager
def reading(folder: str | Path) -> Iterator[StreamStore]:
    """The store as it is now: what a running stream adds meanwhile is not seen. The store is never changed."""
    folder = _existing(folder)
    with ExitStack() as stack:
        store = stack.enter_context(_read_only(folder))
        if _format(store) < FORMAT:
            log.info(f"{folder} has an older format, so a copy is migrated. The next `eventbook stream` migrates it.")
            scratch = Path(stack.enter_context(TemporaryDirectory()))
            store.db.backup((store := stack.enter_context(_connected(scratch, "mode=rwc"))).db)
            _bring_up_to_date(store)
            store.folder = folder
        store.db.execute("BEGIN")
        yield store


@contextmanager
def _read_only(folder: Path) -> Iterator[StreamStore]:
    """SQLite needs to make two files beside a store that it reads, unless a stream has left them there."""
    with ExitStack() as stack:
        if os.access(folder, os.W_OK) or (folder / f"{FILE}-shm").exists():
            yield stack.enter_context(_connected(folder, "mode=ro"))
        elif not (folder / _LOG).exists():
            yield stack.enter_context(_connected(folder, "immutable=1"))
        else:
            scratch = Path(stack.enter_context(TemporaryDirectory()))
            for name in (FILE, _LOG):
                shutil.copyfile(folder / name, scratch / name)
            yield stack.enter_context(_connected(scratch, "mode=ro"))


@contextmanager
def _connected(folder: Path, mode: str) -> Iterator[StreamStore]:
    address = f"{(folder / FILE).resolve().as_uri()}?{mode}"
    try:
        with closing(sqlite3.connect(address, timeout=WAIT_SECONDS, isolation_level=None, uri=True)) as connection:
            connection.executescript(f"PRAGMA secure_delete = ON; PRAGMA cache_size = -{_CACHE_KIB}")
            yield StreamStore(connection, folder)
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
            raise  # our own fault, and not the disk's
        advice = "; what was stored is safe, and the same command goes on from there"
        full = "rw" in mode and getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR"))
        raise InputError(f"{folder / FILE}: {error}{advice if full else ''}") from error


def _existing(folder: str | Path) -> Path:
    folder = Path(folder).expanduser()
    if not (folder / FILE).is_file():
        raise InputError(f"{folder}: no stream store here; `eventbook stream` makes one")
    return folder


def _format(store: StreamStore) -> int:
    if store.value("PRAGMA application_id") != APPLICATION:
        raise InputError(f"{store.folder / FILE}: not a stream store, or one that holds nothing yet")
    if not 1 <= (version := store.value("PRAGMA user_version")) <= FORMAT:
        raise InputError(f"{store.folder / FILE}: it has format {version}, and this eventbook reads up to {FORMAT}")
    return int(version)


def _bring_up_to_date(store: StreamStore) -> None:
    if _format(store) < FORMAT:
        from helpers.stream.store.migration import migrate  # which loads the tokenizer

        migrate(store)
