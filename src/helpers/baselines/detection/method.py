"""The interface of the detection family."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from helpers.baselines.corpus import Corpus, check_limit
from helpers.core.arrays import renumber
from helpers.core.errors import InputError

Grid = Mapping[str, Sequence[Any]]  # a setting's name -> the values to choose from, in order
Settings = dict[str, Any]

LEVELS = ("event", "story")
ALONE = -1  # the label of a post that a method puts in no group
WINDOWS = (6, 24, 72, 168, 720, 1440)  # hours; the last is the horizon of a story


def steps(low: float, high: float, step: float) -> tuple[float, ...]:
    """
    >>> steps(0.1, 0.3, 0.1)
    (0.1, 0.2, 0.3)
    """
    return tuple(np.arange(low, high + step / 2, step).round(6).tolist())


@dataclass(frozen=True)
class Method:
    """A way to group posts, and the settings that tuning may choose from.

    `find(corpus, **settings)` gives a label for each post, or ALONE. `link(corpus, events, **settings)` is given
    those labels, numbered from 0 in order of time, and gives a story label for each post. A method without `link`
    finds stories by `find`, tuned again on stories.

    >>> by_day = Method("by day", lambda corpus, days: corpus.hours // (24 * days), {"days": (1, 2, 7)})
    >>> posts = pd.DataFrame({"time": pd.to_datetime(["2024-05-01", "2024-05-02", "2024-05-03"]), "text": "Fire"})
    >>> by_day.labels(Corpus(posts), "event", {"event": {"days": 2}}).tolist()
    [0, 0, 1]
    """

    name: str
    find: Callable[..., np.ndarray]
    grid: Grid = field(default_factory=dict)
    _: KW_ONLY
    link: Callable[..., np.ndarray] | None = None
    link_grid: Grid = field(default_factory=dict)
    levels: tuple[str, ...] = LEVELS  # at which it is scored
    limit: int | None = None  # the most posts that it takes
    seeded: bool = False  # whether it reads `corpus.seed`

    def grid_of(self, level: str) -> Grid:
        return self.link_grid if level == "story" and self.link else self.grid

    def labels(self, corpus: Corpus, level: str, settings: Mapping[str, Settings]) -> np.ndarray:
        """A label from 0 for each post, given the settings by level. A post in no group is a group of its own."""
        check_limit(self.name, self.limit, len(corpus))
        if level == "story" and self.link:
            events = corpus.once(_found, self.find, tuple(settings["event"].items()))
            return self._checked(self.link(corpus, self._checked(events, corpus), **settings[level]), corpus)
        return self._checked(self.find(corpus, **settings[level]), corpus)

    def _checked(self, labels: np.ndarray, corpus: Corpus) -> np.ndarray:
        if np.shape(labels) != (len(corpus),):
            raise InputError(f"{self.name} gave labels of shape {np.shape(labels)} for {len(corpus):,} posts")
        given = pd.Series(labels).to_numpy()
        codes = pd.factorize(given)[0]
        return renumber(np.where((given == ALONE) | (codes < 0), -1 - np.arange(len(codes)), codes))


def _found(corpus: Corpus, find: Callable[..., np.ndarray], settings: tuple[tuple[str, Any], ...]) -> np.ndarray:
    return find(corpus, **dict(settings))


def _alone(corpus: Corpus) -> np.ndarray:
    return np.full(len(corpus), ALONE)


SINGLETONS = Method("all singletons", _alone)
