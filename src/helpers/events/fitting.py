"""Learn a model from a user's labelled posts."""

import logging
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.errors import InputError
from helpers.events.detector import EventDetector
from helpers.events.labelled import Labelled
from helpers.events.model import Model
from helpers.posts import Reading, load_posts
from helpers.posts.load import Sources

log = logging.getLogger(__name__)

FEWEST_LABELS = 20
MOST_POSTS = 10_000


def fit_model(labelled: Sources | Reading, *, epochs: int | None = None, **options: Any) -> Model:
    """Weights and thresholds for posts like these, for `EventDetector(model=...)`.

    The default method searches outwards from its shipped settings, and the paper's trains PP-GCN.

    Parameters
    ----------
    labelled : DataFrame, path, list of paths or Reading
        Posts with an `event` column, a `story` column or both. Posts without a label may be among them. A stage
        without labels keeps the shipped settings.
    epochs : int, optional
        Of PP-GCN, for the paper's method.
    **options
        `method`, `knowledge`, `encoder`, `language`, `stop_words`, `entities` and `seed`, as for `EventDetector`.

    Returns
    -------
    Model
        Its `save` writes the file for `eventbook detect --model`.
    """
    detector = EventDetector(**options)
    detector.check()
    reading = labelled if isinstance(labelled, Reading) else load_posts(labelled)
    source, start = ", ".join(reading.files) or "the posts", detector.chosen_model()
    posts = training_posts(reading.posts, source)
    pipeline = replace(detector.pipeline(reading), more_relations=start.training_relations)
    sample = Labelled(posts, pipeline.instances(posts))
    if not len(sample.instances.network):
        raise InputError(f"{source}: no post has a keyword to learn from")
    model = start.fit([sample], seed=detector.seed, epochs=epochs)
    if model == start:
        log.info("Nothing changed: no other settings did clearly better on these labels, so the shipped ones stay.")
    _log_scores(sample, {"shipped": start} if model == start else {"shipped": start, "fitted": model})
    knowledge, encoder = (part.name if part else None for part in (pipeline.knowledge, pipeline.encoder))
    return replace(model, knowledge=knowledge, encoder=encoder, fitted_on=f"{len(posts):,} posts")


def training_posts(posts: pd.DataFrame, source: str) -> pd.DataFrame:
    """The posts that are learned from. Labels that teach nothing are refused, in the name of their `source`."""
    return _limited(_checked(posts, source))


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
