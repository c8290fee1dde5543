"""Where blocks of work run. Results come back in order, so the number of workers never changes one."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from helpers.errors import InputError
from helpers.progress import progress

Shared = TypeVar("Shared")
Block = TypeVar("Block")
Result = TypeVar("Result")


def thread_count() -> int:
    """EVENTBOOK_THREADS, or else every core that this process may use."""
    if setting := os.environ.get("EVENTBOOK_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"EVENTBOOK_THREADS is {setting!r}; it must be a whole number from 1")
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def row_blocks(rows: int, size: int) -> list[slice]:
    return [slice(first, min(first + size, rows)) for first in range(0, rows, size)]


def map_blocks(
    function: Callable[[Shared, Block], Result], shared: Shared, blocks: Sequence[Block], what: str
) -> Iterator[Result]:
    """`function(shared, block)` for each block, on threads: it should spend its time where the GIL is released."""
    if len(blocks) == 1:
        return iter([function(shared, blocks[0])])
    return iter(progress(_on_threads(function, shared, blocks), what, total=len(blocks)))


def _on_threads(
    function: Callable[[Shared, Block], Result], shared: Shared, blocks: Sequence[Block]
) -> Iterator[Result]:
    threads = thread_count()
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Result]] = deque()  # short, so that unread results do not pile up
        for block in blocks:
            waiting.append(pool.submit(function, shared, block))
            if len(waiting) > 2 * threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
