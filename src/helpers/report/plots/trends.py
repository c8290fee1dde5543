"""Figures that compare topic methods (Saeed et al., Figs. 6 to 9)."""

from collections.abc import Collection, Mapping
from itertools import cycle

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from helpers.report.plots.comparisons import REBUILT_NOTE, marked
from helpers.report.style import GREY, palette

_MARKERS = "os^vDP<>Xph*"


def plot_curves(
    scores: pd.DataFrame, protocol: str, *, by: str = "method", bands: Collection[str] = ("default", "WDHG")
) -> Figure:
    """T-Recall and K-Precision against K under one protocol, from `with_intervals`. `bands` show their intervals."""
    scores = scores[scores["protocol"] == protocol]
    families = {name: name.partition(",")[0] for name in scores[by].unique()}  # "WDHG, tuned" is drawn as a WDHG
    colours, labels = palette(families.values()), dict(zip(scores[by], marked(scores, by), strict=True))
    figure, panels = plt.subplots(1, 2, figsize=(10.5, 4.8), sharey=True)
    for axes, metric in zip(panels, ("T-Recall", "K-Precision"), strict=True):
        for (name, rows), marker in zip(scores.groupby(by, sort=False), cycle(_MARKERS)):
            leads, ink = name in bands, colours[families[name]]
            dashes = "--" if name != families[name] else ":" if "frequency" in families[name] else "-"
            look = {"linewidth": 2.4 if leads else 1, "zorder": 3 if leads else 2, "marker": marker, "markersize": 4}
            axes.plot(
                rows["K"],
                rows[metric],
                ls=dashes,
                color=ink,
                label=labels[name] if metric == "T-Recall" else None,
                **look,
            )
            if leads:
                axes.fill_between(rows["K"], rows[f"{metric} low"], rows[f"{metric} high"], color=ink, alpha=0.13, lw=0)
        axes.set(
            xlabel=f"K, counting {protocol}", ylabel=f"{metric}@K", ylim=(-0.02, 1.02), xticks=scores["K"].unique()
        )
    note = REBUILT_NOTE if any(scores.get("rebuilt", ())) else None
    figure.legend(loc="outside lower center", ncols=min(len(families), 7), fontsize=9, title=note)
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
