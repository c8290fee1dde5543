"""A method's step on a stream: what it does with the instances that a slice brings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from helpers.events.live.state import LiveState
from helpers.hin.build import build_network
from helpers.hin.network import Network
from helpers.hin.topics import Topics, fit_topics
from helpers.text.keywords import keyword_matrix
from helpers.text.tokens import Tokens

if TYPE_CHECKING:
    from helpers.events.pipeline import Pipeline


class Arrivals(NamedTuple):
    """What a slice brings, as rows of the live state."""

    new: np.ndarray  # its instances; there may be none
    found: np.ndarray  # the earlier instances that those retrieve
    unrevised: np.ndarray  # if a revision is due, the instances since the last one; else none
    flagged: bool  # whether words are rising in it, so that a happening may have begun
    final: bool  # whether the input ends with it, for now, so that nothing should wait for later posts
    lap: Callable[[str], None]  # to be told when "network", "detection" and "evolution" are done


class StreamStep(ABC):
    """Groups the rows of one live state. A stream makes a new step whenever it renews that state.

    A step learns what is usual from the first instances that it reads, which are all that are live at a renewal.
    It must keep nothing else but what follows from the instances that it has read: a stream that was stopped reads
    the same ones again, restores their groups, and expects the same results.
    """

    def __init__(self, pipeline: "Pipeline", live: LiveState) -> None:
        self.pipeline, self.live, self.horizons = pipeline, live, pipeline.horizons
        self.topics: Topics | None = None

    @property
    def reads_ahead(self) -> bool:
        """Whether `read` makes the same of a post whatever is read with it, so that many slices may be read at once."""
        return True

    def read(self, posts: pd.DataFrame, tokens: Tokens) -> None:
        """Append instances to the live state, whose numbers are the index of `posts`."""
        if self.pipeline.seeded and not len(self.live.ids):
            keywords, words = keyword_matrix(tokens)
            self.topics = fit_topics(keywords, words["name"].to_numpy(object), seed=self.pipeline.seed)
        self.live.append(posts, self.describe(posts, tokens))

    @abstractmethod
    def describe(self, posts: pd.DataFrame, tokens: Tokens) -> Network:
        """Take note of instances that are being read. Returns their network, of which the keywords are kept."""

    @abstractmethod
    def advance(self, arrivals: Arrivals) -> int:
        """Join the new instances with each other and with earlier groups. Returns how many earlier rows it took."""

    def network(self, posts: pd.DataFrame, tokens: Tokens, relations: Collection[str]) -> Network:
        pipeline = self.pipeline
        return build_network(
            posts,
            knowledge=pipeline.knowledge,
            relations=relations,
            entities=pipeline.entities,
            topics=self.topics,
            tokens=tokens,
            seed=pipeline.seed,
        )
