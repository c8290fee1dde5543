"""A result reduced to a label on each post. Edits and renumbering change these labels, and the tables follow."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from helpers.core.arrays import renumber
from helpers.core.errors import InputError
from helpers.events.describe.tables import Tables, tabulate
from helpers.events.instances import Instances

DROPPED = -1  # the event and the story of a post whose event was dropped
LABELS = ("event", "story", "thread")


def labels_of(column: pd.Series) -> np.ndarray:
    """A column of event or story numbers as integers, with DROPPED for the blanks."""
    return column.fillna(DROPPED).to_numpy(np.int64)


def rows_of_event(labels: np.ndarray, event: int) -> np.ndarray:
    rows = np.flatnonzero(labels == event)
    if not len(rows) or event == DROPPED:
        raise InputError(f"there is no event {event!r}")
    return rows


@dataclass(frozen=True, eq=False)
class Grouping:
    """Each post's event, story and thread. No number up to `highest_event` or `highest_story` is given out again."""

    event: np.ndarray
    story: np.ndarray
    thread: np.ndarray  # distinct between events, so that threads stay apart in a merge
    highest_event: int
    highest_story: int
    titles: Mapping[int, str] = field(default_factory=dict)  # by event, in place of the title that would be chosen

    @classmethod
    def of(cls, posts: pd.DataFrame) -> "Grouping":
        event, story, thread = (labels_of(posts[name]) for name in LABELS)
        return cls(event, story, renumber(event * (thread.max() + 1) + thread), int(event.max()), int(story.max()))

    def tables(self, posts: pd.DataFrame, instances: Instances) -> Tables:
        """The tables of these labels. `posts` keeps its other columns, and dropped posts get blank labels."""
        tables = tabulate(posts, instances, self.event, self.story, threads=self.thread, keep_ids=True)
        dropped, labels = self.event == DROPPED, tables.posts[list(LABELS)]
        if dropped.any():
            labels = labels.astype("Int64").mask(pd.Series(dropped), axis=0)
        events, stories = (table[table["story"] != DROPPED].reset_index(drop=True) for table in tables[1:3])
        return self.retitled(Tables(posts.assign(**labels), events, stories, tables.links))

    def retitled(self, tables: Tables) -> Tables:
        """The tables with `titles`. A story bears the title of its best event."""
        if not self.titles:
            return tables
        events, stories = tables.events, tables.stories
        events = events.assign(title=events["event"].map(self.titles).astype("str").fillna(events["title"]))
        best = events.drop_duplicates("story").set_index("story")["title"]
        return tables._replace(events=events, stories=stories.assign(title=best[stories["story"]].array))
