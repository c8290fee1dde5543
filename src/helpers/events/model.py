"""A model: a method whose settings can be fitted to labels, and saved as JSON."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from helpers.core.errors import InputError
from helpers.events.labelled import Labelled
from helpers.events.method import EventMethod, EventStage, StoryStage
from helpers.hin.network import Network
from helpers.hin.schema import NODE_TYPES, relations_of
from helpers.posts.output import write_result
from helpers.similarity.weighted import VECTORS

FORMAT = 2
LEAST_THRESHOLD, MOST_NUMBER = 0.001, 1e6  # beyond these the arithmetic means nothing


@dataclass(frozen=True)
class Level(EventStage, StoryStage):
    """A stage that joins whatever reaches a threshold, by a weighted sum over meta-paths."""

    weights: dict[str, float]  # by meta-path
    threshold: float  # the least similarity that joins

    def __post_init__(self) -> None:
        numbers = {**asdict(self), **{f"the weight of {path}": weight for path, weight in self.weights.items()}}
        for name, value in numbers.items():
            if name != "weights" and not (isinstance(value, int | float) and 0 <= value <= MOST_NUMBER):
                raise InputError(f"{name} must be a number from 0 to {MOST_NUMBER:,.0f}, not {value!r:.20}")
        if not LEAST_THRESHOLD <= self.threshold <= 1:
            raise InputError(f"threshold must lie between {LEAST_THRESHOLD} and 1, not {self.threshold!r}")
        if max(self.weights.values(), default=0) < 1 / MOST_NUMBER:
            raise InputError("some weight must be above 0")
        relations_of(self.paths)

    @property
    def paths(self) -> list[str]:
        return [path for path, weight in self.weights.items() if weight > 0 and path != VECTORS]

    @property
    def relations(self) -> set[str]:
        return relations_of(self.paths)

    def with_detail(self, detail: float) -> Self:
        return replace(self, threshold=max(1 - (1 - self.threshold) ** detail, LEAST_THRESHOLD))

    def description(self, network: Network) -> str:
        # As in the measure, the paths that these posts lack leave their weight to the rest.
        used = {
            path: weight for path, weight in self.weights.items() if weight and (path == VECTORS or network.has(path))
        }
        paths = ", ".join(f"{path} ({weight / sum(used.values()):.3g})" for path, weight in used.items())
        letters = {**NODE_TYPES, VECTORS: "text vector"}
        key = ", ".join(f"{letter} {meaning}" for letter, meaning in letters.items() if letter in "".join(used))
        return f"at a similarity of {self.threshold:.3g} or more, over the weighted paths {paths} [{key}]"

    def settings(self) -> dict[str, Any]:
        """What a model file holds of it."""
        return asdict(self)


@dataclass(frozen=True, kw_only=True)
class Model(EventMethod, ABC):
    """All that `eventbook fit` learns. It holds numbers and settings, and nothing of the posts."""

    event: Level
    story: Level
    knowledge: str | None = None  # name of the knowledge base that it was fitted with
    encoder: str | None = None  # and of the encoder
    fitted_on: str = ""

    @classmethod
    @abstractmethod
    def from_stages(cls, event: dict[str, Any], story: dict[str, Any], fold: dict[str, Any] | None) -> Self:
        """The model with these settings, as a model file holds them."""

    @abstractmethod
    def fit(
        self, samples: Sequence[Labelled], *, seed: int = 0, epochs: int | None = None, head: str | None = None
    ) -> "Model":
        """A model fitted to the samples, starting from this one. A level that no sample labels is kept."""

    @property
    def training_relations(self) -> set[str]:
        """The relations that the networks given to `fit` should have."""
        return self.relations

    def with_paths(self, weights: dict[str, float]) -> Self:
        """The model with these weights of meta-paths at both levels."""
        return replace(self, event=replace(self.event, weights=weights), story=replace(self.story, weights=weights))

    def to_dict(self) -> dict[str, Any]:
        levels = {"event": self.event.settings(), "story": self.story.settings()}
        return {
            "method": self.name,
            **levels,
            "knowledge": self.knowledge,
            "encoder": self.encoder,
            "fitted_on": self.fitted_on,
        }

    def to_json(self) -> str:
        """The text of its file."""
        return json.dumps({"eventbook_model": FORMAT, **self.to_dict()}, indent=2) + "\n"

    def save(self, path: str | Path) -> None:
        """Write the JSON file that `eventbook detect --model` takes."""
        write_result(Path(path), self.to_json(), command="fit")
