"""Learn a model from a user's labelled posts."""

import logging
from dataclasses import replace

import numpy as np
import pandas as pd

from helpers.core.errors import InputError
from helpers.events.catalogue import shipped_model
from helpers.events.default.fitting import OPTIONAL_PATHS
from helpers.events.detector import Knowledge, open_knowledge
from helpers.events.labelled import Labelled
from helpers.events.model import Model
from helpers.events.options import EventOptions
from helpers.hin.schema import relations_of
from helpers.posts import Reading, load_posts
from helpers.posts.load import Sources

log = logging.getLogger(__name__)

FEWEST_LABELS = 20
MOST_POSTS = 10_000


def fit_model(
    labelled: Sources | Reading,
    *,
    method: str = "default",
    knowledge: Knowledge = None,
    entities: str = "rules",
    epochs: int | None = None,
    seed: int = 0,
) -> Model:
    """Weights and thresholds for posts like these, which have an `event` column, a `story` column or both.

    Posts without a label may be among them. A level without labels keeps the shipped settings. The paper's method
    trains PP-GCN for `epochs`; the default one searches outwards from the shipped settings.
    """
    EventOptions(seed=seed).check()
    start = shipped_model(method, knowledge=knowledge is not None)
    reading = labelled if isinstance(labelled, Reading) else load_posts(labelled)
    posts = _limited(_checked(reading.posts, ", ".join(reading.files) or "the posts"))
    base = open_knowledge(knowledge)
    relations = start.relations | relations_of(OPTIONAL_PATHS)
    sample = Labelled.of(posts, knowledge=base, relations=relations, entities=entities, seed=seed)
    if not len(sample.instances.network):
        raise InputError(f"{', '.join(reading.files) or 'the posts'}: no post has a keyword to learn from")
    model = start.fit([sample], seed=seed, epochs=epochs)
    _log_scores(sample, {"shipped": start, "fitted": model})
    return replace(model, knowledge=base.name if base else None, fitted_on=f"{len(posts):,} posts")


def _checked(posts: pd.DataFrame, source: str) -> pd.DataFrame:
    """The posts with those label columns that are filled in, each of which must be fit to learn from."""
    columns = [column for column in ("event", "story") if column in posts and posts[column].notna().any()]
    if not columns:
        raise InputError(
            f"{source}: no labels; add an `event` or a `story` column, or name it with --column event=NAME"
        )
    for column in columns:
        sizes = posts[column].value_counts()
        if sizes.sum() < FEWEST_LABELS:
            raise InputError(
                f"{source}: only {sizes.sum()} posts have a label in `{column}`; {FEWEST_LABELS} are needed"
            )
        if sizes.max() < 2:
            raise InputError(f"{source}: no two posts have the same {column}, so nothing shows what belongs together")
        if len(sizes) < 2:
            raise InputError(f"{source}: all posts have the same {column}, so nothing shows what belongs apart")
    return posts


def _limited(posts: pd.DataFrame) -> pd.DataFrame:
    """At most MOST_POSTS, labelled ones first. The choice follows the ids, so it is the same every time."""
    if len(posts) <= MOST_POSTS:
        return posts
    log.info("Fitting on a sample of %s of the %s posts", f"{MOST_POSTS:,}", f"{len(posts):,}")
    unlabelled = posts.filter(["event", "story"]).isna().sum(axis=1)
    order = np.lexsort((pd.util.hash_array(posts["id"].to_numpy(object)), unlabelled))
    return posts.iloc[np.sort(order[:MOST_POSTS])].reset_index(drop=True)


def _log_scores(sample: Labelled, models: dict[str, Model]) -> None:
    network = sample.instances.network
    for name, model in models.items():
        events = model.find_events(network)
        for column, labels in {"event": events, "story": model.find_stories(network, events)}.items():
            if sample.has(column):
                scores = sample.scores(column, labels)
                log.info(
                    "On these posts, by %s, the %s model has AMI %.3f and ARI %.3f",
                    column,
                    name,
                    scores["AMI"],
                    scores["ARI"],
                )
