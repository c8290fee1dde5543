"""The walkthroughs' drawings of posts, their similarities and their groups. Each is for a dozen posts or so."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.cluster.hierarchy import dendrogram

from helpers.report.plots.network import box
from helpers.report.style import BLACK, GREY, PALETTE, VERMILION, use_style

MOST_POSTS, ID_LETTERS = 16, 3  # what fits across a drawing of groups


def use_teaching_style() -> None:
    """The workbook's look for figures, and tables that show whole posts."""
    use_style()
    pd.set_option("display.max_colwidth", None, "display.max_columns", None, "display.precision", 2)
    pd.set_option("display.html.use_mathjax", False)  # or two dollar signs in a post would start a formula


def group_colours(labels: Sequence | np.ndarray) -> list[str]:
    """A colour for each item, by the first appearance of its label. An item that is alone is grey."""
    codes = pd.factorize(np.asarray(labels))[0]
    several = np.bincount(codes) > 1
    return [PALETTE[several[:code].sum() % len(PALETTE)] if several[code] else GREY for code in codes]


def plot_matrices(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """Tables side by side under their titles, each number on a shade of blue. A zero is left blank."""
    widths = [table.shape[1] for table in tables.values()]
    cell = min(0.42, 8 / sum(widths))
    height = max(len(table) for table in tables.values())
    figure = Figure(figsize=(cell * sum(widths) + 0.6 * len(tables), cell * height + 1.2))
    panels = figure.subplots(1, len(tables), width_ratios=widths, squeeze=False)[0]
    for axes, (title, table) in zip(panels, tables.items(), strict=True):
        values = table.to_numpy(float)
        axes.imshow(values, cmap="Blues", vmin=0, vmax=1.8 * values.max() or 1)
        for row, column in np.argwhere(values):
            text = f"{values[row, column]:.2f}".removesuffix(".00").removeprefix("0")
            axes.text(column, row, text or "0", ha="center", va="center", size=8)
        long = max(len(str(name)) for name in table.columns) > 3
        axes.set_xticks(range(table.shape[1]), table.columns, rotation=90 * long)
        axes.set_yticks(range(len(table)), table.index)
        axes.set_title(title)
        axes.grid(False)
    return figure


def plot_neighbours(similarity: pd.DataFrame, clusterings: Mapping[float, np.ndarray]) -> Figure:
    """For each threshold, the pairs that reach it, and the posts coloured by their labels at it."""
    figure = Figure(figsize=(3.1 * len(clusterings), 3.3))
    places = _circle(len(similarity))
    panels = figure.subplots(1, len(clusterings), squeeze=False)[0]
    for axes, (threshold, labels) in zip(panels, clusterings.items(), strict=True):
        for i, j in combinations(range(len(places)), 2):
            if (value := similarity.iloc[i, j]) >= threshold - 1e-6:
                axes.plot(*places[[i, j]].T, color=GREY, linewidth=3 * value)
                _note(axes, places[[i, j]], f"{value:.2f}")
        for place, name, colour in zip(places, similarity.index, group_colours(labels), strict=True):
            box(axes, tuple(place), f" {name} ", colour, 11)
        axes.set(title=f"Threshold {threshold:.2f}", aspect="equal", xlim=(-1.2, 1.2), ylim=(-1.2, 1.2))
        axes.axis("off")
    return figure


def plot_trees(trees: Mapping[str, np.ndarray], names: Sequence[str]) -> Figure:
    """SciPy linkages of the distance 1 - similarity, with the axis read as similarity."""
    figure = Figure(figsize=(7.5, 3.2))
    for axes, (title, tree) in zip(figure.subplots(1, len(trees), sharey=True), trees.items(), strict=True):
        dendrogram(tree, labels=list(names), ax=axes, link_color_func=lambda _: PALETTE[0])
        axes.set(title=title, xlabel="Post", ylim=(0, 1))
        axes.set_yticks(ticks := np.linspace(0, 1, 6), [f"{1 - tick:.1f}" for tick in ticks])
        axes.grid(False, axis="x")
    figure.axes[0].set_ylabel("Similarity at which groups join")
    return figure


def plot_groups(posts: pd.DataFrame, title: str = "") -> Figure:
    """Posts in order of arrival, a row for each `event` and a colour for each `story`. Of many, the first few."""
    if len(posts) > MOST_POSTS:
        posts, title = posts.iloc[:MOST_POSTS], f"{title} (the first {MOST_POSTS} of {len(posts):,} posts)".strip()
    rows, events = pd.factorize(posts["event"])
    colours = np.array(group_colours(posts["story"]))
    figure = Figure(figsize=(7.5, 1.5 + 0.32 * len(events)))
    axes = figure.subplots()
    for row in range(len(events)):
        members = np.flatnonzero(rows == row)
        axes.plot(members, rows[members], color=colours[members[0]])
    for column, name in enumerate(posts["id"]):
        box(axes, (column, rows[column]), f" {str(name)[-ID_LETTERS:]} ", colours[column], 10)
    stories = posts.groupby("event", sort=False)["story"].first()
    axes.set_yticks(range(len(events)), [f"event {event}, story {story}" for event, story in stories.items()])
    axes.set_xticks(range(len(posts)), posts["time"].dt.strftime("%a\n%H:%M"), size=8)
    axes.set(title=title, xlabel="Posts in order of time (UTC)", ylim=(len(events) - 0.4, -0.6))
    axes.set_xlim(-0.6, len(posts) - 0.4)
    return figure


def plot_word_graphs(graphs: Mapping[str, pd.DataFrame]) -> Figure:
    """Words x words tables with the same words, whose diagonals weigh the nodes. What is negative is dashed or grey."""
    figure = Figure(figsize=(3.3 * len(graphs), 3.2))
    used = pd.concat(graphs.values()).any()
    words = used.index[used]
    places = _circle(len(words))
    for axes, (title, graph) in zip(figure.subplots(1, len(graphs), squeeze=False)[0], graphs.items(), strict=True):
        weights = graph.loc[words, words].to_numpy()
        for i, j in np.argwhere(np.triu(weights, 1)):
            colour, dashes = (VERMILION, "-") if weights[i, j] > 0 else (GREY, "--")
            axes.plot(*places[[i, j]].T, color=colour, linestyle=dashes, linewidth=1.2 * abs(weights[i, j]))
            _note(axes, places[[i, j]], f"{weights[i, j]:g}".replace("-", "−"))
        for node in np.flatnonzero(weights.any(axis=1)):
            weight = weights[node, node]
            label = f"{words[node]} {weight:g}".replace(" -", " −")
            box(axes, tuple(places[node]), label, VERMILION if weight > 0 else GREY)
        axes.set(title=title, aspect="equal", xlim=(-1.35, 1.35), ylim=(-1.2, 1.2))
        axes.axis("off")
    return figure


def plot_beats(slots: pd.DataFrame, title: str = "") -> Figure:
    """The table `Trends.heartbeat`: a bar for each slot, coloured if it is Strong, and the threshold."""
    figure = Figure(figsize=(6, 2.8))
    axes = figure.subplots()
    times = slots["slot_start"].dt.strftime("%H:%M")
    for label, colour, chosen in [("Weak", GREY, ~slots["flagged"]), ("Strong", VERMILION, slots["flagged"])]:
        axes.bar(times, slots["heartbeat"].where(chosen), color=colour, label=label)
    axes.stairs(slots["threshold"], np.arange(len(slots) + 1) - 0.5, baseline=None, color=BLACK, label="Threshold")
    axes.set(title=title, xlabel="Slot", ylabel="Heartbeat")
    figure.legend(loc="outside right center")
    return figure


def _circle(count: int) -> np.ndarray:
    """Places that run anticlockwise, with the last at the top."""
    turns = 2 * np.pi * np.arange(1, count + 1) / count
    return np.c_[-np.sin(turns), np.cos(turns)]


def _note(axes: Axes, ends: np.ndarray, text: str) -> None:
    """Label an edge a little off its middle, where the diagonals of a circle cross."""
    frame = {"facecolor": "white", "edgecolor": "none", "pad": 2.5}
    x, y = np.average(ends, axis=0, weights=[0.56, 0.44])
    axes.text(x, y, text, size=8, ha="center", va="center", bbox=frame)
