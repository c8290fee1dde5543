"""The tables from which Saeed et al.'s claims are decided."""

import numpy as np
import pandas as pd

from helpers.evaluation.folds import jackknife
from helpers.evaluation.topics.benchmarks import TopicBenchmark
from helpers.evaluation.topics.scores import headline
from helpers.heartbeat.clock import Clock, whole_seconds
from helpers.heartbeat.paper.wdhg import graph_series


def headline_by_fold(counts: pd.DataFrame, by: str) -> pd.DataFrame:
    """`headline`, with K counting keywords, for each value of the column `by` and each `fold` of the true slots."""

    def of(rows: pd.DataFrame) -> pd.DataFrame:
        slots = rows.groupby(["stream", "slot"]).ngroup()
        return jackknife(lambda kept: headline(rows[kept], [by]).iloc[0].to_dict(), slots)

    ordered = counts[counts["protocol"] == "keywords"].sort_values(["stream", "slot"])  # all get the same folds
    return pd.concat(of(rows).assign(**{by: name}, seed=0) for name, rows in ordered.groupby(by))


def true_rises(benchmark: TopicBenchmark) -> pd.DataFrame:
    """For each true `slot`, the `rise` of aggregated centrality, in deviations of its steps over the whole stream."""
    length = whole_seconds(benchmark.window, "window")
    clock = Clock(benchmark.seconds, length, length)
    steps = pd.Series(np.asarray(graph_series(benchmark.bags, clock, top=1)[0]["centrality"]), clock.numbers).diff()
    slots = list(benchmark.true_windows)
    rises = steps.reindex([int(slot.timestamp()) // length for slot in slots]) / steps.std()
    return pd.DataFrame({"stream": benchmark.name, "slot": slots, "rise": rises.to_numpy()}).dropna()
