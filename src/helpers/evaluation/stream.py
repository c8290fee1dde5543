"""The streaming experiments (Peng et al., §5.5), and the comparison of a stream with a batch."""

import tempfile
from collections.abc import Sequence
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.instants import unix_seconds
from helpers.events.detector import EventDetector
from helpers.events.method import EVENT_HORIZON, STORY_HORIZON
from helpers.events.scores import cluster_scores
from helpers.stream.detector import StreamDetector
from helpers.stream.retrieval import past_groups, related, remember, stored_posts
from helpers.stream.running import SliceReport
from helpers.stream.store import reading, writing
from helpers.text.keywords import keyword_matrix
from helpers.text.tokenizer import tokenize

PAPER_LOAD = 48_900  # posts in the mean slice of 30 minutes
PUBLISHED_MINUTES = {  # Table VII
    "IEI": {10_000: 0.3052, 20_000: 0.635, 30_000: 0.989, 40_000: 1.3253, 50_000: 1.7712},
    "EIMIE": {10_000: 0.3415, 20_000: 0.694, 30_000: 1.1755, 40_000: 1.5875, 50_000: 1.969},
}
PUBLISHED_NMI = {"event": 0.9233, "story": 0.9275}  # the means of Fig. 13


def against_batch(posts: pd.DataFrame, level: str, **options: Any) -> dict[str, float]:
    """The scores by `level` of one batch and of a stream at its end, and the stream's CPU time for a slice."""
    batch = EventDetector(**{name: value for name, value in options.items() if name != "slice"}).detect(posts).posts
    with tempfile.TemporaryDirectory() as folder:
        began = process_time()
        stream = StreamDetector(store=folder, **options).fit(posts).posts()
    slices, seconds = stream["slice"].max(), process_time() - began
    scores = {
        f"{way} {name}": score
        for way, found in [("batch", batch), ("stream", stream)]
        for name, score in cluster_scores(posts[level], found[level].to_numpy(np.int64)).items()
    }
    return {"posts": len(posts), "slices": slices, **scores, "CPU ms a slice": 1000 * seconds / slices}


def retrieval_times(history: pd.DataFrame, arrivals: pd.DataFrame, sizes: Sequence[int]) -> pd.DataFrame:
    """Table VII: the CPU time to retrieve, for so many new posts, the earlier posts (IEI) or events (EIMIE)."""
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        StreamDetector(store=folder, slice="1d").fit(history)
        with writing(folder) as store:
            for size in [sizes[0], *sizes]:  # the first round only loads the code and the store
                keywords, words = keyword_matrix(tokenize(arrivals["text"][:size]))
                times = unix_seconds(arrivals["time"][:size])
                for path, kind, horizon in [("IEI", "event", EVENT_HORIZON), ("EIMIE", "story", STORY_HORIZON)]:
                    began = process_time()
                    store.db.execute("BEGIN")
                    seen = store.get("instances") + size
                    counted = remember(store, "K", words["name"].tolist(), keywords, np.arange(seen, seen + size))
                    past = past_groups(store, kind, related(keywords, *counted, seen), times, horizon)
                    retrieved = len(stored_posts(store, past.instances)[0])
                    store.db.rollback()  # each size meets the same history
                    rows.append((path, size, retrieved, process_time() - began))
    rows = rows[2:]
    table = pd.DataFrame(rows, columns=["meta-path", "new posts", "retrieved posts", "CPU seconds"])
    published = [60 * PUBLISHED_MINUTES[path].get(size, np.nan) for path, size, *_ in rows]
    return table.assign(**{"published seconds": published})


def mix(labelled: pd.DataFrame, crowd: pd.DataFrame, *, seed: int = 0) -> pd.DataFrame:
    """An unlabelled crowd with labelled posts among it, in their own order, at times drawn from the crowd's."""
    drawn = np.sort(np.random.default_rng(seed).choice(len(crowd), len(labelled)))
    labelled = labelled.assign(time=crowd["time"].array.take(drawn))
    crowd = crowd.drop(columns=["event", "story"], errors="ignore").assign(id="crowd-" + crowd["id"])
    return pd.concat([labelled, crowd]).sort_values(["time", "id"], ignore_index=True)


def watch_stream(posts: pd.DataFrame, *, window: int = 12, **options: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Stream posts. For each slice: its counts and CPU seconds by phase (Fig. 12), and its scores (Fig. 13).

    A slice is scored as soon as it is stored, on the labelled posts of the last `window` slices.
    """
    labelled = posts.dropna(subset="story")[["id", "event", "story"]]
    starts, costs, scores = list[np.datetime64](), list[dict](), list[dict]()

    def each(report: SliceReport) -> None:
        starts.append(report.start)
        when = {"slice": report.slice, "hours": (report.start - starts[0]) / np.timedelta64(1, "h")}
        counts = {"posts": report.posts, "retrieved": report.retrieved}
        costs.append({**when, **counts, **report.cpu, "whole slice": sum(report.cpu.values())})
        with reading(folder) as store:
            sql = "SELECT id, event, story FROM posts JOIN instances USING (instance) WHERE slice > ?"
            found = pd.DataFrame(store.rows(sql, report.slice - window), columns=["id", "event", "story"])
        both = found.merge(labelled, on="id", suffixes=("", " truth"))
        for level in ("event", "story"):
            if (count := (truth := both[f"{level} truth"]).count()) > truth.nunique() > 1:
                alone = cluster_scores(truth, np.arange(len(both)))["NMI"]
                scored = cluster_scores(truth, both[level])
                scores.append({**when, "level": level, "labelled": count, **scored, "NMI of singletons": alone})

    with tempfile.TemporaryDirectory() as folder:
        StreamDetector(store=folder, each=each, **options).fit(posts)
    return pd.DataFrame(costs), pd.DataFrame(scores)
