"""Which events of two detections are the same, and what has changed between them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from helpers.events.continuity.previous import Previous
from helpers.events.frames import TextFrame
from helpers.events.grouping import DROPPED, Grouping

CHANGES_FILE = "changes.csv"


def renumbered(grouping: Grouping, previous: Previous, rows: np.ndarray) -> Grouping:
    """The grouping under the previous numbers and titles. `rows` gives each post's row in `previous`, or -1."""
    events = _numbers(grouping.event, _before(previous.event, rows), previous.highest_event)
    stories = _numbers(grouping.story, _before(previous.story, rows), previous.highest_story)
    renamed = {int(events[event]): title for event, title in grouping.titles.items() if event in events.index}
    return replace(
        grouping,
        event=events.loc[grouping.event].to_numpy(),
        story=stories.loc[grouping.story].to_numpy(),
        highest_event=max(previous.highest_event, int(events.max())),
        highest_story=max(previous.highest_story, int(stories.max())),
        titles={**previous.titles.to_dict(), **renamed},
    )


def changes(events: pd.DataFrame, grouping: Grouping, previous: Previous, rows: np.ndarray) -> TextFrame:
    """A row for each of today's `events`, and then for each previous one that is no more."""
    before = _before(previous.event, rows)
    shared = overlaps(grouping.event, before)
    sizes = pd.Series(previous.event[previous.event != DROPPED]).value_counts().sort_index()
    now = events.set_index("event")
    numbers = now.index.append(sizes.index.difference(now.index))
    posts, posts_before = now["posts"].reindex(numbers, fill_value=0), sizes.reindex(numbers, fill_value=0)
    stayed = shared[shared["now"] == shared["before"]].set_index("now")["posts"].reindex(numbers, fill_value=0)
    heir = shared.drop_duplicates("before").set_index("before")["now"].reindex(numbers).where(posts == 0)
    source = shared.drop_duplicates("now").set_index("now")["before"].reindex(numbers).where(posts_before == 0)
    kinds = {
        "new": posts_before == 0,
        "merged": heir.notna(),
        "gone": posts == 0,
        "grown": posts > posts_before,
        "shrunk": posts < posts_before,
        "changed": stayed < posts,
    }
    table = {
        "change": pd.Series(np.select(list(kinds.values()), list(kinds), "same"), numbers, "str"),
        "posts_before": posts_before,
        "posts": posts,
        "posts_kept": stayed,
        "merged_into": heir.astype("Int64"),
        "split_from": source.astype("Int64"),
        "title": now["title"].reindex(numbers).fillna(previous.titles),
    }
    return TextFrame(table).rename_axis("event").reset_index()


def _before(labels: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return np.r_[labels, DROPPED][rows]


def overlaps(now: np.ndarray, before: np.ndarray) -> pd.DataFrame:
    """The `posts` that each group `now` shares with each group `before`: most first, then the lower numbers."""
    both = pd.DataFrame({"before": before, "now": now})[(now != DROPPED) & (before != DROPPED)]
    counts = both.groupby(["before", "now"]).size().reset_index(name="posts")
    return counts.sort_values("posts", ascending=False, kind="stable")


def _numbers(now: np.ndarray, before: np.ndarray, highest: int) -> pd.Series:
    """Each label's lasting number. Two groups are the same if each shares more posts with the other than with any
    third. The remaining labels get the numbers after `highest`, in their order.
    """
    shared = overlaps(now, before)
    same = shared[~shared["now"].duplicated() & ~shared["before"].duplicated()]
    fresh = np.setdiff1d(now, np.r_[same["now"], DROPPED])
    numbers = np.r_[same["before"], highest + 1 + np.arange(len(fresh)), DROPPED]
    return pd.Series(numbers, np.r_[same["now"], fresh, DROPPED])
