"""Figures of the learning of meta-path weights: Peng et al.'s Figs. 6 to 9 and Table I."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from helpers.report.plots.comparisons import REBUILT_NOTE, marked
from helpers.report.style import BLACK, BLUE, GREEN, GREY, ORANGE, VERMILION, palette

_CURVES = {"accuracy": "Pair accuracy", "class vote": "Class vote accuracy", "loss": "Training loss (nats)"}


def training_curves(curves: pd.DataFrame) -> Figure:
    """A row for each task and a column for each score: the mean over seeds, in a band of one standard deviation."""
    tasks, colours = curves.groupby("task", sort=False), palette(curves["method"].unique()) | {"PP-EW-GCN": GREY}
    figure, grid = plt.subplots(len(tasks), len(_CURVES), figsize=(10, 0.9 + 2.4 * len(tasks)), squeeze=False)
    for panels, (task, runs) in zip(grid, tasks, strict=True):
        for axes, score in zip(panels, _CURVES, strict=True):
            for method, own in runs.groupby("method", sort=False):
                mean, spread = own.groupby("epoch")[score].mean(), own.groupby("epoch")[score].std()
                axes.plot(mean, color=colours[method], label=method)
                axes.fill_between(mean.index, mean - spread, mean + spread, color=colours[method], alpha=0.18, lw=0)
            axes.set(xlabel="Epoch", ylabel=_CURVES[score], title=task.capitalize())
            axes.xaxis.get_major_locator().set_params(integer=True)
    note = "Mean over seeds, ± one standard deviation" if "seed" in curves else "One seed"
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=len(colours), title=note)
    figure.suptitle("Fig. 6. Test scores during training")
    return figure


def weight_bars(weights: pd.DataFrame) -> Figure:
    """`task`, `source`, `path` and `weight`, in a row for each seed: a panel for each task."""
    tasks, paths = weights.groupby("task", sort=False), weights["path"].unique()
    figure, grid = plt.subplots(len(tasks), figsize=(10, 6), sharex=True, squeeze=False)
    for axes, (task, rows) in zip(grid.flat, tasks, strict=True):
        for shift, colour, (source, own) in zip((-0.2, 0.2), (VERMILION, BLUE), rows.groupby("source"), strict=True):
            bars = own.groupby("path")["weight"].agg(["mean", "std"]).reindex(paths)
            axes.bar(np.arange(len(paths)) + shift, bars["mean"], 0.4, yerr=bars["std"], color=colour, label=source)
        axes.axhline(1 / len(paths), color=GREY, ls="--", lw=1, label="equal weights")
        axes.set(title=task.capitalize(), ylabel="Weight ω", ylim=(0, None))
    grid[0, 0].legend()
    grid[-1, 0].set_xticks(range(len(paths)), paths, rotation=45)
    grid[-1, 0].set_xlabel("Meta-path (K keyword, E entity, T topic, U user)")
    figure.suptitle("Weights learned by PP-GCN")
    return figure


def ablation_dots(table: pd.DataFrame) -> Figure:
    """A panel for each column of variants x scores, with a line at the first variant's."""
    figure, grid = plt.subplots(1, table.shape[1], figsize=(11.5, 4), sharey=True, squeeze=False)
    for axes, (score, values) in zip(grid.flat, table.items(), strict=True):
        axes.axvline(values.iloc[0], color=GREY, ls="--", lw=1)
        axes.plot(values.to_numpy(), table.index, "o", color=VERMILION)
        axes.set_xlabel(str(score).replace(", ", ",\n"))
    grid[0, 0].invert_yaxis()
    figure.suptitle("Leaving meta-paths out")
    return figure


def ranked_similarities(ranked: pd.DataFrame, title: str) -> Figure:
    """A line for each column of ranks x kinds of pair."""
    figure, axes = plt.subplots()
    for (kind, values), colour in zip(ranked.items(), (BLUE, VERMILION, ORANGE), strict=False):
        axes.plot(values, color=colour, label=kind)
    axes.set(title=title, xlabel="Rank of the pair", ylabel="KIES", ylim=(0, 1.02))
    axes.legend()
    return figure


def threshold_sweeps(sweeps: pd.DataFrame, chosen: Mapping[str, float]) -> Figure:
    """A panel for each `task`: scores by `threshold`, with a line at the one chosen."""
    lines = {
        "pair accuracy": (BLUE, "accuracy on balanced pairs"),
        "AMI": (VERMILION, "AMI of H-DBSCAN"),
        "NMI": (ORANGE, "NMI of H-DBSCAN"),
        "largest": (GREEN, "largest cluster's share of the posts"),
    }
    figure, grid = plt.subplots(1, len(chosen), figsize=(10, 4.4), sharey=True, squeeze=False)
    for axes, (task, sweep) in zip(grid.flat, sweeps.groupby("task", sort=False), strict=True):
        for score, (colour, label) in lines.items():
            axes.plot(sweep["threshold"], sweep[score], color=colour, label=label)
        axes.axvline(chosen[task], color=BLACK, ls="--", lw=1, label="shipped threshold")
        axes.set(title=task.capitalize(), xlabel="Threshold on KIES", xlim=(0, 1))
    grid[0, 0].set_ylabel("Score, or share")
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.suptitle("Fig. 9. Pair accuracy and clustering by threshold")
    return figure


def matcher_dots(table: pd.DataFrame) -> Figure:
    """Table I by (`task`, `method`): our accuracy with its spread over seeds, and the paper's."""
    tasks = table.index.unique("task")
    order = table.loc[tasks[0]].index
    figure, grid = plt.subplots(1, len(tasks), figsize=(10, 5.4), sharey=True, sharex=True, squeeze=False)
    for axes, task in zip(grid.flat, tasks, strict=True):
        rows = table.loc[task].reindex(order)
        axes.errorbar(rows["accuracy"], order, xerr=rows["accuracy SD"], fmt="o", color=BLUE, label="ours, ± one SD")
        axes.plot(rows["paper's accuracy"], order, "x", color=BLACK, label="the paper's, on its Weibo data")
        axes.set(title=task.capitalize(), xlabel="Accuracy on balanced pairs")
    grid[0, 0].set_yticks(range(len(order)), marked(table.loc[tasks[0]].reset_index()))
    grid[0, 0].invert_yaxis()
    figure.legend(*grid[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2, title=REBUILT_NOTE)
    figure.suptitle("Table I. Same class or not?")
    return figure
