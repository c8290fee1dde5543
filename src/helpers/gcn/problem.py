"""The classification tasks of Peng et al.'s §5.3, split 60/20/20, and their scores."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer

from helpers.core.arrays import adjacency, components
from helpers.core.errors import InputError
from helpers.events.labelled import Labelled
from helpers.gcn.graph import Graph, build_graph
from helpers.gcn.pairs import Listed, Pairs, Sampler
from helpers.gcn.thresholds import Clustering, true_events
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.network import Network

TRAINING, DEVELOPMENT, TEST = range(3)
RELATED, PAIR_SPLIT = "related events", "event, pairs split"  # the names of two variants of the event task
_DRAWS = 4  # pairs of each kind for an item, as in the authors' code
_MOST_SCORED = 2048  # pairs of each kind in a held-out part; the paper has 2,000 test posts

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
    stories: np.ndarray | None = None  # of the posts; without true ones, groups of `related_events`
    seed: int = 0  # of a method's training; the split does not depend on it
    within: np.ndarray | None = None  # the groups from which negative partners come
    listed: Pairs | None = None  # if given, `part` splits these pairs and not the items

    def __len__(self) -> int:
        return len(self.labels)

    def sampler(self, part: int = TRAINING) -> Sampler | Listed:
        """Anchors from this part, with partners from the training part."""
        if self.listed:
            return Listed(self.listed.take(self.part == part))
        return Sampler(self.labels, anchors=self.part == part, partners=self.part == TRAINING, within=self.within)

    def pairs(self, part: int) -> Pairs:
        """The balanced pairs on which this part is scored, the same for every method and seed."""
        sampler = self.sampler(part)
        return sampler.draw(np.random.default_rng(part), min(_DRAWS * len(sampler.anchors), _MOST_SCORED))

    def development_accuracy(self, judge: Judge) -> float:
        return pair_scores(judge, self.pairs(DEVELOPMENT))["accuracy"]

    def test_scores(self, judge: Judge) -> dict[str, float]:
        return pair_scores(judge, self.pairs(TEST))

    def harder(self) -> "Problem":
        """The event task with every negative partner from the anchor's story, so that knowing the story scores 0.5."""
        return replace(self, name=RELATED, within=self.stories)

    def split_by_pairs(self) -> "Problem":
        """The event task as the authors' code has it: one list of pairs is split, so a test pair's posts are known."""
        sampler = Sampler(self.labels)
        size = _DRAWS * len(sampler.anchors)
        listed = sampler.draw(np.random.default_rng(0), size)
        return replace(self, name=PAIR_SPLIT, listed=listed, part=np.tile(split(size, 0), 2))

    def summary(self) -> dict[str, float]:
        """Sizes, and the accuracy of one who knows each item's story and nothing else."""
        labelled, pairs = self.labels >= 0, self.pairs(TEST)
        facts: dict[str, float] = {
            "items": int(labelled.sum()),
            "classes": len(np.unique(self.labels[labelled])),
            "paths": len(self.graph.paths),
            "test pairs": len(pairs.same),
        }
        if self.stories is not None:
            same_story = self.stories[pairs.left] == self.stories[pairs.right]
            facts["story alone"] = answer_scores(same_story, pairs.same)["accuracy"]
        return facts


def split(size: int, seed: int) -> np.ndarray:
    """TRAINING, DEVELOPMENT or TEST for each item, at random and 60/20/20."""
    return np.digitize(np.random.default_rng(seed).permutation(size) / size, [0.6, 0.8])


def pair_scores(judge: Judge, pairs: Pairs) -> dict[str, float]:
    return answer_scores(judge(pairs.left, pairs.right) > 0, pairs.same)


def answer_scores(said: np.ndarray, same: np.ndarray) -> dict[str, float]:
    """Accuracy, and F1 of the answer "same"."""
    return {"accuracy": float((said == same).mean()), "F1": float(2 * (said & same).sum() / (said.sum() + same.sum()))}


def related_events(keywords: csr_array, labels: np.ndarray, known: np.ndarray) -> np.ndarray:
    """A group for each post, which stands in for its story: each event is joined to the one most like it.

    Events are compared by the TF-IDF cosine of the keywords of their `known` posts.
    """
    posts, events = np.flatnonzero(known & (labels >= 0)), labels.max() + 1
    vectors = TfidfTransformer().fit_transform(adjacency(labels[posts], posts, (events, len(labels))) @ keywords)
    cosines = (vectors @ vectors.T).toarray()
    np.fill_diagonal(cosines, 0)
    joined = np.flatnonzero(cosines.any(axis=1))
    return np.where(labels >= 0, components(joined, cosines[joined].argmax(axis=1), events)[labels], -1)


def event_problem(sample: Labelled, *, seed: int = 0) -> Problem:
    """Whether two posts share an event."""
    level = Clustering.of_posts(sample)
    problem = _problem("event", level, seed)
    if sample.has("story"):
        return replace(problem, stories=level.truth("story"))
    keywords = level.network.relations["IK"]
    return replace(problem, stories=related_events(keywords, problem.labels, problem.part == TRAINING))


def evolution_problem(sample: Labelled, *, seed: int = 0) -> Problem:
    """Whether two true events share a story."""
    alone = np.arange(len(sample.instances.network))
    return _problem("evolution", Clustering.of_events(sample, true_events(sample, alone)), seed)


def pair_problems(posts: pd.DataFrame, knowledge: KnowledgeBase | None = None, *, seed: int = 0) -> list[Problem]:
    """The tasks "event" and "evolution" of posts with both labels."""
    sample = Labelled.of(posts, knowledge=knowledge, seed=seed)
    if not (sample.has("event") and sample.has("story")):
        raise InputError("the two classification tasks need posts with labels in both `event` and `story`")
    return [event_problem(sample, seed=seed), evolution_problem(sample, seed=seed)]


def _problem(name: str, level: Clustering, seed: int) -> Problem:
    texts = level.sample.posts["text"].iloc[level.sample.instances.rows].groupby(level.units).agg("\n".join).tolist()
    network = level.network
    return Problem(name, network, build_graph(network, seed=seed), texts, level.truth(), split(len(network), seed))
