"""Feeds a store's slices to the methods of `helpers.heartbeat`, each slice as one slot."""

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd

from helpers.heartbeat.clock import Clock
from helpers.heartbeat.mentions import mentions_in
from helpers.heartbeat.paper.bags import paper_bags
from helpers.heartbeat.paper.graph import heartbeat_graph
from helpers.heartbeat.paper.method import Wdhg
from helpers.heartbeat.pulse import NO_RANKING
from helpers.heartbeat.surprise import Beat, Tracker
from helpers.stream.settings import Setup
from helpers.stream.store.database import StreamStore
from helpers.stream.store.results import slice_span, slice_table, slice_texts
from helpers.stream.store.slices import ClosedSlice
from helpers.text.tokenizer import tokenize_distinct
from helpers.text.tokens import Tokens

TOP = 20
GRAPHS = Wdhg.slots_in_window  # of Saeed et al.'s Eq. 11, whose window here ends at the slice, so as not to look ahead
WARM_SLICES, WARM_POSTS = 100, 100_000  # that are scored again where a store has no tracker


class LiveHeartbeat(ABC):
    @abstractmethod
    def read(self, numbers: np.ndarray, tokens: Tokens, texts: pd.Series) -> None:
        """Take the posts of the next slices: their texts, and each one's row in `tokens`."""

    @abstractmethod
    def advance(self, posts: slice, closed: ClosedSlice) -> Beat:
        """Score the next slice, which has these of the posts that were read."""

    def to_bytes(self) -> bytes:
        return b""


class DefaultHeartbeat(LiveHeartbeat):
    def __init__(self, store: StreamStore, setup: Setup) -> None:
        state, done = store.get("tracker"), store.get("done", 0)
        self.tracker = Tracker.from_bytes(state) if state else Tracker()
        if not state:
            sizes = slice_table(store, done - WARM_SLICES + 1, done).set_index("slice")["posts"][::-1]
            for number in sizes.index[sizes.cumsum() - sizes < WARM_POSTS][::-1].tolist():
                self.tracker.advance(mentions_in(*tokenize_distinct(slice_texts(store, number), setup.rules)))

    def read(self, numbers: np.ndarray, tokens: Tokens, texts: pd.Series) -> None:
        used, numbers = np.unique(numbers, return_inverse=True)
        self.mentions = mentions_in(numbers, tokens.take(used))

    def advance(self, posts: slice, closed: ClosedSlice) -> Beat:
        return self.tracker.advance(self.mentions, posts, top=TOP)

    def to_bytes(self) -> bytes:
        return self.tracker.to_bytes()


class PaperHeartbeat(LiveHeartbeat):
    def __init__(self, store: StreamStore, setup: Setup) -> None:
        self.seconds, self.rules, done = setup.slice, setup.rules, store.get("done", 0)
        self.start, self.before = (slice_span(store, done)[0], slice_texts(store, done)) if done else (np.nan, [])
        self.window = slice_table(store, max(done - GRAPHS + 2, 2), done)["heartbeat"].tolist()

    def read(self, numbers: np.ndarray, tokens: Tokens, texts: pd.Series) -> None:
        self.texts = texts.tolist()

    def advance(self, posts: slice, closed: ClosedSlice) -> Beat:
        adjacent = round(abs(closed.start - self.start) / self.seconds, 0) <= 1
        before, after = self.before if adjacent else [], self.texts[posts]
        self.start, self.before = closed.start, after
        if closed.number == 1:
            return Beat(np.nan, np.nan, False, NO_RANKING)
        bags = paper_bags(before + after, self.rules)
        graph = heartbeat_graph(bags.between(0, len(before)), bags.between(len(before), len(bags)))
        self.window = [*self.window, graph.aggregated_centrality][-GRAPHS:]
        window = [np.nan, *self.window]
        clock = Clock(np.arange(len(window)), 1, len(window))  # its first slot has no graph
        columns = Wdhg().judge(pd.DataFrame({"centrality": window}), clock).columns
        flagged = bool(columns["flagged"][-1])
        return Beat(window[-1], columns["threshold"][-1], flagged, graph.ranking(TOP) if flagged else NO_RANKING)


HEARTBEATS = {"default": DefaultHeartbeat, "paper": PaperHeartbeat}


def stored_heartbeat(store: StreamStore, setup: Setup) -> LiveHeartbeat:
    return HEARTBEATS[setup.pipeline.method.name](store, setup)
