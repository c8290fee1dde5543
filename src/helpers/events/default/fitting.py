"""Learn the default detector's settings from labelled posts, by a search that moves only on evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from helpers.core.parallel import together
from helpers.core.progress import progress
from helpers.events.default.method import AverageLinkage, DefaultMethod
from helpers.events.labelled import Labelled
from helpers.events.scores import cluster_scores

FOLDS = 5
# What a change must gain, and by how many standard errors. With less, settings fitted to one year of TREC's
# development posts did worse on the other year than the shipped ones.
LEAST_GAIN, ERRORS = 0.03, 2.5
OPTIONAL_PATHS = ("E", "U", "KKK", "EEE")  # tried where the posts, or the knowledge base, have their relations
_STEP = 1.12  # between the thresholds tried

Grouper = Callable[[AverageLinkage], list[np.ndarray]]  # settings -> a label for each instance of each sample


def tune(samples: Sequence[Labelled], start: DefaultMethod) -> DefaultMethod:
    """Fit the event level, then the story level on the events found. A level without labels is kept.

    The aim is the mean of AMI and ARI. Starting from `start`, a change is taken only if its gain over FOLDS
    stretches of time is large and steady, so few or noisy labels leave the settings where they were.
    """
    model = start
    if having := [sample for sample in samples if sample.has("event")]:
        networks = [sample.instances.network for sample in having]

        def events(level: AverageLinkage) -> list[np.ndarray]:
            return [replace(start, event=level).find_events(network) for network in networks]

        # A user's events may be as broad as our stories, which no small step would reach.
        model = replace(model, event=_Search(having, "event", events).best(start.event, start.story))
    if having := [sample for sample in samples if sample.has("story")]:
        found = [(sample.instances.network, model.find_events(sample.instances.network)) for sample in having]

        def stories(level: AverageLinkage) -> list[np.ndarray]:
            return [replace(start, story=level).find_stories(network, labels) for network, labels in found]

        model = replace(model, story=_Search(having, "story", stories).best(start.story, start.event))
    return model


class _Search:
    def __init__(self, samples: Sequence[Labelled], column: str, group: Grouper) -> None:
        self.samples, self.column, self.group = samples, column, group
        self.truths = [sample.posts[column].astype("category") for sample in samples]
        self.folds = list(map(_folds, self.truths))
        self.paths = [path for path in OPTIONAL_PATHS if any(s.instances.network.has(path) for s in samples)]
        self.known: dict[str, tuple[float, list[np.ndarray]]] = {}

    def best(self, start: AverageLinkage, other: AverageLinkage) -> AverageLinkage:
        level = self._better(start, [start, replace(other, bursts=False)])
        for changes in progress(range(4 + len(self.paths)), f"Fitting the {self.column} level"):
            level = self._better(level, list(self._variations(level))[changes])
        return level

    def _variations(self, level: AverageLinkage) -> Iterator[list[AverageLinkage]]:
        """The alternatives for one setting at a time."""
        yield [replace(level, rarity=value) for value in (0.0, 0.5, 1.0)]
        times = [(0.0, 10.0), (0.1, 1.0), (0.25, 1.0), (0.25, 10.0), (0.5, 10.0)]
        timed = [replace(level, decay=decay, decay_hours=hours) for decay, hours in times]
        yield [*timed, replace(level, bursts=self.column == "event" and not level.bursts)]
        yield [_with_share(level, "V", share) for share in (0.0, 0.3, 0.6)]
        yield [replace(level, specificity=value) for value in (0.0, 0.5, 1.0)]
        for path in self.paths:
            yield [_with_share(level, path, 0.2)]

    def _better(self, level: AverageLinkage, rivals: list[AverageLinkage]) -> AverageLinkage:
        rival = max(together(*(partial(self._climb, rival) for rival in rivals)), key=self._smoothed)
        before, after = self._by_fold(level), self._by_fold(rival)
        steady = np.mean(after - before) > ERRORS * np.std(after - before, ddof=1) / np.sqrt(len(before))
        return rival if steady and self._smoothed(rival) > self._smoothed(level) + LEAST_GAIN else level

    def _climb(self, level: AverageLinkage) -> AverageLinkage:
        """The level with its best threshold."""
        while (best := max(_around(level), key=self._smoothed)) != level:
            level = best
        return level

    def _smoothed(self, level: AverageLinkage) -> float:
        """A score that one lucky merge does not decide."""
        return float(np.mean([self._outcome(near)[0] for near in _around(level)]))

    def _by_fold(self, level: AverageLinkage) -> np.ndarray:
        cases = zip(self.truths, self.folds, self._outcome(level)[1], strict=True)
        return np.array(
            [_aim(truth[folds == n], found[folds == n]) for truth, folds, found in cases for n in range(FOLDS)]
        )

    def _outcome(self, level: AverageLinkage) -> tuple[float, list[np.ndarray]]:
        """The aim over whole samples, and the labels of each one's posts."""
        key = repr(replace(level, threshold=round(level.threshold, 9)))
        if key not in self.known:
            grouped = zip(self.samples, self.group(level), strict=True)
            found = [sample.instances.spread(labels) for sample, labels in grouped]
            self.known[key] = float(np.mean(list(map(_aim, self.truths, found)))), found
        return self.known[key]


def _around(level: AverageLinkage) -> list[AverageLinkage]:
    thresholds = [level.threshold, level.threshold / _STEP, level.threshold * _STEP]
    return [
        replace(level, threshold=threshold)
        for threshold in thresholds
        if threshold == level.threshold or 0.01 < threshold < 1
    ]


def _aim(truth: pd.Series, found: np.ndarray) -> float:
    scores = cluster_scores(truth, found)
    return (scores["AMI"] + scores["ARI"]) / 2


def _folds(truth: pd.Series) -> np.ndarray:
    """Stretches of time with equally many labelled posts."""
    labelled = truth.notna().to_numpy()
    return (np.cumsum(labelled) - 1) * FOLDS // labelled.sum()


def _with_share(level: AverageLinkage, name: str, share: float) -> AverageLinkage:
    others = {path: weight for path, weight in level.weights.items() if path != name}
    weights = {path: round(weight * (1 - share) / sum(others.values()), 4) for path, weight in others.items()}
    return replace(level, weights={**weights, name: share} if share else weights)
