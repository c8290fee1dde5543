"""Drawings of the event network: its schema (Peng et al., Fig. 2), two posts in it (Fig. 1), and its meta-paths."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch

from helpers.hin.network import Network
from helpers.hin.schema import NODE_TYPES, RELATIONS, relation_name
from helpers.report.style import BLACK, BLUE, GREEN, GREY, ORANGE, PINK, SKY, VERMILION

COLOURS = dict(zip(NODE_TYPES, (GREY, BLUE, VERMILION, GREEN, PINK, ORANGE), strict=True))

_PLACES = {"I": (0, 0), "K": (3.2, 1.7), "E": (3.2, -1.7), "T": (6.4, 0), "U": (-2.6, 1.7), "S": (-2.6, -1.7)}
_ALONG = {"IT": 0.3, "KE": 0.27}  # these two edges cross at their middles, where a label would go
_ON_WHITE = {"facecolor": "white", "edgecolor": "none", "pad": 1.5}


def box(axes: Axes, place: tuple[float, float], label: str, colour: str, size: float = 9) -> None:
    """A node: its label as plain text, in a rounded box of a light tint."""
    frame = {"boxstyle": "round,pad=0.3", "facecolor": 0.8 + 0.2 * np.array(to_rgb(colour)), "edgecolor": colour}
    axes.text(*place, label, ha="center", va="center", size=size, bbox=frame, parse_math=False, zorder=4)


def plot_schema(path: str = "") -> Figure:
    """The node types and their relations. Those that the meta-path `path` runs over are drawn bold."""
    figure = Figure(figsize=(7.5, 4.2))
    axes = figure.subplots()
    walked = {relation_name(a + b) for a, b in pairwise(f"I{path}I")}
    for name, meaning in RELATIONS.items():
        start, end = np.array([_PLACES[letter] for letter in name], float)
        colour, width = (BLACK, 3) if name in walked else (GREY, 1)
        if name[0] == name[1]:
            outwards = np.array([0, np.sign(start[1]) or 1])
            axes.add_patch(Circle(tuple(start + 0.42 * outwards), 0.34, fill=False, color=colour, linewidth=width))
            place = start + outwards
        else:
            axes.plot(*np.c_[start, end], color=colour, linewidth=width)
            place = start + _ALONG.get(name, 0.5) * (end - start)
        axes.text(place[0], place[1], meaning, ha="center", va="center", size=8.5, bbox=_ON_WHITE)
    for letter, kind in NODE_TYPES.items():
        box(axes, _PLACES[letter], f"{kind} ({letter})", COLOURS[letter], 11)
    axes.set(xlim=(-4.2, 7.4), ylim=(-3, 3), aspect="equal")
    axes.axis("off")
    figure.suptitle(f"The meta-path {path} on the schema" if path else "Fig. 2. The schema of the event network")
    return figure


def without_names(network: Network) -> Network:
    """The network with numbers as the labels of its users, and of the entities that are mentions of an account."""
    nodes = dict(network.nodes)
    if (users := nodes.get("U")) is not None:
        nodes["U"] = users.assign(label="user " + users.index.astype(str))
    if (entities := nodes.get("E")) is not None:
        numbers = "account " + entities.index.to_series().astype(str)
        nodes["E"] = entities.assign(label=entities["label"].mask(entities["label"].str.contains("@"), numbers))
    return replace(network, nodes=nodes)


def pair_edges(network: Network, left: int, right: int) -> pd.DataFrame:
    """The subgraph of two posts, a row an edge: `relation`, then `source` and `target` as numbers within their types.

    It has each post's elements, and the relations between an element of only one and an element of only the other.
    """
    rows = []
    own: dict[int, list[tuple[str, int]]] = {left: [], right: []}
    for letter in network.nodes:
        held = {post: network.relations[f"I{letter}"][[post]].nonzero()[1].tolist() for post in own}
        for post, other in [(left, right), (right, left)]:
            rows += [(f"I{letter}", post, node) for node in sorted(held[post])]
            own[post] += [(letter, node) for node in sorted(held[post]) if node not in held[other]]
    for (a, source), (b, target) in product(own[left], own[right]):
        name = relation_name(a + b)
        ends = (source, target) if name == a + b else (target, source)
        if name in network.relations and network.relations[name][ends]:
            rows.append((name, *ends))
    return pd.DataFrame(rows, columns=["relation", "source", "target"])


def plot_pair(network: Network, left: int, right: int, names: Iterable[str]) -> Figure:
    """`pair_edges`, with the two posts called `names`. Shared elements stand above, and each post's own below."""
    edges = [((name[0], a), (name[1], b)) for name, a, b in pair_edges(network, left, right).to_numpy()]
    first, second = ([end for start, end in edges if start == ("I", post)] for post in (left, right))
    shared = [node for node in first if node in second]
    places = {("I", left): (0.0, 0.0), ("I", right): (1.0, 0.0)}
    places |= {node: (0.5, len(shared) - row - 0.5) for row, node in enumerate(shared)}
    for x, held in [(0.27, first), (0.73, second)]:
        places |= {node: (x, -1.0 - row) for row, node in enumerate(node for node in held if node not in shared)}

    heights = [y for _, y in places.values()]
    figure = Figure(figsize=(7.5, 1.5 + 0.3 * np.ptp(heights)))
    axes = figure.subplots()
    for start, end in edges:
        colour, width, dashes = (
            (BLACK, 1.2, "--") if start[0] != "I" else (COLOURS[end[0]], 1.8 if end in shared else 0.6, "-")
        )
        axes.plot(*zip(places[start], places[end], strict=True), color=colour, linewidth=width, linestyle=dashes)
    titles = dict(zip((left, right), names, strict=True))
    for (letter, node), place in places.items():
        label = f"post\n{titles[node]}" if letter == "I" else network.nodes[letter]["label"].iloc[node]
        box(axes, place, label, COLOURS[letter])
    axes.set(xlim=(-0.12, 1.12), ylim=(min(heights) - 0.6, max(heights) + 0.8))
    axes.axis("off")
    key = [Patch(color=COLOURS[letter], label=NODE_TYPES[letter]) for letter in network.nodes]
    related = Line2D([], [], color=BLACK, linewidth=1.2, linestyle="--", label="related")
    figure.legend(handles=[*key, related], loc="outside lower center", ncols=6)
    figure.suptitle("Two posts: what they share, and what else relates them")
    return figure


def plot_reach(shares: pd.DataFrame) -> Figure:
    """A row of `shares` is a meta-path, and its two columns are kinds of pair."""
    figure = Figure(figsize=(7.5, 1.3 + 0.2 * len(shares)))
    axes = figure.subplots()
    axes.hlines(shares.index, shares.min(axis=1), shares.max(axis=1), color=SKY, linewidth=1)
    for (kind, share), colour, marker in zip(shares.items(), (GREY, BLUE), "so", strict=True):
        axes.plot(share, shares.index, marker, color=colour, label=kind)
    axes.set(xlabel="Share of pairs that the path connects", ylabel="Meta-path", xlim=(-0.02, 1.02))
    axes.set_ylim(len(shares) - 0.5, -0.5)
    figure.legend(loc="outside lower center", ncols=2)
    figure.suptitle("How many pairs each meta-path connects")
    return figure
