"""The fold's settings, each match scored at those that do best on the others."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from helpers.core.search import combinations
from helpers.evaluation.timeline.matches import judge_happenings, timeline_scores
from helpers.events.catalogue import shipped_model
from helpers.events.default.happenings import Happenings
from helpers.events.describe.tables import tabulate
from helpers.events.method import EVENT_HORIZON, find_threads, fold_threads
from helpers.events.pipeline import Pipeline

GRID = combinations({"timing": (0.6, 0.7), "words": (0.08, 0.05, 0.12)})
_GOOD = ["in the top 10", "onset within 2 minutes", "titles that name the scorer"]


def score_folds(
    posts: pd.DataFrame, happenings: pd.DataFrame, grid: Iterable[Mapping[str, Any]] = GRID
) -> pd.DataFrame:
    """The `timeline_scores` of one stream, with a row for each setting of `Happenings`."""
    model = shipped_model()
    instances = Pipeline(method=model).instances(posts)
    threads, rows = find_threads(model.event, instances.network, EVENT_HORIZON), {}
    for setting in grid:
        labels = instances.spread(fold_threads(Happenings(**setting), instances.network, threads, EVENT_HORIZON))
        events = tabulate(posts, instances, labels, labels).events
        name = ", ".join(f"{key}={value}" for key, value in setting.items())
        rows[name] = timeline_scores(judge_happenings(events, happenings))
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("setting")


def left_out(scores: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """For each stream, its row of `score_folds` at the setting with the most hits less duplicates on the others."""
    merit = pd.DataFrame(
        {name: table[_GOOD].sum(axis=1) - table["duplicates in the top 20"] for name, table in scores.items()}
    )
    chosen = {name: merit.drop(columns=name).sum(axis=1).idxmax() for name in scores}
    return pd.concat({name: scores[name].loc[[setting]] for name, setting in chosen.items()}, names=["stream"])
