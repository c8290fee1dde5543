"""The data sets that an experiment can name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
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
from helpers.posts import Reading, load_posts

SIMULATED = "simulated"


@dataclass(frozen=True, eq=False)
class Data:
    """The posts of a run, with what else their source offers."""

    reading: Reading
    truth: pd.DataFrame | None = None  # true topics, as `load_truth` gives them
    knowledge: KnowledgeBase | None = None  # the simulator's own

    @property
    def posts(self) -> pd.DataFrame:
        return self.reading.posts

    def sampled(self, size: int | None) -> "Data":
        """With a random sample of the posts, or all of them. Their other columns are read now, to be cached too."""
        reading = self.reading
        kept = sample(pd.DataFrame({"post": range(len(self.posts))}), size or len(self.posts))["post"]
        posts, extra = (table.iloc[kept].reset_index(drop=True) for table in (reading.posts, reading.extra))
        rows, positions = reading.rows[kept], pd.Index(kept).get_indexer(reading.positions)
        return replace(
            self, reading=replace(reading, posts=posts, rows=rows, positions=positions, make_extra=extra.copy)
        )


def _corpus(load: Callable[..., pd.DataFrame], *options: str) -> Data:
    return Data(load_posts(load(*options)))


def _match(name: str) -> Data:
    return Data(load_posts(load_worldcup(name)), load_truth(name))


def _facup() -> Data:
    from helpers.evaluation.topics.benchmarks import facup_benchmark

    benchmark = facup_benchmark()
    return Data(load_posts(benchmark.posts), benchmark.truth)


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
DEVELOPMENT = {SIMULATED: SIMULATED, "trec": "trec-dev", "trec-stories": "trec-stories-dev"}  # what each is trained on


def simulated(*, live: bool, size: int | None, seed: int) -> Data:
    """A feed of two weeks or, if `live`, a dense stream of two hours."""
    simulation = simulate_live(size or 20_000, seed=seed) if live else simulate(size or 3000, seed=seed)
    return Data(load_posts(simulation.posts), simulation.truth, simulation.knowledge).sampled(None)


def public(name: str, *, size: int | None) -> Data:
    return CORPORA[name]().sampled(size)


def own(path: Path, *, size: int | None, **options: Any) -> Data:
    return Data(load_posts(path, **options)).sampled(size)
