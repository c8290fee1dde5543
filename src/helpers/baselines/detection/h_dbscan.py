"""H-DBSCAN with its shipped path weights, and with thresholds that are tuned exactly as a baseline's settings are."""

from functools import partial

import numpy as np

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.method import LEVELS, Method, steps
from helpers.events.catalogue import shipped_model
from helpers.events.instances import Instances
from helpers.events.method import EVENT_HORIZON, STORY_HORIZON
from helpers.events.paper.dbscan import cut, spanning_forest
from helpers.events.pipeline import Pipeline
from helpers.hin.knowledge import KnowledgeBase
from helpers.similarity.join import concatenate
from helpers.similarity.kies import Kies, kies


class _Cuts:
    """H-DBSCAN's labels at any threshold. One join serves every higher threshold, so only a lower one needs more."""

    def __init__(self, measure: Kies, horizon: float) -> None:
        self.measure, self.horizon = measure, horizon
        self.lowest, self.forest = np.inf, concatenate([])

    def at(self, threshold: float) -> np.ndarray:
        if threshold < self.lowest:
            self.lowest, self.forest = threshold, spanning_forest(self.measure, threshold, horizon=self.horizon)
        return cut(self.forest, threshold, len(self.measure))


def tuned_h_dbscan(knowledge: KnowledgeBase | None = None, *, broad: bool = False) -> Method:
    """The row "H-DBSCAN" of Table VI. Its grids span the paper's thresholds, 0.31 and 0.20, and the shipped ones.

    For true events that are as `broad` as stories, tuning also chooses which level's shipped `weights` compare posts.
    """
    return Method(
        "H-DBSCAN",
        partial(_events, knowledge),
        {"threshold": steps(0.3, 0.8, 0.01), **({"weights": LEVELS} if broad else {})},
        link=partial(_stories, knowledge),
        link_grid={"threshold": steps(0.2, 0.6, 0.01)},
        seeded=True,
    )


def _events(knowledge: KnowledgeBase | None, corpus: Corpus, *, threshold: float, weights: str = "event") -> np.ndarray:
    return corpus.once(_instances, knowledge).spread(corpus.once(_cuts, knowledge, weights).at(threshold))


def _stories(knowledge: KnowledgeBase | None, corpus: Corpus, events: np.ndarray, *, threshold: float) -> np.ndarray:
    instances = corpus.once(_instances, knowledge)
    events = np.unique(events[instances.rows], return_inverse=True)[1]
    return instances.spread(corpus.once(_cuts, knowledge, "story", tuple(events.tolist())).at(threshold)[events])


def _instances(corpus: Corpus, knowledge: KnowledgeBase | None) -> Instances:
    model = shipped_model("paper", knowledge=knowledge is not None)
    return Pipeline(method=model, knowledge=knowledge, seed=corpus.seed).instances(corpus.posts)


def _cuts(
    corpus: Corpus, knowledge: KnowledgeBase | None, weights: str, events: tuple[int, ...] | None = None
) -> _Cuts:
    """Of the instances or, given the event of each, of those events."""
    model, network = shipped_model("paper", knowledge=knowledge is not None), corpus.once(_instances, knowledge).network
    level = getattr(model, weights)
    if events is None:
        return _Cuts(kies(network, level.weights), EVENT_HORIZON)
    return _Cuts(kies(network.pool(np.array(events)), level.weights), STORY_HORIZON)
