"""A Kafka topic of JSON records. Its offsets are stored with the posts, and committed to the broker afterwards."""

import logging
import time
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from helpers.core.errors import InputError
from helpers.core.extras import extra
from helpers.stream.live import GATHER, Records
from helpers.stream.store import Store

log = logging.getLogger(__name__)

TIMEOUT = 10.0  # seconds that the broker has to answer
MOST_RECORDS, REFRESH = 10_000, 60.0  # stored at a time; seconds between looks for new partitions


class Kafka:
    """`kafka://HOST:PORT/TOPIC`, with any of librdkafka's settings after it, as in `?security.protocol=SSL`."""

    replayable = True

    def __init__(self, address: str, store: Store, *, to_end: bool = False) -> None:
        parts = urlsplit(address)
        self.topic = parts.path.strip("/")
        if not parts.netloc or not self.topic or "@" in parts.netloc:
            raise InputError("write a Kafka source like kafka://HOST:PORT/TOPIC")
        self.name = f"kafka://{parts.netloc}/{self.topic}"  # without the settings, which may hold a password
        self.client, self.store, self.to_end = extra("confluent_kafka", "kafka"), store, to_end
        self.offsets: dict[str, int] = store.get(self.name, {})  # by partition: the next to read
        self.partitions, self.unfinished = set[int](), set[int]()
        self.ended, self.looked, self.cut_off = False, 0.0, False
        settings = {"group.id": f"eventbook-{store.get('identity')}", "log_level": 0, **dict(parse_qsl(parts.query))}
        fixed = {"enable.auto.commit": False, "auto.offset.reset": "earliest", "enable.partition.eof": True}
        try:
            self.consumer = self.client.Consumer(
                {**settings, **fixed, "bootstrap.servers": parts.netloc, "error_cb": self._trouble}
            )
        except self.client.KafkaException as error:
            raise InputError(f"{self.name}: {error.args[0].str()}") from None

    def read(self) -> Records:
        if not self.partitions or time.monotonic() - self.looked > REFRESH:
            self._assign()
        records = []
        for message in self.consumer.consume(MOST_RECORDS, GATHER):
            if not (error := message.error()):
                self.offsets[str(message.partition())] = message.offset() + 1
                records.append((message.offset(), message.value() or b""))
                self.cut_off = False
            elif error.code() == self.client.KafkaError._PARTITION_EOF:
                self.unfinished.discard(message.partition())
            else:
                raise InputError(f"{self.name}: {error.str()}")
        self.ended = self.to_end and not self.unfinished
        return records

    def mark(self) -> None:
        self.store.put(self.name, self.offsets)

    def stored(self) -> None:
        """The broker's copy of the offsets is for monitoring: a resumed stream goes by the store's."""
        offsets = [self.client.TopicPartition(self.topic, int(part), at) for part, at in self.offsets.items()]
        self.consumer.commit(offsets=offsets, asynchronous=True)

    def close(self) -> None:
        self.consumer.close()  # waits for the commits

    def _assign(self) -> None:
        """One store reads all partitions, so it takes them itself and waits for no group."""
        self.looked = time.monotonic()
        try:
            topic = self.consumer.list_topics(self.topic, timeout=TIMEOUT).topics[self.topic]
            if topic.error:
                raise self.client.KafkaException(topic.error)
            added = [self._position(number) for number in sorted(topic.partitions.keys() - self.partitions)]
        except self.client.KafkaException as error:
            if self.partitions:  # a running stream waits for the broker to come back
                return
            raise InputError(f"{self.name}: {error.args[0].str()}") from None
        self.consumer.incremental_assign(added)
        self.partitions |= {position.partition for position in added}
        self.unfinished |= {position.partition for position in added}

    def _position(self, number: int) -> Any:
        low, high = self.consumer.get_watermark_offsets(self.client.TopicPartition(self.topic, number), TIMEOUT)
        offset = self.offsets.get(str(number), low)
        if not low <= offset <= high:
            log.warning(f"{self.name}: partition {number} no longer has offset {offset}, so it is read from {low}")
        return self.client.TopicPartition(self.topic, number, offset if low <= offset <= high else low)

    def _trouble(self, error: Any) -> None:
        if self.partitions and not self.cut_off and error.code() == self.client.KafkaError._ALL_BROKERS_DOWN:
            self.cut_off = True
            log.warning(f"{self.name}: no broker answers; the stream waits for one")
