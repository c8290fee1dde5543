"""Execution times of the topic methods (Saeed et al., §3.5), in CPU seconds and after preprocessing."""

import time
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import pandas as pd

from helpers.baselines.topics import BASELINES, Window
from helpers.core.instants import as_times
from helpers.evaluation.topics.benchmarks import TopicBenchmark
from helpers.heartbeat.clock import Clock, whole_seconds
from helpers.heartbeat.paper.graph import heartbeat_graph
from helpers.heartbeat.surprise import Tracker


def time_methods(benchmark: TopicBenchmark) -> pd.DataFrame:
    """`method, slot, posts, seconds` for each true window. A baseline runs at its function's defaults."""
    baselines = {name: baseline.topics for name, baseline in BASELINES.items()}
    methods: dict[str, Callable[[Window], object]] = {"WDHG": _wdhg, **baselines}
    windows, rows = benchmark.true_windows, list(_time_default(benchmark))
    for name, method in methods.items():
        method(next(iter(windows.values())))  # loading a library is not the method's time
        rows += [(name, start, _seconds(partial(method, window))) for start, window in windows.items()]
    times = pd.DataFrame(rows, columns=["method", "slot", "seconds"])
    posts = {start: len(window.now) for start, window in windows.items()}
    return times.assign(posts=times["slot"].map(posts), stream=benchmark.name)


def _wdhg(window: Window) -> object:
    graph = heartbeat_graph(window.earlier[-1], window.now)
    return graph.aggregated_centrality, graph.ranking(20).words


def _time_default(benchmark: TopicBenchmark) -> Iterable[tuple[str, pd.Timestamp, float]]:
    """The default follows the whole stream, so that it meets each true window with all that it would remember."""
    length = whole_seconds(benchmark.window, "window")
    clock, tracker, mentions = Clock(benchmark.seconds, length, length), Tracker(), benchmark.mentions
    for slot in np.flatnonzero(np.diff(clock.bounds)):
        seconds = _seconds(partial(tracker.advance, mentions, slice(*clock.bounds[slot : slot + 2])))
        if (start := as_times(clock.numbers[[slot]] * length)[0]) in benchmark.true_windows:
            yield "default", start, seconds


def _seconds(call: Callable[[], object]) -> float:
    began = time.process_time()
    call()
    return time.process_time() - began
