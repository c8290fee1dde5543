"""What a trend method is: it scores each slot and ranks its words, and then says which slots are flagged."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from helpers.heartbeat.bags import Bags
from helpers.heartbeat.clock import Clock
from helpers.heartbeat.pulse import Ranking
from helpers.text.tokens import Tokens


class Scan(NamedTuple):
    """A stream's words, and each listed slot's scores and best words."""

    bags: Bags  # whose words the rankings' ids refer to
    rows: np.ndarray  # each post's row of `bags`
    slots: pd.DataFrame
    rankings: list[Ranking]
    notes: tuple[str, ...] = ()
    languages: np.ndarray | None = None  # of each post, which the detector fills in


class Verdict(NamedTuple):
    """For each listed slot."""

    columns: dict[str, Any]  # of heartbeat.csv: `heartbeat`, `threshold`, `flagged`, and any others
    ranked: np.ndarray  # whether its words count for its window's keywords


class TrendMethod(ABC):
    """A way to find trends, for `TrendDetector(method=...)`. Only `scan` must be written."""

    name: ClassVar[str] = "own"
    description: ClassVar[str] = "Moments were flagged by a method of the user's own."  # for the report
    slots_in_window: ClassVar[int] = 1  # the fewest that it wants, when the detector chooses the slot

    @abstractmethod
    def scan(self, numbers: np.ndarray, tokens: Tokens, clock: Clock, top: int) -> Scan:
        """Score the slots, given the number of each post's text and the tokens of those texts.

        The result may depend on the clock's slots, but not on its windows.
        """

    def judge(self, slots: pd.DataFrame, clock: Clock) -> Verdict:
        """Flag the slots, given the table of `scan`. By default that table already has the columns."""
        return Verdict(dict(slots), np.diff(clock.bounds) > 0)

    def notes(self, clock: Clock) -> Iterable[str]:
        """Warnings about these slots and windows, for the report."""
        return ()

    @property
    def settings(self) -> dict[str, Any]:
        """As the report lists them."""
        return {}
