"""The built-in sources, which stand in for the paper's crawler: Bluesky's Jetstream and Mastodon's streaming API."""

import os
import time
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote

import orjson
from xxhash import xxh3_64_hexdigest

from helpers.core.errors import InputError
from helpers.stream.sources.source import GAP, Received
from helpers.stream.sources.websocket import WebSocketSource

TOKEN_VARIABLE = "EVENTBOOK_MASTODON_TOKEN"
REWIND_MICROS = 3_000_000  # Jetstream's docs advise going back a few seconds, as its servers' clocks differ
GAP_MICROS = 60_000_000  # a first event that lies further than this after the cursor shows that the server lost some
_LAST_MICROS = 253_402_300_799_000_000  # in the year 9999


class Jetstream(WebSocketSource):
    """Posts and their deletions. The cursor is the `time_us` of the last event."""

    form, may_be_silent = "jetstream://HOST", False

    def __init__(self, address: str) -> None:
        super().__init__(address)
        if self.parts.path.strip("/") not in ("", "subscribe"):
            raise InputError(f"write this source like {self.form}")
        self.name = f"jetstream://{self.parts.netloc}"

    def resume(self, cursor: Any, identity: str) -> None:
        self.latest: int | None = cursor["time_us"] if cursor else None
        # The events of the last seconds, which a rewind brings again: a hash of each -> its time.
        self.recent: dict[str, int] = cursor["recent"] if cursor else {}
        self.is_first = False

    def cursor(self) -> Any:
        if self.latest is None:
            return None
        self.recent = {key: when for key, when in self.recent.items() if when >= self.latest - REWIND_MICROS}
        return {"time_us": self.latest, "recent": self.recent}

    def request(self) -> tuple[str, dict[str, Any], dict[str, str]]:
        start = {} if self.latest is None else {"cursor": self.latest - REWIND_MICROS}
        return "/subscribe", {"wantedCollections": "app.bsky.feed.post", **start}, {}

    def connected(self, received: Received) -> None:
        self.is_first = True

    def take(self, frame: bytes, received: Received) -> None:
        event = _decoded(frame)
        if isinstance(when := event.get("time_us"), int) and 0 < when < _LAST_MICROS:
            if self.is_first and self.latest is not None and when > self.latest + GAP_MICROS:
                received.faults.append((self.frames, GAP, _gap(self.latest / 1e6, when / 1e6)))
            self.is_first, self.latest = False, when
            key = xxh3_64_hexdigest(orjson.dumps({**event, "time_us": None}))
            if key in self.recent:
                return
            self.recent[key] = when
        if event.get("kind") not in ("identity", "account"):  # which every subscriber gets
            received.records.append((self.frames, frame))


class Mastodon(WebSocketSource):
    """A timeline's posts and their deletions. The API cannot replay, so every time without a connection is a gap."""

    form = (
        "mastodon://HOST/TIMELINE, with public, public:local, public:remote, user, hashtag/NAME or list/ID as TIMELINE"
    )
    may_be_silent = True

    def __init__(self, address: str) -> None:
        super().__init__(address)
        self.query = self._timeline(unquote(self.parts.path).strip("/"))
        token = os.environ.get(TOKEN_VARIABLE, "").strip()
        if not (token.isascii() and token.isprintable()):
            raise InputError(f"{TOKEN_VARIABLE} holds characters that no token has")
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}

    def resume(self, cursor: Any, identity: str) -> None:
        self.listening_until: float | None = cursor  # in Unix seconds

    def cursor(self) -> Any:
        return self.listening_until

    def request(self) -> tuple[str, dict[str, Any], dict[str, str]]:
        return "/api/v1/streaming", self.query, self.headers

    def connected(self, received: Received) -> None:
        if self.listening_until is not None:
            received.faults.append((self.frames, GAP, _gap(self.listening_until, time.time())))
        self.listening_until = time.time()

    def take(self, frame: bytes, received: Received) -> None:
        self.listening_until, message = time.time(), _decoded(frame)
        if "error" in message and "event" not in message:
            status = message.get("status")
            raise InputError(f"{self.name}: {self.refusal(status if isinstance(status, int) else 400)}")
        if message.get("event", "update") in ("update", "delete"):
            received.records.append((self.frames, frame))

    def refusal(self, status: int) -> str:
        if status in (401, 403):
            return f"{super().refusal(status)}; set {TOKEN_VARIABLE} to a user's token with the scope read:statuses"
        return f"{super().refusal(status)}; check the timeline, and whether the server streams from another host"

    def _timeline(self, path: str) -> dict[str, str]:
        *stream, last = path.split("/")
        if stream[:1] in (["hashtag"], ["hashtag:local"], ["list"]):
            return {"stream": ":".join(stream), "list" if stream == ["list"] else "tag": last}
        if path.replace(":", "/").split("/")[0] not in ("public", "user"):
            raise InputError(f"write this source like {self.form}")
        return {"stream": path.replace("/", ":")}


def _decoded(frame: bytes) -> dict[str, Any]:
    """A frame that is no JSON object is left to the reader, which lists it as skipped."""
    try:
        return value if isinstance(value := orjson.loads(frame), dict) else {}
    except orjson.JSONDecodeError:
        return {}


def _gap(start: float, end: float) -> str:
    first, last = (datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ") for moment in (start, end))
    return f"posts and deletions from {first} to {last} may be missing"
