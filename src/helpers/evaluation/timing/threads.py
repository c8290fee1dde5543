"""H-DBSCAN's time on one thread and on all (Peng et al., Figs. 10 and 11)."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

import pandas as pd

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


def seconds_by_threads(network: Network, model: Model, *, repeats: int = 3) -> pd.DataFrame:
    """A row for each `level`, number of `threads` and repeat: the wall `seconds` of KIES and H-DBSCAN together."""
    events, rows = model.find_events(network), []
    jobs = {"event": lambda: model.find_events(network), "story": lambda: model.find_stories(network, events)}
    for threads in sorted({1, thread_count()}) * repeats:
        with on_threads(threads):
            rows += [(level, len(network), threads, wall_seconds(job)) for level, job in jobs.items()]
    return pd.DataFrame(rows, columns=["level", "posts", "threads", "seconds"])
