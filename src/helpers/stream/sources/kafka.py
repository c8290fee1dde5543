"""A Kafka topic of JSON records. Its offsets are stored with the posts, and committed to the broker afterwards."""

import logging
import math
import time
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote, urlsplit

import pyarrow as pa
from xxhash import xxh3_64_hexdigest

from helpers.core.errors import InputError
from helpers.core.extras import extra
from helpers.stream.sources.partitions import Partition, Waiting, in_order_of_time
from helpers.stream.sources.source import GAP, GATHER, MOST_RECORDS, LiveSource, Received, read_lines

log = logging.getLogger(__name__)

TIMEOUT = 10.0  # seconds that the broker has to answer, and that a silent partition may hold up the others
REFRESH = 60.0  # seconds between looks for new partitions
_CHECKS = "checks"  # in the cursor, beside each partition's next offset: a hash of its last record
# An offset that is gone must be reported, and not passed over.
_FIXED = {"enable.auto.commit": False, "auto.offset.reset": "error", "enable.partition.eof": True}


class Kafka(LiveSource):
    """`kafka://HOST:PORT/TOPIC`, with any of librdkafka's settings after it, as in `?security.protocol=SSL`."""

    def __init__(self, address: str, options: Mapping[str, Any], *, to_end: bool = False) -> None:
        parts = urlsplit(address, allow_fragments=False)
        self.servers, self.topic = parts.netloc, parts.path.strip("/")
        if not self.servers or not self.topic or "@" in self.servers:
            raise InputError("write a Kafka source like kafka://HOST:PORT/TOPIC")
        self.name = f"kafka://{self.servers}/{self.topic}"  # without the settings, which may hold a password
        pairs = (setting.partition("=") for setting in parts.query.split("&") if setting)
        self.settings = {unquote(name): unquote(value) for name, _, value in pairs}  # in which + is no space
        self.client, self.options, self.to_end = extra("confluent_kafka", "kafka"), options, to_end
        self.consumer: Any = None
        self.partitions: dict[int, Partition] = {}
        self.unchecked: set[int] = set()  # partitions whose last stored record is being read again, to compare it
        self.paused: set[int] = set()
        self.faults: list[tuple[int, str, str]] = []
        self.looked, self.moved = -math.inf, time.monotonic()
        self.cause, self.cut_off = "", False  # the client's last complaint, and whether no broker answers

    def resume(self, cursor: Any, identity: str) -> None:
        self.offsets: dict[str, int] = dict(cursor or {})
        self.checks: dict[str, str] = (cursor or {}).get(_CHECKS, {})
        self.offsets.pop(_CHECKS, None)
        own = {"bootstrap.servers": self.servers, "error_cb": self._trouble}
        try:
            self.consumer = self.client.Consumer(
                {"group.id": f"eventbook-{identity}", "log_level": 0, **self.settings, **_FIXED, **own}
            )
        except self.client.KafkaException as error:
            raise InputError(f"{self.name}: {error.args[0].str()}") from None

    def read(self) -> Received:
        if time.monotonic() - self.looked > (TIMEOUT if self.cut_off else REFRESH):
            self._assign()
        self._take(self.consumer.consume(MOST_RECORDS, GATHER))
        taken = in_order_of_time(self.partitions, wait=time.monotonic() - self.moved < TIMEOUT)
        if taken or not any(partition.waiting for partition in self.partitions.values()):
            self.moved = time.monotonic()
        for number, record in dict(taken).items():
            self.offsets[str(number)], self.checks[str(number)] = record.offset + 1, xxh3_64_hexdigest(record.value)
        self._hold_back()
        self.ended = self.to_end and all(part.at_end and not part.waiting for part in self.partitions.values())
        faults, self.faults = self.faults, []
        return Received([(record.offset, record.value) for _, record in taken], faults)

    def cursor(self) -> Any:
        return {**self.offsets, _CHECKS: self.checks}

    def stored(self) -> None:
        """The broker's copy of the offsets is for monitoring: a resumed stream goes by the store's."""
        if offsets := [self._place(int(number), offset) for number, offset in self.offsets.items()]:
            self.consumer.commit(offsets=offsets, asynchronous=True)

    def close(self) -> None:
        if self.consumer is not None:
            self.consumer.close()  # waits for the commits

    def _take(self, messages: list[Any]) -> None:
        """Put messages in their partitions' queues."""
        codes, restarted = self.client.KafkaError, set[int]()
        for message, moment in zip(messages, self._times(messages), strict=True):
            number, error, value = message.partition(), message.error(), message.value() or b""
            if number in restarted:
                continue
            if error and error.code() == codes._PARTITION_EOF:
                self.partitions[number].at_end = True
            elif error and error.code() == codes._AUTO_OFFSET_RESET:
                self._start_again(number)
                restarted.add(number)
            elif error and error.code() in (codes.UNKNOWN_TOPIC_OR_PART, codes._UNKNOWN_PARTITION):
                self.cut_off = True  # the topic is gone, and may be made anew
            elif error:
                raise InputError(f"{self.name}: {error.str()}")
            elif number in self.unchecked and message.offset() < self.offsets[str(number)]:
                if xxh3_64_hexdigest(value) != self.checks[str(number)]:
                    self._start_again(number, anew=True)
                    restarted.add(number)
                else:
                    self.unchecked.discard(number)
            else:
                self.unchecked.discard(number)
                self.partitions[number].waiting.append(Waiting(message.offset(), value, moment))
                self.partitions[number].at_end = False

    def _times(self, messages: list[Any]) -> list[float]:
        """The time of each message's post. With one partition there is nothing to merge, so none is looked for."""
        times = [math.inf] * len(messages)
        if len(self.partitions) > 1 and messages:
            values = [b"" if message.error() else message.value() or b"" for message in messages]
            posts = read_lines(list(enumerate(values)), self.name, self.options).posts
            for line, moment in zip(posts["row"].to_pylist(), posts["time"].cast(pa.int64()).to_pylist(), strict=True):
                times[line] = moment
        return times

    def _hold_back(self) -> None:
        """Fetch no more of a partition that is far ahead of the others."""
        full = {number for number, part in self.partitions.items() if len(part.waiting) >= MOST_RECORDS}
        drained = {number for number in self.paused if len(self.partitions[number].waiting) < MOST_RECORDS // 2}
        self.consumer.pause([self._place(number) for number in full - self.paused])
        self.consumer.resume([self._place(number) for number in drained])
        self.paused = (self.paused | full) - drained

    def _assign(self) -> None:
        """One store reads all partitions, so it takes them itself and waits for no group."""
        self.looked, running = time.monotonic(), bool(self.partitions)
        try:
            topic = self.consumer.list_topics(self.topic, timeout=TIMEOUT).topics[self.topic]
            if topic.error:
                raise self.client.KafkaException(topic.error)
            for number in sorted(topic.partitions.keys() - (set() if self.cut_off else self.partitions.keys())):
                self._start(number)
            self.cut_off = False
        except self.client.KafkaException as error:
            if not running:  # a running stream waits for the broker to come back
                self.consumer.poll(0)  # which hands over the client's complaints
                raise InputError(f"{self.name}: {self.cause or error.args[0].str()}") from None

    def _start_again(self, number: int, *, anew: bool = False) -> None:
        try:
            self._start(number, anew=anew)
        except self.client.KafkaException:  # the broker has just gone, so `_assign` does it once that is back
            self.cut_off = True

    def _start(self, number: int, *, anew: bool = False) -> None:
        """Read a partition from where the store has come to. `anew` says that its records are not those of before."""
        low, high = self.consumer.get_watermark_offsets(self._place(number), TIMEOUT)
        key, waiting = str(number), self.partitions.get(number, Partition()).waiting
        offset = waiting[-1].offset + 1 if waiting else self.offsets.get(key, low)
        if anew or offset > high:
            self.faults.append((low, GAP, f"partition {number} was made anew, so it is read from its start"))
            offset = low
            waiting.clear()
        elif offset < low:
            self.faults.append((offset, GAP, f"partition {number} lost {low - offset:,} records before they were read"))
            offset = low
        self.unchecked.discard(number)
        if not waiting and offset == low:
            self.offsets[key] = offset
            self.checks.pop(key, None)
        elif not waiting and key in self.checks:
            self.unchecked.add(number)
        if number in self.partitions:
            self.consumer.incremental_unassign([self._place(number)])
        self.consumer.incremental_assign([self._place(number, offset - (number in self.unchecked))])
        self.partitions[number] = Partition(waiting)

    def _place(self, number: int, *offset: int) -> Any:
        return self.client.TopicPartition(self.topic, number, *offset)

    def _trouble(self, error: Any) -> None:
        if error.code() != self.client.KafkaError._ALL_BROKERS_DOWN:
            self.cause = error.str()
        elif self.partitions and not self.cut_off:
            self.cut_off = True
            log.warning(f"{self.name}: no broker answers ({self.cause}); the stream waits for one")
