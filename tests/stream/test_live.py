"""Standard input, and Kafka over TCP against librdkafka's mock cluster."""

import json
import os
import signal
import socket

import pandas as pd
import pytest

from helpers import InputError, StreamDetector, read_posts
from helpers.stream import kafka, live, pipe

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, and select on a pipe")
POSTS, DONE = "SELECT count(*) FROM posts", "SELECT count(keywords) FROM slices"


def piped(store, data, **options):
    store.mkdir(exist_ok=True)
    (store / "feed").write_bytes(data)
    with (store / "feed").open("rb") as feed:
        return StreamDetector(store=store).follow(feed, **options)


def test_a_pipe_gives_what_the_file_gives(lines, unbroken, tmp_path):
    pd.testing.assert_frame_equal(piped(tmp_path, b"".join(lines)).posts(), unbroken.posts())


def test_how_reads_are_batched_changes_nothing(tmp_path, monkeypatch, exported):
    twin, first = (
        {"time": "2024-05-01T12:00Z", "text": "Goal!"},
        {"id": 7, "time": "2024-05-01T12:05Z", "text": "Zebra"},
    )
    late, other = {**first, "id": 8, "time": "2024-05-01T09:00Z"}, {**first, "text": "Another post"}
    records = [twin, twin, first, late, twin, first, other, other, {**first, "id": 9, "time": "2024-05-01T13:00Z"}]
    data = "".join(json.dumps(record) + "\n" for record in records).encode()
    whole = piped(tmp_path / "whole", data).snapshot()
    assert whole.slices[["posts", "late", "repeated"]].to_numpy().tolist() == [[6, 1, 2], [1, 0, 0]]
    in_a_file = read_posts(pd.DataFrame([twin] * 3))
    assert whole.posts["id"][whole.posts["text"] == "Goal!"].tolist() == in_a_file["id"].tolist()

    read = os.read
    monkeypatch.setattr(pipe, "MOST_BYTES", 1)
    monkeypatch.setattr(pipe.os, "read", lambda descriptor, _: read(descriptor, 37))
    assert exported(piped(tmp_path / "bits", data).store) == exported(tmp_path / "whole")
    assert len(piped(tmp_path / "bits", data).posts()) == 7  # piped in again, all are repeats


def test_bad_lines_are_listed_and_odd_ones_are_read(tmp_path):
    post = '{"id": "%s", "time": "2024-05-01T12:00Z", "text": "%s", "x": NaN}'
    odd = [post % pair for pair in [("a", r"half \ud83d emoji"), (r"b\u0000c", r"nul \u0000 inside"), ("d", "tab\t")]]
    data = "\ufeff" + "\r\n".join([*odd, "", "{broken", "[" * 5000, '{"id": 5}', odd[1]])
    for _ in range(2):
        result = piped(tmp_path, data.encode()).snapshot()
        assert len(result.posts) == 3
    assert result.skipped["line"].tolist()[:3] == [5, 6, 7]


def test_input_that_holds_no_post_is_an_error_and_is_kept(tmp_path):
    with pytest.raises(InputError, match="one JSON object a line"):
        piped(tmp_path, b"time,text\n2024-05-01,hello\n")
    with pytest.raises(InputError, match="01/02/2024"):
        piped(tmp_path, b'{"time": "01/02/2024 10:00", "text": "when?"}')
    assert len(StreamDetector(store=tmp_path).snapshot().skipped) == 3


@posix
def test_a_quiet_pipe_is_stored_at_once_and_can_be_searched_and_exported(lines, start, wait_for, tmp_path):
    process, stream = start("stream", "-", "--store", tmp_path), StreamDetector(store=tmp_path)
    process.stdin.write(b"".join(lines[:3]) + lines[3].rstrip())
    wait_for(tmp_path, POSTS, 4)
    stream.snapshot().write(tmp_path / "out")
    written = pd.read_csv(tmp_path / "out" / "posts.csv")
    assert len(written) == 4 and written["event"].isna().all() and pd.read_csv(tmp_path / "out" / "events.csv").empty
    assert written["id"][0] in stream.search(written["text"][0])["id"].tolist()
    with pytest.raises(InputError, match="another stream"):
        stream.flush()
    process.kill()
    process.wait()
    assert stream.flush().posts()["event"].count() == 4


@posix
def test_a_slice_closes_by_the_wall_clock_and_a_signal_stops_cleanly(lines, start, wait_for, tmp_path):
    process = start("stream", "-", "--store", tmp_path, "--slice", "1s")
    process.stdin.write(lines[0])
    wait_for(tmp_path, DONE, 1)
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 130 and b"Slice 1 from" in process.stderr.read()


@pytest.fixture
def broker():
    """The producer that holds the mock cluster, and the cluster's address."""
    library = pytest.importorskip("confluent_kafka")
    producer = library.Producer({"test.mock.num.brokers": 1, "log_level": 0})
    (node,) = producer.list_topics(timeout=30).brokers.values()
    return producer, f"{node.host}:{node.port}"


def send(producer, lines, partitions=1):
    for number, line in enumerate(lines):
        producer.produce("posts", line, partition=number % partitions)
    assert producer.flush(30) == 0


def committed(address):
    from confluent_kafka import Consumer, TopicPartition

    consumer = Consumer({"bootstrap.servers": address, "group.id": "watched", "enable.auto.commit": False})
    try:
        return consumer.committed([TopicPartition("posts", 0)], timeout=30)[0].offset
    finally:
        consumer.close()


@posix
def test_kafka_resumes_after_a_kill(broker, lines, unbroken, start, wait_for, tmp_path):
    producer, address = broker
    source = f"kafka://{address}/posts?group.id=watched"
    send(producer, lines[:250])
    process = start("stream", source, "--store", tmp_path)
    wait_for(tmp_path, POSTS, 250)
    process.kill()
    process.wait()
    send(producer, lines[250:])
    result = StreamDetector(store=tmp_path).follow(source, to_end=True).snapshot()
    pd.testing.assert_frame_equal(result.posts, unbroken.posts())
    assert result.skipped.empty and committed(address) == len(lines)


def test_kafka_commits_nothing_that_was_not_stored(broker, lines, tmp_path, monkeypatch):
    producer, address = broker
    source, stream = f"kafka://{address}/posts?group.id=watched", StreamDetector(store=tmp_path)
    send(producer, [*lines[:40], None, b"\xff"], partitions=3)
    with monkeypatch.context() as patched, pytest.raises(ZeroDivisionError):
        patched.setattr(live, "receive", lambda *_: 1 / 0)
        stream.follow(source, to_end=True)
    assert committed(address) < 0
    for _ in range(2):
        result = stream.follow(source, to_end=True).snapshot()
        assert (len(result.posts), len(result.skipped), committed(address)) == (40, 2, 14)


def test_a_broker_that_does_not_answer_takes_one_line(tmp_path, monkeypatch):
    pytest.importorskip("confluent_kafka")
    monkeypatch.setattr(kafka, "TIMEOUT", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        name = f"kafka://127.0.0.1:{deaf.getsockname()[1]}"
        for source, message in [(f"{name}/posts", "posts: "), (name, "like kafka://"), (f"{name}/a?b=c", "No such")]:
            with pytest.raises(InputError, match=message):
                StreamDetector(store=tmp_path).follow(source)
