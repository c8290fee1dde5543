"""Fit an experiment's model to its training data."""

from dataclasses import replace
from typing import NamedTuple

from helpers.core.errors import InputError
from helpers.events.labelled import Labelled
from helpers.events.model import Level, Model

EPOCHS = 20


class Learned(NamedTuple):
    model: Model
    scores: dict[str, float]  # of the GCN, on pairs of training items that it was not shown


def learn_default(sample: Labelled, start: Model) -> Learned:
    return Learned(start.fit([sample]), {})


def learn_paper(sample: Labelled, start: Model, *, head: str, epochs: int, seed: int) -> Learned:
    """Train a GCN for each level that has labels, and choose H-DBSCAN's threshold for its weights.

    As in the paper, pair accuracy chooses the epoch. Unlike `fit_model`, this keeps the GCN's weights even where the
    starting ones cluster better: otherwise a change of head or of epochs could vanish from the result.
    """
    from helpers.evaluation.pairs.comparison import run
    from helpers.gcn.graph import build_graph
    from helpers.gcn.methods import gcn_methods
    from helpers.gcn.problem import DEVELOPMENT, TEST, TRAINING, Problem, split
    from helpers.gcn.thresholds import Clustering, best_threshold, true_events
    from helpers.gcn.training import Schedule

    schedule = Schedule(epochs=epochs, every=max(epochs // 20, 1))
    method = {method.name: method for method in gcn_methods(schedule)}["PA-GCN" if head == "angle" else "PP-GCN"]
    model, scores = start, {}

    def fitted(level: Level, taught: Clustering, judged: Clustering) -> Level:
        network, column = taught.network, taught.column
        part = split(len(network), seed)
        problem = Problem(column, network, build_graph(network, paths=level.paths, seed=seed), [], taught.truth(), part)
        if not all(len(problem.sampler(each).anchors) for each in (TRAINING, DEVELOPMENT, TEST)):
            raise InputError(f"too few distinct training items share a label in `{column}` to train and test a GCN")
        trained = run(method, problem, schedule.rate, seed)
        scores[f"{column} pair accuracy"] = trained.scores["accuracy"]
        return replace(level, weights=trained.weights, threshold=best_threshold([judged], trained.weights)[0])

    if sample.has("event"):
        posts = Clustering.of_posts(sample)
        model = replace(model, event=fitted(start.event, posts, posts))
    if sample.has("story"):
        events = model.find_events(sample.instances.network)
        levels = (Clustering.of_events(sample, labels) for labels in (true_events(sample, events), events))
        model = replace(model, story=fitted(start.story, *levels))
    return Learned(model, scores)
