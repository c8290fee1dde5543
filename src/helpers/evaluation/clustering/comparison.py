"""Tune each detection method on development posts with one budget, then score it unchanged on others."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, product
from operator import call
from time import process_time
from typing import Any, NamedTuple

import pandas as pd

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.method import LEVELS, SINGLETONS, Method
from helpers.core.progress import progress
from helpers.core.search import Settings, search, spell
from helpers.evaluation.clustering.data import Benchmark, sample
from helpers.evaluation.clustering.runs import WARM_UP, scored, scored_by_fold, summarise
from helpers.events.scores import cluster_scores

BUDGET = 30  # trials for each method at each level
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
    method.labels(Corpus(posts.head(WARM_UP)), level, settings)
    rows = []
    for seed in seeds if method.seeded else seeds[:1]:
        corpus, began = Corpus(posts, seed=seed), process_time()
        labels = method.labels(corpus, level, settings)
        rows.append(
            {"seed": seed} | scored_by_fold(posts, level, labels, process_time() - began + corpus.saved_seconds)
        )
    return pd.DataFrame(rows)


def run_methods(
    methods: Iterable[Method],
    development: Mapping[str, pd.DataFrame],
    benchmarks: Sequence[Benchmark],
    *,
    budget: int = BUDGET,
    seeds: Sequence[int] = (0, 1, 2),
    cached: Callable[..., Any] = call,
) -> pd.DataFrame:
    """The runs behind `compare`, which describes the parameters: a row for each benchmark, method and seed."""
    runs: dict[str, list[pd.DataFrame]] = {benchmark.name: [] for benchmark in benchmarks}
    for method in progress([*methods, SINGLETONS], "Methods"):
        tuned = cached(tune, method, development, budget=budget, seed=seeds[0])
        for benchmark in [benchmark for benchmark in benchmarks if benchmark.level in method.levels]:
            trials = tuned.trials[tuned.trials["level"] == benchmark.level]
            facts = {
                "corpus": benchmark.name,
                "level": benchmark.level,
                "method": method.name,
                "rebuilt": method.rebuilt,
                "settings": spell(tuned.settings[benchmark.level]),
                "trials": len(trials),
                "development AMI": trials["AMI"].max(),
            }
            runs[benchmark.name].append(
                cached(evaluate, method, tuned.settings, benchmark, seeds=seeds).assign(**facts)
            )
    return pd.concat(chain(*runs.values()), ignore_index=True)


def compare(
    methods: Iterable[Method], development: Mapping[str, pd.DataFrame], benchmarks: Sequence[Benchmark], **options: Any
) -> pd.DataFrame:
    """Tune each method on the development posts, and score it on each benchmark.

    Parameters
    ----------
    methods : iterable of Method
    development : dict of str to DataFrame
        For "event" and for "story", the labelled posts on which the settings are chosen.
    benchmarks : sequence of Benchmark
    budget : int, default 30
        The trials for each method at each level.
    seeds : sequence of int, default (0, 1, 2)
        For the methods that draw random numbers. Tuning uses the first.
    cached : callable, optional
        A notebook's `task.cached`, which keeps each method's tuning and each of its scores on disk.

    Returns
    -------
    DataFrame
        A row for each benchmark (`corpus`, `level`) and `method`, with all singletons last.
    """
    return summarise(run_methods(methods, development, benchmarks, **options), ["corpus", "level", "method"])


def score_levels(method: Method, posts: pd.DataFrame, *, seed: int = 0) -> dict[str, dict[str, float]]:
    """The scores of one run of a method without settings, at each level for which the posts have labels."""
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
        method.labels(Corpus(posts.head(WARM_UP)), level, _UNTUNED)
        for size in sizes:
            samples = {seed: sample(posts, size, seed=seed) for seed in (seeds if size < len(posts) else seeds[:1])}
            key = {"level": level, "method": method.name, "posts": min(size, len(posts))}
            rows += [key | cached(score_levels, method, chosen, seed=seed)[level] for seed, chosen in samples.items()]
    return summarise(pd.DataFrame(rows), ["level", "method", "posts"])
