"""Alerts as JSON Lines, in a file or on standard output."""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from helpers.stream.store.alerts import Alert

_TAIL_BYTES = 1 << 20  # of the file, in which the last run's alerts are looked for


class AlertFile:
    """Appends to a file, which is opened anew each time so that it may be rotated. "-" is standard output."""

    def __init__(self, target: str | Path) -> None:
        self.path = None if str(target) == "-" else Path(target).expanduser()
        if self.path and (self.path.is_dir() or not self.path.exists()):
            self.path.open("ab").close()  # so that a bad path is refused before any work

    def write(self, alerts: Iterable[Alert]) -> None:
        self._append(b"".join(map(_line, alerts)))

    def write_missing(self, alerts: Iterable[Alert]) -> None:
        """Write alerts that a killed run may have written already, whole or in part."""
        tail = b""
        if self.path and self.path.is_file():
            with self.path.open("rb") as file:
                file.seek(max(self.path.stat().st_size - _TAIL_BYTES, 0))
                tail = file.read()
        *whole, torn = tail.split(b"\n")
        written = set(map(_identity, whole))
        missing = b"".join(line for line in map(_line, alerts) if _identity(line) not in written)
        self._append(missing.removeprefix(torn) if missing.startswith(torn) else b"\n" + missing)

    def _append(self, lines: bytes) -> None:
        if not lines:
            return
        if self.path is None:
            print(lines.decode(), end="", file=sys.stdout, flush=True)
            return
        with self.path.open("ab") as file:
            file.write(lines)
            file.flush()
            if self.path.is_file():
                os.fsync(file.fileno())


def _line(alert: Alert) -> bytes:
    """In ASCII, so that no post can break the line or command a terminal."""
    return json.dumps(alert).encode() + b"\n"


def _identity(line: bytes) -> tuple | None:
    """What tells an alert from others, even if its words were erased meanwhile."""
    try:
        alert = json.loads(line)
        return alert["alert"], alert["time"], alert["event"]
    except (ValueError, KeyError, TypeError):
        return None
