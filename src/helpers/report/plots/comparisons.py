"""Plots of the clustering tables."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator

from helpers.report.style import BLACK, GREY, colour

_OURS = ("default", "H-DBSCAN", "KIES")  # these keep their colours, and every baseline is pale
_PALE = "#C4C9CE"
_MARKS = {"NMI": ("o", "white"), "paper's NMI": ("x", BLACK), "ARI": ("|", BLACK)}


def plot_comparison(scores: pd.DataFrame, *, by: str, title: str) -> Figure:
    """A panel for each value of the column `by`, with a bar of AMI for each method and marks for the other scores."""
    methods = scores["method"].drop_duplicates(keep="last").tolist()
    panels = scores.groupby(by, sort=False)
    size = (max(7.5, 1.5 + 2.4 * panels.ngroups), 1.6 + 0.3 * len(methods))
    figure, row = plt.subplots(1, panels.ngroups, figsize=size, sharex=True, sharey=True, squeeze=False)
    marks = {name: mark for name, mark in _MARKS.items() if name in scores}
    for axes, (name, panel) in zip(row[0], panels, strict=True):
        places = panel["method"].map(methods.index)
        colours = [colour(method) if method in _OURS else _PALE for method in panel["method"]]
        axes.barh(places, panel["AMI"], 0.7, color=colours, xerr=panel["AMI sd"], ecolor=BLACK)
        for score, (marker, face) in marks.items():
            axes.plot(panel[score], places, marker, color=BLACK, markerfacecolor=face, clip_on=False)
        for place in np.setdiff1d(np.arange(len(methods)), places):
            axes.text(0.02, place, "not scored", color=GREY, va="center", size="small")
        axes.set(title=name, xlabel="Score (1 is perfect)", xlim=(0, 1), yticks=range(len(methods)))
        axes.set(yticklabels=methods, ylim=(len(methods) - 0.5, -0.5))
        axes.grid(axis="y", visible=False)
    keys = [
        Line2D([], [], color=BLACK, linestyle="", marker=marker, markerfacecolor=face, label=score)
        for score, (marker, face) in marks.items()
    ]
    bar = Patch(color=_PALE, label="AMI, with its deviation over seeds")
    figure.legend(handles=[bar, *keys], loc="outside lower center", ncols=4)
    figure.suptitle(title)
    return figure


def plot_by_size(scores: pd.DataFrame, *, title: str) -> Figure:
    """A panel for each `level`: NMI and AMI of each method against the number of `posts`."""
    figure, row = plt.subplots(1, 2, figsize=(8, 4), sharey=True, gridspec_kw={"wspace": 0.08})
    for axes, (level, panel) in zip(row, scores.groupby("level"), strict=True):
        for method, line in panel.groupby("method", sort=False):
            tint = colour(str(method))
            axes.plot(line["posts"], line["NMI"], "o--", color=tint, markerfacecolor="white", label=f"{method}, NMI")
            if method != "all singletons":
                axes.errorbar(line["posts"], line["AMI"], line["AMI sd"], fmt="o-", color=tint, label=f"{method}, AMI")
        if len(known := panel.dropna(subset="paper's NMI")):
            axes.plot(known["posts"], known["paper's NMI"], "x", color=BLACK, label="paper's NMI, on its own posts")
        sizes = panel["posts"].unique()
        axes.set(title=f"By {level}", xscale="log", xlabel="Posts", ylim=(-0.02, 1.02))
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        axes.xaxis.set_minor_locator(NullLocator())
    row[0].set_ylabel("Score (1 is perfect)")
    figure.legend(*row[-1].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.suptitle(title)
    return figure
