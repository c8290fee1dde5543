"""Fit the paper's method: PP-GCN learns the weights, and clustering scores choose its epoch and the thresholds."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from helpers.events.labelled import Labelled
from helpers.events.paper.method import HDbscan, PaperMethod
from helpers.gcn.graph import Graph, build_graph
from helpers.gcn.model import PairwiseGCN
from helpers.gcn.pairs import Sampler
from helpers.gcn.thresholds import Clustering, best_threshold, true_events
from helpers.gcn.training import Schedule, repeatable, train

log = logging.getLogger(__name__)

EPOCHS = 20
_CANDIDATES = 5  # epochs whose weights are tried: each costs a join of every sample


def fit_paper(
    samples: Sequence[Labelled],
    *,
    start: PaperMethod,
    seed: int,
    epochs: int | None = None,
    head: str | None = None,
    repeats: int = 1,
    each: Callable[[str, pd.DataFrame], object] | None = None,
) -> PaperMethod:
    """Separate weights and thresholds for events and for stories. A level that no sample labels keeps `start`'s.

    Posts may be partly labelled. The story level trains on the true events where there are some, and on detected
    ones elsewhere; its epoch and threshold are chosen on detected events alone, as that is how it will be used.
    `head` is "popularity" (PP-GCN) unless it is given as "angle" (PA-GCN). The weights are the mean of `repeats`
    trainings, from `seed` on. `each` is given a level's name and the weights of each seed, if they were taken.
    """
    epochs = EPOCHS if epochs is None else epochs
    schedule = Schedule(epochs=epochs, every=max(-(-epochs // _CANDIDATES), 1))
    fit_level = partial(
        _fit_level, schedule=schedule, head=head or "popularity", seeds=range(seed, seed + repeats), each=each
    )
    model = start
    if posts := [Clustering.of_posts(sample) for sample in samples if sample.has("event")]:
        stories = [_stories(clustering, start) for clustering in posts]
        model = replace(model, event=fit_level(posts, posts, start.event, stories))
    if found := [(sample, model.find_events(sample.instances.network)) for sample in samples if sample.has("story")]:
        given = [Clustering.of_events(sample, true_events(sample, events)) for sample, events in found]
        detected = [Clustering.of_events(sample, events) for sample, events in found]
        model = replace(model, story=fit_level(given, detected, start.story))
    return model


def _stories(posts: Clustering, model: PaperMethod) -> np.ndarray:
    if posts.sample.has("story"):
        return posts.truth("story") + 1
    return model.find_stories(posts.network, model.find_events(posts.network))


def _fit_level(
    taught: list[Clustering],
    judged: list[Clustering],
    start: HDbscan,
    stories: list[np.ndarray] | None = None,
    *,
    schedule: Schedule,
    head: str,
    seeds: Sequence[int],
    each: Callable[[str, pd.DataFrame], object] | None,
) -> HDbscan:
    """Train a GCN for each seed on `taught`, from equal weights. Keep the epoch whose mean clusters `judged` best.

    If none does better than `start`'s weights, those are kept and only their threshold is fitted.
    """
    column = taught[0].column
    threshold, score = best_threshold(judged, start.weights)
    kept = replace(start, threshold=threshold)
    sampler = _sampler([clustering.truth() for clustering in taught], stories)
    if not len(sampler.anchors):
        log.info("The %s labels give no pairs to learn weights from, so only the threshold is fitted", column)
        return kept
    graph = build_graph(*(clustering.network for clustering in taught), paths=start.paths, seed=seeds[0])
    learned = pd.concat({seed: _learn(graph, sampler, schedule, head, seed) for seed in seeds}, names=["seed"])
    # A path that these posts lack keeps its starting share, as other posts may have it.
    shares = pd.Series(start.weights) / sum(start.weights.values())
    learned = (learned * shares[learned.columns].sum()).reindex(columns=shares.index).fillna(shares)
    means = learned.groupby("epoch").mean().map(lambda weight: float(f"{weight:.4g}"))
    tried = {epoch: best_threshold(judged, weights.to_dict()) for epoch, weights in means.iterrows()}
    log.debug("Threshold and AMI by epoch: %s", tried)
    epoch = max(tried, key=lambda epoch: tried[epoch][1])
    threshold, reached = tried[epoch]
    message = "By %s, the GCN's weights of epoch %d reach AMI %.3f, and the starting weights %.3f"
    log.info(message, column, epoch, reached, score)
    if reached <= score:
        return kept
    if each:
        each(column, learned.xs(epoch, level="epoch"))
    return replace(start, weights=means.loc[epoch].to_dict(), threshold=threshold)


def _learn(graph: Graph, sampler: Sampler, schedule: Schedule, head: str, seed: int) -> pd.DataFrame:
    """Epochs x paths: the weights at each evaluation of one training."""
    with repeatable(seed):
        gcn = PairwiseGCN(graph, head=head)
    history = train(gcn, sampler, schedule, lambda: {"development": 0.0, **gcn.weights()}, seed=seed)
    return history.set_index("epoch")[list(graph.paths)]


def _sampler(labels: list[np.ndarray], stories: list[np.ndarray] | None) -> Sampler:
    """Negative partners come from the anchor's story where that leaves enough anchors, or else from its sample.

    Against a random post, topics are enough; against one of the same story, the paths must tell events apart.
    """
    classes, samples = np.concatenate(labels), np.repeat(np.arange(len(labels)), [len(part) for part in labels])
    easy = Sampler(classes, within=samples)
    if stories is None:
        return easy
    hard = Sampler(classes, within=np.concatenate(stories) * len(labels) + samples)
    return hard if 2 * len(hard.anchors) >= len(easy.anchors) else easy
