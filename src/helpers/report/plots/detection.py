"""Figures of a detection. Each event has a row, so labels cannot overlap; they hold keywords, never a post's text."""

import logging
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import font_manager
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from helpers.core.errors import InputError
from helpers.core.instants import whole_unix_seconds
from helpers.core.spans import format_span
from helpers.report.shapes import (
    Link,
    date_range,
    fitting_steps,
    main_period,
    story_graph,
)
from helpers.report.style import BLACK, BLUE, GREEN, GREY, VERMILION, use_style

if TYPE_CHECKING:
    from helpers.events.result import Detection

log = logging.getLogger(__name__)

_KINDS = {"follows": (GREY, "follows"), "splits": (VERMILION, "splits from"), "merges": (GREEN, "merges from")}
_MOST_ROWS, _MOST_BINS = 200, 300
_MUTED = "#5B6470"


def plot_timeline(result: "Detection", *, top: int = 20) -> Figure:
    """The traffic, and under it the `top` events by time: a line from start to end, and a dot at the peak."""
    seconds = whole_unix_seconds(result.posts["time"])
    first, last = main_period(seconds)
    steps = fitting_steps(seconds)
    step = next((step for step in steps if (last - first) / step < _MOST_BINS), steps[-1])
    counts = np.bincount(seconds[(seconds >= first) & (seconds <= last)] // step - first // step)
    edges = _dates((first // step + np.arange(len(counts) + 1)) * step)
    events = _best(result.events, top).sort_values("peak", kind="stable")
    start, peak, end = (_dates(whole_unix_seconds(events[name])) for name in ("start", "peak", "end"))
    rows, heights = np.arange(len(events)), (1.3, 0.25 * len(events) + 0.2)

    with _figure(9.5, sum(heights) + 0.9, events["keywords"]) as figure:
        traffic, lanes = figure.subplots(2, sharex=True, height_ratios=heights)
        traffic.stairs(counts, edges, fill=True, color="#B8C0C9")
        traffic.set_ylabel(f"posts per {format_span(step)}")
        traffic.yaxis.set_major_locator(MaxNLocator(3, integer=True))
        lanes.hlines(rows, start, end, color=BLUE, alpha=0.35, linewidth=2.5)
        lanes.scatter(peak, rows, _areas(events), BLUE, edgecolors="white", linewidths=0.6, zorder=3)
        labels = [_label(words.split(), 40) or "(no keywords)" for words in events["keywords"]]
        lanes.set_yticks(rows, labels)
        sizes = [
            f"event {event}, {_posts(posts)}" + ("" if edges[0] <= time <= edges[-1] else f", {str(time)[:10]}")
            for event, posts, time in zip(events["event"], events["posts"], peak, strict=True)
        ]
        beside = lanes.secondary_yaxis("right")
        beside.set_yticks(rows, sizes, color=_MUTED, fontsize=8)
        for axes, side in ((lanes, "left"), (beside, "right")):
            axes.tick_params(axis="y", length=0)
            axes.spines[side].set_visible(False)
        margin = max((edges[-1] - edges[0]) // 50, np.timedelta64(3, "s"))
        lanes.set(xlim=(edges[0] - margin, edges[-1] + margin), ylim=(len(rows) - 0.4, -0.6))
        strays = len(seconds) - counts.sum()
        lanes.set_xlabel(f"time (UTC), without {_posts(strays)} far outside these dates" if strays else "time (UTC)")
        lanes.xaxis.set_major_locator(locator := AutoDateLocator("UTC", minticks=3, maxticks=8))
        lanes.xaxis.set_major_formatter(ConciseDateFormatter(locator, "UTC", show_offset=False))
        figure.suptitle(f"Leading events in {_posts(len(seconds))}, {date_range(first, last)}")
    return figure


def plot_story(result: "Detection", story: int, *, top: int = 12) -> Figure:
    """The `top` events of a story in order of onset, each with the kind of its links and the words that show them."""
    members = result.events[result.events["story"] == story]
    if members.empty:
        raise InputError(f"there is no story {story!r}")
    events = _best(members, top)
    nodes = story_graph(events, result.links[result.links["story"] == story])
    events = events.set_index("event").loc[[node.event for node in nodes]]
    # Both axes are in lines of text, so that the layout is the same for any number of events.
    tops = np.cumsum([0, *(1.7 + 0.85 * len(node.links) for node in nodes)])
    lanes = np.array([node.lane for node in nodes])
    left, line = lanes.max() + 1.2, 0.2

    linked_words = (" ".join(link.shared) for node in nodes for link in node.links)
    with _figure(8.5 + line * left, line * tops[-1] + 1, [*events["keywords"], *linked_words]) as figure:
        axes = figure.subplots()
        axes.set(xlim=(-8, left + 34), ylim=(tops[-1] - 0.7, -0.9))
        axes.set_axis_off()
        axes.scatter(lanes, tops[:-1], _areas(events), BLUE, edgecolors="white", zorder=3)
        for node, y, event in zip(nodes, tops, events.to_dict("records"), strict=False):
            small: dict[str, Any] = {"va": "center", "color": _MUTED, "fontsize": 8.5}
            axes.text(-1, y, f"{event['onset']:%Y-%m-%d %H:%M}", ha="right", **small)
            axes.text(left, y, _label(event["keywords"].split(), 52) or "(no keywords)", va="center", color=BLACK)
            axes.text(left + 34, y, f"event {node.event}, {_posts(event['posts'])}", ha="right", **small)
            for place, link in enumerate(node.links, 1):
                _draw_link(axes, link, (lanes[link.row], tops[link.row]), (node.lane, y))
                reason = f"{_KINDS[link.kind][1]} {nodes[link.row].event}"
                reason += f" through {link.through} more" if link.through else ""
                reason += f", sharing {_label(link.shared, 48)}" if link.shared else ""
                axes.text(left, y + 0.85 * place, reason, **small)
        handles = [Line2D([], [], color=colour, label=kind) for kind, (colour, _) in _KINDS.items()]
        handles.append(Line2D([], [], color=GREY, linestyle=":", label="through events not shown"))
        figure.legend(handles=handles, loc="outside lower center", ncols=4, fontsize=8.5)
        figure.suptitle(f"Story {story}: events in order of onset (UTC), {len(events)} of {len(members):,} shown")
    return figure


def _draw_link(axes: Axes, link: Link, source: tuple[float, float], target: tuple[float, float]) -> None:
    (lane, _), (x, y) = source, target
    points = [source, (lane, y - 1.6), (lane, y - 0.6), (x, y - 1), target]
    path = Path(points, [Path.MOVETO, Path.LINETO, *[Path.CURVE4] * 3])
    style = ":" if link.through else "-"
    # Where links share a lane, the one that ends first lies on top.
    axes.add_patch(PathPatch(path, fill=False, color=_KINDS[link.kind][0], lw=1.5, ls=style, zorder=1 + 1 / (1 + y)))


def _best(events: pd.DataFrame, top: int) -> pd.DataFrame:
    if not 1 <= top <= _MOST_ROWS:
        raise InputError(f"top is {top}; a figure has room for 1 to {_MOST_ROWS} events")
    return events.head(top)


def _dates(seconds: np.ndarray) -> np.ndarray:
    return seconds.astype("datetime64[s]")


def _areas(events: pd.DataFrame) -> np.ndarray:
    return 20 + 130 * (events["posts"] / events["posts"].max()).to_numpy()


def _posts(count: int) -> str:
    return f"{count:,} post{'s' * bool(count != 1)}"


def _label(words: list[str], width: int) -> str:
    """The first words that fit in `width` narrow letters, without those that no installed font can draw."""
    label = ""
    for word in (word if len(word) <= 20 else word[:19] + "…" for word in words if all(map(_font_for, word))):
        longer = f"{label}, {word}" if label else word
        if sum(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in longer) > width:
            break
        label = longer
    return label


@contextmanager
def _figure(width: float, height: float, texts: Iterable[str]) -> Iterator[Figure]:
    """A figure in the project's style, in which `$` is a dollar and each script gets a font that has it."""
    fonts = {_font_for(letter) for letter in set("".join(texts))}
    if None in fonts:
        log.info("Some keywords are left out of the figure: no installed font has their script. Noto's fonts would.")
    with mpl.rc_context():
        use_style()
        families = ["DejaVu Sans", *sorted(font for font in fonts if font and font != "DejaVu Sans")]
        mpl.rcParams.update({"font.family": families, "text.parse_math": False, "text.usetex": False})
        figure = plt.figure(figsize=(width, height))
        plt.close(figure)  # or a notebook would show it twice: as an open figure, and as the cell's value
        yield figure


@cache
def _font_for(letter: str) -> str | None:
    """The family of the plainest installed font that has this letter."""
    return next((family for family, file in _fonts() if ord(letter) in _letters(file)), None)


@cache
def _fonts() -> list[tuple[str, str]]:
    """Family and file, without the fonts that draw only boxes or only colour bitmaps."""
    regular = {
        font.name: font.fname
        for font in font_manager.fontManager.ttflist
        if (font.style, font.weight) == ("normal", 400) and not re.search("Last ?Resort|Emoji", font.name)
    }
    return sorted(regular.items(), key=lambda font: (font[0] != "DejaVu Sans", "Sans" not in font[0], font[0]))


@cache
def _letters(file: str) -> frozenset[int]:
    return frozenset(FT2Font(file).get_charmap())
