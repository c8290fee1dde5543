"""From a user's request, which names events by number, to an edit, which names their posts."""

from collections.abc import Iterable

import numpy as np

from helpers.core.arrays import firsts, renumber
from helpers.core.errors import InputError
from helpers.events.edits.halves import halves
from helpers.events.edits.history import History
from helpers.events.edits.record import Edit
from helpers.events.grouping import DROPPED


def rows_of_event(labels: np.ndarray, event: int) -> np.ndarray:
    rows = np.flatnonzero(labels == event)
    if not len(rows) or event == DROPPED:
        raise InputError(f"there is no event {event!r}")
    return rows


def merge(history: History, first: int, second: int) -> Edit:
    if first == second:
        raise InputError(f"event {first!r} cannot be merged with itself")
    return _edit(history, "merge", [first, second])


def split(history: History, event: int) -> Edit:
    """Copies stay together, and the larger part comes first."""
    rows = rows_of_event(history.grouping.event, event)
    texts = renumber(history.replay.instances.of_post[rows])
    distinct = rows[firsts(texts)]
    leaving = np.zeros(len(rows), bool)
    if len(distinct) > 1:
        leaving = halves(history.replay.words(distinct), renumber(history.grouping.thread[distinct]))[texts] == 1
    if not leaving.any():
        raise InputError(f"event {event} cannot be split, as its posts do not differ in their keywords; use move")
    leaving = ~leaving if 2 * leaving.sum() > len(rows) else leaving
    return _edit(history, "split", [event], [rows[~leaving], rows[leaving]])


def split_threads(history: History, event: int, thread_of_post: np.ndarray, threads: Iterable[int]) -> Edit:
    rows, wanted = rows_of_event(history.grouping.event, event), list(threads)
    if unknown := [thread for thread in wanted if thread not in thread_of_post[rows]]:
        raise InputError(f"event {event} has no thread {unknown[0]!r}")
    leaving = np.isin(thread_of_post[rows], wanted)
    if leaving.all() or not leaving.any():
        raise InputError(f"name some of the threads of event {event}, but not all")
    return _edit(history, "split", [event], [rows[~leaving], rows[leaving]])


def move(history: History, rows: np.ndarray, event: int | None) -> Edit:
    if not len(rows):
        raise InputError("name at least one post to move")
    if event is None:
        return _edit(history, "move", [], [np.unique(rows)])
    return _edit(history, "move", [event], [np.unique(rows), rows_of_event(history.grouping.event, event)])


def rename(history: History, event: int, title: str) -> Edit:
    if not isinstance(title, str) or not title.strip():
        raise InputError("a title must be a text that is not empty")
    return _edit(history, "rename", [event], title=title)


def drop(history: History, event: int) -> Edit:
    return _edit(history, "drop", [event])


def _edit(
    history: History, action: str, events: list[int], groups: list[np.ndarray] | None = None, title: str = ""
) -> Edit:
    """By default, the groups are the events' posts."""
    groups = groups or [rows_of_event(history.grouping.event, event) for event in events]
    ids = tuple(tuple(history.replay.ids[rows].tolist()) for rows in groups)
    return Edit(action, ids, tuple(map(int, events)), history.replay.times.iloc[-1], title)
