"""The default detector with one of its changes to the paper's method taken back, and its thresholds tuned anew."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from helpers.arrays import components
from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.method import Method
from helpers.events.grouping import EVENT_HORIZON, STORY_HORIZON, find_events, find_stories, rule, weighted_measure
from helpers.events.instances import Instances, find_instances
from helpers.events.linkage import average_linkage
from helpers.events.merging import Rule, pair_scores
from helpers.events.model import Model, shipped_model
from helpers.similarity.candidates import candidate_pairs
from helpers.similarity.weighted import Profiles


@dataclass(frozen=True)
class _Variant:
    model: Model
    linkage: str = "full"  # or "single", or "average" for stories that are not reconsidered


def ablations() -> list[Method]:
    """The whole default, then the default without each of its parts."""
    model = shipped_model()

    def changed(**settings: object) -> _Variant:
        return _Variant(replace(model, event=replace(model.event, **settings), story=replace(model.story, **settings)))  # type: ignore[arg-type]

    variants = {
        "default": _Variant(model),
        "without rarity weights": changed(rarity=0, specificity=0),
        "without the time term": changed(decay=0),
        "without text vectors": changed(weights={"K": 1}),
        "without bursts": changed(bursts=False),
        "without reconsidering": _Variant(model, "average"),
        "with single linkage": _Variant(model, "single"),
    }
    return [
        Method(
            name,
            partial(_events, variant),
            {"threshold": _around(0.5 if variant.linkage == "single" else model.event.threshold)},
            link=partial(_stories, variant),
            link_grid={"threshold": _around(0.4 if variant.linkage == "single" else model.story.threshold)},
        )
        for name, variant in variants.items()
    ]


def _around(threshold: float) -> tuple[float, ...]:
    return tuple((threshold * 1.12 ** np.arange(-3, 4)).round(3).tolist())


def _instances(corpus: Corpus) -> Instances:
    return find_instances(corpus.posts, horizon=EVENT_HORIZON, relations=())


def _events(variant: _Variant, corpus: Corpus, *, threshold: float) -> np.ndarray:
    instances, level = corpus.once(_instances), replace(variant.model.event, threshold=threshold)
    if variant.linkage == "single":
        profiles = weighted_measure(instances.network, level).profiles()
        return instances.spread(_single_linkage(profiles, threshold, rule(level, EVENT_HORIZON)))
    return instances.spread(find_events(instances.network, replace(variant.model, event=level)))


def _stories(variant: _Variant, corpus: Corpus, events: np.ndarray, *, threshold: float) -> np.ndarray:
    instances, level = corpus.once(_instances), replace(variant.model.story, threshold=threshold)
    events = np.unique(events[instances.rows], return_inverse=True)[1]
    if variant.linkage == "full":
        return instances.spread(find_stories(instances.network, events, replace(variant.model, story=level)))
    link = _single_linkage if variant.linkage == "single" else average_linkage
    groups = weighted_measure(instances.network, level).profiles().pool(events)
    return instances.spread(link(groups, threshold, rule(level, STORY_HORIZON))[events])


def _single_linkage(groups: Profiles, threshold: float, scoring: Rule) -> np.ndarray:
    left, right = candidate_pairs(groups, scoring.horizon)
    joined = pair_scores(groups, left, right, scoring) >= threshold
    return components(left[joined], right[joined], len(groups.size))
