"""The stream's state in memory. It follows from the store alone, so a run that goes on has just what it had.

From time to time the state is renewed: old instances are let go, and the method learns anew what is usual. Between
renewals, instances are only added.
"""

from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from helpers.events.live.groups import FACTS
from helpers.events.live.state import KINDS, MOST_KEPT, LiveState
from helpers.stream.settings import Setup
from helpers.stream.store.clustering import group_facts, instance_posts, last_group_ids, save_groups, save_merges
from helpers.stream.store.database import StreamStore
from helpers.text.keywords import has_keywords
from helpers.text.rules import TextRules
from helpers.text.tokenizer import tokenize
from helpers.text.tokens import Tokens

RENEWAL_GROWTH = 2  # a renewal is due after so many new instances for each one of the last, or after MOST_KEPT
LEAST_DISTINCT = 1 / 3  # of the coming posts, the share that is expected to be no copies
# A revision is due after so many posts or slices, and in a young stream once it has grown by this share.
REVISION_POSTS, REVISION_SLICES, REVISION_GROWTH = 2000, 24, 0.2


@dataclass
class Progress:
    """The counts by which renewals and revisions fall due. They go by the data, and never by the wall clock."""

    instances: int = 0  # the number of the last one
    posts: int = 0
    renewed_instances: int = 0  # `instances` and `posts` after the slice of the last renewal
    renewed_posts: int = 0
    renewed_size: int = 0  # the instances that were live then
    revised_instances: int = 0  # the same for the last revision
    revised_posts: int = 0
    revised_slice: int = 0
    languages: list[str] | None = None  # the usual ones, as the last renewal found them

    def renewal_due(self, more_posts: int) -> bool:
        """Whether the instances that so many more posts are likely to bring call for a renewal."""
        distinct = max((self.renewed_instances + 1) / (self.renewed_posts + 1), LEAST_DISTINCT)
        expected = distinct * (self.posts + more_posts - self.renewed_posts)
        return expected >= min(RENEWAL_GROWTH * self.renewed_size, MOST_KEPT)

    def revision_due(self, number: int) -> bool:
        enough_posts = self.posts - self.revised_posts >= min(REVISION_POSTS, REVISION_GROWTH * self.posts)
        return enough_posts or number - self.revised_slice >= REVISION_SLICES


class StreamState:
    """The live instances, their groups, and the method's step that works on them."""

    def __init__(self, store: StreamStore, setup: Setup) -> None:
        self.setup, self.progress = setup, Progress(**store.get("progress", {}))
        self._unsaved_basis: bytes | None = None  # the ids of the live instances, after a renewal
        self._begin(store)
        basis = self.earlier_posts(store, np.frombuffer(store.get("live", b""), "<i8"))
        later = self.earlier_posts(store, np.arange(self.progress.renewed_instances, self.progress.instances) + 1)
        self._read_basis(basis, tokenize(basis["text"], self.rules))
        self.read(later, tokenize(later["text"], self.rules))
        self._restore_groups(store, self.live.ids)

    @property
    def rules(self) -> TextRules:
        return replace(self.setup.rules, usual=tuple(self.progress.languages or ()))

    def earlier_posts(self, store: StreamStore, ids: np.ndarray) -> pd.DataFrame:
        """The stored instances as `read` takes them."""
        posts = instance_posts(store, ids)
        return posts.assign(time=clustering_times(posts["time"], posts["start"], self.setup.slice))

    def renew(self, store: StreamStore, kept: pd.DataFrame, new: pd.DataFrame, tokens: Tokens) -> None:
        """Begin again with stored instances that are `kept`, and a slice's `new` ones. `tokens` are those of both."""
        self._begin(store)
        self._read_basis(pd.concat([kept, new]), tokens)
        self._restore_groups(store, kept.index.to_numpy()[: len(self.live.ids)])
        self._unsaved_basis = self.live.ids.astype("<i8").tobytes()
        self.progress.languages = list(tokens.rules.usual or ())

    def read(self, posts: pd.DataFrame, tokens: Tokens) -> None:
        """Read instances ahead. `posts` has their `slice, time, text, user`, and their numbers as its index."""
        if self.step.reads_ahead and len(posts):
            return self.step.read(posts, tokens)
        for rows in posts.groupby("slice").indices.values():
            self.step.read(posts.iloc[rows], tokens.take(rows).trimmed())

    def save(self, store: StreamStore, done: int) -> None:
        """Store how the groups have changed since the slice `done`. Needs a transaction."""
        levels = self.live.levels
        for kind, level, above in zip(KINDS, levels, [*levels[1:], None], strict=True):
            save_merges(store, kind, level.merges)
            level.merges.clear()
            roots = level.changed_since(done)
            save_groups(store, kind, level.facts[roots], above.ids(roots) if above else [None] * len(roots))
        if self._unsaved_basis is not None:
            store.put("live", self._unsaved_basis)
            self._unsaved_basis = None
        store.put("progress", asdict(self.progress))

    def _begin(self, store: StreamStore) -> None:
        self.live, pipeline = LiveState(last_group_ids(store)), self.setup.pipeline
        self.step = pipeline.method.stream_step(pipeline, self.live)

    def _read_basis(self, posts: pd.DataFrame, tokens: Tokens) -> None:
        if has_keywords(tokens).any():  # what counts as a keyword can change with the usual languages
            self.step.read(posts, tokens)

    def _restore_groups(self, store: StreamStore, ids: np.ndarray) -> None:
        for level, facts in zip(self.live.levels, group_facts(store, ids), strict=True):
            level.restore(facts)


def clustering_times(micros: pd.Series, starts: pd.Series | np.ndarray, seconds: float) -> pd.Series:
    """The times by which posts are clustered. One that is dated after its slice counts as written at its end."""
    ends = ((np.asarray(starts) + seconds) * 1e6).astype(np.int64)
    return pd.Series(np.minimum(micros.to_numpy(), ends).view("datetime64[us]"), micros.index).dt.tz_localize("UTC")


def lone_groups(ids: np.ndarray, times: np.ndarray, slices: np.ndarray) -> np.ndarray:
    """The FACTS of groups of one instance."""
    facts = np.zeros(len(ids), FACTS)
    facts["id"], facts["size"], facts["start"], facts["end"], facts["changed"] = ids, 1, times, times, slices
    return facts
