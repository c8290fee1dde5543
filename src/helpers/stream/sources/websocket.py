"""A live source on a WebSocket, which connects again after every loss."""

import ipaddress
import logging
import random
import time
from abc import abstractmethod
from contextlib import ExitStack, suppress
from typing import Any
from urllib.parse import SplitResult, urlencode, urlsplit

from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from helpers import __version__
from helpers.core.errors import InputError
from helpers.stream.sources.source import GATHER, MOST_RECORD_BYTES, MOST_RECORDS, LiveSource, Received

log = logging.getLogger(__name__)
_library_log = logging.Logger(__name__)  # the library's own would show the token to whoever turns on debugging
_library_log.disabled = True

# In seconds: the wait before connecting again, which doubles; the silence that counts as a lost connection; and the
# time that a server has to open a connection or to close one.
FIRST_WAIT, LONGEST_WAIT, STALL, OPEN_TIMEOUT, CLOSE_TIMEOUT = 1.0, 60.0, 30.0, 10.0, 1.0
_PASSING = (408, 425, 429)  # statuses below 500 that ask for another try


class WebSocketSource(LiveSource):
    """The connection is encrypted, unless it goes to this machine."""

    form: str  # how its address is written
    may_be_silent: bool  # whether a server that answers pings and sends nothing is well

    def __init__(self, address: str) -> None:
        try:
            self.parts: SplitResult = urlsplit(address)
            usable = self.parts.hostname and self.parts.port != 0 and "@" not in self.parts.netloc
        except ValueError:
            usable = False
        if not usable or self.parts.query or self.parts.fragment:
            raise InputError(f"write this source like {self.form}")
        self.name, self.local = address.rstrip("/"), _is_loopback(self.parts.hostname or "")
        self.connection: ClientConnection | None = None
        self._opened = ExitStack()
        self.frames, self.wait = 0, 0.0
        self.due = self.heard = time.monotonic()
        self.ever_connected = False

    @abstractmethod
    def request(self) -> tuple[str, dict[str, Any], dict[str, str]]:
        """The path, the query and the headers of the next connection."""

    @abstractmethod
    def connected(self, received: Received) -> None:
        """Called when a connection is open."""

    @abstractmethod
    def take(self, frame: bytes, received: Received) -> None:
        """Called for each message."""

    def refusal(self, status: int) -> str:
        return f"the server refused the connection with status {status}"

    def read(self) -> Received:
        received, deadline = Received([], []), time.monotonic() + GATHER
        try:
            if self.connection is None and time.monotonic() >= self.due:
                self._connect()
                self.connected(received)
            if self.connection is None:
                time.sleep(min(GATHER, max(self.due - time.monotonic(), 0)))
            else:
                self._receive(self.connection, received, deadline)
        except (WebSocketException, OSError, EOFError) as error:
            self._lost(error)
        return received

    def close(self) -> None:
        self._opened.close()
        self.connection = None

    def _connect(self) -> None:
        path, query, headers = self.request()
        connecting = connect(
            f"{'ws' if self.local else 'wss'}://{self.parts.netloc}{path}?{urlencode(query)}",
            additional_headers=headers,
            user_agent_header=f"eventbook/{__version__}",
            proxy=None if self.local else True,
            open_timeout=OPEN_TIMEOUT,
            close_timeout=CLOSE_TIMEOUT,
            ping_interval=STALL / 2,
            ping_timeout=STALL / 2,
            max_size=MOST_RECORD_BYTES,
            logger=_library_log,
        )
        self.connection = self._opened.enter_context(connecting)
        if self.wait:
            log.info(f"{self.name}: connected again")
        self.heard, self.ever_connected = time.monotonic(), True

    def _receive(self, connection: ClientConnection, received: Received, deadline: float) -> None:
        with suppress(TimeoutError):
            while len(received.records) < MOST_RECORDS and (left := deadline - time.monotonic()) > 0:
                frame = connection.recv(left, decode=False)
                self.frames, self.heard = self.frames + 1, time.monotonic()
                self.take(frame, received)
        if received.records:
            self.wait = 0.0
        if not self.may_be_silent and time.monotonic() - self.heard > STALL:
            raise TimeoutError(f"nothing came for {STALL:g} s")

    def _lost(self, error: Exception) -> None:
        """Wait before the next try. A refusal of the first connection, or of the token, is an error."""
        self.close()
        status = error.response.status_code if isinstance(error, InvalidStatus) else None
        if status and status < 500 and status not in _PASSING and (not self.ever_connected or status in (401, 403)):
            raise InputError(f"{self.name}: {self.refusal(status)}") from None
        self.wait = min(max(2 * self.wait, FIRST_WAIT), LONGEST_WAIT)
        pause = self.wait * random.uniform(0.5, 1)  # so that clients that were dropped together do not return so
        self.due = time.monotonic() + pause
        # A server's own words are not shown: they may repeat the request, and with it the token.
        cause = f"status {status}" if status else error if isinstance(error, OSError) else type(error).__name__
        log.warning(f"{self.name}: no connection ({cause}); trying again in {pause:.0f} s")


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"
