"""The two classification tasks of Peng et al.'s §5.3, split 60/20/20, and their scores."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.core.errors import InputError
from helpers.events.labelled import Labelled
from helpers.gcn.graph import Graph, build_graph
from helpers.gcn.pairs import Pairs, Sampler
from helpers.gcn.thresholds import Clustering, true_events
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.network import Network

TRAINING, DEVELOPMENT, TEST = range(3)
_DRAWS = 4  # pairs of each kind for a held-out item

Judge = Callable[[np.ndarray, np.ndarray], np.ndarray]  # items left, right -> above 0 where they share a class


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """Items to classify: distinct posts by event, or events by story. Every method sees all texts, without labels."""

    name: str
    network: Network
    graph: Graph
    texts: list[str]  # an event's are its posts', a line each
    labels: np.ndarray  # from 0, or -1
    part: np.ndarray  # TRAINING, DEVELOPMENT or TEST
    stories: np.ndarray | None = None  # of the posts, for negative pairs that are hard to tell
    seed: int = 0  # of a method's training; the split does not depend on it

    def __len__(self) -> int:
        return len(self.labels)

    def sampler(self, part: int = TRAINING, *, same_story: bool = False) -> Sampler:
        """Anchors from this part, with partners from the training part."""
        within = self.stories if same_story else None
        return Sampler(self.labels, anchors=self.part == part, partners=self.part == TRAINING, within=within)

    def pairs(self, part: int, *, same_story: bool = False) -> Pairs:
        """The balanced pairs on which this part is scored, the same for every method and seed."""
        sampler = self.sampler(part, same_story=same_story)
        return sampler.draw(np.random.default_rng(part), _DRAWS * len(sampler.anchors))

    def development_accuracy(self, judge: Judge) -> float:
        return pair_scores(judge, self.pairs(DEVELOPMENT))["accuracy"]

    def test_scores(self, judge: Judge) -> dict[str, float]:
        """Accuracy and F1 with random negatives and, for posts, accuracy with negatives from the same story."""
        scores = pair_scores(judge, self.pairs(TEST))
        if self.stories is not None and len(self.sampler(TEST, same_story=True).anchors):
            scores["same-story accuracy"] = pair_scores(judge, self.pairs(TEST, same_story=True))["accuracy"]
        return scores

    def summary(self) -> dict[str, float]:
        """Sizes, and the share of test items whose class has no training item, which no vote can get right."""
        labelled = self.labels >= 0
        return {
            "items": int(labelled.sum()),
            "classes": len(np.unique(self.labels[labelled])),
            "paths": len(self.graph.paths),
            "test pairs": len(self.pairs(TEST).same),
            "unseen class": 1 - len(self.sampler(TEST).anchors) / (labelled & (self.part == TEST)).sum(),
        }


def split(size: int, seed: int) -> np.ndarray:
    """TRAINING, DEVELOPMENT or TEST for each item, at random and 60/20/20."""
    return np.digitize(np.random.default_rng(seed).permutation(size) / size, [0.6, 0.8])


def pair_scores(judge: Judge, pairs: Pairs) -> dict[str, float]:
    return answer_scores(judge(pairs.left, pairs.right) > 0, pairs.same)


def answer_scores(said: np.ndarray, same: np.ndarray) -> dict[str, float]:
    """Accuracy, and F1 of the answer "same"."""
    return {"accuracy": float((said == same).mean()), "F1": float(2 * (said & same).sum() / (said.sum() + same.sum()))}


def pair_problems(posts: pd.DataFrame, knowledge: KnowledgeBase | None = None, *, seed: int = 0) -> list[Problem]:
    """The tasks "event" and "evolution" of posts with both labels. The second is given the true events."""
    sample = Labelled.of(posts, knowledge=knowledge, seed=seed)
    if not (sample.has("event") and sample.has("story")):
        raise InputError("the two classification tasks need posts with labels in both `event` and `story`")
    texts = posts["text"].iloc[sample.instances.rows]
    alone = np.arange(len(texts))
    problems = []
    for name, level in [
        ("event", Clustering.of_posts(sample)),
        ("evolution", Clustering.of_events(sample, true_events(sample, alone))),
    ]:
        network, part = level.network, split(len(level.network), seed)
        pooled = texts.groupby(level.units).agg("\n".join).tolist()
        stories = level.truth("story") if name == "event" else None
        problems.append(Problem(name, network, build_graph(network, seed=seed), pooled, level.truth(), part, stories))
    return problems
