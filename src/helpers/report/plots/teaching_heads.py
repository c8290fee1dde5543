"""The walkthroughs' drawings of what the popularity and angle heads see."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import torch
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from helpers.gcn.heads import HEADS
from helpers.report.plots.teaching import group_colours
from helpers.report.style import BLACK, GREY, colour

_MODELS = {"popularity": "PP-GCN", "angle": "PA-GCN"}


def plot_regions(u: torch.Tensor, v: torch.Tensor) -> Figure:
    """For each head, the part of the plane that it calls the same as `u`, and its verdict on `v`."""
    figure = Figure(figsize=(7, 3.6))
    line = torch.linspace(-3, 3, 301)
    plane = torch.stack(torch.meshgrid(line, line, indexing="xy"), dim=-1)
    for axes, (name, head) in zip(figure.subplots(1, 2), HEADS.items(), strict=True):
        axes.contourf(line, line, head(plane, u), [0, np.inf], colors=[colour(_MODELS[name])], alpha=0.3)
        for label, vector in {"u": u, "v": v}.items():
            axes.annotate("", vector.tolist(), (0, 0), arrowprops={"arrowstyle": "-|>", "color": BLACK, "shrinkA": 0})
            axes.annotate(label, vector.tolist(), (3, 3), textcoords="offset points")
        title = f"{name.capitalize()} head: P(same) = {head(u, v).sigmoid():.2f}"
        axes.set(title=title, aspect="equal", xlabel="First coordinate", ylabel="Second coordinate")
    return figure


def plot_embeddings(embeddings: Mapping[str, np.ndarray], names: Sequence[str], events: Sequence[str]) -> Figure:
    """Each model's posts x 2 embeddings, as a length and a direction for each post."""
    figure = Figure(figsize=(7.5, 4.8))
    colours = group_colours(events)
    panels = figure.subplots(2, len(embeddings), sharex=True, sharey="row", squeeze=False).T
    for (above, below), (title, z) in zip(panels, embeddings.items(), strict=True):
        above.scatter(names, np.linalg.norm(z, axis=1), color=colours)
        above.set(title=title, yscale="log")
        below.scatter(names, np.degrees(np.arctan2(z[:, 1], z[:, 0])), color=colours)
        below.set(xlabel="Post", ylim=(-195, 195), yticks=range(-180, 181, 90))
    panels[0, 0].set_ylabel("Length")
    panels[0, 1].set_ylabel("Direction (degrees)")
    key = dict(zip(events, colours, strict=True))
    handles = [Line2D([], [], marker="o", linestyle="", color=shade, label=event) for event, shade in key.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(key))
    return figure


def plot_capacity(scores: pd.DataFrame, limit: float) -> Figure:
    """A panel for each score against the number of events. The index is (head, events); `limit` is marked."""
    figure = Figure(figsize=(7.5, 3))
    for axes, score in zip(figure.subplots(1, scores.shape[1], sharey=True), scores, strict=True):
        for name, model in _MODELS.items():
            axes.plot(scores.loc[name][score], "o-", color=colour(model), label=f"{name} head", markersize=4)
        axes.axvline(limit, color=GREY, linestyle="--", linewidth=1, label="last rung of the ladder")
        axes.set(title=score, xlabel="Events", xscale="log", ylim=(0, 1.05))
    figure.axes[0].set_ylabel("Share right")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure
