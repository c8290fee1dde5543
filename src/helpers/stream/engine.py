"""The engine: closed slices in, events and stories out (Peng et al., Fig. 5).

Slices that wait together are read as one block, since for a few posts reading is nearly all fixed cost. They are then
clustered one by one, in memory, and saved in one short transaction. The results are those of one slice at a time.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from helpers.core.instants import unix_seconds
from helpers.events.live.state import KINDS
from helpers.events.live.step import Arrivals
from helpers.stream.copies import fold_posts
from helpers.stream.heartbeat import stored_heartbeat
from helpers.stream.report import SliceReport
from helpers.stream.settings import Setup
from helpers.stream.state import StreamState, clustering_times, lone_groups
from helpers.stream.stopwatch import Stopwatch
from helpers.stream.store import clustering
from helpers.stream.store.clustering import SliceOutcome
from helpers.stream.store.database import StreamStore
from helpers.stream.store.erasure import erase_traces, erased_since, last_erasure
from helpers.stream.store.slices import ClosedSlice, closed_slices
from helpers.text.copies import copy_keys
from helpers.text.tokenizer import tokenize_distinct

BLOCK_SLICES, BLOCK_POSTS = 512, 20_000  # read at once, at most


@dataclass
class Block:
    """Slices that were read together. Their posts come slice by slice, and by time within each."""

    slices: list[ClosedSlice]
    posts: pd.DataFrame  # as `fold_posts` gives them
    edges: np.ndarray  # where each slice's posts start, and where the last one's end
    renews: bool
    erasures: int  # that had been made when it was read
    outcomes: list[SliceOutcome] = field(default_factory=list)
    saved: int = 0  # slices
    lone_ids: list[np.ndarray] = field(default_factory=list)  # by slice: levels x instances without a keyword

    def __post_init__(self) -> None:
        self.begins, self.worded = self.posts["begins"].to_numpy(), self.posts["worded"].to_numpy()


class Engine:
    """Clusters a store's slices. It may be kept from one opening of the store to the next."""

    def __init__(self, store: StreamStore, setup: Setup) -> None:
        self.setup, self.state, self.heartbeat = setup, StreamState(store, setup), stored_heartbeat(store, setup)
        self._position: tuple | None = _position(store)

    def suits(self, store: StreamStore) -> bool:
        """Whether the store is just as this engine left it."""
        return self._position == _position(store)

    def catch_up(self, store: StreamStore, pauses: Callable[[bool], bool]) -> Iterator[list[SliceReport]]:
        """Cluster every closed slice, and yield the reports of those that were saved together.

        `pauses(flagged)` says whether the store must be saved after such a slice, and be seen before the next.
        """
        while waiting := closed_slices(store, BLOCK_SLICES):
            self._position, watches = None, [Stopwatch()]  # memory runs ahead of the store from here
            block = self._read(store, waiting)
            watches[-1].lap("intake")
            for place in range(len(block.slices)):
                self._cluster(block, place, watches[-1])
                if place + 1 == len(block.slices) or pauses(bool(block.outcomes[-1].beat.flagged)):
                    slices, outcomes = block.slices[block.saved :], block.outcomes[block.saved :]
                    self._save(store, block)
                    watches[-1].lap("storing")
                    self._position = _position(store) if block.saved == len(block.slices) else None
                    yield list(map(SliceReport.of, slices, outcomes, watches))
                    watches = []
                watches.append(Stopwatch())

    def _read(self, store: StreamStore, waiting: list[ClosedSlice]) -> Block:
        """Read the first waiting slices. One that renews the state is read alone, with the instances that stay."""
        state, erasures = self.state, last_erasure(store)
        renews = state.progress.renewal_due(waiting[0].posts)
        sizes = np.cumsum([waiting_slice.posts for waiting_slice in waiting]).tolist()
        fitting = sum(size <= BLOCK_POSTS and not state.progress.renewal_due(size) for size in sizes)
        slices = waiting[: max(fitting, 1)]
        posts = self._posts(store, slices)

        staying = state.live.worth_keeping(slices[0].start - max(self.setup.horizons)) if renews else np.zeros(0, int)
        kept = state.earlier_posts(store, staying)
        rules = replace(state.rules, usual=None) if renews else state.rules
        numbers, tokens = tokenize_distinct(pd.concat([kept["text"], posts["text"]]), rules)
        of_kept, of_posts = numbers[: len(kept)], numbers[len(kept) :]
        keys = copy_keys(tokens.take(of_posts))
        posts = fold_posts(store, posts, keys, self.setup.horizons.event, state.progress.instances)
        self.heartbeat.read(of_posts, tokens, posts["text"])

        is_new = (posts["begins"] & posts["worded"]).to_numpy()
        new = posts[is_new].set_index("instance")
        if renews:
            state.renew(store, kept, new, tokens.take(np.r_[of_kept, of_posts[is_new]]))
        else:
            state.read(new, tokens.take(of_posts[is_new]))
        edges = np.searchsorted(posts["slice"], np.arange(slices[0].number, slices[-1].number + 2))
        return Block(slices, posts, edges, renews, erasures)

    def _posts(self, store: StreamStore, slices: list[ClosedSlice]) -> pd.DataFrame:
        posts = clustering.posts_between(store, slices[0].first, slices[-1].last)
        place = np.searchsorted([one.last for one in slices], posts["seq"])
        posts = posts.assign(slice=slices[0].number + place, start=np.array([one.start for one in slices])[place])
        posts = posts.sort_values(["slice", "time", "id"], ignore_index=True)
        times = clustering_times(posts["time"], posts["start"], self.setup.slice)
        return posts.assign(time=times, seconds=unix_seconds(times))

    def _cluster(self, block: Block, place: int, watch: Stopwatch) -> None:
        live, progress, closed = self.state.live, self.state.progress, block.slices[place]
        rows = slice(block.edges[place], block.edges[place + 1])
        beat = self.heartbeat.advance(rows, closed)
        watch.lap("heartbeat")

        begins, worded = block.begins[rows], block.worded[rows]
        last_event, merges = live.events.last_id, len(live.events.merges)
        new = live.arrive(int(np.count_nonzero(begins & worded)), closed.number)
        progress.instances += int(np.count_nonzero(begins))
        progress.posts += closed.posts
        unrevised = new[:0]
        if block.renews or closed.flushed or progress.revision_due(closed.number):
            unrevised = np.arange(np.searchsorted(live.ids, progress.revised_instances, "right"), len(live))
            progress.revised_instances, progress.revised_posts = progress.instances, progress.posts
            progress.revised_slice = closed.number
        if block.renews:
            progress.renewed_instances, progress.renewed_posts = progress.instances, progress.posts
            progress.renewed_size = len(live)
        found = live.keywords.related(len(live) - len(new), len(live))
        watch.lap("retrieval")

        retrieved = self.state.step.advance(
            Arrivals(new, found, unrevised, bool(beat.flagged), bool(closed.flushed), watch.lap)
        )
        for level in live.levels:
            level.settle(new, closed.number)
        lone = int(np.count_nonzero(begins & ~worded))
        block.lone_ids.append(np.array([level.new_ids(lone) for level in live.levels]))
        begun, merged = live.events.last_id - last_event, len(live.events.merges) - merges
        block.outcomes.append(SliceOutcome(closed.number, retrieved, begun, merged, beat))

    def _save(self, store: StreamStore, block: Block) -> None:
        live, done = self.state.live, len(block.outcomes)
        posts = block.posts.iloc[block.edges[block.saved] : block.edges[done]]
        begun = posts[posts["begins"]]
        worded, lone = begun["worded"].to_numpy(), np.hstack(block.lone_ids[block.saved :])
        threads = np.empty(len(begun), np.int64)
        threads[worded] = live.threads.ids(np.searchsorted(live.ids, begun["instance"][worded]))
        threads[~worded] = lone[0]
        with store.transaction():
            self.state.save(store, block.slices[block.saved].number - 1)
            for kind, ids, parents in zip(KINDS, lone, [*lone[1:], [None] * lone.shape[1]], strict=True):
                facts = lone_groups(ids, begun["seconds"][~worded].to_numpy(), begun["slice"][~worded].to_numpy())
                clustering.save_groups(store, kind, facts, parents)
            clustering.save_instances(store, posts, threads)
            clustering.save_slices(store, block.outcomes[block.saved :])
            erase_traces(store, erased_since(store, block.erasures))
            store.put("tracker", self.heartbeat.to_bytes())
        block.saved = done


def _position(store: StreamStore) -> tuple:
    return store.get("identity"), store.get("settings"), clustering.slice_mark(store, store.get("done", 0))
