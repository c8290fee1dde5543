"""The default method: threads by average linkage, folded into events, and stories by centroid linkage."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Self

from helpers.core.errors import check_choice
from helpers.events.default.fitting import OPTIONAL_PATHS, tune
from helpers.events.default.happenings import Happenings
from helpers.events.default.stages import LINKAGES, AverageLinkage
from helpers.events.labelled import Labelled
from helpers.events.model import Model
from helpers.hin.schema import relations_of

if TYPE_CHECKING:
    from helpers.events.live.state import LiveState
    from helpers.events.live.step import StreamStep
    from helpers.events.pipeline import Pipeline


@dataclass(frozen=True, kw_only=True)
class DefaultMethod(Model):
    """What users get unless they ask for the paper's method. A search from the shipped settings fits it."""

    event: AverageLinkage
    story: AverageLinkage
    fold: Happenings | None = None
    name: str = "default"

    @classmethod
    def from_stages(cls, event: dict[str, Any], story: dict[str, Any], fold: dict[str, Any] | None) -> Self:
        return cls(event=_linkage(**event), story=_linkage(**story), fold=None if fold is None else Happenings(**fold))

    def to_dict(self) -> dict[str, Any]:
        return {**super().to_dict(), "fold": asdict(self.fold) if self.fold else None}

    @property
    def training_relations(self) -> set[str]:
        return self.relations | relations_of(OPTIONAL_PATHS)

    def stream_step(self, pipeline: "Pipeline", live: "LiveState") -> "StreamStep":
        from helpers.events.default.step import DefaultStep  # which a batch need not load

        return DefaultStep(self, pipeline, live)

    def fit(
        self, samples: Sequence[Labelled], *, seed: int = 0, epochs: int | None = None, head: str | None = None
    ) -> Self:
        return tune(samples, self)


def _linkage(linkage: str = AverageLinkage.linkage, **settings: Any) -> AverageLinkage:
    """A stage from its settings. Format 1 had only average linkage, and did not name it."""
    check_choice("linkage", linkage, LINKAGES)
    return LINKAGES[linkage](**settings)
