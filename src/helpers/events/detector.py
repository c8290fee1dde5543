"""The event detector, in scikit-learn's manner."""

from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from helpers.core.dask_workers import on_cluster
from helpers.core.errors import InputError
from helpers.core.spans import span_seconds
from helpers.events.catalogue import load_model, shipped_model
from helpers.events.method import EventMethod, Horizons
from helpers.events.model import Model
from helpers.events.options import EventOptions
from helpers.events.pipeline import Pipeline
from helpers.events.result import Detection
from helpers.events.scores import cluster_scores
from helpers.hin.knowledge import KnowledgeBase, read_knowledge
from helpers.posts import Reading, load_posts
from helpers.posts.load import Sources
from helpers.text.encoders import Encoder, GivenVectors, SentenceEncoder

Knowledge = KnowledgeBase | str | Path | None


def open_knowledge(knowledge: Knowledge) -> KnowledgeBase | None:
    """The knowledge base that is named: "public", or a folder of tables."""
    if knowledge == "public":
        from helpers.datasets.public_knowledge import load_knowledge

        return load_knowledge()
    return read_knowledge(knowledge) if isinstance(knowledge, str | Path) else knowledge


def open_encoder(encoder: Encoder | np.ndarray | str | Path | None, reading: Reading | None) -> Encoder | None:
    """The encoder that is named. Vectors are given for the rows of one input, so they need its `reading`."""
    if encoder is None or isinstance(encoder, Encoder):
        return encoder
    if isinstance(encoder, str | Path) and Path(encoder).suffix.lower() != ".npy":
        return SentenceEncoder(str(encoder))
    if reading is None:
        raise InputError("vectors belong to the rows of one input, so here the encoder must be a model's name")
    return GivenVectors.for_rows(encoder, reading.posts["id"], reading.positions)


