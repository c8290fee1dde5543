"""Events and their evolution as Peng et al. find them: H-DBSCAN under KIES, first of posts and then of events."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from helpers.core.errors import InputError
from helpers.events.labelled import Labelled
from helpers.events.model import Level, Model
from helpers.events.paper.dbscan import h_dbscan, noise_alone
from helpers.hin.network import Network
from helpers.similarity.kies import Kies, kies
from helpers.similarity.weighted import VECTORS

if TYPE_CHECKING:
    from helpers.events.live.state import LiveState
    from helpers.events.live.step import StreamStep
    from helpers.events.pipeline import Pipeline


@dataclass(frozen=True)
class HDbscan(Level):
    """Algorithm 1, with 1 - `threshold` as its epsilon. A noise point becomes an event of its own."""

    min_points: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if VECTORS in self.weights:
            raise InputError(f"the path {VECTORS}, of word vectors, belongs to method=default")

    def measure(self, network: Network) -> Kies:
        return kies(network, self.weights)

    def find_events(self, network: Network, horizon: float) -> np.ndarray:
        return noise_alone(h_dbscan(self.measure(network), self.threshold, min_points=self.min_points, horizon=horizon))

    def find_stories(self, network: Network, events: np.ndarray, horizon: float) -> np.ndarray:
        return h_dbscan(self.measure(network.pool(events)), self.threshold, horizon=horizon)

    def with_min_points(self, min_points: int) -> Self:
        return replace(self, min_points=min_points)

    @property
    def reads_vectors(self) -> bool:
        return False

    def reason(self, measure: Kies, left: np.ndarray, right: np.ndarray, horizon: float, *, together: bool) -> str:
        if together:
            return f"a chain of pairs whose KIES reaches {self.threshold:.2f} leads from one to the other"
        dense = f", or those lack {self.min_points} such neighbours" if self.min_points > 1 else ""
        return f"no pair across them reaches a KIES of {self.threshold:.2f} within the horizon{dense}"

    def description(self, network: Network) -> str:
        threshold = super().description(network)
        return f"joined by H-DBSCAN under KIES (Peng et al.), with minPts {self.min_points}, {threshold}"

    def settings(self) -> dict[str, Any]:
        return {"weights": self.weights, "threshold": self.threshold}  # minPts is an option of the run


@dataclass(frozen=True, kw_only=True)
class PaperMethod(Model):
    """The published method. PP-GCN fits its weights."""

    event: HDbscan
    story: HDbscan
    name: str = "paper"

    @classmethod
    def from_stages(cls, event: dict[str, Any], story: dict[str, Any], fold: dict[str, Any] | None) -> Self:
        return cls(
            event=HDbscan(event["weights"], event["threshold"]), story=HDbscan(story["weights"], story["threshold"])
        )

    def stream_step(self, pipeline: "Pipeline", live: "LiveState") -> "StreamStep":
        from helpers.events.paper.step import PaperStep  # which a batch need not load

        return PaperStep(self, pipeline, live)

    def fit(
        self, samples: Sequence[Labelled], *, seed: int = 0, epochs: int | None = None, head: str | None = None
    ) -> Model:
        from helpers.gcn.fit import fit_paper  # needs torch

        return fit_paper(samples, start=self, seed=seed, epochs=epochs, head=head)
