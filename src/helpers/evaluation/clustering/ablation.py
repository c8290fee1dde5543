"""The default detector with one of its changes to the paper's method taken back, and its thresholds tuned anew."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.method import Method
from helpers.core.arrays import components
from helpers.events.catalogue import shipped_model
from helpers.events.default.merge_queue import pair_scores
from helpers.events.default.stages import AverageLinkage
from helpers.events.instances import Instances
from helpers.events.model import Model
from helpers.events.pipeline import Pipeline
from helpers.hin.network import Network
from helpers.similarity.candidates import candidate_pairs
from helpers.similarity.weighted import Profiles

SINGLE_LINKAGE_THRESHOLDS = {"event": 0.5, "story": 0.4}  # around which its own are sought
AVERAGE_STORIES: dict[str, Any] = {"weights": {"K": 0.7, "V": 0.3}, "threshold": 0.11}


class SingleLinkage(AverageLinkage):
    """The default's similarity under the paper's linkage."""

    def find_events(self, network: Network, horizon: float) -> np.ndarray:
        return self._link(self.measure(network).profiles(), horizon)

    def find_stories(self, network: Network, events: np.ndarray, horizon: float) -> np.ndarray:
        return self._link(self.measure(network).profiles().pool(events), horizon)

    def _link(self, groups: Profiles, horizon: float) -> np.ndarray:
        left, right = candidate_pairs(groups, horizon)
        joined = pair_scores(groups, left, right, self.rule(horizon)) >= self.threshold
        return components(left[joined], right[joined], len(groups.size))


def ablations() -> list[Method]:
    """The whole default, then the default without each of its parts."""
    model = shipped_model()
    shipped_story: Any = model.story
    shared = {name: getattr(shipped_story, name) for name in ("rarity", "specificity", "novelty")}

    def changed(**settings: Any) -> Model:
        return replace(model, event=replace(model.event, **settings), story=replace(model.story, **settings))

    single = {
        "event": replace(SingleLinkage(**asdict(model.event)), threshold=SINGLE_LINKAGE_THRESHOLDS["event"]),
        "story": SingleLinkage(model.story.weights, SINGLE_LINKAGE_THRESHOLDS["story"], **shared),
    }
    variants = {
        "default": model,
        "without rarity weights": changed(rarity=0, specificity=0, novelty=0),
        "without the time term": changed(decay=0),
        "without text vectors": changed(weights={"K": 1}),
        "without bursts": changed(bursts=False),
        "without folding": replace(model, fold=None),
        "without the size term": replace(model, story=replace(shipped_story, size_power=0)),
        "with average linkage of stories": replace(model, story=AverageLinkage(**shared, **AVERAGE_STORIES)),
        "with single linkage": replace(model, event=single["event"], story=single["story"]),
    }
    return [
        Method(
            name,
            partial(_events, variant),
            {"threshold": _around(variant.event.threshold)},
            link=partial(_stories, variant),
            link_grid={"threshold": _around(variant.story.threshold)},
        )
        for name, variant in variants.items()
    ]


def _around(threshold: float) -> tuple[float, ...]:
    return tuple((threshold * 1.12 ** np.arange(-3, 4)).round(3).tolist())


def _instances(corpus: Corpus) -> Instances:
    return Pipeline(method=shipped_model()).instances(corpus.posts)


def _events(model: Model, corpus: Corpus, *, threshold: float) -> np.ndarray:
    instances, tuned = corpus.once(_instances), replace(model, event=replace(model.event, threshold=threshold))
    return instances.spread(tuned.find_events(instances.network))


def _stories(model: Model, corpus: Corpus, events: np.ndarray, *, threshold: float) -> np.ndarray:
    instances, tuned = corpus.once(_instances), replace(model, story=replace(model.story, threshold=threshold))
    events = np.unique(events[instances.rows], return_inverse=True)[1]
    return instances.spread(tuned.find_stories(instances.network, events))
