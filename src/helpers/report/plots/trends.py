"""Figures that compare topic methods (Saeed et al., Figs. 6 to 9)."""

from collections.abc import Collection, Mapping
from itertools import cycle, zip_longest

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from helpers.report.plots.comparisons import REBUILT_NOTE, marked
from helpers.report.style import BLACK, GREY, palette

_MARKERS = "os^vDP<>Xph*"
_COLUMNS = 3  # of the panels for one score


def plot_curves(
    scores: pd.DataFrame, protocol: str, *, by: str = "method", bands: Collection[str] = ("default", "WDHG")
) -> Figure:
    """T-Recall and K-Precision against K under one protocol, from `with_intervals`.

    The `bands` are drawn with their intervals in every panel, and each other method has a panel of its own.
    """
    scores = scores[scores["protocol"] == protocol]
    curves, labels = dict(list(scores.groupby(by, sort=False))), dict(zip(scores[by], marked(scores, by), strict=True))
    colours, others = palette(name for name in curves if name in bands), [name for name in curves if name not in bands]
    rows = max(-(-len(others) // _COLUMNS), 1)
    figure = plt.figure(figsize=(11, 1.6 + max(1.5 * rows, 2.6)))
    for half, metric in zip(figure.subfigures(1, 2, squeeze=False).flat, ("T-Recall", "K-Precision"), strict=True):
        grid = half.subplots(rows, min(len(others), _COLUMNS) or 1, sharex=True, sharey=True, squeeze=False)
        for axes, other in zip_longest(grid.flat, others):
            if others and other is None:
                axes.remove()
                continue
            for name, ink in colours.items():
                own = curves[name]
                axes.plot(own["K"], own[metric], color=ink, label=name)
                axes.fill_between(own["K"], own[f"{metric} low"], own[f"{metric} high"], color=ink, alpha=0.13, lw=0)
            if other:
                axes.plot("K", metric, ".-", data=curves[other], color=BLACK, lw=1.2, label="the panel's method")
                axes.set_title(labels[other], size=9)
            axes.set_ylim(-0.02, 1.02)
            axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        half.supxlabel(f"K, counting {protocol}", size="medium")
        half.supylabel(f"{metric}@K", size="medium")
    note = REBUILT_NOTE if any(scores.get("rebuilt", ())) else None
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, title=note)
    figure.suptitle(f"Fig. 7. Recall and precision, with K counting {protocol}")
    return figure


def plot_sensitivity(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """A panel for each parameter, from a table with a row for each of its values and a column for each metric."""
    figure, panels = plt.subplots(1, len(tables), figsize=(3.5 * len(tables), 3.9), sharey=True, squeeze=False)
    for axes, (parameter, table) in zip(panels[0], tables.items(), strict=True):
        for metric, marker in zip(table, cycle(_MARKERS)):
            axes.plot(table.index.astype(str), table[metric], marker=marker, label=metric)
        axes.set(xlabel=parameter, ylim=(-0.02, 1.02))
    panels[0, 0].set_ylabel("Score, with K counting keywords")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    return figure


def plot_window_times(times: pd.DataFrame, methods: Collection[str]) -> Figure:
    """Each true window's time against its size, from `time_methods`."""
    figure, axes = plt.subplots()
    for (method, ink), marker in zip(palette(methods).items(), cycle(_MARKERS)):
        rows = times[times["method"] == method]
        axes.plot(rows["posts"], 1000 * rows["seconds"], marker, color=ink, markersize=4, label=method)
    axes.set(
        title="Fig. 8. Time for each true window", xlabel="Distinct posts in the window", ylabel="CPU time (ms)", ylim=0
    )
    axes.legend()
    return figure


def plot_mean_times(means: pd.DataFrame, highlighted: Collection[str] = ("default", "WDHG")) -> Figure:
    """A dot for each `method` at its `milliseconds`, fastest first."""
    ordered, colours = means.sort_values("milliseconds", ascending=False), palette(highlighted)
    labels, inks = marked(ordered), [colours.get(method, GREY) for method in ordered["method"]]
    figure, axes = plt.subplots(figsize=(7.5, 4.4))
    axes.scatter(ordered["milliseconds"], labels, color=inks, zorder=3)
    for label, value in zip(labels, ordered["milliseconds"], strict=True):
        axes.annotate(f"{value:.1f}", (value, label), (7, 0), textcoords="offset points", va="center", size=9)
    axes.set(title="Fig. 9. Mean time for a true window", xlabel="CPU time (ms, logarithmic)", xscale="log")
    axes.margins(x=0.1)
    figure.supxlabel(REBUILT_NOTE, size="small")
    return figure
