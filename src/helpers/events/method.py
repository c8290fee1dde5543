"""What a method is: stages that group instances into threads, threads into events, and events into stories."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from helpers.core.errors import InputError
from helpers.hin.network import Network
from helpers.similarity.kies import Kies

if TYPE_CHECKING:
    from helpers.events.live.state import LiveState
    from helpers.events.live.step import StreamStep
    from helpers.events.pipeline import Pipeline

DAY = 86_400.0
EVENT_HORIZON, STORY_HORIZON = 7 * DAY, 60 * DAY  # the paper's T1 and T2, for which it gives no values


class Horizons(NamedTuple):
    """The longest silence within an event and within a story, in seconds."""

    event: float = EVENT_HORIZON
    story: float = STORY_HORIZON


class Stage:
    """What every stage can tell about itself. Every answer has a default."""

    @property
    def relations(self) -> set[str]:
        """The relations of the network that it reads. Keywords ("IK") are always there."""
        return set()

    def description(self, network: Network) -> str:
        """How it groups, in words that go on from "Events were", for the report."""
        return f"found by {type(self).__name__}"

    @property
    def reads_vectors(self) -> bool:
        """Whether it may use `network.vectors`, which an encoder gives."""
        return True

    def measure(self, network: Network) -> Kies | None:
        """The similarity of two instances, if it has one, for `Detection.why`."""
        return None

    def reason(self, measure: Kies, left: np.ndarray, right: np.ndarray, horizon: float, *, together: bool) -> str:
        """Why it joined these two sets of instances, or did not, as a clause. `measure` is its own."""
        return f"{type(self).__name__} decided so"


class EventStage(Stage, ABC):
    """Groups instances into events. If the method has a `FoldStage`, these groups are the threads that it folds."""

    @abstractmethod
    def find_events(self, network: Network, horizon: float) -> np.ndarray:
        """A label from 0 for each instance. The instances are in order of time, and there is at least one."""

    def with_detail(self, detail: float) -> Self:
        """The stage with finer events (`detail` above 1) or coarser ones (below 1)."""
        raise InputError(f"{type(self).__name__} takes no detail")

    def with_min_points(self, min_points: int) -> Self:
        """The stage with DBSCAN's minPts."""
        raise InputError("only the paper's method takes min_points above 1")


class FoldStage(Stage, ABC):
    """Folds the threads that tell one happening into one event."""

    @abstractmethod
    def find_happenings(self, network: Network, threads: np.ndarray, horizon: float) -> np.ndarray:
        """A label from 0 for each thread, given each instance's thread."""


class StoryStage(Stage, ABC):
    """Groups events into stories."""

    @abstractmethod
    def find_stories(self, network: Network, events: np.ndarray, horizon: float) -> np.ndarray:
        """A label from 0 for each event, given each instance's event."""


@dataclass(frozen=True, kw_only=True)
class EventMethod:
    """A way to find events and stories, for `EventDetector(method=...)`.

    Parameters
    ----------
    event : EventStage
    story : StoryStage
    fold : FoldStage or None, default None
        Without one, each event is a single thread.
    name : str
        What the report calls it.
    """

    event: EventStage
    story: StoryStage
    fold: FoldStage | None = None
    name: str = "own"

    @property
    def relations(self) -> set[str]:
        return self.event.relations | self.story.relations | (self.fold.relations if self.fold else set())

    def find_events(self, network: Network, horizon: float = EVENT_HORIZON) -> np.ndarray:
        """Each instance's event, from 0."""
        return fold_threads(self.fold, network, find_threads(self.event, network, horizon), horizon)

    def find_stories(self, network: Network, events: np.ndarray, horizon: float = STORY_HORIZON) -> np.ndarray:
        """Each instance's story, from 0. Events are grouped as wholes, so each lies in one story."""
        return find_stories(self.story, network, events, horizon)

    def stream_step(self, pipeline: "Pipeline", live: "LiveState") -> "StreamStep":
        """What groups the live instances of a stream, a slice at a time."""
        raise InputError(f"the method {self.name!r} has no step for a stream")

    def adjusted(self, *, detail: float = 1.0, min_points: int = 1) -> Self:
        """The method under the options of one run."""
        event = self.event if detail == 1 else self.event.with_detail(detail)
        return replace(self, event=event if min_points == 1 else event.with_min_points(min_points))


def find_threads(stage: EventStage, network: Network, horizon: float) -> np.ndarray:
    """Each instance's thread. It takes the stage alone, so that a cached result outlives a change to the others."""
    return stage.find_events(network, horizon) if len(network) else np.zeros(0, int)


def fold_threads(stage: FoldStage | None, network: Network, threads: np.ndarray, horizon: float) -> np.ndarray:
    """Each instance's event."""
    return stage.find_happenings(network, threads, horizon)[threads] if stage and len(network) else threads


def find_stories(stage: StoryStage, network: Network, events: np.ndarray, horizon: float) -> np.ndarray:
    """Each instance's story."""
    return stage.find_stories(network, events, horizon)[events] if len(network) else np.zeros(0, int)
