"""JSON Lines from standard input or any other pipe. Nothing is read ahead: what is not stored yet stays in the pipe."""

import os
import select
import time
from contextlib import suppress

import orjson

from helpers.stream.live import GATHER, Records

MOST_BYTES = 4_000_000  # stored at a time


class Pipe:
    name, replayable = "standard input", False

    def __init__(self, descriptor: int) -> None:
        self.descriptor, self.ended = descriptor, False
        self.line, self.rest = 1, b""

    def read(self) -> Records:
        data, deadline = bytearray(), time.monotonic() + GATHER
        while not self.ended and len(data) < MOST_BYTES and (left := deadline - time.monotonic()) > 0:
            if os.name == "nt":  # Windows cannot wait on a pipe for a while, only until something comes
                deadline = 0
            elif not select.select([self.descriptor], [], [], left)[0]:
                break
            block = os.read(self.descriptor, 1 << 20)
            data += block
            self.ended = not block
        *lines, self.rest = (self.rest + data).split(b"\n")
        first, self.line = self.line, self.line + len(lines)
        if self.ended or (not data and _is_whole(self.rest)):  # some feeds end a line only when the next begins
            lines, self.rest = [*lines, self.rest], b""
        return [(number, line) for number, line in enumerate(lines, first) if line.strip()]

    def mark(self) -> None:
        """A pipe has no position to go back to."""

    def stored(self) -> None:
        """Nor anyone to tell."""


def _is_whole(line: bytes) -> bool:
    with suppress(orjson.JSONDecodeError):
        return isinstance(orjson.loads(line), dict)
    return False
