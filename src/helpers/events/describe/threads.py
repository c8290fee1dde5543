"""Threads: the finer groups within an event, such as a claim and its denial."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from helpers.core.arrays import firsts, places_in_group, renumber
from helpers.events.describe.groups import Groups
from helpers.events.describe.summary import summarise
from helpers.events.instances import Instances


def number_threads(events: Groups, threads: np.ndarray) -> np.ndarray:
    """Each post's thread within its event, from 1 for the one with the most distinct posts."""
    thread_of = _pairs(events.of_post, threads)
    first = firsts(thread_of)
    distinct = np.bincount(thread_of[events.rows], minlength=len(first))
    return places_in_group(events.of_post[first], distinct)[thread_of] + 1


def thread_table(posts: pd.DataFrame, instances: Instances, events: Collection[int] | None = None) -> pd.DataFrame:
    """A row for each thread of these events, or of all: `event`, `thread`, and the columns of an event.

    `posts` is a result's whole posts table.
    """
    event, thread = posts["event"].to_numpy(), posts["thread"].to_numpy()
    thread_of = _pairs(event, thread)
    table, first = summarise(posts, Groups.of(instances, thread_of)), firsts(thread_of)
    table.insert(0, "event", event[first])
    table.insert(1, "thread", thread[first])
    chosen = table if events is None else table[table["event"].isin(events)]
    return chosen.sort_values(["event", "thread"], ignore_index=True)


def _pairs(events: np.ndarray, threads: np.ndarray) -> np.ndarray:
    """A label from 0 for each pair of an event and a thread."""
    return renumber(renumber(events) * len(threads) + renumber(threads))
