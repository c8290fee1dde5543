"""eventbook's detector in the baselines' interface, so that it is timed and scored as they are."""

from functools import partial
from typing import Any

import numpy as np

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.method import Method
from helpers.events.detector import EventDetector
from helpers.events.pipeline import Pipeline


def detector_method(name: str, *, broad: bool = False, **parameters: Any) -> Method:
    """`EventDetector(**parameters)`. Its settings come from its model, so there is nothing left to tune.

    With `broad`, its stories are given as events, for a corpus whose true events are that broad.
    """
    fit = partial(_fit, **parameters)
    seeded = Pipeline(method=EventDetector(**parameters).chosen_method()).seeded
    return Method(name, partial(_stories if broad else _events, fit), link=partial(_stories, fit), seeded=seeded)


def _fit(corpus: Corpus, **parameters: Any) -> tuple[np.ndarray, np.ndarray]:
    detector = EventDetector(seed=corpus.seed, **parameters).fit(corpus.posts)
    return detector.labels_, detector.story_labels_


def _events(fit: partial[tuple[np.ndarray, np.ndarray]], corpus: Corpus) -> np.ndarray:
    return corpus.once(fit)[0]


def _stories(
    fit: partial[tuple[np.ndarray, np.ndarray]], corpus: Corpus, events: np.ndarray | None = None
) -> np.ndarray:
    return corpus.once(fit)[1]
