"""The result that follows from a change in its history."""

import logging
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers.events.continuity.numbers import overlaps
from helpers.events.edits.history import History
from helpers.events.edits.record import APPLIED
from helpers.events.review import STABILITY

if TYPE_CHECKING:
    from helpers.events.result import Detection

log = logging.getLogger(__name__)


def corrected(result: "Detection", history: History) -> "Detection":
    """The result with the tables of `history`. Each edit that has come to apply only in part, or not, is logged."""
    result.check_unchanged()
    known = list(result.edits.outcomes)
    for number, (edit, outcome) in enumerate(history.edits, 1):
        if outcome.status != APPLIED and known[number - 1 : number] != [outcome]:
            log.warning("Edit %d (%s) was %s: %s.", number, edit, outcome.status, outcome.note)

    before, now = result.history.grouping, history.grouping
    only_renamed = now.event is before.event and now.titles.keys() >= before.titles.keys()
    tables = now.retitled(result.tables) if only_renamed else now.tables(result.posts, result.instances)
    posts, events, stories, links = tables
    events = _with_added_columns(events, result.events, "event", now.event, before.event)
    stories = _with_added_columns(stories, result.stories, "story", now.story, before.story)
    return replace(result, posts=posts, events=events, stories=stories, links=links, corrections=history)


def _with_added_columns(
    table: pd.DataFrame, old: pd.DataFrame, key: str, now: np.ndarray, before: np.ndarray
) -> pd.DataFrame:
    """A table that was made anew, with the columns that had been added to the old one, like a user's codes.

    A row takes them from the old group that gave it most posts. A stability holds only for the very same posts.
    """
    added = old.columns.difference(table.columns, sort=False)
    if added.empty:
        return table
    sources = overlaps(now, before).drop_duplicates("now").set_index("now").reindex(table[key]).reset_index(drop=True)
    inherited = old.set_index(key).reindex(sources["before"]).reset_index(drop=True)
    if STABILITY in added:
        same = (sources["posts"] == table["posts"]) & (sources["posts"] == inherited["posts"])
        inherited[STABILITY] = inherited[STABILITY].where(same)
    return table.join(inherited[added])
