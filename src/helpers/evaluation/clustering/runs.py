"""One scored run of a clustering method is a row. These functions make such rows, and tables of them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from helpers.evaluation.folds import jackknife
from helpers.events.scores import cluster_scores

SCORES = ["NMI", "AMI", "ARI"]
WARM_UP = 100  # posts on which a method runs before it is timed, so that imports and compiling do not count


def scored(truth: pd.Series, labels: np.ndarray, seconds: float) -> dict[str, Any]:
    scores = {name: round(score, 7) + 0.0 for name, score in cluster_scores(truth, labels).items()}  # never -0.000
    return {**scores, "groups": labels.max() + 1, "CPU s": seconds}


def scored_by_fold(posts: pd.DataFrame, level: str, labels: np.ndarray, seconds: float) -> dict[str, Any]:
    """`scored`, with the scores' jackknife over the true stories (or else the true events) under "folds"."""
    labelled = posts[level].notna().to_numpy()
    truth, found = pd.factorize(posts[level])[0][labelled], labels[labelled]
    folds = jackknife(lambda kept: cluster_scores(truth[kept], found[kept]), posts.get("story", posts[level])[labelled])
    return scored(posts[level], labels, seconds) | {"folds": folds.to_dict("records")}


def summarise(runs: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """A row for each value of the columns `by`: means over the seeds, and deviations ("AMI sd") over several."""
    groups = runs.groupby(list(by), sort=False)
    parts = [
        groups[SCORES].mean(),
        groups[SCORES].std().add_suffix(" sd"),
        groups.size().rename("seeds"),
        groups["groups"].mean().round().astype(int),
        groups["CPU s"].mean(),
        groups[runs.columns.intersection(["rebuilt", "settings", "trials", "development AMI"])].first(),
    ]
    return pd.concat(parts, axis=1).reset_index()


def by_fold(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each `level`, `method`, `seed` and `fold` of the runs, as `folds.lead` takes them."""
    rows = runs.explode("folds", ignore_index=True)
    return rows[["level", "method", "seed"]].join(pd.DataFrame(rows["folds"].tolist()))
