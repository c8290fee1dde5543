"""Kafka over TCP, against librdkafka's mock cluster."""

import json
import math
import os
import socket
from collections import deque

import pandas as pd
import pytest

from helpers import InputError, StreamDetector
from helpers.stream.sources import follow, kafka
from helpers.stream.sources.partitions import Partition, Waiting, in_order_of_time
from helpers.stream.store.connection import writing

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")
POSTS = "SELECT count(*) FROM posts"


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
        patched.setattr(follow, "receive", lambda *_: 1 / 0)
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


def test_a_backlog_in_three_partitions_runs_through_its_hours_once(broker, lines, unbroken, tmp_path, monkeypatch):
    monkeypatch.setattr(kafka, "MOST_RECORDS", 50)  # so that partitions are paused and resumed
    producer, address = broker
    send(producer, lines, partitions=3)
    stream = StreamDetector(store=tmp_path).follow(f"kafka://{address}/posts", to_end=True)
    pd.testing.assert_frame_equal(stream.posts(), unbroken.posts())


def test_a_record_dated_too_late_holds_up_no_partition():
    def partition(*times):
        return Partition(deque(Waiting(0, b"", time) for time in times), at_end=True)

    taken = in_order_of_time({0: partition(1, 99, 3, math.inf, 5), 1: partition(2, 4, 6)})
    assert [record.time for _, record in taken if record.time < 9] == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("count", [5, 30], ids=["shorter", "longer"])
def test_a_topic_that_was_made_anew_is_read_from_its_start(count, broker, lines, tmp_path):
    """The mock cannot delete a topic, so the store's cursor is moved to another of other records."""
    producer, address = broker
    send(producer, lines[:10])
    stream = StreamDetector(store=tmp_path).follow(f"kafka://{address}/posts", to_end=True)
    for line in lines[10 : 10 + count]:
        producer.produce("anew", line, partition=0)
    assert producer.flush(30) == 0
    with writing(tmp_path) as store:
        store.put(f"kafka://{address}/anew", store.get(f"kafka://{address}/posts"))
    result = stream.follow(f"kafka://{address}/anew", to_end=True).snapshot()
    assert len(result.posts) == 10 + count
    assert result.skipped["content"].tolist() == ["partition 0 was made anew, so it is read from its start"]


def test_records_that_expire_during_a_run_are_counted(broker):
    producer, address = broker
    record = json.dumps({"text": "x" * 100_000}).encode()
    send(producer, [record] * 20)
    source = kafka.Kafka(f"kafka://{address}/posts?queued.min.messages=1&fetch.queue.backoff.ms=10", {}, to_end=True)
    source.resume(None, "test")
    try:
        received = [source.read()]
        source.consumer.pause(source.consumer.assignment())
        send(producer, [record] * 120)  # the mock keeps 5 MB of a partition
        source.consumer.resume(source.consumer.assignment())
        while sum(len(records) for records, _ in received) < 21 or not source.ended:
            received.append(source.read())
    finally:
        source.close()
    ((*_, gap),) = (fault for _, faults in received for fault in faults)
    assert f"lost {140 - sum(len(records) for records, _ in received)} records" in gap


def test_a_plus_in_a_setting_is_kept_and_a_failed_login_says_why(broker, tmp_path, monkeypatch):
    monkeypatch.setattr(kafka, "TIMEOUT", 1.0)
    login = "security.protocol=SASL_PLAINTEXT&sasl.mechanism=PLAIN&sasl.username=ana&sasl.password=a+b%26c#d"
    address = f"kafka://{broker[1]}/posts?{login}"
    assert kafka.Kafka(address, {}).settings["sasl.password"] == "a+b&c#d"
    with pytest.raises(InputError, match="SASL") as refusal:
        StreamDetector(store=tmp_path).follow(address)
    assert "a+b" not in str(refusal.value)
