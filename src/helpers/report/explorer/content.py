"""The tables that a page holds, which are the same for events and for trends, and their form in the page."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from helpers.core.arrays import firsts, offsets, places_in_group, renumber
from helpers.core.instants import whole_unix_seconds

MOST_POSTS, MOST_CHARACTERS = 300_000, 80_000_000  # what a browser opens without trouble
LEAST_EVENTS = 20  # past the limit, an event gets no more than one in this many of the page's posts
_OMITTED_TIMES = 5000  # the posts that are left out are counted at this many times, for the chart
_WORDED = ("title", "keywords", "entities", "shared")  # the columns of events, stories and links that hold text


@dataclass(frozen=True, eq=False)
class Content:
    """Posts in ranked events. A window of a trend detector counts as an event.

    - `posts`, in order of time and indexed by their row in the result: `id, time, text, event`, perhaps `thread`, and
      `copy`, a label that copies share.
    - `facets`, a row for each post: the columns to filter and colour by, of which `user` is the author.
    - `events`, best first: `event, kind, onset, peak, posts, title, keywords, source_post_id`, and for a detection
      `story` and `entities`.
    - `omitted`: the Unix seconds of the posts that did not fit.
    """

    posts: pd.DataFrame
    facets: pd.DataFrame
    events: pd.DataFrame
    stories: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["story", "title", "keywords"]))
    links: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["source", "target", "kind", "shared"]))
    omitted: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))

    def ranks(self, numbers: pd.Series) -> np.ndarray:
        """The rows in `events` of the events with these numbers. A number that is not there comes after them all."""
        rows = pd.Index(self.events["event"]).get_indexer(numbers)
        return np.where(rows < 0, len(self.events), rows)


def facets_of(posts: pd.DataFrame, kept: tuple[str, ...]) -> pd.DataFrame:
    """The author, the language and the columns that the user asked for, as far as the posts have them."""
    return posts[[name for name in dict.fromkeys(["user", "language", *kept]) if name in posts]]


def within_limits(content: Content) -> Content:
    """As many posts as a page takes: those of the best events, and of a huge event an even sample."""
    ranks, lengths = content.ranks(content.posts["event"]), content.posts["text"].str.len().to_numpy()
    if len(ranks) <= MOST_POSTS and lengths.sum() <= MOST_CHARACTERS:
        return content
    room = min(MOST_POSTS, MOST_CHARACTERS * len(ranks) // max(lengths.sum(), 1))
    sizes, places = np.bincount(ranks), places_in_group(ranks, np.zeros(len(ranks)))
    quota = max(room // min(LEAST_EVENTS, int(np.count_nonzero(sizes))), 1)
    sampled = np.flatnonzero(places * quota % sizes[ranks] < quota)
    by_rank = sampled[np.argsort(ranks[sampled], kind="stable")][:MOST_POSTS]
    held = np.zeros(len(ranks), bool)
    held[by_rank[np.cumsum(lengths[by_rank]) <= MOST_CHARACTERS]] = True

    events = content.events[content.events["event"].isin(content.posts["event"][held])]
    stories, links = content.stories, content.links
    return replace(
        content,
        posts=content.posts[held],
        facets=content.facets[held],
        events=events,
        stories=stories[stories["story"].isin(events.get("story", []))],
        links=links[links["source"].isin(events["event"]) & links["target"].isin(events["event"])],
        omitted=whole_unix_seconds(content.posts["time"])[~held],
    )


def page_tables(content: Content) -> dict[str, Any]:
    """The tables as columns for `pack`. Times are Unix seconds, and a text is its place in `strings`."""
    posts, events, stories, links = content.posts, content.events, content.stories, content.links
    ranks, ids = content.ranks(posts["event"]), pd.Index(posts["id"])
    best_events = pd.Series(range(len(events)), events.get("story")).groupby(level=0).first()
    tables = {
        "posts": (posts[[name for name in ("time", "text", "thread") if name in posts]], ranks),
        "events": (events.drop(columns="source_post_id"), np.arange(len(events))),
        "stories": (stories, best_events.reindex(stories["story"]).to_numpy(int)),
        "links": (links, content.ranks(links["target"])),
    }
    worded = [(name, column) for name, (table, _) in tables.items() for column in ("text", *_WORDED) if column in table]
    strings, places = _pooled([(tables[name][0][column], tables[name][1]) for name, column in worded])
    pooled = dict(zip(worded, places, strict=True))
    data: dict[str, Any] = {
        name: {column: pooled[name, column] if (name, column) in pooled else _plain(table[column]) for column in table}
        for name, (table, _) in tables.items()
    }
    copies = renumber(posts["copy"].to_numpy())
    data["posts"] |= {
        "id": ids.tolist(),
        "row": posts.index.to_numpy(),
        "event": ranks,
        "since_first_copy": np.arange(len(ids)) - firsts(copies)[copies],
    }
    data["events"]["source"] = ids.get_indexer(events["source_post_id"])
    facets = [{"name": str(name), **_plain(values.astype("str"))} for name, values in content.facets.items()]
    return {**data, "strings": strings, "facets": facets, "omitted": _counted(content.omitted)}


def _plain(column: pd.Series) -> Any:
    """Integers, or for text its distinct `values` and each row's `codes`."""
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        return whole_unix_seconds(column)
    if column.dtype != "str":
        return column.to_numpy(np.int64)
    codes, values = pd.factorize(column.fillna(""))
    return {"values": values.tolist(), "codes": codes}


def _pooled(columns: list[tuple[pd.Series, np.ndarray]]) -> tuple[list[str], list[np.ndarray]]:
    """The distinct texts of some columns, and each column as places among them.

    Each column comes with the rank of each row's event. An event's posts, title and keywords share most of their
    words, so they are laid side by side, where they compress best.
    """
    texts = pd.concat([column.astype("str").fillna("") for column, _ in columns])
    order = np.argsort(np.concatenate([ranks for _, ranks in columns]), kind="stable")
    encoded = pa.chunked_array(pa.array(texts)).take(order).dictionary_encode().combine_chunks()
    places = np.empty(len(order), np.int64)
    places[order] = encoded.indices
    bounds = offsets(np.array([len(column) for column, _ in columns]))
    return encoded.dictionary.to_numpy(zero_copy_only=False).tolist(), np.split(places, bounds[1:-1])


def _counted(seconds: np.ndarray) -> dict[str, np.ndarray]:
    """Sorted times as runs of equal length, each at the time of its middle."""
    bounds = np.unique(np.linspace(0, len(seconds), _OMITTED_TIMES + 1).astype(np.int64))
    return {"time": seconds[(bounds[:-1] + bounds[1:]) // 2], "posts": np.diff(bounds)}
