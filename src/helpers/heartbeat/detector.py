"""Posts in; heartbeat, flagged moments and trending keywords out."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from helpers.core.errors import check_choice
from helpers.core.instants import as_times, whole_unix_seconds
from helpers.core.spans import format_span
from helpers.heartbeat.clock import Clock, choose_slot, divide, finest_slot, whole_seconds
from helpers.heartbeat.default import Surprise
from helpers.heartbeat.method import Scan, TrendMethod
from helpers.heartbeat.moments import find_moments
from helpers.heartbeat.options import TrendOptions
from helpers.heartbeat.paper.method import Wdhg
from helpers.heartbeat.paper.presets import PRESETS
from helpers.heartbeat.pulse import merge_rankings
from helpers.heartbeat.result import Trends
from helpers.heartbeat.surprise import TrackerSettings
from helpers.posts import Reading, load_posts
from helpers.posts.load import Sources
from helpers.text.tokenizer import tokenize_distinct

log = logging.getLogger(__name__)

_NAMED: dict[str, Callable[["TrendDetector"], TrendMethod]] = {
    Surprise.name: lambda detector: Surprise(detector.settings),
    Wdhg.name: lambda detector: Wdhg(detector.score, detector.omega),
}


@dataclass(eq=False, kw_only=True)
class TrendDetector(TrendOptions):
    """Finds when a stream changes, and the keywords of each window.

    Parameters
    ----------
    method : {"default", "paper"} or TrendMethod, default "default"
        "paper" is the heartbeat graph of Saeed et al.
    slot : str or timedelta, optional
        The time that is scored as one, such as "1min". By default it is chosen from the stream.
    window : str or timedelta, optional
        The time that gets one list of keywords: a whole number of slots. By default, one slot.
    top : int, default 20
        Keywords for each window.
    score : {"centrality", "growth", "product"}, default "centrality"
        The paper's heartbeat: Eq. 6, 2 or 7.
    omega : float, default 1
        The paper's deviations above the window's mean that make a slot Strong (Eq. 11).
    settings : TrackerSettings
        The default method's constants.
    language : str, optional
        The language of all posts, such as "fr". By default each post's is found.
    stop_words : path or collection of str, optional
        More words that are never keywords.

    Attributes
    ----------
    result_ : Trends
        What `fit` found.
    """

    settings: TrackerSettings = field(default_factory=TrackerSettings)

    @classmethod
    def preset(cls, name: str, **params: Any) -> Self:
        """The paper's method with its settings for "facup", "supertuesday" or "uselection"."""
        check_choice("preset", name, PRESETS)
        return cls(**{"method": "paper", **PRESETS[name], **params})

    def check(self) -> None:
        """Refuse bad parameters, before any posts are read."""
        super().check()
        self.clock(np.empty(0, np.int64))

    def chosen_method(self) -> TrendMethod:
        """The method that `method` is, or names."""
        if isinstance(self.method, TrendMethod):
            return self.method
        check_choice("method", self.method, _NAMED)
        return _NAMED[self.method](self)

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
        numbers, tokens = tokenize_distinct(posts["text"], self.text_rules())
        return self.chosen_method().scan(numbers, tokens, clock, self.top)._replace(languages=tokens.languages[numbers])

    def conclude(self, posts: pd.DataFrame, scan: Scan) -> Trends:
        """The second stage: which slots are flagged, and each window's keywords."""
        clock = self.clock(whole_unix_seconds(posts["time"]))
        method = self.chosen_method()
        notes = (*self._notes(clock), *method.notes(clock), *scan.notes)
        for note in notes:
            log.info(note)
        columns, ranked = method.judge(scan.slots, clock)

        rankings = ((clock.windows[slot], scan.rankings[slot]) for slot in np.flatnonzero(ranked))
        merged = merge_rankings(rankings, self.top)
        keywords = merged[["rank", "keyword", "score"]]
        keywords.insert(0, "window_start", as_times(merged["window"].to_numpy() * clock.window))
        starts = {
            "slot_start": as_times(clock.numbers * clock.slot),
            "window_start": as_times(clock.windows * clock.window),
        }
        heartbeat = pd.DataFrame({**starts, "posts": np.diff(clock.bounds), **columns})
        moments = find_moments(posts, scan.bags, scan.rows, clock, heartbeat, merged)
        spans = format_span(clock.slot), format_span(clock.window)
        settings = {"top": self.top, **method.settings}
        shown = posts[[name for name in ("id", "time", "text", "user") if name in posts]].reset_index(drop=True)
        shown = shown.assign(language=scan.languages)
        return Trends(keywords, heartbeat, moments, method.name, *spans, notes, shown, settings, method.description)

    def clock(self, seconds: np.ndarray) -> Clock:
        """The slots and windows for posts at these sorted times."""
        window = None if self.window is None else whole_seconds(self.window, "window")
        if self.slot is not None:
            slot = whole_seconds(self.slot, "slot")
            return Clock(seconds, slot, window or slot)
        suited = choose_slot(seconds)
        window = window or suited
        wanted, finest = self.chosen_method().slots_in_window, finest_slot(seconds)
        parts = max(window // suited, wanted)
        slot = divide(window, parts) if parts > 1 else window
        if slot >= finest:
            return Clock(seconds, slot, window)
        if self.window is None:  # the times are too coarse for that many slots, so the window grows instead
            return Clock(seconds, finest, finest * wanted)
        return Clock(seconds, window if window % finest else finest, window)

    def _notes(self, clock: Clock) -> Iterator[str]:
        slot, filled = format_span(clock.slot), np.count_nonzero(np.diff(clock.bounds))
        if self.slot is None:
            windows = f" in windows of {format_span(clock.window)}" if clock.per_window > 1 else ""
            yield f"Chose slots of {slot}{windows} to suit the stream's span and rate; --slot sets another length."
        if filled == 1:
            yield f"All posts lie in one slot of {slot}, so there is no earlier one to compare it with."
        elif filled and len(clock.seconds) < 3 * filled:
            yield f"Slots of {slot} hold under three posts on average, too few for a trend: try a longer --slot."
        if len(gaps := np.flatnonzero(np.diff(clock.numbers) > 1)):
            longest = gaps[np.argmax(np.diff(clock.numbers)[gaps])]
            start, stop = as_times(clock.numbers[longest : longest + 2] * clock.slot)
            yield (
                f"Long silences ({len(gaps):,}) are listed by their first slot alone. "
                f"The longest lasts from {start:%Y-%m-%d %H:%M} to {stop:%Y-%m-%d %H:%M}."
            )


def _is_posts_table(posts: Any) -> bool:
    return (
        isinstance(posts, pd.DataFrame)
        and {"id", "time", "text"} <= set(posts.columns)
        and str(posts["time"].dtype).endswith("UTC]")
        and posts["time"].is_monotonic_increasing
        and posts["text"].dtype == "str"
        and not (posts["text"].hasnans or posts["time"].hasnans)
    )
