"""Posts in; heartbeat, flagged moments and trending keywords out."""

import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from helpers.core.errors import InputError, check_choice
from helpers.core.estimator import METHODS, Estimator
from helpers.core.instants import as_times, whole_unix_seconds
from helpers.core.progress import progress
from helpers.core.spans import Span, format_span
from helpers.heartbeat.bags import Bags, paper_bags
from helpers.heartbeat.clock import Clock, choose_slot, divide, whole_seconds
from helpers.heartbeat.mentions import Mentions, read_mentions
from helpers.heartbeat.moments import find_moments
from helpers.heartbeat.paper.presets import PRESETS, SCORES
from helpers.heartbeat.paper.wdhg import classify, graph_series
from helpers.heartbeat.pulse import NO_RANKING, Ranking, merge_rankings
from helpers.heartbeat.result import Trends
from helpers.heartbeat.surprise import Settings, Tracker
from helpers.posts import Reading, load_posts
from helpers.posts.load import Sources

log = logging.getLogger(__name__)

_GRAPHS = 5  # in a window, when the paper's method chooses its own slot: Eq. 11 needs a few to compare


class Scan(NamedTuple):
    """A stream's words, and each listed slot's scores and best words."""

    bags: Bags
    rows: np.ndarray  # each post's row of `bags`
    slots: pd.DataFrame
    rankings: list[Ranking]


