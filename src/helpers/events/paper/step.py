"""The paper's method on a stream (Peng et al., Fig. 5): H-DBSCAN on each slice's provisional network."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers.core.arrays import firsts, renumber
from helpers.events.live.state import LiveState
from helpers.events.live.step import Arrivals, StreamStep
from helpers.events.paper.dbscan import joining_edges
from helpers.hin.network import Network
from helpers.text.tokenizer import tokenize
from helpers.text.tokens import Tokens

if TYPE_CHECKING:
    from helpers.events.paper.method import HDbscan, PaperMethod
    from helpers.events.pipeline import Pipeline

EVENT_SAMPLE = 24  # instances that stand for a larger event, beside those that were retrieved


class PaperStep(StreamStep):
    """The provisional network holds the new instances and the events that they retrieve (Eqs. 3 and 4)."""

    def __init__(self, method: "PaperMethod", pipeline: "Pipeline", live: LiveState) -> None:
        super().__init__(pipeline, live)
        self.method = method

    def describe(self, posts: pd.DataFrame, tokens: Tokens) -> Network:
        self.rules = tokens.rules
        return self.network(posts, tokens, ())

    def advance(self, arrivals: Arrivals) -> int:
        live, new = self.live, arrivals.new
        if not len(new):
            return 0
        # Evolution compares events, so it needs them from as far back as stories.
        near = live.events.near(arrivals.found, live.times[new], max(self.horizons))
        past = live.sample(live.events, near, EVENT_SAMPLE, keep=True)
        rows, weights = np.r_[new, past.rows], np.r_[np.ones(len(new)), past.weight]
        posts = live.posts(rows)
        network = self.network(posts, tokenize(posts["text"], self.rules), self.method.relations)
        spans = live.events.facts[live.events.root[rows]]  # a horizon is counted from an event's last post
        network = replace(network, start=spans["start"].copy(), end=spans["end"].copy())
        arrivals.lap("network")

        left, right = _neighbours(self.method.event, network, self.horizons.event, len(new))
        live.join(live.threads, rows[left], rows[right])
        arrivals.lap("detection")

        events = renumber(live.events.root[rows])
        grown, row_of = events[: len(new)].max() + 1, rows[firsts(events)]
        left, right = _neighbours(self.method.story, network.pool(events, weights), self.horizons.story, grown)
        live.join(live.stories, row_of[left], row_of[right])
        arrivals.lap("evolution")
        return len(past.rows)


def _neighbours(stage: "HDbscan", network: Network, horizon: float, leading: int) -> tuple[np.ndarray, np.ndarray]:
    """Pairs that connect the first `leading` instances with all of their neighbours."""
    core = np.ones(len(network), bool)
    return joining_edges(stage.measure(network), stage.threshold, core, horizon=horizon, leading=leading)[:2]
