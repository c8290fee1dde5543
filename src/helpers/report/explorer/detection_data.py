"""The part of a detection that report.html carries, as plain data whose size does not grow with the input's."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.core.arrays import firsts, offsets
from helpers.core.instants import whole_unix_seconds
from helpers.report.shapes import STEPS, fitting_steps, main_period, story_graph

if TYPE_CHECKING:
    from helpers.events.result import Detection

EVENTS, STORIES, EVENTS_OF_STORY = 100, 20, 8
PERIODS = 40  # the best event of each is carried too, so that a zoom into a quiet stretch finds something
WITH_EXAMPLES = 30  # of the best events; choosing examples is most of the time that a page takes
POSTS_OF_EVENT, LONGEST_POST, LONGEST_WORD = 20, 400, 80
BINS, SPARK = 2000, 48  # the most bins with posts in the timeline, and the bins of a sparkline


def page_data(result: "Detection") -> dict[str, Any]:
    """Times are Unix seconds. A histogram lists its bins that hold posts, each as the distance from the last."""
    seconds = whole_unix_seconds(result.posts["time"])
    period = main_period(seconds)
    step = next((step for step in fitting_steps(seconds) if np.count_nonzero(np.diff(seconds // step)) < BINS), None)
    step = step or STEPS[-1]
    stories = result.stories.head(STORIES)
    story_of = result.events["story"].to_numpy()
    drawn = [np.flatnonzero(story_of == story)[:EVENTS_OF_STORY] for story in stories["story"]]
    peaks = whole_unix_seconds(result.events["peak"]).clip(*period)
    when = (peaks - period[0]) * PERIODS // (period[1] - period[0] + 1)
    places = np.unique(np.concatenate([np.arange(min(EVENTS, len(story_of))), firsts(when), *drawn]))

    events = _summaries(result.events.iloc[places])
    members = _rows(result.posts["event"], [event["event"] for event in events])
    quoted = []
    for place, event, rows in zip(places.tolist(), events, members, strict=True):
        typical = result.examples(event["event"]).index.to_numpy() if place < WITH_EXAMPLES else rows[:0]
        quoted.append(np.union1d(_sample(rows, result.instances.of_post[rows]), typical))
        event.update(
            rank=place + 1,
            examples=np.searchsorted(quoted[-1], typical).tolist(),
            spark=_spark(seconds[rows], event["start"], event["end"]),
            traffic=_histogram(seconds[rows], step),
        )
    quotes, bounds = _quotes(result.posts, np.concatenate(quoted), seconds), offsets(np.array(list(map(len, quoted))))
    for event, first, stop in zip(events, bounds, bounds[1:], strict=False):
        event["quotes"] = quotes[first:stop]

    summaries, link_story = _summaries(stories), result.links["story"].to_numpy()
    for story, ranks, rows in zip(summaries, drawn, _rows(result.posts["story"], list(stories["story"])), strict=True):
        graph = story_graph(result.events.iloc[ranks], result.links[link_story == story["story"]])
        story["graph"] = [{**node._asdict(), "links": [link._asdict() for link in node.links]} for node in graph]
        story["spark"] = _spark(seconds[rows], *period)
    return {
        "period": period,
        "extent": seconds[[0, -1]].tolist(),
        "strays": int(((seconds < period[0]) | (seconds > period[1])).sum()),
        "step": step,
        "traffic": _histogram(seconds, step),
        "events": events,
        "stories": summaries,
    }


def _summaries(table: pd.DataFrame) -> list[dict[str, Any]]:
    columns = {name: table[name].tolist() for name in ("event", "story", "events", "posts", "title") if name in table}
    columns |= {name: whole_unix_seconds(table[name]).tolist() for name in ("start", "peak", "end")}
    columns["distinct"] = table["distinct_posts"].tolist()
    columns["authors"] = table["authors"].fillna(0).tolist()
    for name, separator in (("keywords", " "), ("entities", "; ")):
        columns[name] = [[_cut(word, LONGEST_WORD) for word in text.split(separator) if word] for text in table[name]]
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _rows(labels: pd.Series, wanted: list[int]) -> list[np.ndarray]:
    """The rows that bear each wanted label, found in one pass."""
    place = pd.Index(wanted).get_indexer(labels)
    rows = np.flatnonzero(place >= 0)
    return np.split(
        rows[np.argsort(place[rows].astype(np.int16), kind="stable")], np.bincount(place[rows]).cumsum()[:-1]
    )


def _sample(rows: np.ndarray, instances: np.ndarray) -> np.ndarray:
    """All the posts of a small event. Of a larger one, distinct posts spread evenly from the first on."""
    if len(rows) > POSTS_OF_EVENT:
        rows = rows[np.sort(firsts(instances))]
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), POSTS_OF_EVENT)).round().astype(int)]


def _quotes(posts: pd.DataFrame, rows: np.ndarray, seconds: np.ndarray) -> list[tuple[str, int, str, str]]:
    """Id, time, user and text."""
    chosen = posts.iloc[rows]
    users = chosen["user"].fillna("").tolist() if "user" in posts else [""] * len(rows)
    fields = zip(chosen["id"].tolist(), seconds[rows].tolist(), users, chosen["text"].tolist(), strict=True)
    return [
        (_cut(name, LONGEST_POST), time, _cut(user, LONGEST_WORD), _cut(text, LONGEST_POST))
        for name, time, user, text in fields
    ]


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


def _histogram(seconds: np.ndarray, step: int) -> tuple[list[int], list[int]]:
    bins, counts = np.unique(seconds // step, return_counts=True)
    bins[1:] -= bins[:-1].copy()
    return bins.tolist(), counts.tolist()


def _spark(seconds: np.ndarray, first: int, last: int) -> list[int]:
    inside = seconds[(seconds >= first) & (seconds <= last)]
    return np.bincount((inside - first) * SPARK // (last - first + 1), minlength=SPARK).tolist()
