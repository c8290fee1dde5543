"""One snapshot of a store, as the tables and the report of `eventbook detect` and a few more."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.events import folder
from helpers.events.describe.tables import tabulate
from helpers.events.frames import POST_COLUMNS
from helpers.events.instances import find_instances
from helpers.events.result import Detection
from helpers.posts.content import Content
from helpers.posts.output import write_results
from helpers.stream.describe import detection_of, posts_table
from helpers.stream.settings import stored_setup
from helpers.stream.store.connection import reading
from helpers.stream.store.results import labelled_posts, merges, skipped_table, slice_table

COMMAND = "export"
FILES = (*folder.FILES, "merged.csv", "slices.csv", "heartbeat.csv", "keywords.csv")
SHOWN_KINDS = ("event", "story")  # of the groups whose ids users see
_COUNTS = ["slice", "start", "posts", "late", "repeated", "retrieved", "new_events", "merged_events"]
WAITING_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>eventbook</title>
<p>No slice of this stream has closed yet, so there are no events.</p></html>
"""


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """A store at one moment. In a notebook it shows the report of `detection`.

    Attributes
    ----------
    detection : Detection or None
        The events and stories, with the stream's ids. None until a slice is done.
    posts : DataFrame
        Every post. `event` and `story` are missing while its slice is open.
    skipped : DataFrame
        The records that became no post, and the gaps in a live source.
    merged : DataFrame
        `kind, old, current, slice`: where each id that was merged away now leads.
    slices : DataFrame
        The counts of each slice.
    heartbeat, keywords : DataFrame
        As for `Trends`, with each slice as a slot and a window.
    files : dict
        The SHA-256 of each file that was replayed, by its path.
    """

    detection: Detection | None
    posts: pd.DataFrame
    skipped: pd.DataFrame
    merged: pd.DataFrame
    slices: pd.DataFrame
    heartbeat: pd.DataFrame
    keywords: pd.DataFrame
    files: dict[str, str]
    _origins: pd.DataFrame  # each post's `file` and `row`

    def __repr__(self) -> str:
        events, stories = (self.posts[name].nunique() for name in SHOWN_KINDS)
        return f"Snapshot({len(self.posts):,} posts, {events:,} events, {stories:,} stories)"

    def _repr_html_(self) -> str | None:
        return self.detection._repr_html_() if self.detection else None

    def write(self, out: str | Path, *, display_timezone: str = "UTC", pseudonyms: bool = False) -> None:
        """Write the files of `eventbook export` into a folder: all of them or none.

        Parameters
        ----------
        out : path
        display_timezone, pseudonyms
            As for `Detection.report`.
        """
        posts = pd.concat([self.posts.drop(columns="slice"), self._origins], axis=1)
        if self.detection:
            contents = self.detection.contents(display_timezone=display_timezone, pseudonyms=pseudonyms)
            found = self.detection.posts.set_axis(posts.index[posts["event"].notna()])
            posts = posts.join(found[found.columns.difference(posts.columns)].astype({"thread": "Int64"}))
        else:
            contents = _without_events()
        contents["posts.csv"] = posts[[name for name in POST_COLUMNS if name in posts]]
        more = {f"{name}.csv": getattr(self, name) for name in ("skipped", "merged", "slices", "heartbeat", "keywords")}
        write_results(Path(out), contents | more, command=COMMAND, inputs=self.files)


def snapshot(folder: str | Path) -> Snapshot:
    with reading(folder) as store:
        setup, posts = stored_setup(store), labelled_posts(store)
        skipped, slices = skipped_table(store), slice_table(store)
        pairs = [(kind, *merge) for kind in SHOWN_KINDS for merge in merges(store, kind)]
        files = dict(sorted((known["path"], digest) for digest, known in store.with_prefix("file").items()))
    merged = pd.DataFrame(pairs, columns=["kind", "old", "current", "slice"])
    detection, origins = detection_of(setup, posts, skipped, files), posts[["file", "row"]]
    return Snapshot(
        detection, shown_posts(posts), skipped, merged, slices[_COUNTS], *_heartbeat(slices), files, origins
    )


def shown_posts(labelled: pd.DataFrame) -> pd.DataFrame:
    """The posts table, with each post's `slice` and its current `event` and `story`."""
    return labelled[[*posts_table(labelled), "slice", *SHOWN_KINDS]]


def _without_events() -> dict[str, Content]:
    """Empty tables with the usual columns."""
    post = pd.DataFrame({"id": ["1"], "time": [pd.Timestamp(0, tz="UTC")], "text": ["headers"]})
    tables = tabulate(post, find_instances(post, relations={"IE"}), np.zeros(1, int), np.zeros(1, int))
    empty = {f"{name}.csv": getattr(tables, name).iloc[:0] for name in tables._fields}
    return {**empty, "report.html": WAITING_PAGE}


def _heartbeat(slices: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """heartbeat.csv and keywords.csv. A slice is a slot and a window, and `slice` tells apart two with one start."""
    done = slices.dropna(subset="keywords")
    done = done.assign(slot_start=done["start"], window_start=done["start"])
    heartbeat = done[["slot_start", "window_start", "posts", "heartbeat", "threshold", "flagged", "slice"]]
    rows = [
        (start, rank, word, score, number)
        for start, number, ranked in zip(done["start"], done["slice"], done["keywords"], strict=True)
        for rank, (word, score) in enumerate(ranked, 1)
    ]
    return heartbeat, pd.DataFrame(rows, columns=["window_start", "rank", "keyword", "score", "slice"])
