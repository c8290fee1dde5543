"""JSON Lines from standard input or any other pipe. Nothing is read ahead: what is not stored yet stays in the pipe."""

import os
import select
import time
from contextlib import suppress
from typing import IO, Any

import orjson

from helpers.stream.sources.source import GATHER, MOST_RECORD_BYTES, LiveSource, Received

MOST_BYTES = 2 << 20  # stored at a time
TOO_LONG, SHOWN_BYTES = "line too long", 200


class Pipe(LiveSource):
    name, keeps_place = "standard input", False

    def __init__(self, file: IO[Any]) -> None:
        self.file = file
        self.line, self.rest = 1, b""  # the line that has begun
        self.dropping = False  # whether that line was too long, and is passed over until it ends

    def read(self) -> Received:
        data = self._gather()
        *lines, self.rest = (self.rest + data).split(b"\n")
        first, self.line = self.line, self.line + len(lines)
        if self.dropping and lines:
            lines[0], self.dropping = b"", False
        if self.dropping:
            self.rest = b""
        elif len(self.rest) > MOST_RECORD_BYTES:
            lines, self.rest, self.dropping = [*lines, self.rest], b"", True
        elif self.ended or (not data and _is_whole(self.rest)):  # some feeds end a line only when the next begins
            lines, self.rest = [*lines, self.rest], b""
        received = Received([], [])
        for number, line in enumerate(lines, first):
            if len(line) > MOST_RECORD_BYTES:
                received.faults.append((number, TOO_LONG, line[:SHOWN_BYTES].decode(errors="replace")))
            elif line.strip():
                received.records.append((number, line))
        return received

    def _gather(self) -> bytearray:
        data, deadline = bytearray(), time.monotonic() + GATHER
        while not self.ended and len(data) < MOST_BYTES and (left := deadline - time.monotonic()) > 0:
            if os.name == "nt":  # Windows cannot wait on a pipe for a while, only until something comes
                deadline = 0
            elif not select.select([self.file.fileno()], [], [], left)[0]:
                break
            block = os.read(self.file.fileno(), 1 << 20)
            data += block
            self.ended = not block
        return data


def _is_whole(line: bytes) -> bool:
    with suppress(orjson.JSONDecodeError):
        return isinstance(orjson.loads(line), dict)
    return False
