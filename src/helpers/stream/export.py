"""One snapshot of a store, as the tables and the report of `eventbook detect` and a few more."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.core.instants import as_times
from helpers.core.spans import format_span
from helpers.events import result
from helpers.events.describe.tables import tabulate
from helpers.events.instances import find_instances
from helpers.events.pipeline import Outputs
from helpers.events.result import Detection
from helpers.posts.output import write_results
from helpers.stream.background import stored_topics
from helpers.stream.groups import merges
from helpers.stream.retrieval import TABLES, as_posts
from helpers.stream.settings import Setup, stored_setup
from helpers.stream.store import Store, reading

FILES = (*result.FILES, "merged.csv", "slices.csv", "heartbeat.csv", "keywords.csv")
_COUNTS = ["slice", "start", "posts", "late", "repeated", "retrieved", "new_events", "merged_events"]
_WAITING = """<!doctype html><html lang="en"><meta charset="utf-8"><title>eventbook</title>
<p>No slice of this stream has closed yet, so there are no events. posts.csv lists the posts so far.</p></html>
"""


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """A store at one moment. In a notebook it shows the report of `detection`, which is None until a slice is done.

    `posts` has every post, with `event` and `story` missing while its slice is open. `merged` has `kind, old,
    current, slice`. `slices` has the counts of each slice, and `heartbeat` and `keywords` are as for `Trends`.
    """

    detection: Detection | None
    posts: pd.DataFrame
    skipped: pd.DataFrame
    merged: pd.DataFrame
    slices: pd.DataFrame
    heartbeat: pd.DataFrame
    keywords: pd.DataFrame
    files: dict[str, str]  # path -> SHA-256, of the files that were replayed

    def __repr__(self) -> str:
        events, stories = (self.posts[name].nunique() for name in ("event", "story"))
        return f"Snapshot({len(self.posts):,} posts, {events:,} events, {stories:,} stories)"

    def _repr_html_(self) -> str | None:
        return self.detection._repr_html_() if self.detection else None

    def write(self, out: str | Path) -> None:
        """Write FILES into a folder: all of them or none."""
        more = {f"{name}.csv": getattr(self, name) for name in ("skipped", "merged", "slices", "heartbeat", "keywords")}
        more["posts.csv"] = self.posts[["id", "time", "text", "event", "story"]]
        if self.detection:
            return self.detection.write(out, more=more)
        post = as_posts([(0, "headers", None)]).assign(id="1")  # for the columns of the empty tables
        tables = tabulate(post, find_instances(post, relations={"IE"}), np.zeros(1, int), np.zeros(1, int))
        empty = {f"{name}.csv": getattr(tables, name).iloc[:0] for name in ("events", "stories", "links")}
        write_results(Path(out), {**more, **empty, "report.html": _WAITING}, inputs=self.files)


def snapshot(folder: str | Path) -> Snapshot:
    with reading(folder) as store:
        setup, posts, topics = stored_setup(store), labelled_posts(store), stored_topics(store)
        skipped = _frame(store, "SELECT * FROM skipped ORDER BY rowid")
        slices = _frame(store, "SELECT * FROM slices ORDER BY slice")
        pairs = [(kind, *merge) for kind in TABLES for merge in merges(store, kind)]
        sql = "SELECT value, substr(key, 6) FROM state WHERE key GLOB 'file *' ORDER BY value"
        files = {json.loads(path): digest for path, digest in store.rows(sql)}

    slices = slices.assign(start=as_times(slices["start"].to_numpy(np.int64))).astype(
        dict.fromkeys(_COUNTS[2:], "Int64")
    )
    done, detection = posts.dropna(subset="event").reset_index(drop=True), None
    if len(done):
        instances = setup.pipeline.instances(done, topics)
        events, stories = (done[name].to_numpy(np.int64) for name in ("event", "story"))
        tables = tabulate(done, instances, events, stories, keep_ids=True)
        settings = _settings(setup, len(posts) - len(done))
        detection = setup.pipeline.result(Outputs(instances, tables), skipped, files, settings)
    merged = pd.DataFrame(pairs, columns=["kind", "old", "current", "slice"])
    return Snapshot(detection, posts, skipped, merged, slices[_COUNTS], *_heartbeat(slices), files)


def labelled_posts(store: Store) -> pd.DataFrame:
    """The posts table, with each post's `slice` and its current `event` and `story`."""
    cursor = store.db.execute(
        "SELECT time, text, user, id, slice, event, story FROM posts LEFT JOIN instances USING (instance)"
    )
    parts = [_labelled([])]
    while rows := cursor.fetchmany(100_000):
        parts.append(_labelled(rows))
    posts = pd.concat(parts).sort_values(["time", "id"], ignore_index=True)
    return posts if posts["user"].notna().any() else posts.drop(columns="user")


def _labelled(rows: list[tuple]) -> pd.DataFrame:
    posts = as_posts([row[:3] for row in rows])
    posts.insert(0, "id", pd.array([row[3] for row in rows], dtype="str"))
    numbers = np.array([row[4:] for row in rows], float).reshape(-1, 3).T
    return posts.assign(**{name: pd.array(n, "Int64") for name, n in zip(("slice", *TABLES), numbers, strict=True)})


def _frame(store: Store, sql: str) -> pd.DataFrame:
    return pd.read_sql_query(sql, store.db)


def _heartbeat(slices: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """heartbeat.csv and keywords.csv. A slice is a slot and a window, and `slice` tells apart two with one start."""
    done = slices.dropna(subset="keywords")
    done = done.assign(slot_start=done["start"], window_start=done["start"], flagged=done["flagged"] == 1)
    heartbeat = done[["slot_start", "window_start", "posts", "heartbeat", "threshold", "flagged", "slice"]]
    rows = [
        (start, rank, word, score, number)
        for start, number, ranked in zip(done["start"], done["slice"], done["keywords"], strict=True)
        for rank, (word, score) in enumerate(json.loads(ranked), 1)
    ]
    keywords = pd.DataFrame(rows, columns=["window_start", "rank", "keyword", "score", "slice"])
    return heartbeat.astype({"heartbeat": float, "threshold": float}), keywords


def _settings(setup: Setup, waiting: int) -> dict[str, object]:
    return {
        "detail": setup.detail,
        "streamed in slices of": format_span(setup.slice),
        **({"posts that wait for their slice to close": f"{waiting:,}"} if waiting else {}),
    }
