"""The default trend method: a `Tracker` that follows the whole stream."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.progress import progress
from helpers.heartbeat.clock import Clock
from helpers.heartbeat.mentions import Mentions, mentions_in
from helpers.heartbeat.method import Scan, TrendMethod
from helpers.heartbeat.pulse import NO_RANKING, Ranking
from helpers.heartbeat.surprise import Tracker, TrackerSettings
from helpers.text.tokens import Tokens


@dataclass(frozen=True)
class Surprise(TrendMethod):
    """Flags the slots in which a word is used far more than the past would explain.

    Parameters
    ----------
    constants : TrackerSettings
    """

    name = "default"
    description = "A moment is flagged when a word is used far more than the stream’s past would explain."
    constants: TrackerSettings = field(default_factory=TrackerSettings)

    def scan(self, numbers: np.ndarray, tokens: Tokens, clock: Clock, top: int) -> Scan:
        mentions = mentions_in(numbers, tokens)
        columns, rankings = track(mentions, clock, self.constants, top=top)
        return Scan(mentions.bags, numbers, pd.DataFrame(columns), rankings)


def track(
    mentions: Mentions, clock: Clock, settings: TrackerSettings, *, top: int = 20
) -> tuple[dict[str, Any], list[Ranking]]:
    """The default method over a whole stream: the columns `heartbeat, threshold, flagged`, and each slot's ranking."""
    tracker, slots = Tracker(settings), len(clock.numbers)
    heartbeat, threshold, rankings = np.zeros(slots), np.full(slots, np.nan), [NO_RANKING] * slots
    for slot in progress(np.flatnonzero(np.diff(clock.bounds)).tolist(), "Slots"):
        beat = tracker.advance(mentions, slice(*clock.bounds[slot : slot + 2]), top=top)
        heartbeat[slot], threshold[slot], rankings[slot] = beat.heartbeat, beat.threshold, beat.ranking
    threshold = pd.Series(threshold).bfill().to_numpy()  # an empty slot changes nothing
    return {"heartbeat": heartbeat, "threshold": threshold, "flagged": heartbeat >= threshold}, rankings