class EventDetector(EventOptions):
    """Groups posts into events, and events into stories. It never reads the `event` and `story` columns.

    Parameters
    ----------
    method : {"default", "paper"}, EventMethod or None, default None
        "paper" is KIES with H-DBSCAN, as published. None means the model's own method, or else "default".
    model : Model, path or None, default None
        Settings from `fit_model`, or their file. None means the shipped ones.
    knowledge : "public", path, KnowledgeBase or None, default None
        "public" is downloaded once. A path is a folder of knowledge tables.
    encoder : str, path, ndarray of shape (rows, dimensions), Encoder or None, default None
        A sentence-transformers model by its name, or your own vectors for the input's rows, as an array or a .npy
        file. With one, posts that share no word can be grouped.
    language : str or None, default None
        The code of all posts' language, such as "fr". None finds each post's.
    stop_words : path, collection of str or None, default None
        More words that are never keywords.
    detail : float, default 1
        Above 1 for finer events, below 1 for coarser ones.
    event_horizon, story_horizon : str or timedelta, default "7d" and "60d"
        The longest silence within an event, and within a story.
    min_points : int, default 1
        H-DBSCAN's minPts, for the paper's method. A noise point becomes an event of its own.
    entities : str, default "rules"
        The extractor of names: "rules", or "spacy:MODEL" where that is installed.
    seed : int, default 0
        Seed of the topic model, which only the paper's method uses.
    scheduler : str or None, default None
        The address of a dask scheduler, whose workers then extract the elements and score the pairs.

    Attributes
    ----------
    result_ : Detection
    labels_, story_labels_ : ndarray of shape (rows,)
        The event and the story of each row given, or -1 for a row that was skipped.

    Examples
    --------
    >>> import pandas as pd
    >>> texts = ["Dam breaks near Elm", "Lovely cake for tea", "The Elm dam has broken", "RT @ana: Dam breaks near Elm"]
    >>> EventDetector().fit_predict(pd.DataFrame({"time": "2024-05-01 12:00", "text": texts})).tolist()
    [1, 2, 1, 1]
    """

    def fit(self, posts: Sources | Reading, y: object = None) -> Self:
        """Detect in a DataFrame, files or a folder: whatever `read_posts` takes. `y` is ignored."""
        self.check()
        reading = posts if isinstance(posts, Reading) else load_posts(posts)
        pipeline = self.pipeline(reading)
        with on_cluster(self.scheduler):
            outputs = pipeline.outputs(reading.posts)
        self.result_ = pipeline.detection(outputs, reading, {"detail": self.detail})
        self.labels_, self.story_labels_ = (
            np.r_[self.result_.posts[column], -1][reading.positions] for column in ("event", "story")
        )
        return self

    def detect(self, posts: Sources | Reading) -> Detection:
        """The events and stories of these posts."""
        return self.fit(posts).result_

    def fit_predict(self, posts: Sources | Reading, y: object = None) -> np.ndarray:
        """The event of each row, in the order given."""
        return self.fit(posts).labels_

    def predict(self, posts: Sources | Reading) -> np.ndarray:
        """As `fit_predict`, but the detector stays as it is. New posts get new events, whatever it was fitted to."""
        return replace(self).fit_predict(posts)

    def score(self, posts: Sources | Reading, y: ArrayLike | None = None) -> float:
        """The AMI of these posts' events with the true ones, which are `y` or else the posts' `event` column."""
        reading = posts if isinstance(posts, Reading) else load_posts(posts)
        if y is not None:
            return cluster_scores(y, self.predict(reading))["AMI"]
        if "event" not in reading.posts:
            raise InputError("a score needs the true events: give them as y, or in an `event` column")
        return cluster_scores(reading.posts["event"], replace(self).detect(reading).posts["event"])["AMI"]

    def pipeline(self, reading: Reading | None = None) -> Pipeline:
        """The pipeline that these parameters describe. Given vectors need the `reading` of their posts."""
        self.check()
        return Pipeline(
            method=self.chosen_method().adjusted(detail=self.detail, min_points=self.min_points),
            horizons=self.horizons(),
            knowledge=open_knowledge(self.knowledge),
            encoder=open_encoder(self.encoder, reading),
            rules=self.text_rules(),
            entities=self.entities,
            seed=self.seed,
        )

    def check(self) -> None:
        """Refuse bad parameters, before any posts or knowledge tables are read."""
        super().check()
        self.text_rules()
        method = self.chosen_method().adjusted(detail=self.detail, min_points=self.min_points)
        if self.encoder is not None and not (method.event.reads_vectors or method.story.reads_vectors):
            raise InputError(
                f"the method {method.name!r} compares no vectors with these settings, so it takes no encoder"
            )

    def horizons(self) -> Horizons:
        return Horizons(span_seconds(self.event_horizon), span_seconds(self.story_horizon))

    def chosen_method(self) -> EventMethod:
        """The method that `method` and `model` name, before `detail` and `min_points` are applied."""
        if not isinstance(self.method, EventMethod):
            return self.chosen_model()
        if self.model is not None:
            raise InputError("a method object holds its own settings, so it takes no model")
        return self.method

    def chosen_model(self) -> Model:
        """As `chosen_method`, for a caller that must save or fit it."""
        if isinstance(self.method, EventMethod):
            raise InputError("this needs settings that can be saved: give the method's name, or a Model as `model`")
        if self.model is None:
            return shipped_model(
                self.method or "default", knowledge=self.knowledge is not None, encoder=self.encoder is not None
            )
        model = self.model if isinstance(self.model, Model) else load_model(self.model)
        name = self.model if isinstance(self.model, str | Path) else "the model"
        if self.method not in (None, model.name):
            raise InputError(f"{name} was fitted for the method {model.name!r}, not {self.method!r}")
        if model.knowledge and self.knowledge is None:
            raise InputError(f"{name} was fitted with the knowledge base {model.knowledge!r}: name it with --knowledge")
        if model.encoder and self.encoder is None:
            raise InputError(f"{name} was fitted with an encoder, {model.encoder}: name it with --encoder")
        return model
