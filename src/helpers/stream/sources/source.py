"""What a live source is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

import pyarrow as pa

from helpers.posts import Batch, read_records

GATHER = 0.2  # seconds for which records are gathered before they are stored
MOST_RECORDS = 10_000  # stored at a time
MOST_RECORD_BYTES = 4 << 20
GAP = "gap in the source"


class Received(NamedTuple):
    """`records` are JSON, each with its line number or offset. `faults` are what else belongs in skipped.csv."""

    records: list[tuple[int, bytes]]
    faults: list[tuple[int, str, str]]  # line, cause, content


def read_lines(records: list[tuple[int, bytes]], name: str, options: Mapping[str, Any]) -> Batch:
    """As `read_records`, with each post's line or offset as its `row`."""
    batch = read_records([value for _, value in records], name=name, lines=[line for line, _ in records], **options)
    line_of = {
        row: line
        for found in batch.tables
        for row, (line, _) in zip(found.table.rows[found.positions], found.table.locate(found.positions), strict=True)
    }
    lines = pa.array([line_of[row] for row in batch.posts["row"].to_pylist()], pa.int64())
    batch.posts = batch.posts.drop_columns("row").append_column("row", lines)
    return batch


class LiveSource(ABC):
    """A source of JSON records. Its methods are called on the thread that stores them."""

    name: str  # for messages and for the store, so it holds no secret
    ended = False
    keeps_place = True  # whether it never sends again what was stored

    def resume(self, cursor: Any, identity: str) -> None:  # noqa: B027
        """Get ready to read. `cursor` is the last that was stored, or None, and `identity` is the store's."""

    @abstractmethod
    def read(self) -> Received:
        """What arrives within GATHER seconds."""

    def cursor(self) -> Any:
        """A JSON value that says how far `read` has come. It is stored together with the records."""
        return None

    def stored(self) -> None:  # noqa: B027
        """Called once they are."""

    def close(self) -> None:  # noqa: B027
        """Called last."""
