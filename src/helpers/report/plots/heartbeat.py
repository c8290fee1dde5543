"""Figures of a stream's heartbeat and of its graphs (Saeed et al., Figs. 1 and 5)."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from helpers.heartbeat.paper.graph import HeartbeatGraph
from helpers.heartbeat.result import Trends
from helpers.report.style import BLACK, BLUE, GREY, VERMILION, colour


def plot_heartbeat(trends: Trends, truth: pd.DataFrame | None = None, *, labels: int = 8) -> Figure:
    """Traffic above; heartbeat, threshold and flagged slots below. The strongest moments show their first keywords."""
    slots, paper = trends.heartbeat, trends.method == "paper"
    time, flagged, own = slots["slot_start"], slots["flagged"], colour(trends.method)
    figure, (traffic, beat) = plt.subplots(2, sharex=True, figsize=(10, 5.6), height_ratios=(1, 2))
    traffic.fill_between(time, slots["posts"], step="post", color=GREY, alpha=0.6, linewidth=0)
    traffic.set(ylabel=f"Posts in {trends.slot}", ylim=0)
    if truth is not None:
        marks = {"transform": traffic.get_xaxis_transform(), "color": BLACK, "label": "true topic"}
        traffic.plot(truth["slot"], np.full(len(truth), 0.95), "v", markersize=5, **marks)
    beat.plot(time, slots["heartbeat"], color=own, linewidth=1, label="heartbeat")
    beat.step(time, slots["threshold"], "--", where="post", color=BLACK, linewidth=0.9, label="threshold")
    name = "Strong slot" if paper else "flagged slot"
    beat.plot(time[flagged], slots["heartbeat"][flagged], "o", color=own, markersize=4, label=name)
    beat.set(xlabel="Time (UTC)", ylabel="Heartbeat (Eq. 6)" if paper else "Heartbeat (nats)")
    if not paper:
        beat.set_yscale("symlog", linthresh=10)
        beat.set_ylim(0, 4 * max(slots["heartbeat"].max(), 10))
    else:
        beat.margins(y=0.15)
    _label_peaks(beat, trends.moments, (time.max() - time.min()) / 14, labels)
    figure.legend(loc="outside lower center", ncols=4)
    figure.suptitle("The heartbeat graph's score" if paper else "The default's heartbeat")
    return figure


def _label_peaks(axes: Axes, moments: pd.DataFrame, room: pd.Timedelta, most: int) -> None:
    placed: list[pd.Timestamp] = []
    for moment in moments.sort_values("heartbeat", ascending=False).to_dict("records"):
        if len(placed) < most and all(abs(moment["peak"] - other) > room for other in placed):
            placed.append(moment["peak"])
            text, point = "\n".join(moment["keywords"].split()[:2]), (moment["peak"], moment["heartbeat"])
            axes.annotate(text, point, (0, 5), textcoords="offset points", ha="center", size=8, parse_math=False)


def plot_graphs(graphs: Mapping[str, HeartbeatGraph], *, words: int = 9, seed: int = 0) -> tuple[Figure, pd.DataFrame]:
    """Titled graphs side by side, on the same nodes: the `words` that change most in any of them.

    Also returns the weights drawn. In that table a node is an edge from a word to itself.
    """
    shown = sorted({word for graph in graphs.values() for word in graph.words[np.argsort(-abs(graph.weights))[:words]]})
    changes = {title: _among(graph, shown) for title, graph in graphs.items()}
    total = sum(abs(change.to_numpy()) for change in changes.values())
    order = nx.spectral_ordering(nx.from_numpy_array(total + 1e-3), seed=seed)
    angles = 2 * np.pi * np.argsort(order) / len(shown)
    x, y, scale = np.cos(angles), np.sin(angles), max(abs(change).max(axis=None) for change in changes.values())

    figure, panels = plt.subplots(1, len(graphs), figsize=(4 * len(graphs), 5.1), squeeze=False)
    for axes, (title, change) in zip(panels[0], changes.items(), strict=True):
        weights = change.to_numpy()
        colours, sizes = np.where(weights > 0, VERMILION, BLUE), abs(weights) / scale
        for u, v in zip(*np.nonzero(np.triu(weights, 1)), strict=True):
            axes.plot(x[[u, v]], y[[u, v]], color=colours[u, v], linewidth=0.1 + 6 * sizes[u, v], alpha=0.5)
        axes.scatter(x, y, 8 + 420 * sizes.diagonal(), colours.diagonal(), edgecolors="white", zorder=3)
        for word, angle in zip(shown, angles, strict=True):
            left = np.cos(angle) < 0
            turned = {
                "rotation": np.degrees(angle) + 180 * left,
                "rotation_mode": "anchor",
                "ha": "right" if left else "left",
            }
            axes.text(1.15 * np.cos(angle), 1.15 * np.sin(angle), word, va="center", size=8, parse_math=False, **turned)
        axes.set(title=title, xlim=(-1.9, 1.9), ylim=(-1.9, 1.9), aspect="equal")
        axes.axis("off")
    keys = [Line2D([], [], color=ink, marker="o") for ink in (VERMILION, BLUE)]
    figure.legend(keys, ["more posts than in the slot before", "fewer"], loc="outside lower center", ncols=2)
    table = pd.concat({title: change.stack() for title, change in changes.items()}, names=["graph", "word", "other"])
    return figure, table.rename("change").reset_index().query("word <= other and change != 0")


def _among(graph: HeartbeatGraph, words: list[str]) -> pd.DataFrame:
    nodes = np.flatnonzero(np.isin(graph.words, words))
    change = pd.DataFrame(graph.change[nodes][:, nodes].toarray(), graph.words[nodes], graph.words[nodes])
    return change.reindex(index=words, columns=words, fill_value=0)
