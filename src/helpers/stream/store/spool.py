"""The posts of files, put in order of time on disk, so that a replay never holds them all in memory."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import orjson

from helpers.core.errors import InputError
from helpers.posts import Batch
from helpers.posts.table import Skip
from helpers.stream.store.database import StreamStore
from helpers.stream.store.intake import Post, with_ids

_TABLES = """
CREATE TABLE waiting (source INTEGER, id TEXT, time INTEGER, text TEXT, user TEXT, file TEXT, row INTEGER);
CREATE TABLE unread (source INTEGER, file TEXT, line INTEGER, cause TEXT, content TEXT);
"""
_POST = "id, time, text, user, file, row"
_ROWS = 10_000  # handed out at a time


class Spool:
    """A scratch store. A source is a file, known by its SHA-256, or a DataFrame, known by an empty text."""

    def __init__(self, scratch: StreamStore) -> None:
        self.scratch = scratch
        self.files: dict[str, str] = {}  # path -> SHA-256
        self.deleted: list[str] = []
        self._sources: dict[str, int] = {}
        self._contents: dict[str, bytes] = {}  # by source, a hash of its posts as they were read

    def add(self, batch: Batch) -> None:
        self.files |= batch.files
        self.deleted += batch.deleted
        source = next(iter(batch.files.values()), "")
        number = self._sources.setdefault(source, len(self._sources))
        if len(batch.posts):
            posts = with_ids(self.scratch, batch.posts["file"][0].as_py(), batch.posts)
            content = self._contents.get(source, b"") + orjson.dumps([post[:4] for post in posts])
            self._contents[source] = hashlib.sha256(content).digest()
            self.scratch.write("INSERT INTO waiting {rows}", [number] * len(posts), *zip(*posts, strict=True))
        if skipped := batch.skipped:
            self.scratch.write("INSERT INTO unread {rows}", [number] * len(skipped), *zip(*skipped, strict=True))

    @property
    def content(self) -> str:
        """A hash of all posts, which tells whether the same files were read in the same way."""
        return hashlib.sha256(b"".join(sorted(self._contents.values()))).hexdigest()

    def drop(self, source: str) -> None:
        for table in ("waiting", "unread"):
            self.scratch.db.execute(f"DELETE FROM {table} WHERE source = ?", [self._sources[source]])
        self._contents.pop(source, None)
        self.files = {path: digest for path, digest in self.files.items() if digest != source}

    def posts_of(self, source: str) -> Iterator[list[Post]]:
        cursor = self.scratch.db.execute(f"SELECT {_POST} FROM waiting WHERE source = ?", [self._sources[source]])
        while rows := cursor.fetchmany(_ROWS):
            yield list(map(Post._make, rows))

    def skipped(self) -> Iterator[list[Skip]]:
        cursor = self.scratch.db.execute("SELECT file, line, cause, content FROM unread ORDER BY file, line")
        while rows := cursor.fetchmany(_ROWS):
            yield list(map(Skip._make, rows))

    def count(self, seconds: float) -> tuple[int, int]:
        """The number of posts, and of the slices of this length that they fall in."""
        sql = "SELECT count(*), count(DISTINCT CAST(time / ? AS INTEGER)) FROM waiting"
        return self.scratch.rows(sql, seconds * 1e6)[0]

    def in_order(self) -> Iterator[Post]:
        """By time and id. Of different posts under one id, the one comes first that keeps it in a batch."""
        sql = f"SELECT {_POST} FROM waiting ORDER BY time, id, text, user NULLS LAST, rowid"
        return map(Post._make, self.scratch.db.execute(sql))


@contextmanager
def spooling() -> Iterator[Spool]:
    """The file has no name, so that nothing is left of it however the process ends."""
    with closing(sqlite3.connect("", isolation_level=None)) as connection:
        scratch = StreamStore(connection, Path())
        connection.executescript(f"PRAGMA journal_mode = OFF; {_TABLES}")
        scratch.create_tables()
        try:
            yield Spool(scratch)
        except sqlite3.OperationalError as error:
            raise InputError(
                f"cannot sort the posts in the temporary folder ({error}); set TMPDIR to another"
            ) from error
