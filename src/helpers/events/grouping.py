"""A network and a model in, events and stories out. Both methods go: paths -> scored sparse edges -> linkage."""

from dataclasses import replace

import numpy as np

from helpers.arrays import renumber
from helpers.errors import InputError
from helpers.events.dbscan import h_dbscan, noise_alone
from helpers.events.linkage import average_linkage, reconsider
from helpers.events.merging import Rule
from helpers.events.model import Level, Model
from helpers.events.timing import peaks, split_bursts
from helpers.hin.network import Network
from helpers.similarity.kies import Kies, kies
from helpers.similarity.weighted import Background, Profiles, WeightedKies, weighted_kies

DAY = 86_400.0
EVENT_HORIZON, STORY_HORIZON = 7 * DAY, 60 * DAY  # the paper's T1 and T2, for which it gives no values


def with_detail(model: Model, detail: float) -> Model:
    """The model with finer events (`detail` above 1) or coarser ones (below 1)."""
    if not 0.05 <= detail <= 20:
        raise InputError(f"detail is {detail}; it must lie between 0.05 (coarse events) and 20 (fine ones)")
    threshold = model.event.threshold if detail == 1 else 1 - (1 - model.event.threshold) ** detail
    return replace(model, event=replace(model.event, threshold=threshold))


def weighted_measure(network: Network, level: Level, background: Background | None = None) -> WeightedKies:
    settings = {name: getattr(level, name) for name in ("rarity", "specificity", "decay", "decay_hours")}
    return weighted_kies(network, level.weights, background=background, **settings)


def measure(network: Network, level: Level, method: str) -> Kies:
    """The similarity between two instances under this method."""
    return kies(network, level.weights) if method == "paper" else weighted_measure(network, level)


def rule(level: Level, horizon: float) -> Rule:
    return Rule(float(level.decay), level.decay_hours * 3600.0, float(horizon))


def find_events(network: Network, model: Model, *, horizon: float = EVENT_HORIZON, min_points: int = 1) -> np.ndarray:
    """An event label, from 0, for each instance of a network in order of time."""
    level = model.event
    if not len(network):
        return np.zeros(0, int)
    if model.method == "paper":
        return noise_alone(
            h_dbscan(kies(network, level.weights), level.threshold, min_points=min_points, horizon=horizon)
        )
    profiles = weighted_measure(network, level).profiles()
    labels = average_linkage(profiles, level.threshold, rule(level, horizon))
    if not level.bursts:
        return labels
    return join_bursts(split_bursts(labels, network.start), profiles, level.threshold)


def join_bursts(labels: np.ndarray, profiles: Profiles, threshold: float) -> np.ndarray:
    """Join groups that flare up in the same few minutes and are a third as alike as `threshold` asks.

    "Fred scores" and "3-1" share few words, but in one minute of a two-hour stream they are one goal.
    """
    peak, size = peaks(labels, profiles.time), np.bincount(labels)
    flares = np.flatnonzero((size >= 10) & (peak.width < 0.04) & (peak.fall - peak.rise <= 600))
    if len(flares) < 2:
        return labels
    flares = flares[np.argsort(peak.rise[flares], kind="stable")]
    groups = profiles.pool(labels).take(flares)._replace(start=peak.rise[flares], end=peak.fall[flares])
    joined = np.arange(len(size))
    joined[flares] = len(size) + average_linkage(groups, threshold / 3, Rule(horizon=0.0))
    return renumber(joined[labels])


def find_stories(network: Network, events: np.ndarray, model: Model, *, horizon: float = STORY_HORIZON) -> np.ndarray:
    """A story label for each instance. The events are clustered as wholes, so each lies in one story."""
    level = model.story
    if not len(network):
        return np.zeros(0, int)
    if model.method == "paper":
        return h_dbscan(kies(network.pool(events), level.weights), level.threshold, horizon=horizon)[events]
    groups = weighted_measure(network, level).profiles().pool(events)
    stories = average_linkage(groups, level.threshold, rule(level, horizon))
    return reconsider(groups, stories, level.threshold, rule(level, horizon))[events]
