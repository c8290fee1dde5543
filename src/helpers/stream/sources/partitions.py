"""Merging the partitions of a topic by time, so that a backlog runs through its hours once."""

import heapq
from collections import deque
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

LOOK_AHEAD = 8  # a record's turn is that of the earliest of so many, so that one dated too late holds up no others


class Waiting(NamedTuple):
    offset: int
    value: bytes
    time: float  # of its post, or infinite if it holds none


@dataclass
class Partition:
    waiting: deque[Waiting] = field(default_factory=deque)
    at_end: bool = False  # whether the broker has nothing more just now

    @property
    def ready(self) -> bool:
        """Whether it is known what comes next."""
        return self.at_end or len(self.waiting) >= LOOK_AHEAD

    @property
    def turn(self) -> float:
        earliest = min(record.time for record in islice(self.waiting, LOOK_AHEAD))
        return earliest if earliest < float("inf") else -earliest


def in_order_of_time(partitions: dict[int, Partition], *, wait: bool = True) -> list[tuple[int, Waiting]]:
    """Take records with their partition's number, earliest first, for as long as no partition may bring an earlier one.

    Without `wait`, all are taken.
    """
    if wait and not all(partition.ready for partition in partitions.values()):
        return []
    turns = sorted((partition.turn, number) for number, partition in partitions.items() if partition.waiting)
    taken = []
    while turns:
        partition = partitions[number := heapq.heappop(turns)[1]]
        taken.append((number, partition.waiting.popleft()))
        if wait and not partition.ready:
            break
        if partition.waiting:
            heapq.heappush(turns, (partition.turn, number))
    return taken
