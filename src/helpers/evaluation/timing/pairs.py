"""The time taken to build a network (Peng et al., Table II) and to take a training step."""

from time import perf_counter, process_time
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers.events.model import Level
from helpers.hin.build import build_network
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.topics import Topics
from helpers.similarity.join import similar_pairs
from helpers.similarity.kies import kies

if TYPE_CHECKING:
    from torch import nn

# Table II's totals, in minutes, on three servers of 64 cores, by number of Weibo posts.
PUBLISHED_MINUTES = dict(
    zip(
        range(10_000, 100_001, 10_000),
        (1.7613, 3.6364, 5.8421, 8.4483, 11.5209, 14.5815, 17.4978, 21.5197, 24.8139, 29.2655),
        strict=True,
    )
)
PHASES = (
    *("entity extraction", "entity disambiguation", "keyword relations", "entity relations"),
    *("keyword-entity relations", "others", "adjacency matrix"),
)


def construction_seconds(
    posts: pd.DataFrame, knowledge: KnowledgeBase, topics: Topics | None, level: Level
) -> dict[str, float]:
    """Wall seconds by phase. The adjacency matrix is the exact join: every pair whose KIES reaches the threshold.

    As in the paper, the topics are fitted beforehand. Placing the posts among them is counted.
    """
    began, seconds = process_time(), dict.fromkeys(PHASES, 0.0)
    network = build_network(posts, knowledge=knowledge, topics=topics, seconds=seconds)
    built = perf_counter()
    measure = kies(network, level.weights)
    edges = sum(len(found.left) for found in similar_pairs(measure, level.threshold))
    seconds["adjacency matrix"] = perf_counter() - built
    totals = {"total": sum(seconds.values()), "CPU total": process_time() - began}
    return {"posts": len(posts), "paths": len(measure.paths), "edges": edges, **seconds, **totals}


def step_seconds(model: "nn.Module", size: int, *, steps: int = 3) -> float:
    """The median CPU time of a training step on a batch of random pairs among `size` nodes, on one thread."""
    from helpers.gcn.training import Schedule, optimiser_for, repeatable, step

    schedule, rng, times = Schedule(), np.random.default_rng(0), []
    optimiser = optimiser_for(model, schedule)
    with repeatable(0):
        for _ in range(steps):
            left, right = rng.integers(size, size=(2, schedule.batch))
            began = process_time()
            step(model, optimiser, left, right, np.arange(schedule.batch) % 2 == 0)
            times.append(process_time() - began)
    return float(np.median(times))
