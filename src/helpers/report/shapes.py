"""What the page and the plots of a detection both draw: the time axis, and the graph of a story."""

from typing import NamedTuple

import numpy as np
import pandas as pd

MINUTE, HOUR, DAY = 60, 3600, 86_400
# Lengths of a histogram's bin, in seconds.
STEPS = (1, 5, 10, 30, MINUTE, 5 * MINUTE, 10 * MINUTE, 30 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, DAY, 7 * DAY, 28 * DAY)


def main_period(seconds: np.ndarray) -> tuple[int, int]:
    """The first and last of sorted times, leaving out strays that would squeeze the rest into a corner.

    >>> main_period(np.array([0, 1_700_000_000, 1_700_000_060]))
    (1700000000, 1700000060)
    """
    # A few posts are strays if they lie well outside the rest; up to a quarter, if they lie years outside.
    for outer, spans, least in (((len(seconds) + 1) // 4, 20, 3650 * DAY), (len(seconds) // 100, 2, HOUR)):
        outer = min(outer, (len(seconds) - 1) // 2)
        low, high = seconds[outer], seconds[-1 - outer]
        margin = max(spans * (high - low), least)
        seconds = seconds[np.searchsorted(seconds, low - margin) : np.searchsorted(seconds, high + margin, "right")]
    return int(seconds[0]), int(seconds[-1])


def date_range(first: int, last: int, zone: str = "UTC") -> str:
    """The days between two Unix times, in words.

    >>> date_range(0, 86_400), date_range(0, 40 * 86_400)
    ('1–2 January 1970', '1 January – 10 February 1970')
    """
    start, end = (pd.Timestamp(time, unit="s", tz=zone) for time in (first, last))
    ending = f"{end.day} {end.month_name()} {end.year}"
    if start.year != end.year:
        return f"{start.day} {start.month_name()} {start.year} – {ending}"
    if start.month != end.month:
        return f"{start.day} {start.month_name()} – {ending}"
    return ending if start.day == end.day else f"{start.day}–{ending}"


def fitting_steps(seconds: np.ndarray) -> list[int]:
    """STEPS without those finer than the times themselves, which would draw a comb."""
    grain = np.gcd.reduce(np.diff(seconds), initial=0)
    finest = max(step for step in STEPS if grain % step == 0) if grain else 1
    return [step for step in STEPS if step >= finest]


class Link(NamedTuple):
    row: int  # of the earlier event
    kind: str
    shared: list[str]
    through: int  # events between the two that are not drawn


class Node(NamedTuple):
    event: int
    lane: int
    links: list[Link]


def story_graph(events: pd.DataFrame, links: pd.DataFrame) -> list[Node]:
    """Some events of one story as rows, in order of onset, laid out in lanes like a version history.

    A link to an event that is left out is followed back to the nearest one that is drawn. An event keeps its lane
    clear down to its last successor, so no line runs through an event that it does not join.
    """
    parents: dict[int, list[tuple[int, str, str]]] = {}
    by_strength = np.argsort(-links["similarity"].to_numpy(), kind="stable")
    columns = (links[name].to_numpy()[by_strength].tolist() for name in ("source", "target", "kind", "shared"))
    for source, target, kind, shared in zip(*columns, strict=True):
        parents.setdefault(target, []).append((source, kind, shared))
    keywords = {event: words.split() for event, words in zip(events["event"], events["keywords"], strict=True)}
    onset = dict(zip(keywords, events["onset"].to_numpy("datetime64[us]").tolist(), strict=True))

    found: dict[int, dict[int, tuple[str, list[str], int]]] = {event: {} for event in keywords}
    for event, sources in found.items():
        for source, kind, shared in parents.get(event, []):
            through = 0
            while source not in keywords and source in parents:
                source, through = parents[source][0][0], through + 1
            if source in keywords and not through:
                sources[source] = (kind, shared.split(), 0)
            elif source in keywords:
                common = [word for word in keywords[event] if word in keywords[source]]
                sources.setdefault(source, ("follows", common[:5], through))

    def depth(event: int) -> int:
        return max((1 + depths[source] for source in found[event]), default=0)

    depths = dict.fromkeys(found, 0)  # among events that start together, a successor still comes second
    while depths != (deeper := {event: depth(event) for event in found}):
        depths = deeper
    row_of = {event: row for row, event in enumerate(sorted(found, key=lambda event: (onset[event], depths[event])))}

    nodes: list[Node] = []
    busy: dict[int, int] = {}  # lane -> the last row that needs it
    for event, row in row_of.items():
        incoming = [Link(row_of[source], *link) for source, link in found[event].items()]
        inherited = [nodes[link.row].lane for link in incoming if busy[nodes[link.row].lane] == row]
        lane = min(inherited or [lane for lane in range(row + 1) if busy.get(lane, -1) < row])
        busy[lane] = max((row_of[later] for later in found if event in found[later]), default=row)
        nodes.append(Node(event, lane, incoming))
    return nodes
