"""How the default's shipped models are made: `python -m helpers.evaluation.stories.shipped` rewrites them.

The form of each stage is designed; its numbers are chosen here, on development data alone. The script prints what
each corpus scores when it is left out of the choice. Given an encoder's name, it makes the model for encoders.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from helpers.core.progress import progress
from helpers.core.search import Grid, combinations
from helpers.datasets import load_trec
from helpers.evaluation.stories.corpora import Corpora, development_corpora
from helpers.events.catalogue import SHIPPED
from helpers.events.default.happenings import Happenings
from helpers.events.default.method import DefaultMethod
from helpers.events.default.stages import AverageLinkage, CentroidLinkage
from helpers.events.labelled import Labelled
from helpers.events.pipeline import Pipeline
from helpers.text.encoders import Encoder, SentenceEncoder

DESIGN = DefaultMethod(
    event=AverageLinkage({"K": 0.7, "V": 0.3}, 0.225, rarity=0.5, decay=0.25, decay_hours=10.0, bursts=True),
    fold=Happenings(),
    story=CentroidLinkage({"K": 1.0}, 0.08, specificity=0.5, novelty=0.5, decay_hours=2.5, span_power=0.33),
    fitted_on="the development data of six public corpora",
)
STORY_GRID: Grid = {
    "decay": (0.25, 0.33, 0.42),
    "size_power": (0.1, 0.15, 0.2),
    "threshold": (0.056, 0.063, 0.07, 0.078, 0.087, 0.097),
}
# With an encoder, a cosine of 0.6 joins posts that share no word: a post and its translation mostly have more.
ENCODER_DESIGN = replace(DESIGN, event=replace(DESIGN.event, weights={"K": 0.1, "V": 0.9}, threshold=0.55))
ENCODER_GRID: Grid = {  # a story's vectors add up faster than its keywords: at 0.2 they join floods with floods
    "weights": ({"K": 0.96, "V": 0.04}, {"K": 0.93, "V": 0.07}, {"K": 0.9, "V": 0.1}),
    "decay": (0.33,),
    "size_power": (0.15, 0.2),
    "threshold": (0.056, 0.063, 0.07, 0.078),  # above these, a third of the posts in other languages stay apart
}
ENCODED_CORPORA = ("Events2012", "Events2018", "CrisisLex", "CrisisLex, overlaid")  # encoding is slow


def grid_scores(model: DefaultMethod, grid: Grid, corpora: Corpora, encoder: Encoder | None = None) -> pd.DataFrame:
    """The stories' mean `AMI` and `ARI` for each `corpus` and each `point`, which numbers the grid's combinations."""
    pipeline, rows = Pipeline(method=model, encoder=encoder), []
    inputs = [(name, posts) for name, parts in corpora.items() for posts in parts]
    for name, posts in progress(inputs, "Corpora"):
        sample = Labelled(posts, pipeline.instances(posts))
        network = sample.instances.network
        events = model.find_events(network)
        for point, settings in enumerate(combinations(grid)):
            stories = replace(model, story=replace(model.story, **settings)).find_stories(network, events)
            rows.append({"corpus": name, "point": point, **sample.scores("story", stories)})
    return pd.DataFrame(rows).groupby(["corpus", "point"], sort=False)[["AMI", "ARI"]].mean()


def best_point(scores: pd.DataFrame, grid: Grid, without: Sequence[str] = ()) -> int:
    """The point with the highest mean of AMI and ARI over the corpora, short of some.

    Each is averaged with its neighbouring thresholds, the grid's last setting, so that no lucky merge decides.
    """
    aim = scores.drop(index=list(without), level="corpus").mean(axis=1).groupby("point").mean()
    runs = aim.groupby(aim.index // len(grid["threshold"]))
    return int(runs.transform(lambda run: run.rolling(3, center=True).mean()).idxmax())


def leave_each_out(scores: pd.DataFrame, grid: Grid) -> pd.DataFrame:
    """Each corpus's scores at the point chosen on all corpora, and at the one chosen without its posts."""
    names, rows = scores.index.unique("corpus"), {}
    for name in names:
        same_posts = [other for other in names if other.partition(",")[0] == name.partition(",")[0]]
        points = {"all corpora": best_point(scores, grid), "left out": best_point(scores, grid, same_posts)}
        rows[name] = pd.concat({chosen: scores.loc[(name, point)] for chosen, point in points.items()})
    return pd.DataFrame(rows).T


def development_model(encoder: Encoder | None = None) -> tuple[DefaultMethod, pd.DataFrame]:
    """The model to ship, and `leave_each_out` of its story stage."""
    clusters = load_trec("events", "development").drop(columns="story")
    design = ENCODER_DESIGN if encoder else DESIGN
    model = design.fit([Labelled(clusters, Pipeline(method=design, encoder=encoder).instances(clusters))])
    corpora, grid = development_corpora(), STORY_GRID
    if encoder:
        corpora, grid = {name: corpora[name] for name in ENCODED_CORPORA}, ENCODER_GRID
        model = replace(model, fitted_on=f"the development data of four public corpora, with {encoder.name}")
    scores = grid_scores(model, grid, corpora, encoder)
    story = replace(model.story, **combinations(grid)[best_point(scores, grid)])
    return replace(model, story=story), leave_each_out(scores, grid)


def main(encoder: str | None = None) -> None:
    model, check = development_model(SentenceEncoder(encoder) if encoder else None)
    (SHIPPED / ("default-encoder.json" if encoder else "default.json")).write_text(model.to_json(), encoding="utf-8")
    print(check.round(3).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
