"""From a label for each post to the tables of a result: posts, ranked events and stories, and links."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.core.arrays import firsts, renumber
from helpers.events.describe.groups import Groups
from helpers.events.describe.keywords import Subjects
from helpers.events.describe.kinds import ranked
from helpers.events.describe.links import find_links
from helpers.events.describe.summary import COLUMNS, outline, summarise
from helpers.events.describe.threads import number_threads
from helpers.events.instances import Instances

NOTABLE = 0.1  # the share of its story's best score that an event needs to set the story's onset


class Tables(NamedTuple):
    posts: pd.DataFrame
    events: pd.DataFrame
    stories: pd.DataFrame
    links: pd.DataFrame


def tabulate(
    posts: pd.DataFrame,
    instances: Instances,
    events: np.ndarray,
    stories: np.ndarray,
    *,
    threads: np.ndarray | None = None,
    keep_ids: bool = False,
) -> Tables:
    """The tables for an event and a story label on each post. Ids become ranks, from 1, unless they are to be kept.

    Posts of one event with the same label in `threads` are one of its threads. Without it, each event has one.
    """
    event_of, story_of = renumber(events), renumber(stories)
    event_groups, story = Groups.of(instances, event_of), story_of[firsts(event_of)]
    event_table = summarise(posts, event_groups)
    event_order, scores = ranked(event_table["kind"], event_table["score"].to_numpy())
    story_table = _story_table(posts, Groups.of(instances, story_of), event_table, story, event_order)
    story_order, story_table["score"] = ranked(story_table["kind"], story_table["score"].to_numpy())
    event_table["score"] = scores
    event_ids = events[firsts(event_of)] if keep_ids else np.argsort(event_order) + 1
    story_ids = stories[firsts(story_of)] if keep_ids else np.argsort(story_order) + 1

    links = find_links(event_groups, story, event_table)
    links.insert(0, "story", story_ids[story[links["target"]]])
    links = links.assign(source=event_ids[links["source"]], target=event_ids[links["target"]])

    thread = number_threads(event_groups, event_of if threads is None else threads)
    counts = np.zeros(len(story), np.int64)
    np.maximum.at(counts, event_of, thread)
    for table, count in ((event_table, counts), (story_table, np.bincount(story, counts).astype(np.int64))):
        table.insert(COLUMNS.index("source_post_id") + 1, "threads", count)
    event_table.insert(0, "event", event_ids)
    event_table.insert(1, "story", story_ids[story])
    story_table.insert(0, "story", story_ids)
    story_table.insert(4, "events", np.bincount(story))
    kept = posts[[column for column in ("id", "time", "text", "user") if column in posts]]
    return Tables(
        kept.assign(event=event_ids[event_of], story=story_ids[story_of], thread=thread),
        event_table.iloc[event_order].reset_index(drop=True),
        story_table.iloc[story_order].reset_index(drop=True),
        links.sort_values("story", kind="stable", ignore_index=True),
    )


def _story_table(
    posts: pd.DataFrame, groups: Groups, events: pd.DataFrame, story: np.ndarray, order: np.ndarray
) -> pd.DataFrame:
    """A story goes by its best event, and begins with the first of its notable ones. `order` ranks the events."""
    best = order[firsts(story[order])]
    score, kind = events["score"].to_numpy(), renumber(events["kind"].array)
    alike = kind == kind[best][story]
    notable = np.flatnonzero(alike & (score >= NOTABLE * score[best][story]))
    notable = notable[events["onset"].array.take(notable).argsort(kind="stable")]
    opening = notable[firsts(story[notable])]
    columns = {
        **outline(posts, groups, Subjects.of(groups, np.ones(len(groups.rows)))),
        **{name: events[name].array.take(best) for name in ("title", "peak", "kind")},
        **{name: events[name].array.take(opening) for name in ("onset", "source_post_id")},
        "score": np.bincount(story, score * alike),
    }
    return pd.DataFrame({name: columns[name] for name in COLUMNS})
