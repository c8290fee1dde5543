"""Against a real server, which `.ci/opensearch` starts. Outages are made by a relay in front of it."""

import os
import shutil
import socket
import threading
import time
import uuid
from contextlib import suppress
from urllib.parse import urlsplit

import pandas as pd
import pytest

from helpers import InputError, StreamDetector
from helpers.stream.sinks import opensearch
from helpers.stream.store.connection import reading

library = pytest.importorskip("opensearchpy")
SERVER = os.environ.get("EVENTBOOK_TEST_OPENSEARCH")
needs_server = pytest.mark.skipif(not SERVER, reason="no server: run the tests through .ci/opensearch")


class Relay:
    """Passes on requests until `allowance` bytes of them have gone through, and then drops every connection."""

    def __init__(self):
        self.allowance, self.listener = 0, socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                near = self.listener.accept()[0]
                far = socket.create_connection((urlsplit(SERVER).hostname, urlsplit(SERVER).port))
                for ends in [(near, far, True), (far, near, False)]:
                    threading.Thread(target=self.carry, args=ends, daemon=True).start()

    def carry(self, source, target, counted):
        with source, suppress(OSError):
            while data := source.recv(4096):
                self.allowance -= len(data) * counted
                if self.allowance < 0:
                    break
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def indexes():
    client, name = library.OpenSearch(SERVER, timeout=60), f"test-{uuid.uuid4().hex}"
    yield client, name
    client.indices.delete(index=f"{name}-posts,{name}-events", ignore_unavailable=True)


def assert_same(client, name, stream):
    def documents(kind):
        return {hit["_id"]: hit["_source"] for hit in library.helpers.scan(client, index=f"{name}-{kind}")}

    result = stream.snapshot()
    posts = sorted((post["id"], post["text"], post["event"], post["story"]) for post in documents("posts").values())
    assert posts == sorted(result.posts[["id", "text", "event", "story"]].itertuples(index=False, name=None))
    events, merged = documents("events"), result.merged[result.merged["kind"] == "event"]
    found = {(event["event"], event["story"]) for event in events.values() if not event["merged"]}
    assert found == set(zip(result.posts["event"], result.posts["story"], strict=True))
    old = {int(id_): event["event"] for id_, event in events.items() if event["merged"]}
    assert old == dict(zip(merged["old"], merged["current"], strict=True))
    return old


@needs_server
def test_the_indexes_catch_up_after_outages_and_follow_merges(indexes, posts, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(opensearch, "MOST_SLICES", 2)
    (client, name), relay = indexes, Relay()
    stream = StreamDetector(store=tmp_path, opensearch=f"{relay.address}/{name}")
    with relay.listener:
        for first, allowance in [(0, 10**9), (120, 0), (240, 20_000), (360, 10**9)]:
            relay.allowance = allowance
            caplog.clear()
            stream.fit(posts[first : first + 120])
            assert ("is behind" in caplog.text) == (allowance < 10**9)
        assert assert_same(client, name, stream), "no event was merged"
        client.indices.delete(index=f"{name}-events")
        assert_same(client, name, stream.flush())


@needs_server
def test_a_running_stream_catches_up_by_itself(indexes, unbroken, monkeypatch, caplog):
    monkeypatch.setattr(opensearch, "PAUSE", 0.05)
    caplog.set_level("INFO", "helpers")
    (client, name), relay = indexes, Relay()
    with relay.listener, opensearch.indexing(opensearch.Indexes(f"{relay.address}/{name}"), unbroken.store):
        for message in ("is behind", "has caught up"):
            assert any(time.sleep(0.05) or message in caplog.text for _ in range(1200))
            relay.allowance = 10**9
        assert_same(client, name, unbroken)


@needs_server
def test_the_indexes_of_another_store_are_left_alone(indexes, posts, tmp_path, caplog):
    client, name = indexes
    for store, count in [("a", 3), ("b", 5)]:
        StreamDetector(store=tmp_path / store, opensearch=f"{SERVER}/{name}").fit(posts[:count])
    assert "not made from this store" in caplog.text and client.count(index=f"{name}-posts")["count"] == 3


@needs_server
def test_forgotten_posts_leave_the_indexes(indexes, posts, tmp_path):
    client, name = indexes
    secret = posts[:1].assign(id="secret", text="Quokka xylophone", user="quentin")
    StreamDetector(store=tmp_path, opensearch=f"{SERVER}/{name}").fit(pd.concat([secret, posts]))
    query = {"index": f"{name}-posts,{name}-events", "body": {"query": {"match": {"text": "quokka"}}}}
    assert client.count(**query)["count"] == 2
    stream = StreamDetector(store=tmp_path)  # the store knows the address
    assert stream.forget(users="quentin") == 1 and client.count(**query)["count"] == 0
    assert_same(client, name, stream)


@needs_server
@pytest.mark.parametrize("then", [slice(300, 320), slice(330, 480)], ids=["behind", "ahead"])
def test_the_indexes_follow_a_store_that_was_restored_from_a_backup(then, indexes, posts, tmp_path):
    client, name = indexes
    stream = StreamDetector(store=tmp_path / "store", opensearch=f"{SERVER}/{name}").fit(posts[:300])
    shutil.copytree(stream.store, tmp_path / "backup")
    stream.fit(posts[300:400].assign(id=lambda lost: "lost" + lost["id"]))
    assert_same(client, name, stream.set_params(store=tmp_path / "backup").fit(posts[then]))


@needs_server
def test_indexes_of_format_1_are_taken_over(indexes, unbroken, tmp_path):
    client, name = indexes
    shutil.copytree(unbroken.store, tmp_path / "store")
    with reading(unbroken.store) as store:
        meta = {"eventbook": 1, "store": store.get("identity"), "slice": store.get("done")}
    for kind, fields in opensearch._FIELDS.items():
        client.indices.create(index=f"{name}-{kind}", body={"mappings": {"_meta": meta, "properties": fields}})
    client.index(index=f"{name}-posts", id=9999, body={"id": "from before a restore"})
    assert_same(client, name, StreamDetector(store=tmp_path / "store", opensearch=f"{SERVER}/{name}").flush())


def test_a_server_that_is_down_stops_nothing_and_no_password_is_shown(posts, tmp_path, caplog):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        stream = StreamDetector(store=tmp_path, opensearch=f"http://ana:secret@127.0.0.1:{deaf.getsockname()[1]}")
        assert len(stream.fit(posts[:5]).posts()) == 5
        with pytest.raises(InputError, match="the store has forgotten them, but OpenSearch"):
            StreamDetector(store=tmp_path).forget(ids=posts["id"][0])
    assert not any(b"secret" in path.read_bytes() for path in tmp_path.iterdir())
    assert "is behind" in caplog.text and "secret" not in caplog.text
    with pytest.raises(InputError, match="like http://"):
        stream.set_params(opensearch="nonsense").fit(posts[:5])
