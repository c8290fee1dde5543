"""The result of a detection: its tables, and the questions that it can answer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.core.errors import InputError
from helpers.events.describe.summary import keyword_profiles
from helpers.events.explanation import Explanation, explain
from helpers.events.instances import Instances
from helpers.events.method import EventMethod
from helpers.posts.output import write_results
from helpers.similarity.kies import Kies

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FILES = ("posts.csv", "events.csv", "stories.csv", "links.csv", "skipped.csv", "report.html")


@dataclass(frozen=True, eq=False, repr=False)
class Detection:
    """Posts in events, and events in stories. `events` and `stories` are ranked, best first."""

    posts: pd.DataFrame  # id, time, text, event, story, and user where known
    events: pd.DataFrame
    stories: pd.DataFrame
    links: pd.DataFrame
    skipped: pd.DataFrame
    model: EventMethod
    instances: Instances
    settings: dict[str, Any] = field(default_factory=dict)  # whatever else shaped the result, as the report lists it
    files: dict[str, str] = field(default_factory=dict)  # input path -> SHA-256

    def __repr__(self) -> str:
        return f"Detection({len(self.posts):,} posts, {len(self.events):,} events, {len(self.stories):,} stories)"

    def _repr_html_(self) -> str:
        from helpers.report.page import inline_page

        return inline_page(self.report())

    def report(self) -> str:
        """The page that `write` saves as report.html."""
        from helpers.report.explorer.detection import detection_page

        return detection_page(self)

    def write(self, out: str | Path, more: Mapping[str, pd.DataFrame] | None = None) -> None:
        """Write FILES, and any `more` tables by file name, into a folder: all of them or none."""
        posts = self.posts[["id", "time", "text", "event", "story"]]
        contents = [posts, self.events, self.stories, self.links, self.skipped, self.report()]
        write_results(Path(out), {**dict(zip(FILES, contents, strict=True)), **(more or {})}, inputs=self.files)

    def plot_timeline(self, *, top: int = 20) -> "Figure":
        from helpers.report.plots.detection import plot_timeline

        return plot_timeline(self, top=top)

    def plot_story(self, story: int | None = None, *, top: int = 12) -> "Figure":
        """The graph of a story's `top` events; by default, of the best story."""
        from helpers.report.plots.detection import plot_story

        return plot_story(self, self.stories["story"].iloc[0] if story is None else story, top=top)

    def posts_of(self, event: int) -> pd.DataFrame:
        """Every post of an event, in order of time."""
        rows = np.flatnonzero(self.posts["event"].to_numpy() == event)
        if not len(rows):
            raise InputError(f"there is no event {event!r}")
        return self.posts.iloc[rows]

    def examples(self, event: int, count: int = 3) -> pd.DataFrame:
        """Posts that are typical of an event and unlike each other, the most typical first."""
        posts = self.posts_of(event)
        distinct = np.unique(self.instances.of_post[posts.index], return_index=True)
        if distinct[0][0] < 0:
            return posts.iloc[:1]
        words = self._words[distinct[0]]
        typical, repeated, chosen = words @ words.mean(axis=0), np.zeros(words.shape[0]), list[int]()
        while len(chosen) < count and repeated.min() < 0.8:
            chosen.append(int(np.where(repeated < 0.8, typical * (1 - repeated), -1).argmax()))
            repeated = np.maximum(repeated, words @ words[[chosen[-1]]].toarray()[0])
        return posts.iloc[distinct[1][chosen]]

    def rows_of(self, post_ids: Iterable[object]) -> np.ndarray:
        """The rows of `posts` that have these ids."""
        ids = [str(post_id) for post_id in post_ids]
        rows = self._ids.get_indexer(pd.Index(ids, dtype="str"))
        if (rows < 0).any():
            raise InputError(f"no post has the id {ids[rows.argmin()]!r}")
        return rows

    def why(self, left: str, right: str) -> Explanation:
        """Whether the posts with these ids share an event or a story, and what their similarity is made of."""
        return explain(self, left, right)

    @cached_property
    def measure(self) -> Kies | None:
        """The similarity of two distinct posts, if the method has one."""
        return self.model.event.measure(self.instances.network)

    @cached_property
    def _words(self) -> csr_array:
        return keyword_profiles(self.instances.network)

    @cached_property
    def _ids(self) -> pd.Index:
        return pd.Index(self.posts["id"])
