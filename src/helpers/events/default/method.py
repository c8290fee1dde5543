"""The default method: average linkage under a weighted KIES, first of posts and then of events."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from helpers.core.errors import InputError
from helpers.events.default.bursts import join_bursts, split_bursts
from helpers.events.default.linkage import average_linkage, reconsider
from helpers.events.default.merge_queue import Rule
from helpers.events.labelled import Labelled
from helpers.events.model import Level, Model
from helpers.hin.network import Network
from helpers.similarity.weighted import Background, WeightedKies, weighted_kies

HOUR = 3600.0
MOST_EXPONENT = 4  # with a higher one, a post is its single heaviest word
LEAST_DECAY_HOURS = 1 / HOUR


@dataclass(frozen=True)
class AverageLinkage(Level):
    """Merges groups while their mean similarity reaches the threshold."""

    rarity: float = 0.0  # exponent of a node's inverse document frequency in its weight
    specificity: float = 0.0  # exponent of the length of a keyword's vector, which is short for everyday words
    decay: float = 0.0  # similarity is multiplied by (1 + hours apart / decay_hours) ** -decay
    decay_hours: float = 10.0
    bursts: bool = False  # whether events are then cut at lulls, and joined where they flare up together

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("rarity", "specificity", "decay"):
            if (value := getattr(self, name)) > MOST_EXPONENT:
                raise InputError(f"{name} is an exponent from 0 to {MOST_EXPONENT}, not {value!r}")
        if self.decay_hours < LEAST_DECAY_HOURS:
            raise InputError(f"decay_hours must come to a second or more, not {self.decay_hours!r}")
        if not (self.paths and all(len(path) % 2 for path in self.paths)):
            raise InputError("method=default needs paths with a middle node, like K or KEK; method=paper also takes KK")

    def measure(self, network: Network, background: Background | None = None) -> WeightedKies:
        settings = {name: getattr(self, name) for name in ("rarity", "specificity", "decay", "decay_hours")}
        return weighted_kies(network, self.weights, background=background, **settings)

    def rule(self, horizon: float) -> Rule:
        return Rule(float(self.decay), self.decay_hours * HOUR, float(horizon))

    def find_events(self, network: Network, horizon: float) -> np.ndarray:
        profiles = self.measure(network).profiles()
        labels = average_linkage(profiles, self.threshold, self.rule(horizon))
        return join_bursts(split_bursts(labels, network.start), profiles, self.threshold) if self.bursts else labels

    def find_stories(self, network: Network, events: np.ndarray, horizon: float) -> np.ndarray:
        groups = self.measure(network).profiles().pool(events)
        stories = average_linkage(groups, self.threshold, self.rule(horizon))
        return reconsider(groups, stories, self.threshold, self.rule(horizon))

    def reason(self, similarity: float, *, together: bool) -> str:
        reason = super().reason(similarity, together=together)
        if together == (similarity >= self.threshold):
            return reason
        if together:
            return f"{reason} They are joined through the posts grouped with each."
        return f"{reason} Their events differ on average, or in time."

    def description(self, network: Network) -> str:
        parts = [
            "joined by average linkage under a rarity-weighted form of KIES (Peng et al.)",
            super().description(network),
            f"with the exponents {self.rarity:.3g} for rarity and {self.specificity:.3g} for specificity",
        ]
        if self.decay:
            parts.append(f"and a factor of (1 + hours apart / {self.decay_hours:.3g})^−{self.decay:.3g} for time")
        bursts = "; groups were then cut at lulls and joined where they flared up together" if self.bursts else ""
        return ", ".join(parts) + bursts


@dataclass(frozen=True, kw_only=True)
class DefaultMethod(Model):
    """What users get unless they ask for the paper's method. A search from the shipped settings fits it."""

    event: AverageLinkage
    story: AverageLinkage
    name: str = "default"

    @classmethod
    def from_levels(cls, event: dict[str, Any], story: dict[str, Any]) -> Self:
        return cls(event=AverageLinkage(**event), story=AverageLinkage(**story))

    def fit(
        self, samples: Sequence[Labelled], *, seed: int = 0, epochs: int | None = None, head: str | None = None
    ) -> Model:
        from helpers.events.default.fitting import tune

        return tune(samples, self)
