"""Jetstream and Mastodon, against a server on loopback that replays, stalls and drops. No real service is reached."""

import json
import logging
import threading
from contextlib import contextmanager, suppress
from urllib.parse import parse_qsl, urlsplit

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from helpers import InputError, StreamDetector
from helpers.stream.sources import networks, websocket
from helpers.stream.sources.catalogue import open_source

START, TOKEN = 1_714_564_800_000_000, "very-secret-token"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    for name, seconds in [("FIRST_WAIT", 0.02), ("STALL", 0.5), ("CLOSE_TIMEOUT", 0.1)]:
        monkeypatch.setattr(websocket, name, seconds)


@contextmanager
def server(*turns, refuse=(), port=0):
    """Gives each connection the next of `turns`, and the first requests the statuses in `refuse`.

    After the last turn it answers 403, which ends the stream. Yields its address and the requests that it accepted.
    """
    turns, refuse, requests = list(turns), list(refuse), []

    def admit(connection, request):
        if refuse or not turns:
            return connection.respond(refuse.pop(0) if refuse else 403, str(request.headers))
        return requests.append(request)

    def handle(connection):
        with suppress(ConnectionClosed):
            turns.pop(0)(connection, dict(parse_qsl(urlsplit(connection.request.path).query)))

    quiet = logging.Logger("server", logging.CRITICAL)
    with serve(handle, "127.0.0.1", port, process_request=admit, logger=quiet) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{listening.socket.getsockname()[1]}", requests


def followed(store, source):
    with pytest.raises(InputError, match="status 403") as refusal:
        StreamDetector(store=store).follow(source)
    assert TOKEN not in str(refusal.value)
    return StreamDetector(store=store).snapshot()


def commit(number, operation="create", *, second=None):
    record = {"createdAt": f"2024-05-01T12:00:{number:02}Z", "text": f"Dam post word{number}"}
    fields = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": f"r{number}"}
    fields |= {"record": record} if operation == "create" else {}
    return {"did": "did:plc:ana", "time_us": START + (second or number) * 10**6, "kind": "commit", "commit": fields}


def replaying(events, *, then=None):
    def turn(connection, query):
        for event in events:
            if event["time_us"] >= int(query.get("cursor", 0)):
                connection.send(json.dumps(event))
        if then == "stall":
            connection.recv()
        if then == "drop":
            connection.ping().wait(5)  # so that the events have arrived
            connection.close_socket()

    return turn


def test_jetstream_resumes_after_a_drop_a_stall_and_a_restart_with_no_loss_and_no_repeat(tmp_path):
    account = {"did": "did:plc:bo", "time_us": START, "kind": "account", "account": {"active": True}}
    events = [account, *map(commit, range(30)), commit(3, "delete", second=30)]
    turns = replaying(events[:9], then="drop"), replaying(events[:15], then="stall"), replaying(events[:20])
    with server(*turns, refuse=[503, 429]) as (address, requests):
        assert len(followed(tmp_path, f"jetstream://{address}").posts) == 19
    assert requests[0].path == "/subscribe?wantedCollections=app.bsky.feed.post"
    assert requests[1].path.endswith(f"cursor={START + 7 * 10**6 - networks.REWIND_MICROS}")

    with server(replaying(events), port=int(address.partition(":")[2])):
        result = followed(tmp_path, f"jetstream://{address}")
    assert result.posts["text"].tolist() == [f"Dam post word{number}" for number in range(30) if number != 3]
    assert result.skipped["cause"].tolist() == ["deletion notice"]


def test_jetstream_records_what_the_server_could_not_replay(tmp_path):
    with server(replaying([commit(1)]), replaying([commit(2, second=7200)])) as (address, _):
        result = followed(tmp_path, f"jetstream://{address}")
    (gap,) = result.skipped["content"]
    assert len(result.posts) == 2 and "from 2024-05-01T12:00:01Z to 2024-05-01T14:00:00Z" in gap


def sending(*frames):
    def turn(connection, _):
        for frame in frames:
            connection.send(frame if isinstance(frame, str) else json.dumps(frame))

    return turn


def update(number):
    status = {"id": str(number), "created_at": "2024-05-01T12:00:00.000Z", "content": f"<p>Dam word{number}</p>"}
    status |= {"uri": f"https://example.org/{number}", "account": {"acct": "ana", "username": "ana"}, "reblog": None}
    return {"stream": ["public"], "event": "update", "payload": json.dumps(status)}


def test_mastodon_records_each_gap_and_keeps_its_token_to_itself(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv(networks.TOKEN_VARIABLE, TOKEN)
    caplog.set_level(logging.DEBUG)
    deletion = {"stream": ["public"], "event": "delete", "payload": "1"}
    turns = sending(update(1), "{broken", update(2), {"event": "filters_changed"}), sending(deletion, update(3))
    with server(*turns) as (address, requests):
        result = followed(tmp_path, f"mastodon://{address}/hashtag/flood")
    assert requests[0].path == "/api/v1/streaming?stream=hashtag&tag=flood"
    assert requests[0].headers["Authorization"] == f"Bearer {TOKEN}"
    assert result.posts[["id", "text", "user"]].to_numpy().tolist() == [[n, f"Dam word{n}", "ana"] for n in "23"]
    assert sorted(result.skipped["cause"]) == ["broken line", "deletion notice", "gap in the source"]
    assert TOKEN not in caplog.text and not any(TOKEN.encode() in path.read_bytes() for path in tmp_path.iterdir())


def test_the_wait_doubles_while_a_server_stays_away(monkeypatch):
    monkeypatch.setattr(websocket, "LONGEST_WAIT", 0.08)
    with server(refuse=[503] * 5) as (address, _), pytest.raises(InputError):
        source, waits = open_source(f"jetstream://{address}", {}, to_end=False), set()
        source.resume(None, "test")
        while True:
            source.read()
            waits.add(source.wait)
    assert waits == {0.02, 0.04, 0.08}


@pytest.mark.parametrize(
    "address",
    [
        "jetstream://",
        "jetstream://a:b@127.0.0.1",
        "jetstream://127.0.0.1:x",
        "mastodon://127.0.0.1/nothing",
        "mastodon://127.0.0.1/public?access_token=b",
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(address):
    with pytest.raises(InputError, match="write this source like") as refusal:
        open_source(address, {}, to_end=False)
    assert "127.0.0.1" not in str(refusal.value)