@dataclass(eq=False, kw_only=True)
class TrendDetector(Estimator):
    """Finds when a stream changes, and the keywords of each window.

    `slot` and `window` are spans such as "1min". A window is one slot unless it is given, and both are chosen from
    the stream if neither is. `top` keywords are kept for each window. `score` and `omega` (Eqs. 2, 6, 7 and 11) belong
    to `method="paper"`, and `settings` to the default. `fit` leaves its result in `result_`.
    """

    method: str = "default"
    slot: Span | None = None
    window: Span | None = None
    top: int = 20
    score: str = "centrality"
    omega: float = 1.0
    settings: Settings = field(default_factory=Settings)

    @classmethod
    def preset(cls, name: str, **params: Any) -> Self:
        """The paper's method with its settings for "facup", "supertuesday" or "uselection"."""
        check_choice("preset", name, PRESETS)
        return cls(**{"method": "paper", **PRESETS[name], **params})

    def check(self) -> None:
        """Refuse bad parameters, before any posts are read."""
        check_choice("method", self.method, METHODS)
        check_choice("score", self.score, SCORES)
        if not isinstance(self.top, Integral) or self.top < 1:
            raise InputError(f"top must be a whole number of 1 or more, not {self.top!r}")
        if not isinstance(self.omega, Real) or not math.isfinite(self.omega):
            raise InputError(f"omega must be a number, not {self.omega!r}")
        self.clock(np.empty(0, np.int64))

    def fit(self, posts: Sources | Reading, y: None = None) -> Self:
        """Detect in a DataFrame, files or a folder: whatever `read_posts` takes."""
        self.check()
        if _is_posts_table(posts):
            self.result_ = self.conclude(posts, self.scan(posts))
        else:
            reading = posts if isinstance(posts, Reading) else load_posts(posts)
            self.result_ = self.conclude(reading.posts, self.scan(reading.posts)).with_reading(reading)
        return self

    def detect(self, posts: Sources | Reading, y: None = None) -> Trends:
        return self.fit(posts).result_

    fit_predict = detect  # scikit-learn's name for it

    def scan(self, posts: pd.DataFrame) -> Scan:
        """The first stage, for a posts table. It depends on the slot, and not on the window, `score` or `omega`."""
        clock = self.clock(whole_unix_seconds(posts["time"]))
        if self.method == "paper":
            bags = paper_bags(posts["text"])
            return Scan(bags, np.arange(len(posts)), *graph_series(bags, clock, top=self.top))
        mentions = read_mentions(posts["text"])
        columns, rankings = track(mentions, clock, self.settings, top=self.top)
        return Scan(mentions.bags, mentions.texts, pd.DataFrame(columns), rankings)

    def conclude(self, posts: pd.DataFrame, scan: Scan) -> Trends:
        """The second stage: which slots are flagged, and each window's keywords."""
        clock = self.clock(whole_unix_seconds(posts["time"]))
        notes = tuple(self._notes(clock))
        for note in notes:
            log.info(note)
        paper = self.method == "paper"
        columns = {**(classify(scan.slots, clock, score=self.score, omega=self.omega) if paper else {}), **scan.slots}
        ranked = np.flatnonzero(columns["flagged"] if paper else np.diff(clock.bounds))

        merged = merge_rankings(((clock.windows[slot], scan.rankings[slot]) for slot in ranked), self.top)
        keywords = merged[["rank", "keyword", "score"]]
        keywords.insert(0, "window_start", as_times(merged["window"].to_numpy() * clock.window))
        starts = {
            "slot_start": as_times(clock.numbers * clock.slot),
            "window_start": as_times(clock.windows * clock.window),
        }
        heartbeat = pd.DataFrame({**starts, "posts": np.diff(clock.bounds), **columns})
        moments = find_moments(posts, scan.bags, scan.rows, clock, heartbeat, merged)
        spans = format_span(clock.slot), format_span(clock.window)
        settings = {"top": self.top, **({"score": self.score, "omega": self.omega} if paper else {})}
        shown = posts[[name for name in ("id", "time", "text", "user") if name in posts]].reset_index(drop=True)
        return Trends(keywords, heartbeat, moments, self.method, *spans, notes, shown, settings)

    def clock(self, seconds: np.ndarray) -> Clock:
        """The slots and windows for posts at these sorted times."""
        window = None if self.window is None else whole_seconds(self.window, "window")
        if self.slot is not None:
            slot = whole_seconds(self.slot, "slot")
            return Clock(seconds, slot, window or slot)
        suited = choose_slot(seconds)
        window = window or suited
        parts = max(window // suited, _GRAPHS if self.method == "paper" else 1)
        return Clock(seconds, divide(window, parts) if parts > 1 else window, window)

    def _notes(self, clock: Clock) -> Iterator[str]:
        slot, filled = format_span(clock.slot), np.count_nonzero(np.diff(clock.bounds))
        if self.slot is None:
            windows = f" in windows of {format_span(clock.window)}" if clock.per_window > 1 else ""
            yield f"Chose slots of {slot}{windows} to suit the stream's span and rate; --slot sets another length."
        if filled == 1:
            yield f"All posts lie in one slot of {slot}, so there is no earlier one to compare it with."
        elif filled and len(clock.seconds) < 3 * filled:
            yield f"Slots of {slot} hold under three posts on average, too few for a trend: try a longer --slot."
        if self.method == "paper" and clock.per_window == 1:
            yield "With one slot in a window, the paper's threshold makes every slot Strong: try a longer --window."
        if len(gaps := np.flatnonzero(np.diff(clock.numbers) > 1)):
            longest = gaps[np.argmax(np.diff(clock.numbers)[gaps])]
            start, stop = as_times(clock.numbers[longest : longest + 2] * clock.slot)
            yield (
                f"Long silences ({len(gaps):,}) are listed by their first slot alone. "
                f"The longest lasts from {start:%Y-%m-%d %H:%M} to {stop:%Y-%m-%d %H:%M}."
            )


def track(
    mentions: Mentions, clock: Clock, settings: Settings, *, top: int = 20
) -> tuple[dict[str, Any], list[Ranking]]:
    """The default method over a whole stream: the columns `heartbeat, threshold, flagged`, and each slot's ranking."""
    tracker, slots = Tracker(settings), len(clock.numbers)
    heartbeat, threshold, rankings = np.zeros(slots), np.full(slots, np.nan), [NO_RANKING] * slots
    for slot in progress(np.flatnonzero(np.diff(clock.bounds)).tolist(), "Slots"):
        beat = tracker.advance(mentions, slice(*clock.bounds[slot : slot + 2]), top=top)
        heartbeat[slot], threshold[slot], rankings[slot] = beat.heartbeat, beat.threshold, beat.ranking
    threshold = pd.Series(threshold).bfill().to_numpy()  # an empty slot changes nothing
    return {"heartbeat": heartbeat, "threshold": threshold, "flagged": heartbeat >= threshold}, rankings


def _is_posts_table(posts: Any) -> bool:
    return (
        isinstance(posts, pd.DataFrame)
        and {"id", "time", "text"} <= set(posts.columns)
        and str(posts["time"].dtype).endswith("UTC]")
        and posts["time"].is_monotonic_increasing
        and posts["text"].dtype == "str"
        and not (posts["text"].hasnans or posts["time"].hasnans)
    )
