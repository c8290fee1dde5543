"""The methods by which users correct a `Detection`. A request names events by number, and its edit names posts."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from helpers.core.arrays import firsts, renumber
from helpers.core.errors import InputError
from helpers.events.continuity.previous import Previous, read_previous
from helpers.events.edits.corrected import corrected
from helpers.events.edits.halves import halves
from helpers.events.edits.record import Edit, read_edits
from helpers.events.grouping import labels_of, rows_of_event

if TYPE_CHECKING:
    from helpers.events.result import Detection

log = logging.getLogger(__name__)


def merge(result: "Detection", a: int, b: int) -> "Detection":
    """The result with event `b` joined to event `a`, which keeps its number and its story."""
    if a == b:
        raise InputError(f"event {a!r} cannot be merged with itself")
    return _edited(result, "merge", [a, b], [_rows(result, a), _rows(result, b)])


def split(result: "Detection", event: int, threads: Iterable[int] | None = None) -> "Detection":
    """The result with an event cut in two. The part that leaves gets a new number, in the same story.

    Parameters
    ----------
    event : int
    threads : iterable of int, optional
        The threads that leave. By default the posts are divided by their words, and the smaller part leaves.
    """
    rows = _rows(result, event)
    leaving = _smaller_half(result, event) if threads is None else _in_threads(result, event, list(threads))
    return _edited(result, "split", [event], [rows[~leaving], rows[leaving]])


def move(result: "Detection", post_ids: Iterable[str] | str, event: int | None) -> "Detection":
    """The result with some posts in another event. Their copies stay where they are.

    Parameters
    ----------
    post_ids : id, or iterable of ids
    event : int or None
        Where they go. None makes a new event of them.
    """
    ids = post_ids if isinstance(post_ids, Iterable) and not isinstance(post_ids, str) else [post_ids]
    if not len(rows := np.unique(result.rows_of(ids))):
        raise InputError("name at least one post to move")
    targets = [] if event is None else [event]
    return _edited(result, "move", targets, [rows, *(_rows(result, target) for target in targets)])


def rename(result: "Detection", event: int, title: str) -> "Detection":
    """The result with your own title for an event."""
    if not isinstance(title, str) or not title.strip():
        raise InputError("a title must be a text that is not empty")
    return _edited(result, "rename", [event], [_rows(result, event)], title)


def drop(result: "Detection", event: int) -> "Detection":
    """The result without an event. Its posts stay in `posts`, with no event, story or thread."""
    return _edited(result, "drop", [event], [_rows(result, event)])


def undo(result: "Detection") -> "Detection":
    """The result without its last edit."""
    return corrected(result, result.history.undo())


def apply_edits(result: "Detection", edits: str | Path | Iterable[Edit]) -> "Detection":
    """The result after the edits in a file that `write` or the report saved. `edits` then gives each outcome."""
    if isinstance(edits, str | Path):
        edits = read_edits(Path(edits))
    return corrected(result, result.history.including(tuple(edits)))


def continue_from(result: "Detection", previous: "str | Path | Detection | Previous") -> "Detection":
    """The result with the edits, numbers and titles of an earlier one, or of the folder that it was written to."""
    if isinstance(previous, str | Path):
        previous = read_previous(Path(previous))
    elif not isinstance(previous, Previous):
        previous = previous.history.as_previous(previous.events)
    history = result.history.following(previous)
    if (history.previous_rows < 0).all():
        log.warning("The previous result has none of these posts' ids, so every event is new.")
    return corrected(result, history)


def _smaller_half(result: "Detection", event: int) -> np.ndarray:
    """A mask over the event's posts. Copies stay together."""
    rows, history = _rows(result, event), result.history
    texts = renumber(result.instances.of_post[rows])
    distinct, half = rows[firsts(texts)], np.zeros(len(rows), bool)
    if len(distinct) > 1:
        half = halves(history.replay.words(distinct), renumber(history.grouping.thread[distinct]))[texts] == 1
    if not half.any():
        raise InputError(f"event {event} cannot be split, as its posts do not differ in their keywords; use move")
    return ~half if 2 * half.sum() > len(rows) else half


def _in_threads(result: "Detection", event: int, threads: list[int]) -> np.ndarray:
    present = labels_of(result.posts["thread"])[_rows(result, event)]
    if unknown := [thread for thread in threads if thread not in present]:
        raise InputError(f"event {event} has no thread {unknown[0]!r}")
    chosen = np.isin(present, threads)
    if chosen.all() or not chosen.any():
        raise InputError(f"name some of the threads of event {event}, but not all")
    return chosen


def _rows(result: "Detection", event: int) -> np.ndarray:
    return rows_of_event(result.history.grouping.event, event)


def _edited(
    result: "Detection", action: str, events: list[int], groups: list[np.ndarray], title: str = ""
) -> "Detection":
    history = result.history
    ids = tuple(tuple(history.replay.ids[rows].tolist()) for rows in groups)
    edit = Edit(action, ids, tuple(map(int, events)), history.replay.times.iloc[-1], title)
    return corrected(result, history.then([edit]))
