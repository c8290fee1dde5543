"""The data sets that an experiment can name."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.datasets import (
    MATCHES,
    load_crisislex,
    load_trec,
    load_truth,
    load_weibo,
    load_wikinews,
    load_worldcup,
    simulate,
    simulate_live,
)
from helpers.evaluation.clustering.data import sample
from helpers.hin.knowledge import KnowledgeBase
from helpers.posts import load_posts

SIMULATED = "simulated"


@dataclass(frozen=True, eq=False)
class Data:
    posts: pd.DataFrame
    truth: pd.DataFrame | None = None  # true topics, as `load_truth` gives them
    knowledge: KnowledgeBase | None = None  # the simulator's own
    skipped: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["file", "line", "cause", "content"]))


def _corpus(load: Callable[..., pd.DataFrame], *options: str) -> Data:
    return Data(load(*options))


def _match(name: str) -> Data:
    return Data(load_worldcup(name), load_truth(name))


def _facup() -> Data:
    from helpers.evaluation.topics.benchmarks import facup_benchmark

    benchmark = facup_benchmark()
    return Data(benchmark.posts, benchmark.truth)


CORPORA: dict[str, Callable[[], Data]] = {
    "trec": partial(_corpus, load_trec, "events", "test"),
    "trec-dev": partial(_corpus, load_trec, "events", "development"),
    "trec-stories": partial(_corpus, load_trec, "stories", "test"),
    "trec-stories-dev": partial(_corpus, load_trec, "stories", "development"),
    "crisislex": partial(_corpus, load_crisislex, "T26"),
    "crisislex-t6": partial(_corpus, load_crisislex, "T6"),
    "weibo": partial(_corpus, load_weibo),
    "wikinews": partial(_corpus, load_wikinews),
    "facup": _facup,
    **{match: partial(_match, match) for match in MATCHES},
}
DEVELOPMENT = {SIMULATED: SIMULATED, "trec": "trec-dev", "trec-stories": "trec-stories-dev"}  # data -> its training


def simulated(*, live: bool, size: int | None, seed: int) -> Data:
    """A feed of two weeks or, if `live`, a dense stream of two hours."""
    simulation = simulate_live(size or 20_000, seed=seed) if live else simulate(size or 3000, seed=seed)
    return Data(simulation.posts, simulation.truth, simulation.knowledge)


def public(name: str, *, size: int | None) -> Data:
    data = CORPORA[name]()
    return Data(sample(data.posts, size) if size else data.posts, data.truth)


def own(path: Path, *, size: int | None, **options: Any) -> Data:
    reading = load_posts(path, **options)
    return Data(sample(reading.posts, size) if size else reading.posts, skipped=reading.skipped)
