"""What an edit does to the labels, also in a later detection whose events are not quite the same.

An edit always holds for the posts that it names. Other posts follow where they share an event with those:
see `Replay.locate`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.events.describe.groups import keyword_profiles
from helpers.events.edits.halves import nearest_part
from helpers.events.edits.record import APPLIED, IN_PART, NOT_APPLIED, Edit, Outcome
from helpers.events.grouping import DROPPED, Grouping
from helpers.events.instances import Instances

UNSEEN = -2  # in place of the earlier event of a post that was not there yet


class Whereabouts(NamedTuple):
    """Where the posts that an edit names are now."""

    main: int  # the event that holds most of them
    rows: np.ndarray  # those posts, and the posts that follow them
    named: int  # how many of them are in the main event
    strangers: np.ndarray  # the earlier event of each post of the main event that was known to lie elsewhere

    @property
    def holds_main(self) -> bool:
        return self.named > len(self.strangers)


class NoLongerApplies(Exception):
    """The edit has nothing to act on in this detection."""


@dataclass(frozen=True, eq=False)
class Replay:
    """The posts of one detection, on which edits are carried out."""

    ids: pd.Index
    times: pd.Series
    instances: Instances
    earlier: np.ndarray | None = None  # each post's event in the previous detection, or UNSEEN

    def apply(self, grouping: Grouping, edit: Edit) -> tuple[Grouping, Outcome]:
        found = [self.ids.get_indexer(pd.Index(group, dtype="str")) for group in edit.groups]
        groups = [np.unique(rows[rows >= 0]) for rows in found]
        actions: dict[str, Callable[[Grouping, Edit, list[np.ndarray]], tuple[Grouping, Outcome]]] = {
            "merge": self._merge,
            "split": self._split,
            "move": self._move,
            "rename": self._rename,
            "drop": self._drop,
        }
        try:
            return actions[edit.action](grouping, edit, groups)
        except NoLongerApplies as cause:
            return grouping, Outcome(NOT_APPLIED, str(cause))

    def locate(self, grouping: Grouping, edit: Edit, rows: np.ndarray) -> Whereabouts:
        """An event follows the named posts whole if they are most of it, or if it holds more of them than any
        other event does and they outnumber its posts that were known to lie elsewhere. New posts count for neither.
        """
        _require(rows)
        events, counts = np.unique(grouping.event[rows], return_counts=True)
        events, counts = events[events != DROPPED], counts[events != DROPPED]
        if not len(events):
            raise NoLongerApplies("its posts were dropped")
        main, earlier = int(events[counts.argmax()]), self._earlier(edit, rows)
        strangers = earlier[(grouping.event == main) & (earlier != UNSEEN)]
        place = Whereabouts(main, rows, int(counts.max()), strangers)
        sizes = np.bincount(grouping.event - DROPPED)[events - DROPPED]
        following = events[(2 * counts > sizes) | ((events == main) & place.holds_main)]
        return place._replace(rows=np.union1d(rows, np.flatnonzero(np.isin(grouping.event, following))))

    def words(self, rows: np.ndarray) -> csr_array:
        """The keyword vectors of these posts. A post without a keyword has zeros."""
        instances = self.instances.of_post[rows]
        return csr_array(self._profiles[instances].multiply((instances >= 0)[:, None]))

    @cached_property
    def _profiles(self) -> csr_array:
        return keyword_profiles(self.instances.network)

    def _earlier(self, edit: Edit, rows: np.ndarray) -> np.ndarray:
        """A label for the posts known to have lain apart from `rows`, and UNSEEN for all others."""
        if self.earlier is None:
            later = (self.times > edit.until).to_numpy() if edit.until else np.zeros(len(self.ids), bool)
            earlier = np.where(later, UNSEEN, 0)
        else:
            events, counts = np.unique(self.earlier[rows], return_counts=True)
            earlier = np.where(self.earlier == events[counts.argmax()], UNSEEN, self.earlier)
        earlier[rows] = UNSEEN
        return earlier

    def _merge(self, grouping: Grouping, edit: Edit, groups: list[np.ndarray]) -> tuple[Grouping, Outcome]:
        first, second = (self.locate(grouping, edit, rows) for rows in groups)
        rows = np.r_[first.rows, second.rows, np.flatnonzero(grouping.event == second.main)]
        titles = grouping.titles
        if first.main not in titles and second.main in titles:
            titles = {**titles, first.main: titles[second.main]}
        merged = replace(_moved(grouping, rows, first.main), titles=titles)
        return merged, _applied(edit, groups, int((merged.event == first.main).sum()))

    def _split(self, grouping: Grouping, edit: Edit, groups: list[np.ndarray]) -> tuple[Grouping, Outcome]:
        present = [rows for rows in groups if len(rows)]
        if len(present) < 2:
            raise NoLongerApplies("the posts of fewer than two of its parts are here")
        named, parts = np.concatenate(present), np.repeat(np.arange(len(present)), list(map(len, present)))
        place = self.locate(grouping, edit, named)
        followers = np.setdiff1d(place.rows, named)
        if len(followers):
            parts = np.r_[parts, nearest_part(self.words(followers), self.words(named), parts)]
        rows = np.r_[named, followers]
        for part in range(1, len(present)):
            grouping = _moved_out(grouping, rows[parts == part])
        return grouping, _applied(edit, groups, len(rows))

    def _move(self, grouping: Grouping, edit: Edit, groups: list[np.ndarray]) -> tuple[Grouping, Outcome]:
        rows = _require(groups[0])
        if len(groups) == 1:
            return _moved_out(grouping, rows), _applied(edit, groups, len(rows))
        target = self.locate(grouping, edit, groups[1]).main
        return _moved(grouping, rows, target), _applied(edit, groups[:1], len(rows))

    def _rename(self, grouping: Grouping, edit: Edit, groups: list[np.ndarray]) -> tuple[Grouping, Outcome]:
        place = self.locate(grouping, edit, groups[0])
        if place.named < np.unique(place.strangers, return_counts=True)[1].max(initial=0):
            raise NoLongerApplies("its event has become part of a larger one")
        renamed = replace(grouping, titles={**grouping.titles, place.main: edit.title})
        return renamed, _applied(edit, groups, int((grouping.event == place.main).sum()))

    def _drop(self, grouping: Grouping, edit: Edit, groups: list[np.ndarray]) -> tuple[Grouping, Outcome]:
        place = self.locate(grouping, edit, groups[0])
        dropped = _relabelled(grouping, place.rows, DROPPED, DROPPED)
        if not place.holds_main:
            return dropped, Outcome(IN_PART, "its posts were dropped from a larger event, of which the rest is kept")
        return dropped, _applied(edit, groups, len(place.rows))


def _require(rows: np.ndarray) -> np.ndarray:
    if not len(rows):
        raise NoLongerApplies("none of the posts of an event that it names is here")
    return rows


def _applied(edit: Edit, groups: list[np.ndarray], reached: int) -> Outcome:
    present = sum(map(len, groups))
    missing = sum(len(set(group)) for group in edit.groups[: len(groups)]) - present
    notes = [f"{missing:,} of its posts are not here"] if missing else []
    notes += [f"it now holds for {reached - present:,} more posts"] if reached > present else []
    return Outcome(APPLIED, "; ".join(notes))


def _moved(grouping: Grouping, rows: np.ndarray, event: int) -> Grouping:
    """With these posts in an event that exists, and in its story."""
    return _relabelled(grouping, rows, event, grouping.story[np.argmax(grouping.event == event)])


def _moved_out(grouping: Grouping, rows: np.ndarray) -> Grouping:
    """With these posts as a new event in the story of the first, or in a new story if that post was dropped."""
    event, story = grouping.highest_event + 1, int(grouping.story[rows[0]])
    story = grouping.highest_story + 1 if story == DROPPED else story
    grouping = replace(grouping, highest_event=event, highest_story=max(story, grouping.highest_story))
    return _relabelled(grouping, rows, event, story)


def _relabelled(grouping: Grouping, rows: np.ndarray, event: int, story: int) -> Grouping:
    events, stories = grouping.event.copy(), grouping.story.copy()
    events[rows], stories[rows] = event, story
    return replace(grouping, event=events, story=stories)
