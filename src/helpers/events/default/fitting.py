"""Learn the default method's settings from labelled posts, by a search that moves only on evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from helpers.core.parallel import together
from helpers.core.progress import progress
from helpers.core.significance import paired_difference
from helpers.events.default.stages import AverageLinkage, CentroidLinkage
from helpers.events.labelled import Labelled
from helpers.events.scores import cluster_scores
from helpers.similarity.weighted import VECTORS

if TYPE_CHECKING:
    from helpers.events.default.method import DefaultMethod

FOLDS = 5
# What a change must gain, and how surely. With less, settings fitted to one year of TREC's development posts did
# worse on the other year than the shipped ones.
LEAST_GAIN, CONFIDENCE = 0.03, 0.933
OPTIONAL_PATHS = ("E", "U", "KKK", "EEE")  # tried where the posts, or the knowledge base, have their relations
OPTIONAL_SHARE = 0.2  # of the weights, at which such a path is tried
THRESHOLD_STEP, LOWEST_THRESHOLD = 1.12, 0.01
EXPONENTS = (0.0, 0.5, 1.0)
DECAYS = ((0.0, 10.0), (0.1, 1.0), (0.25, 1.0), (0.25, 10.0), (0.5, 10.0))  # `decay` and `decay_hours`
VECTOR_SHARES = (0.0, 0.3, 0.6)
SIZE_POWERS = (0.05, 0.15, 0.25)

Fitted = TypeVar("Fitted", bound="DefaultMethod")


def tune(samples: Sequence[Labelled], start: Fitted) -> Fitted:
    """Fit the event stage, then the story stage on the events found. A stage without labels is kept.

    The aim is the mean of AMI and ARI. Starting from `start`, a change is taken only if its gain over FOLDS
    stretches of time is large and steady, so few or noisy labels leave the settings where they were.
    """
    model: Any = start
    if having := [sample for sample in samples if sample.has("event")]:
        networks = [sample.instances.network for sample in having]
        search = _Search(having, "event", lambda tried: list(map(tried.find_events, networks)))
        # A user's events may be as fine as our threads or as broad as our stories, which no small step would reach.
        unfolded = replace(model, fold=None)
        model = search.best(model, [unfolded, replace(unfolded, event=model.story)])
    if having := [sample for sample in samples if sample.has("story")]:
        found = [(sample.instances.network, model.find_events(sample.instances.network)) for sample in having]
        search = _Search(having, "story", lambda tried: [tried.find_stories(*pair) for pair in found])
        model = search.best(model, [replace(model, story=replace(start.event, bursts=False))])
    return model


def agreement(truth: pd.Series, found: np.ndarray) -> float:
    """What fitting aims for: the mean of AMI and ARI."""
    scores = cluster_scores(truth, found)
    return (scores["AMI"] + scores["ARI"]) / 2


class _Search:
    """Changes one stage of a model. `column` names both that stage and its labels."""

    def __init__(
        self, samples: Sequence[Labelled], column: str, group: Callable[["DefaultMethod"], list[np.ndarray]]
    ) -> None:
        self.samples, self.column, self.group = samples, column, group
        self.truths = [sample.posts[column].astype("category") for sample in samples]
        self.folds = list(map(_folds, self.truths))
        self.paths = [path for path in OPTIONAL_PATHS if any(s.instances.network.has(path) for s in samples)]
        self.known: dict[str, tuple[float, list[np.ndarray]]] = {}

    def best(self, start: "DefaultMethod", leaps: list["DefaultMethod"]) -> "DefaultMethod":
        model = self._better(start, [start, *leaps])
        for setting in progress(range(len(self._variations(model))), f"Fitting the {self.column} stage"):
            model = self._better(model, self._variations(model)[setting])
        return model

    def _variations(self, model: "DefaultMethod") -> list[list["DefaultMethod"]]:
        return [self._with_each(model, stages) for stages in self._alternatives(getattr(model, self.column))]

    def _alternatives(self, stage: AverageLinkage) -> Iterator[list[AverageLinkage]]:
        """The alternatives for one setting at a time."""
        yield [replace(stage, rarity=value) for value in EXPONENTS]
        timed = [replace(stage, decay=decay, decay_hours=hours) for decay, hours in DECAYS]
        yield [*timed, replace(stage, bursts=self.column == "event" and not stage.bursts)]
        yield [_with_share(stage, VECTORS, share) for share in VECTOR_SHARES]
        yield [replace(stage, specificity=value, novelty=value) for value in EXPONENTS]
        if isinstance(stage, CentroidLinkage):
            yield [replace(stage, size_power=value) for value in SIZE_POWERS]
        for path in self.paths:
            yield [_with_share(stage, path, OPTIONAL_SHARE)]

    def _with_each(self, model: "DefaultMethod", stages: list[Any]) -> list["DefaultMethod"]:
        return [replace(model, **{self.column: stage}) for stage in stages]

    def _better(self, model: "DefaultMethod", rivals: list["DefaultMethod"]) -> "DefaultMethod":
        rival = max(together(*(partial(self._climb, rival) for rival in rivals)), key=self._smoothed)
        steady = paired_difference(self._by_fold(rival), self._by_fold(model)).side(confidence=CONFIDENCE) > 0
        return rival if steady and self._smoothed(rival) > self._smoothed(model) + LEAST_GAIN else model

    def _climb(self, model: "DefaultMethod") -> "DefaultMethod":
        """The model with a threshold that no step improves."""
        while (best := max(self._around(model), key=lambda near: self._outcome(near)[0])) != model:
            model = best
        return model

    def _around(self, model: "DefaultMethod") -> list["DefaultMethod"]:
        """The model, and those whose threshold is a step away."""
        stage = getattr(model, self.column)
        steps = (stage.threshold / THRESHOLD_STEP, stage.threshold * THRESHOLD_STEP)
        near = [replace(stage, threshold=threshold) for threshold in steps if LOWEST_THRESHOLD < threshold < 1]
        return [model, *self._with_each(model, near)]

    def _smoothed(self, model: "DefaultMethod") -> float:
        """A score that one lucky merge does not decide."""
        return float(np.mean([self._outcome(near)[0] for near in self._around(model)]))

    def _by_fold(self, model: "DefaultMethod") -> list[float]:
        cases = zip(self.truths, self.folds, self._outcome(model)[1], strict=True)
        return [agreement(truth[folds == n], found[folds == n]) for truth, folds, found in cases for n in range(FOLDS)]

    def _outcome(self, model: "DefaultMethod") -> tuple[float, list[np.ndarray]]:
        """The aim over whole samples, and the labels of each one's posts."""
        stage = getattr(model, self.column)
        key = repr([replace(stage, threshold=round(stage.threshold, 9)), model.fold])
        if key not in self.known:
            grouped = zip(self.samples, self.group(model), strict=True)
            found = [sample.instances.spread(labels) for sample, labels in grouped]
            self.known[key] = float(np.mean(list(map(agreement, self.truths, found)))), found
        return self.known[key]


def _folds(truth: pd.Series) -> np.ndarray:
    """Stretches of time with equally many labelled posts."""
    labelled = truth.notna().to_numpy()
    return (np.cumsum(labelled) - 1) * FOLDS // labelled.sum()


def _with_share(stage: AverageLinkage, name: str, share: float) -> AverageLinkage:
    others = {path: weight for path, weight in stage.weights.items() if path != name}
    weights = {path: round(weight * (1 - share) / sum(others.values()), 4) for path, weight in others.items()}
    return replace(stage, weights={**weights, name: share} if share else weights)
