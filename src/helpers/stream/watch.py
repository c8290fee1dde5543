"""What a running store shows now: its latest posts, with the events that are rising first."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.events.result import Detection
from helpers.stream.describe import detection_of
from helpers.stream.settings import stored_setup
from helpers.stream.store.connection import reading
from helpers.stream.store.results import labelled_posts, skipped_table, slice_span, slice_table, totals

SHOWN_POSTS, SHOWN_SKIPPED = 50_000, 1000  # the latest, so that a page costs the same however long the stream has run
NOW_SLICES, USUAL_SLICES = 2, 20  # an event rises if it has more posts in the last slices than those before suggest
FEWEST_POSTS, MOST_RISING, WORDS_SHOWN = 3, 10, 5
MOST_NAMED, WORDS_NAMING = 4, 3  # rising events that the first note names, each by so many keywords


class View(NamedTuple):
    detection: Detection | None  # None until a slice is done
    notes: list[str]


def current_view(folder: str | Path) -> View:
    with reading(folder) as store:
        if not (done := store.get("done", 0)):
            return View(None, [])
        setup, total, latest = stored_setup(store), totals(store), slice_table(store, done, done).iloc[0]
        last = slice_span(store, done)[2]
        posts, skipped = labelled_posts(store, last - SHOWN_POSTS + 1, last), skipped_table(store, latest=SHOWN_SKIPPED)
    if (detection := detection_of(setup, posts, skipped, {})) is None:
        return View(None, [])
    events = detection.events.set_index("event", drop=False)
    rising = [event for event in rising_events(posts, done) if events["kind"][event] != "spam"][:MOST_RISING]
    order = [*rising, *events.index.difference(rising, sort=False)]
    words = " ".join(word for word, _ in latest["keywords"][:WORDS_SHOWN])
    named = "; ".join(" ".join(events["keywords"][event].split()[:WORDS_NAMING]) for event in rising[:MOST_NAMED])
    notes = [
        f"Rising now, and listed first in their tabs: {named}." if rising else "No event is rising now.",
        *([f"Trending: {words}."] if latest["flagged"] else []),
        f"The latest {len(posts):,} of {total.posts:,} posts, to the slice from {latest['start']:%Y-%m-%d %H:%M} UTC.",
    ]
    return View(replace(detection, events=events.loc[order].reset_index(drop=True)), notes)


def rising_events(posts: pd.DataFrame, number: int) -> list[int]:
    """The events with more posts up to the slice `number` than before, the most surprising first."""
    age = number - posts["slice"]
    now = posts["event"][age < NOW_SLICES].value_counts().astype(float)
    before = posts["event"][age.between(NOW_SLICES, NOW_SLICES + USUAL_SLICES - 1)].value_counts()
    earlier_slices = max(min(USUAL_SLICES, age.max() - NOW_SLICES + 1), 1)
    expected = before.reindex(now.index, fill_value=0).astype(float) * NOW_SLICES / earlier_slices + 1
    surprise = (now * np.log(now / expected) - (now - expected))[(now >= FEWEST_POSTS) & (now > expected)]
    return [int(event) for event in surprise.sort_index().sort_values(ascending=False, kind="stable").index]
