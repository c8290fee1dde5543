"""Cluster a slice's provisional HIN: its new instances first, then the retrieved ones. Groups only ever grow."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from helpers.core.arrays import components, firsts, renumber
from helpers.events.default.linkage import average_linkage
from helpers.events.default.merge_queue import merge
from helpers.events.default.method import AverageLinkage, DefaultMethod
from helpers.events.model import Level, Model
from helpers.events.paper.dbscan import joining_edges
from helpers.hin.network import Network
from helpers.similarity.kies import kies
from helpers.similarity.weighted import Profiles
from helpers.stream.retrieval import Past
from helpers.stream.stopwatch import Stopwatch

FEW = 200  # groups among which it is quicker to score every pair than to look for candidates


class Labels(NamedTuple):
    """Those with the same label are one group from now on."""

    events: np.ndarray  # for the new instances, then the past events
    stories: np.ndarray  # for the new instances, then the past stories


class _Rows(NamedTuple):
    """The rows of the network that stand for some units: each new instance, then each past group."""

    rows: np.ndarray
    unit: np.ndarray
    weight: np.ndarray  # the instances that the row stands for
    start: np.ndarray  # of its unit, from whose last post a horizon is counted
    end: np.ndarray


@dataclass(frozen=True, eq=False)
class Provisional:
    network: Network
    fresh: int
    retrieved: np.ndarray  # the other instances' ids, ascending
    events: Past
    stories: Past
    event_story: np.ndarray  # past event -> index into the past stories
    watch: Stopwatch

    def rows(self, past: Past) -> _Rows:
        new, times = np.arange(self.fresh), self.network.start[: self.fresh]
        return _Rows(
            np.r_[new, self.fresh + np.searchsorted(self.retrieved, past.instances)],
            np.r_[new, self.fresh + past.group],
            np.r_[np.ones(self.fresh), past.size[past.group] / np.bincount(past.group)[past.group]],
            np.r_[times, past.start[past.group]],
            np.r_[times, past.end[past.group]],
        )


def cluster_default(
    slice_: Provisional, model: DefaultMethod, profiles: list[Profiles], horizons: tuple[float, float]
) -> Labels:
    """Average linkage of the new instances and the past events, and then of what is new and the past stories."""
    fresh, past = slice_.fresh, slice_.events
    rows = slice_.rows(past)
    events = _link(profiles[0], rows, rows.unit, model.event, horizons[0])
    slice_.watch.lap("detection")

    # A new post goes to the story of the largest past event that it joined; without one, its event is a story.
    story_unit = np.arange(len(events)) + fresh + len(slice_.stories.ids)
    largest = np.argsort(-past.size, kind="stable")
    largest = largest[firsts(events[fresh:][largest])]
    story_unit[events[fresh + largest]] = fresh + slice_.event_story[largest]
    units = renumber(np.r_[story_unit[events[:fresh]], fresh + np.arange(len(slice_.stories.ids))])
    rows = slice_.rows(slice_.stories)
    stories = _link(profiles[1], rows, units[rows.unit], model.story, horizons[1])[units]

    # Past events of two stories merge only if the stories do: one such merge must not decide for both stories.
    within = stories[np.r_[np.arange(fresh), fresh + slice_.event_story]]
    return Labels(renumber(events * len(stories) + within), stories)


def _link(profiles: Profiles, rows: _Rows, units: np.ndarray, level: AverageLinkage, horizon: float) -> np.ndarray:
    groups = profiles.take(rows.rows)._replace(start=rows.start, end=rows.end).pool(units, rows.weight)
    if len(groups.size) <= FEW:
        left, right = np.nonzero(np.triu((groups.terms @ groups.terms.T).toarray(), 1))
        left, right = left.astype(np.int32), right.astype(np.int32)
        return renumber(merge(groups, left, right, level.rule(horizon), level.threshold))
    order = np.argsort(groups.start, kind="stable")
    return average_linkage(groups.take(order), level.threshold, level.rule(horizon))[np.argsort(order)]


def cluster_paper(slice_: Provisional, model: Model, horizons: tuple[float, float]) -> Labels:
    """H-DBSCAN of the new instances with the retrieved ones, and then of the events that grew with the others."""
    fresh, rows = slice_.fresh, slice_.rows(slice_.events)
    network = replace(slice_.network.take(rows.rows), start=rows.start, end=rows.end)
    left, right = _joined(network, model.event, horizons[0], fresh)
    events = components(rows.unit[left], rows.unit[right], fresh + len(slice_.events.ids))
    slice_.watch.lap("detection")

    pooled = network.pool(events[rows.unit], rows.weight)
    left, right = _joined(pooled, model.story, horizons[1], events[:fresh].max() + 1)
    size = len(pooled) + len(slice_.stories.ids)  # a graph of the events and the past stories
    stories = components(np.r_[left, events[fresh:]], np.r_[right, len(pooled) + slice_.event_story], size)
    return Labels(events, np.r_[stories[events[:fresh]], stories[len(pooled) :]])


def _joined(network: Network, level: Level, horizon: float, leading: int) -> tuple[np.ndarray, np.ndarray]:
    core = np.ones(len(network), bool)
    return joining_edges(kies(network, level.weights), level.threshold, core, horizon=horizon, leading=leading)[:2]
