"""Where blocks of work run. Results come back in order, so the number of workers never changes one."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from operator import call
from typing import Any, TypeVar

from helpers.core.errors import InputError
from helpers.core.progress import progress

Shared = TypeVar("Shared")
Block = TypeVar("Block")
Result = TypeVar("Result")

elsewhere: ContextVar[Callable[..., Iterator[Any]] | None] = ContextVar("elsewhere", default=None)  # see `on_cluster`


def thread_count() -> int:
    """EVENTBOOK_THREADS, or else every core that this process may use."""
    if setting := os.environ.get("EVENTBOOK_THREADS"):
        if not setting.isdecimal() or int(setting) < 1:
            raise InputError(f"EVENTBOOK_THREADS is {setting!r}; it must be a whole number from 1")
        return int(setting)
    return core_count()


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def row_blocks(rows: int, size: int) -> list[slice]:
    return [slice(first, min(first + size, rows)) for first in range(0, rows, size)]


def map_blocks(
    function: Callable[[Shared, Block], Result],
    shared: Shared,
    blocks: Sequence[Block],
    what: str,
    *,
    threads: bool = True,
    cluster: bool = True,
) -> Iterator[Result]:
    """`function(shared, block)` for each block: on the cluster if there is one, and else on threads.

    Turn `threads` off for a function that holds the GIL. Turn `cluster` off for one that takes less time to run than
    its data would take to reach a worker.
    """
    if len(blocks) <= 1:
        return iter([function(shared, block) for block in blocks])
    run = (cluster and elsewhere.get()) or (_on_threads if threads else _in_turn)
    return iter(progress(run(function, shared, blocks), what, total=len(blocks)))


def together(*tasks: Callable[[], Any], threads: bool = True) -> list[Any]:
    """The results of a few tasks that mostly release the GIL, run at once unless `threads` is off."""
    if not threads:
        return [task() for task in tasks]
    with ThreadPoolExecutor(thread_count()) as pool:
        return list(pool.map(call, tasks))


def _in_turn(function: Callable[[Shared, Block], Result], shared: Shared, blocks: Sequence[Block]) -> Iterator[Result]:
    return (function(shared, block) for block in blocks)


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
