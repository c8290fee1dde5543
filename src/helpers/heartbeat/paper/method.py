"""Saeed et al.'s method as a `TrendMethod`."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.heartbeat.clock import Clock
from helpers.heartbeat.method import Scan, TrendMethod, Verdict
from helpers.heartbeat.paper.bags import bags_of
from helpers.heartbeat.paper.graph import LINKED_WORDS
from helpers.heartbeat.paper.wdhg import classify, graph_series
from helpers.text.tokens import Tokens


@dataclass(frozen=True)
class Wdhg(TrendMethod):
    """The Weighted Dynamic Heartbeat Graph.

    Parameters
    ----------
    score : {"centrality", "growth", "product"}, default "centrality"
        The heartbeat: Eq. 6, 2 or 7.
    omega : float, default 1
        The deviations above its window's mean that make a slot Strong (Eq. 11).
    """

    name = "paper"
    description = "The method is the heartbeat graph of Saeed et al.: a moment is a window with a Strong slot."
    slots_in_window = 5  # Eq. 11 needs a few graphs to compare
    score: str = "centrality"
    omega: float = 1.0

    def scan(self, numbers: np.ndarray, tokens: Tokens, clock: Clock, top: int) -> Scan:
        bags = bags_of(numbers, tokens)
        long = np.count_nonzero(np.diff(bags.indptr) > LINKED_WORDS)
        notes = (f"In long posts ({long:,}), only the first {LINKED_WORDS} words are linked.",) if long else ()
        return Scan(bags, np.arange(len(numbers)), *graph_series(bags, clock, top=top), notes)

    def judge(self, slots: pd.DataFrame, clock: Clock) -> Verdict:
        columns = classify(slots, clock, score=self.score, omega=self.omega)
        return Verdict({**columns, **slots}, columns["flagged"])

    def notes(self, clock: Clock) -> Iterable[str]:
        if clock.per_window == 1:
            yield "With one slot in a window, the paper's threshold makes every slot Strong: try a longer --window."

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self)
