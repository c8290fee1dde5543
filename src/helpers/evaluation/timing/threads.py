"""H-DBSCAN's time on one thread and on all (Peng et al., Figs. 10 and 11)."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter, process_time

import pandas as pd
import psutil

from helpers.core.parallel import thread_count
from helpers.events.model import Model
from helpers.hin.network import Network


@contextmanager
def on_threads(count: int) -> Iterator[None]:
    before = thread_count()
    os.environ["EVENTBOOK_THREADS"] = str(count)
    try:
        yield
    finally:
        os.environ["EVENTBOOK_THREADS"] = str(before)


def wall_seconds(function: Callable[[], object]) -> float:
    began = perf_counter()
    function()
    return perf_counter() - began


def seconds_and_load(function: Callable[[], object]) -> tuple[float, float]:
    """The wall seconds of a call, and the mean number of cores that other processes kept busy meanwhile."""
    psutil.cpu_percent()  # which starts its count
    began, seconds = process_time(), wall_seconds(function)
    busy = psutil.cpu_percent() / 100 * (psutil.cpu_count() or 1)
    return seconds, max(busy - (process_time() - began) / seconds, 0)


def seconds_by_threads(network: Network, model: Model, *, repeats: int = 3) -> pd.DataFrame:
    """A row for each `level`, number of `threads` and repeat: the wall `seconds` of KIES and H-DBSCAN together.

    `other load` is the number of cores that other processes took.
    """
    events, rows = model.find_events(network), []
    jobs = {"event": lambda: model.find_events(network), "story": lambda: model.find_stories(network, events)}
    for threads in sorted({1, thread_count()}) * repeats:
        with on_threads(threads):
            rows += [(level, len(network), threads, *seconds_and_load(job)) for level, job in jobs.items()]
    return pd.DataFrame(rows, columns=["level", "posts", "threads", "seconds", "other load"])
