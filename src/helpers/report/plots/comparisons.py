"""Plots of the clustering tables."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from helpers.report.style import BLACK, colour

REBUILT_NOTE = "† rebuilt from descriptions, without its source paper"
_OURS = ("default", "H-DBSCAN", "KIES")  # these keep their colours, and every baseline is pale
_PALE = "#C4C9CE"
_PUBLISHED = "the paper's NMI, on its own posts"


def marked(scores: pd.DataFrame, by: str = "method") -> pd.Series:
    """Each row's name, with a dagger if it is `rebuilt`."""
    return scores[by].mask(scores["rebuilt"], scores[by] + " †") if "rebuilt" in scores else scores[by]


def plot_comparison(scores: pd.DataFrame, *, by: str, title: str) -> Figure:
    """A row of panels for each value of the column `by`, a panel for each score, and a bar for each method."""
    names, groups = scores.columns.intersection(["NMI", "AMI", "ARI"]).sort_values(), scores.groupby(by, sort=False)
    figure, grid = plt.subplots(
        groups.ngroups,
        len(names),
        figsize=(2.2 + 2.2 * len(names), 1.1 + 0.45 * groups.ngroups + 0.21 * len(scores)),
        height_ratios=groups.size().tolist(),
        sharex=True,
        sharey="row",
        squeeze=False,
    )
    for panels, (group, rows) in zip(grid, groups, strict=True):
        labels, colours = marked(rows), [colour(method) if method in _OURS else _PALE for method in rows["method"]]
        for axes, name in zip(panels, names, strict=True):
            axes.barh(labels, rows[name], 0.7, color=colours, xerr=rows.get(f"{name} sd"), ecolor=BLACK)
            if name == "NMI" and "paper's NMI" in rows:
                axes.plot(rows["paper's NMI"], labels, "x", color=BLACK, label=_PUBLISHED)
            axes.set(title=f"{group}: {name}", xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5))
            axes.grid(axis="y", visible=False)
    notes = ["1 is perfect; lines are deviations over seeds"]
    notes += [f"× {_PUBLISHED}"] * ("paper's NMI" in scores) + [REBUILT_NOTE] * any(scores.get("rebuilt", ()))
    figure.supxlabel("\n".join(notes), size="small")
    figure.suptitle(title)
    return figure


def plot_by_size(scores: pd.DataFrame, *, title: str) -> Figure:
    """A column of panels for each `level` and a row for NMI and for AMI: each method against the number of `posts`."""
    figure, grid = plt.subplots(2, 2, figsize=(8, 6), sharex="col")
    for panels, (level, rows) in zip(grid.T, scores.groupby("level"), strict=True):
        for axes, name in zip(panels, ("NMI", "AMI"), strict=True):
            for method, line in rows.groupby("method", sort=False):
                if name == "NMI" or method != "all singletons":  # whose AMI is 0
                    look = {"zorder": 4, "linewidth": 2.4} if method == "H-DBSCAN" else {"linewidth": 1.2}
                    axes.errorbar(
                        line["posts"],
                        line[name],
                        line[f"{name} sd"],
                        fmt="o-",
                        color=colour(method),
                        label=method,
                        **look,
                    )
            axes.set(title=f"By {level}", ylabel=name, xscale="log")
        if len(known := rows.dropna(subset="paper's NMI")):
            panels[0].plot(known["posts"], known["paper's NMI"], "x", color=BLACK, label=_PUBLISHED)
        sizes = rows["posts"].unique()
        panels[1].set(title="", xlabel="Posts")
        panels[1].set_xticks(sizes, [f"{size:,}" for size in sizes])
        panels[1].xaxis.set_minor_locator(NullLocator())
    figure.legend(*grid[0, -1].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    figure.suptitle(title)
    return figure
