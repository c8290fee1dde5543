"""The event detector, in scikit-learn's manner."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from helpers.cluster import on_cluster
from helpers.errors import InputError
from helpers.estimator import Estimator
from helpers.events.grouping import find_events, find_stories, with_detail
from helpers.events.instances import find_instances
from helpers.events.model import Model, load_model, shipped_model
from helpers.events.result import Detection
from helpers.events.tables import tabulate
from helpers.hin.knowledge import KnowledgeBase, read_knowledge
from helpers.posts import Reading, load_posts
from helpers.posts.load import Sources
from helpers.spans import Span, format_span, span_seconds

Knowledge = KnowledgeBase | str | Path | None


def open_knowledge(knowledge: Knowledge) -> KnowledgeBase | None:
    """The knowledge base that is named: "public", or a folder of tables."""
    if knowledge == "public":
        from helpers.datasets.public_knowledge import load_knowledge

        return load_knowledge()
    return read_knowledge(knowledge) if isinstance(knowledge, str | Path) else knowledge


@dataclass(eq=False, kw_only=True)
class EventDetector(Estimator):
    """Groups posts into events, and events into stories. It never reads the `event` and `story` columns.

    Parameters
    ----------
    method : "default", "paper" (KIES with H-DBSCAN, as published), or None for the model's own.
    model : a `Model` from `fit_model`, or its file. By default, the shipped one for the method.
    knowledge : "public" (downloaded once), a folder of tables, or a `KnowledgeBase`. None is used unless named.
    detail : above 1 for finer events, below 1 for coarser ones.
    event_horizon, story_horizon : the longest silence within an event, and within a story.
    min_points : H-DBSCAN's minPts, for the paper's method. A noise point becomes an event of its own.
    entities : the extractor of names: "rules", or "spacy:MODEL" where that is installed.
    seed : of the topic model, which only the paper's method uses.
    scheduler : the address of a dask scheduler, whose workers then extract the elements and score the pairs.

    After `fit`, `result_` is the `Detection`, and `labels_` and `story_labels_` hold a label for each row given
    (-1 for a row that was skipped).

    >>> import pandas as pd
    >>> texts = ["Dam breaks near Elm", "Lovely cake for tea", "The Elm dam has broken", "RT @ana: Dam breaks near Elm"]
    >>> EventDetector().fit_predict(pd.DataFrame({"time": "2024-05-01 12:00", "text": texts})).tolist()
    [1, 2, 1, 1]
    """

    method: str | None = None
    model: Model | str | Path | None = None
    knowledge: Knowledge = None
    detail: float = 1.0
    event_horizon: Span = "7d"
    story_horizon: Span = "60d"
    min_points: int = 1
    entities: str = "rules"
    seed: int = 0
    scheduler: str | None = None

    def fit(self, posts: Sources | Reading, y: None = None) -> Self:
        """Detect in a DataFrame, files or a folder: whatever `read_posts` takes."""
        model, horizons = self.chosen_model(), self.horizons()
        reading = posts if isinstance(posts, Reading) else load_posts(posts)
        knowledge = open_knowledge(self.knowledge)
        with on_cluster(self.scheduler):
            instances = find_instances(
                reading.posts,
                horizon=horizons[0],
                knowledge=knowledge,
                relations={*model.relations, "IE"},  # an event's card lists its entities
                entities=self.entities,
                seed=self.seed,
            )
            network = instances.network
            events = find_events(network, model, horizon=horizons[0], min_points=self.min_points)
            stories = find_stories(network, events, model, horizon=horizons[1])
        tables = tabulate(reading.posts, instances, instances.spread(events), instances.spread(stories))
        settings = {
            "knowledge base": knowledge.name if knowledge else "none",
            "entity extractor": self.entities,
            "detail": self.detail,
            "event horizon": format_span(horizons[0]),
            "story horizon": format_span(horizons[1]),
            **({"minPts": self.min_points, "seed": self.seed} if model.method == "paper" else {}),
        }
        self.result_ = Detection(*tables, reading.skipped, model, instances, settings, reading.files)
        self.labels_, self.story_labels_ = (
            np.r_[tables.posts[column], -1][reading.positions] for column in ("event", "story")
        )
        return self

    def fit_predict(self, posts: Sources | Reading, y: None = None) -> np.ndarray:
        """The event of each row, in the order given."""
        return self.fit(posts).labels_

    def detect(self, posts: Sources | Reading) -> Detection:
        return self.fit(posts).result_

    def horizons(self) -> tuple[float, float]:
        return span_seconds(self.event_horizon), span_seconds(self.story_horizon)

    def chosen_model(self) -> Model:
        """The model that these parameters name, with `detail` applied. Parameters that conflict are refused."""
        if self.model is None:
            model = shipped_model(self.method or "default", knowledge=self.knowledge is not None)
        else:
            model = self.model if isinstance(self.model, Model) else load_model(self.model)
        name = self.model if isinstance(self.model, str | Path) else "the model"
        if self.method not in (None, model.method):
            raise InputError(f"{name} was fitted for the method {model.method!r}, not {self.method!r}")
        if model.knowledge and self.knowledge is None:
            raise InputError(f"{name} was fitted with the knowledge base {model.knowledge!r}: name it with --knowledge")
        if self.min_points < 1 or (self.min_points > 1 and model.method != "paper"):
            raise InputError("min_points must be at least 1, and only the paper's method takes more")
        return with_detail(model, self.detail)
