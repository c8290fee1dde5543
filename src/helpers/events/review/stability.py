"""How well an event comes back when posts are left out and the detail is nudged (after Hennig, 2007)."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers.core.progress import progress
from helpers.events.grouping import labels_of
from helpers.events.review import STABILITY
from helpers.events.review.sheet import generator
from helpers.events.review.tuning import at_detail

if TYPE_CHECKING:
    from helpers.events.result import Detection

SHARE_KEPT = 0.8  # of the distinct posts, each with its copies
NEARBY = (0.8, 1.0, 1.25)  # multiples of the detail, taken in turn


def with_stability(result: "Detection", top: int = 20, *, runs: int = 9, seed: int = 0) -> "Detection":
    """The result with a column `stability` in `events`: from 0 to 1, how well each comes back in other runs.

    Parameters
    ----------
    top : int, default 20
        How many of the leading events get a score.
    runs : int, default 9
        Detections to make, each on 80% of the distinct posts and at a nearby detail.
    seed : int, default 0
    """
    result.check_unchanged()
    scores = result.events["event"][:top].map(_mean_overlaps(result, runs, seed)).astype(float).round(2)
    return replace(result, events=result.events.assign(**{STABILITY: scores}))


def _mean_overlaps(result: "Detection", runs: int, seed: int) -> pd.Series:
    """For each event, the mean over the runs of its best Jaccard overlap with an event of that run.

    Overlaps count distinct posts, and only those that the run was given.
    """
    posts, instances = result.posts, result.instances
    random, labels, overlaps = generator(runs, len(NEARBY), seed), labels_of(posts["event"]), []
    for run in progress(range(runs), "Stability"):
        kept = np.flatnonzero(random.random(len(instances.rows)) < SHARE_KEPT)
        rows, distinct = np.flatnonzero(np.isin(instances.of_post, kept)), instances.rows[kept]
        if not len(rows):
            continue
        nearby = at_detail(result, NEARBY[run % len(NEARBY)])
        found = nearby.events(nearby.instances(posts.iloc[rows].reset_index(drop=True)))
        overlaps.append(best_jaccard(labels[distinct], found[np.searchsorted(rows, distinct)]))
    return pd.DataFrame(overlaps).mean()


def best_jaccard(groups: np.ndarray, others: np.ndarray) -> pd.Series:
    """For each label in `groups`, its greatest Jaccard overlap with a group of the `others`."""
    pairs = pd.DataFrame({"group": groups, "other": others}).groupby(["group", "other"]).size()
    own, other = (pairs.groupby(level).transform("sum") for level in ("group", "other"))
    return (pairs / (own + other - pairs)).groupby("group").max()
