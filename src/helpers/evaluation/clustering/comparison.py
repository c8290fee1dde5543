"""Tune each detection method on development posts with one budget, then score it unchanged on others."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from operator import call
from time import process_time
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.method import LEVELS, SINGLETONS, Method
from helpers.core.progress import progress
from helpers.core.search import Settings, search, spell
from helpers.evaluation.clustering.data import Benchmark, sample
from helpers.events.scores import cluster_scores

BUDGET = 30  # trials for each method at each level
SCORES = ["NMI", "AMI", "ARI"]
WARM_UP = 100  # posts
_UNTUNED: dict[str, Settings] = {level: {} for level in LEVELS}


class Tuned(NamedTuple):
    settings: dict[str, Settings]  # by level
    trials: pd.DataFrame  # level, settings as text, and development AMI


def tune(method: Method, development: Mapping[str, pd.DataFrame], *, budget: int = BUDGET, seed: int = 0) -> Tuned:
    """The settings with the highest AMI on the development posts of each level: events first, then stories."""
    chosen: dict[str, Settings] = {}
    rows = []
    for level in [level for level in LEVELS if level in development and (level in method.levels or method.link)]:
        corpus, truth, grid = Corpus(development[level], seed=seed), development[level][level], method.grid_of(level)

        def score(settings: Settings, level: str = level, corpus: Corpus = corpus, truth: pd.Series = truth) -> float:
            return cluster_scores(truth, method.labels(corpus, level, {**chosen, level: settings}))["AMI"]

        trials = search(score, grid, budget=budget) if grid else []
        chosen[level] = trials[0][0] if trials else {}
        rows += [(level, spell(settings), ami) for settings, ami in trials]
    return Tuned(chosen, pd.DataFrame(rows, columns=["level", "settings", "AMI"]))


def evaluate(
    method: Method, settings: Mapping[str, Settings], benchmark: Benchmark, *, seeds: Sequence[int] = (0,)
) -> pd.DataFrame:
    """A row for each seed: NMI, AMI, ARI, the number of groups, and CPU seconds from the texts to the labels."""
    _, level, posts = benchmark
    method.labels(Corpus(posts.head(WARM_UP)), level, settings)  # imports and compiling stay out of the timing
    rows = []
    for seed in seeds if method.seeded else seeds[:1]:
        corpus, began = Corpus(posts, seed=seed), process_time()
        labels = method.labels(corpus, level, settings)
        rows.append(scored(posts[level], labels, process_time() - began + corpus.saved_seconds))
    return pd.DataFrame(rows)


def compare(
    methods: Iterable[Method],
    development: Mapping[str, pd.DataFrame],
    benchmarks: Sequence[Benchmark],
    *,
    budget: int = BUDGET,
    seeds: Sequence[int] = (0, 1, 2),
    cached: Callable[..., Any] = call,
) -> pd.DataFrame:
    """A row for each benchmark (`corpus`, `level`) and `method`, with all singletons last. See `summarise`.

    With `cached=task.cached`, each method's tuning and each of its scores is kept on disk on its own.
    """
    rows = []
    for method in progress([*methods, SINGLETONS], "Methods"):
        tuned = cached(tune, method, development, budget=budget, seed=seeds[0])
        for benchmark in [benchmark for benchmark in benchmarks if benchmark.level in method.levels]:
            runs = cached(evaluate, method, tuned.settings, benchmark, seeds=seeds)
            trials = tuned.trials[tuned.trials["level"] == benchmark.level]
            rows.append(
                {"corpus": benchmark.name, "level": benchmark.level, "method": method.name}
                | summarise(runs)
                | {"settings": spell(tuned.settings[benchmark.level]), "trials": len(trials)}
                | {"development AMI": trials["AMI"].max()}
            )
    order = {benchmark.name: place for place, benchmark in enumerate(benchmarks)}
    return pd.DataFrame(rows).sort_values(
        "corpus", key=lambda names: names.map(order), kind="stable", ignore_index=True
    )


def score_levels(method: Method, posts: pd.DataFrame, *, seed: int = 0) -> dict[str, dict[str, float]]:
    """By level that the posts have labels for, the scores of one run of a method that needs no settings."""
    method.labels(Corpus(posts.head(WARM_UP)), "story", _UNTUNED)
    corpus, began = Corpus(posts, seed=seed), process_time()
    runs = {level: method.labels(corpus, level, _UNTUNED) for level in LEVELS if level in posts}
    seconds = process_time() - began
    return {level: scored(posts[level], labels, seconds) for level, labels in runs.items()}


def by_size(
    methods: Iterable[Method],
    sized: Sequence[tuple[Benchmark, Sequence[int]]],
    *,
    seeds: Sequence[int] = (0, 1, 2),
    cached: Callable[..., Any] = call,
) -> pd.DataFrame:
    """A row for each `level`, `method` and number of `posts`, over a random sample for each seed (Table III).

    `sized` gives each benchmark's sizes. The whole of a benchmark is run once.
    """
    rows = []
    for ((_, level, posts), sizes), method in progress(list(product(sized, [*methods, SINGLETONS])), "Sizes"):
        for size in sizes:
            samples = {seed: sample(posts, size, seed=seed) for seed in (seeds if size < len(posts) else seeds[:1])}
            runs = [cached(score_levels, method, chosen, seed=seed)[level] for seed, chosen in samples.items()]
            key = {"level": level, "method": method.name, "posts": min(size, len(posts))}
            rows.append(key | summarise(pd.DataFrame(runs)))
    return pd.DataFrame(rows)


def scored(truth: pd.Series, labels: np.ndarray, seconds: float) -> dict[str, float]:
    scores = {name: round(score, 7) + 0.0 for name, score in cluster_scores(truth, labels).items()}  # never -0.000
    return {**scores, "groups": labels.max() + 1, "CPU s": seconds}


def summarise(runs: pd.DataFrame) -> dict[str, Any]:
    """Means over seeds, and the scores' standard deviations ("AMI sd"), which are missing where there was one run."""
    spread = {f"{score} sd": runs[score].std() for score in SCORES}
    return {**runs[SCORES].mean(), **spread, "groups": round(runs["groups"].mean()), "CPU s": runs["CPU s"].mean()}
