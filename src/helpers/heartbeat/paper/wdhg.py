"""The Weighted Dynamic Heartbeat Graph over a stream: scores, threshold and Strong slots (Algorithm 2)."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.progress import progress
from helpers.heartbeat.bags import Bags
from helpers.heartbeat.clock import Clock
from helpers.heartbeat.paper.graph import HeartbeatGraph, word_graph
from helpers.heartbeat.pulse import NO_RANKING, Ranking


def graph_series(bags: Bags, clock: Clock, *, top: int = 20) -> tuple[pd.DataFrame, list[Ranking]]:
    """For each listed slot, the three scores of its heartbeat graph (Eqs. 2, 6, 7) and its best words (Eq. 12).

    The first slot has none before it, and so no graph: its scores are missing. Two slots are in memory at a time.
    """
    scores = np.zeros((len(clock.numbers), 2))
    scores[:1] = np.nan
    rankings = [NO_RANKING] * len(scores)
    filled = np.diff(bags.indptr[clock.bounds]) > 0
    graph_of = lru_cache(2)(lambda slot: word_graph(bags.between(*clock.bounds[slot : slot + 2])))
    for slot in progress((1 + np.flatnonzero(filled[1:] | filled[:-1])).tolist(), "Heartbeat graphs"):
        graph = HeartbeatGraph(graph_of(slot - 1), graph_of(slot))
        scores[slot] = graph.growth_factor, graph.aggregated_centrality
        rankings[slot] = graph.ranking(top)
    growth, centrality = scores.T
    return pd.DataFrame({"growth": growth, "centrality": centrality, "product": growth * centrality + 0}), rankings


def dynamic_threshold(heartbeat: np.ndarray, clock: Clock, *, omega: float) -> np.ndarray:
    """For each listed slot, theta of Eq. 11: its window's mean heartbeat plus `omega` population deviations.

    The first and last windows count only the graphs that the stream has. Slots that are not listed count as 0.
    """
    if not len(heartbeat):
        return heartbeat
    windows, window = np.unique(clock.windows, return_inverse=True)
    starts = windows * clock.per_window
    graphs = np.minimum(starts + clock.per_window, clock.numbers[-1] + 1) - np.maximum(starts, clock.numbers[0] + 1)
    n = np.where(graphs > 0, graphs, np.nan)  # Eq. 9
    mean = np.bincount(window, np.nan_to_num(heartbeat)) / n  # Eq. 10
    unlisted = n - np.bincount(window, ~np.isnan(heartbeat))
    squares = np.bincount(window, np.nan_to_num(heartbeat - mean[window]) ** 2) + unlisted * mean**2
    return (mean + omega * np.sqrt(squares / n))[window]


def classify(series: pd.DataFrame, clock: Clock, *, score: str, omega: float) -> dict[str, Any]:
    """The columns `heartbeat`, `threshold` and `flagged` (Strong, Eq. 8), given the scores of `graph_series`."""
    heartbeat = series[score].to_numpy()
    threshold = dynamic_threshold(heartbeat, clock, omega=omega)
    # With two graphs and omega = 1 the larger equals the threshold, and rounding must not decide.
    reached = (heartbeat >= threshold) | np.isclose(heartbeat, threshold, rtol=1e-9, atol=0)
    # Silence reaches a threshold of 0, but a graph in which no edge grew describes no event.
    return {"heartbeat": heartbeat, "threshold": threshold, "flagged": reached & (series["centrality"] > 0).to_numpy()}
