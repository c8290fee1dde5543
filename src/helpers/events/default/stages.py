"""The default method's stages: two linkages under a weighted KIES, one for threads and one for stories."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from helpers.core.errors import InputError
from helpers.events.default.bursts import split_bursts
from helpers.events.default.linkage import link_groups, reconsider
from helpers.events.default.merge_queue import Rule, pair_scores
from helpers.events.method import DAY
from helpers.events.model import Level
from helpers.hin.network import Network
from helpers.similarity.weighted import VECTORS, Background, Profiles, WeightedKies, weighted_kies

HOUR = 3600.0
MOST_EXPONENT = 4  # with a higher one, a post is its single heaviest word
LEAST_DECAY_HOURS = 1 / HOUR
SMALL_SHARE = 0.001  # of all posts: a group up to this size joins at the threshold itself
LEAST_POSTS = 300  # fewer count as so many, or every group would be a large share of them
LEAST_GAPS = 10  # among few posts, time counts on a scale of at least so many usual gaps between them
_SPAN_QUANTILES = (0.05, 0.95)  # between which an input's span is measured, so that stray dates do not count


@dataclass(frozen=True)
class AverageLinkage(Level):
    """Merges groups while the mean similarity of their posts reaches the threshold. It suits tight groups."""

    linkage: ClassVar[str] = "average"  # its name in a model file
    _exponents: ClassVar[tuple[str, ...]] = ("rarity", "specificity", "novelty", "decay")

    rarity: float = 0.0  # exponent of a node's inverse document frequency in its weight
    specificity: float = 0.0  # exponent of the length of a keyword's vector, which is short for everyday words
    novelty: float = 0.0  # exponent of how rare a keyword is in everyday text of its language
    decay: float = 0.0  # similarity is multiplied by (1 + hours apart / decay_hours) ** -decay
    decay_hours: float = 10.0
    bursts: bool = False  # whether threads are then cut at lulls

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in self._exponents:
            if (value := getattr(self, name)) > MOST_EXPONENT:
                raise InputError(f"{name} is an exponent from 0 to {MOST_EXPONENT}, not {value!r}")
        if self.decay_hours < LEAST_DECAY_HOURS:
            raise InputError(f"decay_hours must come to a second or more, not {self.decay_hours!r}")
        if not (self.paths and all(len(path) % 2 for path in self.paths)):
            raise InputError("method=default needs paths with a middle node, like K or KEK; method=paper also takes KK")

    def measure(self, network: Network, background: Background | None = None) -> WeightedKies:
        settings = {name: getattr(self, name) for name in ("rarity", "specificity", "novelty", "decay", "decay_hours")}
        return weighted_kies(network, self.weights, background=background, **settings)

    def rule(self, horizon: float, groups: Profiles | None = None) -> Rule:
        """How two of these groups are scored."""
        return Rule(float(self.decay), self.decay_hours * HOUR, float(horizon))

    def group(self, groups: Profiles, horizon: float, *, by_vectors: bool = False) -> np.ndarray:
        """A label for each of the groups, which come in order of their start. See `candidate_pairs` for the rest."""
        return link_groups(groups, self.threshold, self.rule(horizon, groups), by_vectors=by_vectors)

    def find_events(self, network: Network, horizon: float) -> np.ndarray:
        profiles = self.measure(network).profiles()
        labels = self.group(profiles, horizon, by_vectors=network.vectors is not None)
        return split_bursts(labels, network.start) if self.bursts else labels

    def find_stories(self, network: Network, events: np.ndarray, horizon: float) -> np.ndarray:
        groups = self.measure(network).profiles().pool(events)
        return self._settled(groups, self.group(groups, horizon, by_vectors=network.vectors is not None), horizon)

    def _settled(self, events: Profiles, stories: np.ndarray, horizon: float) -> np.ndarray:
        return reconsider(events, stories, self.threshold, self.rule(horizon))

    def reason(self, measure: Any, left: np.ndarray, right: np.ndarray, horizon: float, *, together: bool) -> str:
        profiles = measure.profiles()
        sides = profiles.take(np.r_[left, right]).pool(np.repeat([0, 1], [len(left), len(right)]))
        if sides.start.max() - sides.end.min() > horizon and not together:
            return "more time lies between them than the horizon allows"
        score = float(pair_scores(sides, np.array([0]), np.array([1]), self.rule(np.inf, profiles))[0])
        scored = f"they score {score:.3f} against a threshold of {self.threshold:.3f}"
        if together == (score >= self.threshold):
            return scored
        if together:
            return f"{scored}, and were joined through others that each resembles more"
        lull = "a lull parts them, or " if self.bursts else ""
        return f"{scored}, but {lull}the linkage compared each only with likelier partners"

    def description(self, network: Network) -> str:
        parts = [
            f"joined by {self.linkage} linkage under a weighted form of KIES (Peng et al.)",
            super().description(network),
            f"with the exponents {self.rarity:.3g} for rarity, {self.specificity:.3g} for specificity",
            f"{self.novelty:.3g} for novelty and {self.decay:.3g} for time, on a scale of {self.decay_hours:.3g} hours",
        ]
        bursts = "; groups were then cut at lulls" if self.bursts else ""
        return ", ".join(parts) + bursts

    @property
    def reads_vectors(self) -> bool:
        return self.weights.get(VECTORS, 0) > 0

    def settings(self) -> dict[str, Any]:
        return {"linkage": self.linkage, **super().settings()}


@dataclass(frozen=True)
class CentroidLinkage(AverageLinkage):
    """Merges groups by the cosine of their sums, which does not fall as a group grows. It suits broad groups.

    A mean similarity depends on the language and the length of the posts too, so no threshold on it travels. The
    cosine does rise as noise averages out, so the larger the smaller group is, the higher a cosine it needs.
    """

    linkage: ClassVar[str] = "centroid"
    _exponents: ClassVar[tuple[str, ...]] = (*AverageLinkage._exponents, "size_power", "span_power")

    size_power: float = 0.0  # the cosine is multiplied by (the smaller one's size / a small size) ** -size_power
    span_power: float = 0.0  # `decay_hours` is multiplied by (the days that the input spans) ** span_power

    def rule(self, horizon: float, groups: Profiles | None = None) -> Rule:
        rule = super().rule(horizon)._replace(centroids=True, size_power=float(self.size_power))
        if groups is None:
            return rule
        first, last = np.quantile(groups.time, _SPAN_QUANTILES, weights=groups.size, method="inverted_cdf")
        span, posts = float(max(last - first, HOUR)), float(groups.size.sum())
        decay_seconds = max(rule.decay_seconds * (span / DAY) ** self.span_power, LEAST_GAPS * span / posts)
        return rule._replace(decay_seconds=decay_seconds, small_size=SMALL_SHARE * max(posts, LEAST_POSTS))

    def _settled(self, events: Profiles, stories: np.ndarray, horizon: float) -> np.ndarray:
        return stories

    def description(self, network: Network) -> str:
        return (
            f"{super().description(network)} for a day's posts (it grows with their span to the power "
            f"{self.span_power:.3g}), and the exponent {self.size_power:.3g} for the smaller group's share of the posts"
        )


LINKAGES = {stage.linkage: stage for stage in (AverageLinkage, CentroidLinkage)}
