"""A baseline that groups posts into events and stories."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from helpers.baselines.corpus import Corpus
from helpers.core.arrays import renumber
from helpers.core.baseline import Baseline
from helpers.core.errors import InputError
from helpers.core.search import Grid, Settings

LEVELS = ("event", "story")
ALONE = -1  # the label of a post that a method puts in no group
WINDOWS = (6, 24, 72, 168, 720, 1440)  # hours; the last is the horizon of a story


def steps(low: float, high: float, step: float) -> tuple[float, ...]:
    """The values from `low` to `high`, both included.

    >>> steps(0.1, 0.3, 0.1)
    (0.1, 0.2, 0.3)
    """
    return tuple(np.arange(low, high + step / 2, step).round(6).tolist())


@dataclass(frozen=True)
class Method(Baseline):
    """A `Baseline` whose `function(corpus, **settings)` gives a label for each post, or ALONE.

    Parameters
    ----------
    name, function, grid, seeded, limit, rebuilt
        As for `Baseline`.
    link : callable or None, default None
        `link(corpus, events, **settings)` is given each post's event, numbered from 0 in order of time, and gives
        each post's story. Without it, stories come from `function`, which is tuned a second time for them.
    link_grid : dict of str to sequence, default {}
        The settings of `link`.
    levels : tuple of str, default ("event", "story")
        The levels at which it is scored.

    Examples
    --------
    >>> by_day = Method("by day", lambda corpus, days: corpus.hours // (24 * days), {"days": (1, 2, 7)})
    >>> posts = pd.DataFrame({"time": pd.to_datetime(["2024-05-01", "2024-05-02", "2024-05-03"]), "text": "Fire"})
    >>> by_day.labels(Corpus(posts), "event", {"event": {"days": 2}}).tolist()
    [0, 0, 1]
    """

    _: KW_ONLY
    link: Callable[..., np.ndarray] | None = None
    link_grid: Grid = field(default_factory=dict)
    levels: tuple[str, ...] = LEVELS

    def grid_of(self, level: str) -> Grid:
        return self.link_grid if level == "story" and self.link else self.grid

    def at(self, settings: Settings) -> "Method":
        """The same method with these settings for its events, and so with none left to tune for them."""
        return replace(self, function=partial(self.function, **settings), grid={})

    def labels(self, corpus: Corpus, level: str, settings: Mapping[str, Settings]) -> np.ndarray:
        """A label from 0 for each post, given the settings by level. A post in no group is a group of its own."""
        self.check_size(corpus)
        if level == "story" and self.link:
            events = corpus.once(_found, self.function, tuple(settings["event"].items()))
            return self._checked(self.link(corpus, self._checked(events, corpus), **settings[level]), corpus)
        return self._checked(self.function(corpus, **settings[level]), corpus)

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
