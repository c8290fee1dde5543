"""A server of one page that changes, for the browser on this machine."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from helpers.core.errors import InputError

LOOPBACK = "127.0.0.1"
MOST_PORT = 65_535
_HOSTS = (LOOPBACK, "localhost")
_HEADERS = {
    "Cache-Control": "no-cache",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
}


class PageServer(ThreadingHTTPServer):
    """Serves `render()` at /, and calls it again only when `version()` has changed. Port 0 is any free one."""

    def __init__(self, port: int, version: Callable[[], object], render: Callable[[], str]) -> None:
        if not 0 <= port <= MOST_PORT:
            raise InputError(f"a port is a number up to {MOST_PORT}, not {port}")
        try:
            super().__init__((LOOPBACK, port), _Handler)
        except OSError as error:
            raise InputError(f"cannot listen on port {port}: {error.strerror}; name another --port") from error
        self.version, self.render = version, render
        self._lock = threading.Lock()
        self._latest: tuple[object, bytes, str] | None = None

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.server_port}/"

    def page(self) -> tuple[bytes, str]:
        """The page and its ETag."""
        with self._lock:
            version = self.version()
            if self._latest is None or self._latest[0] != version:
                page = self.render().encode()
                self._latest = version, page, f'"{hashlib.sha256(page).hexdigest()}"'
            return self._latest[1:]


class _Handler(BaseHTTPRequestHandler):
    server: PageServer
    timeout = 30  # seconds that a client has to send its request

    def do_GET(self) -> None:
        # Another site can make its own name lead to this machine. Its requests then still carry that name.
        if self.headers.get("Host", "").partition(":")[0].lower() not in _HOSTS:
            return self._answer(HTTPStatus.FORBIDDEN, f"Open {self.server.address}".encode())
        if urlsplit(self.path).path != "/":
            return self._answer(HTTPStatus.NOT_FOUND, b"Not found")
        try:
            page, tag = self.server.page()
        except InputError as error:
            return self._answer(HTTPStatus.SERVICE_UNAVAILABLE, str(error).encode(errors="replace"))
        if self.headers.get("If-None-Match") == tag:
            return self._answer(HTTPStatus.NOT_MODIFIED, b"", ETag=tag)
        self._answer(HTTPStatus.OK, page, "text/html", ETag=tag)

    def _answer(self, status: HTTPStatus, body: bytes, kind: str = "text/plain", **headers: str) -> None:
        content = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))} if body else {}
        with suppress(ConnectionError):  # the page was closed meanwhile
            self.send_response(status)
            for name, value in (_HEADERS | content | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        """The page asks every few seconds, which is no news."""
