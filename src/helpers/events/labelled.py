"""Posts with true labels, made ready for fitting."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.events.instances import Instances, find_instances
from helpers.events.method import EVENT_HORIZON
from helpers.events.scores import cluster_scores
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.schema import RELATIONS


@dataclass(frozen=True, eq=False)
class Labelled:
    """A network built without the labels, and the labels beside it."""

    posts: pd.DataFrame
    instances: Instances

    @classmethod
    def of(
        cls,
        posts: pd.DataFrame,
        *,
        knowledge: KnowledgeBase | None = None,
        relations: Collection[str] = RELATIONS,
        entities: str = "rules",
        seed: int = 0,
    ) -> "Labelled":
        return cls(
            posts,
            find_instances(
                posts, horizon=EVENT_HORIZON, knowledge=knowledge, relations=relations, entities=entities, seed=seed
            ),
        )

    def has(self, column: str) -> bool:
        """Whether any post has a label in this column, "event" or "story"."""
        return column in self.posts and bool(self.posts[column].notna().any())

    def truth(self, column: str) -> np.ndarray:
        """Each instance's true label as a number from 0, or -1 where it has none."""
        first = self.posts[column].groupby(self.instances.of_post).first().drop(index=-1, errors="ignore")
        return pd.factorize(first)[0]

    def scores(self, column: str, labels: np.ndarray) -> dict[str, float]:
        """NMI, AMI and ARI of a label for each instance, over the posts that have a true one."""
        return cluster_scores(self.posts[column], self.instances.spread(labels))
