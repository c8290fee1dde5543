"""The runs of one or more experiments, side by side."""

from textwrap import fill

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from helpers.experiments.results import measures, varied
from helpers.experiments.settings import UNCHANGED
from helpers.report.style import GREY, colour, use_style


def plot_scores(table: pd.DataFrame) -> Figure:
    """A panel for each main score and a row for each setting. Where seeds differ, the dot is their mean."""
    use_style()
    keys, names = [key for key in varied(table) if key != "seed"], measures(table)
    labels = []
    for index, row in table.iterrows():
        changed = [f"{key}={row[key]}" for key in keys if row[key] not in (UNCHANGED, "") or key == "method"]
        label = f"{index[0]}: " if isinstance(index, tuple) else ""
        labels.append(_plain(fill(label + (", ".join(changed) or "as shipped"), 60)))
    groups = table.groupby(pd.Series(labels, table.index), sort=False)
    height = 1.3 + groups.ngroups * (0.16 + 0.16 * max(label.count("\n") + 1 for label in labels))
    figure, panels = plt.subplots(1, len(names), figsize=(3.5 + 1.8 * len(names), height), sharey=True, squeeze=False)
    for axes, name in zip(panels[0], names, strict=True):
        for place, (_, runs) in enumerate(groups):
            axes.plot(runs[name], [place] * len(runs), "|", color=GREY, markersize=9 * (len(runs) > 1))
            axes.plot(runs[name].mean(), place, "o", color=colour(runs["method"].iloc[0]))
        axes.set(xlabel=name, ylim=(groups.ngroups - 0.5, -0.5))
        axes.margins(x=0.12)
        axes.locator_params(axis="x", nbins=3)
    panels[0, 0].set_yticks(range(groups.ngroups), list(dict.fromkeys(labels)))
    figure.suptitle(_plain(f"Data: {', '.join(table['data'].unique())}"), wrap=True)
    plt.close(figure)
    return figure


def _plain(text: str) -> str:
    return text.replace("$", r"\$")  # a file's name is not mathematics
