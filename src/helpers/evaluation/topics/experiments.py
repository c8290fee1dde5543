"""Run the default, WDHG and the baselines on a benchmark. Each gives the rows of `count_hits`, for each setting."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd

from helpers.baselines.topics import BASELINES, RankedTopics, TopicFinder
from helpers.core.search import Settings, combinations
from helpers.evaluation.topics.benchmarks import TopicBenchmark
from helpers.evaluation.topics.scores import KS, Answer, count_hits
from helpers.heartbeat.clock import Clock, whole_seconds
from helpers.heartbeat.default import track
from helpers.heartbeat.paper.graph import HeartbeatGraph, heartbeat_graph
from helpers.heartbeat.paper.presets import SCORES
from helpers.heartbeat.paper.wdhg import classify, graph_series
from helpers.heartbeat.pulse import Ranking, merge_rankings
from helpers.heartbeat.surprise import TrackerSettings

# Eighteen settings for every method that has any: a baseline's are six of its own at each of three depths.
DEPTHS = (2, 4, 10)  # words that each topic gives to the list of keywords
DEFAULT_GRID = combinations({"carry": (0.35, 0.5, 0.65), "cohesion": (2.0, 1.0, 4.0), "informative": (1.0, 0.5)})
WDHG_GRID = combinations({"slot": ("1min", "30s", "10s"), "score": SCORES, "omega": (1.0, 0.6)})
_GROUPED = 100  # keywords that are grouped into topics


def score_default(
    benchmark: TopicBenchmark, settings: Iterable[Settings] = ({},), *, ks: Sequence[int] = KS
) -> pd.DataFrame:
    """A setting names fields of `TrackerSettings`. `flagged` says whether the true window was flagged."""
    clock, graphs, results = _clock(benchmark, {}), _graphs(benchmark), []
    for setting in settings:
        columns, rankings = track(
            benchmark.mentions, clock, replace(TrackerSettings(), **setting), top=max(_GROUPED, *ks)
        )
        everywhere = np.ones(len(rankings), bool)
        results.append(_score_slots(benchmark, clock, rankings, everywhere, columns["flagged"], graphs, setting, ks))
    return pd.concat(results, ignore_index=True)


def score_wdhg(
    benchmark: TopicBenchmark, settings: Iterable[Settings] = ({},), *, ks: Sequence[int] = KS
) -> pd.DataFrame:
    """A setting may name `slot`, `window`, `score` and `omega`. A true slot is judged by the window that holds it."""
    graphs, results = _graphs(benchmark), []

    @cache
    def series(slot: int) -> tuple[pd.DataFrame, list[Ranking]]:
        return graph_series(benchmark.bags, Clock(benchmark.seconds, slot, slot), top=max(_GROUPED, *ks))

    for setting in settings:
        clock = _clock(benchmark, setting)
        scores, rankings = series(clock.slot)
        strong = classify(scores, clock, score=setting.get("score", "centrality"), omega=setting.get("omega", 1))[
            "flagged"
        ]
        results.append(_score_slots(benchmark, clock, rankings, strong, strong, graphs, setting, ks))
    return pd.concat(results, ignore_index=True)


def score_baseline(
    benchmark: TopicBenchmark, baseline: TopicFinder, *, seed: int = 0, ks: Sequence[int] = KS
) -> pd.DataFrame:
    """Every setting of the baseline's grid, on the true windows only."""
    graphs, results = _graphs(benchmark), []
    windows = {start: replace(window, seed=seed) for start, window in benchmark.true_windows.items()}
    for setting in combinations(baseline.grid):
        found = {start: baseline.topics(window, **setting) for start, window in windows.items()}
        if baseline.one_list:
            answers = {start: _grouped(list(chain(*topics)), graphs[start]) for start, topics in found.items()}
            results.append(_count(benchmark, answers, setting, ks))
            continue
        for depth in DEPTHS:
            answers = {start: Answer(flatten(topics, depth), topics) for start, topics in found.items()}
            results.append(_count(benchmark, answers, {**setting, "depth": depth}, ks))
    return pd.concat(results, ignore_index=True)


def score_all(
    benchmark: TopicBenchmark, *, preset: Settings, tuned: bool = True, seed: int = 0, ks: Sequence[int] = KS
) -> pd.DataFrame:
    """Every `method` at every setting. "WDHG" keeps to the paper's `preset`; with `tuned`, its grid is run as well."""
    results = {"default": score_default(benchmark, DEFAULT_GRID, ks=ks), "WDHG": score_wdhg(benchmark, [preset], ks=ks)}
    if tuned:
        results["WDHG, tuned"] = score_wdhg(benchmark, WDHG_GRID, ks=ks)
    results |= {name: score_baseline(benchmark, baseline, seed=seed, ks=ks) for name, baseline in BASELINES.items()}
    return pd.concat(results, names=["method"]).reset_index("method").reset_index(drop=True)


def flatten(topics: RankedTopics, depth: int) -> list[str]:
    """One list of keywords: the first `depth` words of each topic in turn, and then their other words.

    >>> flatten([["a", "b", "c"], ["b", "d"]], 2)
    ['a', 'b', 'd', 'c']
    """
    return list(dict.fromkeys(chain(*(topic[:depth] for topic in topics), *topics)))


def _clock(benchmark: TopicBenchmark, setting: Settings) -> Clock:
    slot, window = (whole_seconds(setting.get(name, benchmark.window), name) for name in ("slot", "window"))
    return Clock(benchmark.seconds, slot, window)


def _graphs(benchmark: TopicBenchmark) -> dict[pd.Timestamp, HeartbeatGraph]:
    """What every ranked list is grouped on: the heartbeat graph between a true window and the one before."""
    return {start: heartbeat_graph(window.earlier[-1], window.now) for start, window in benchmark.true_windows.items()}


def _grouped(keywords: list[str], graph: HeartbeatGraph) -> Answer:
    return Answer(keywords, graph.topics(keywords[:_GROUPED]))


def _score_slots(
    benchmark: TopicBenchmark,
    clock: Clock,
    rankings: list[Ranking],
    ranked: np.ndarray,
    flagged: np.ndarray,
    graphs: Mapping[pd.Timestamp, HeartbeatGraph],
    setting: Settings,
    ks: Sequence[int],
) -> pd.DataFrame:
    windows = {start: int(start.timestamp()) // clock.window for start in graphs}
    slots = np.flatnonzero(ranked & np.isin(clock.windows, list(windows.values())))
    merged = merge_rankings(((clock.windows[slot], rankings[slot]) for slot in slots), max(_GROUPED, *ks))
    lists = merged.groupby("window")["keyword"].agg(list)
    answers = {start: _grouped(lists.get(window, []), graphs[start]) for start, window in windows.items()}
    counts = _count(benchmark, answers, setting, ks)
    return counts.assign(flagged=counts["slot"].map(windows).isin(clock.windows[flagged]))


def _count(
    benchmark: TopicBenchmark, answers: Mapping[pd.Timestamp, Answer], setting: Settings, ks: Sequence[int]
) -> pd.DataFrame:
    name = ", ".join(f"{key}={value}" for key, value in setting.items()) or "as shipped"
    return count_hits(answers, benchmark.truth, ks=ks).assign(stream=benchmark.name, setting=name)
