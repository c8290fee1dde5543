"""The streaming experiments (Peng et al., §5.5), and the comparison of a stream with a batch."""

import re
import tempfile
from collections.abc import Sequence
from copy import deepcopy
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

from helpers.evaluation.timeline.matches import MINUTE, judge_happenings, major_happenings, timeline_scores
from helpers.events.detector import EventDetector
from helpers.events.paper.step import EVENT_SAMPLE
from helpers.events.scores import cluster_scores
from helpers.hin.build import build_network
from helpers.stream.detector import StreamDetector
from helpers.stream.report import SliceReport
from helpers.stream.settings import stored_setup
from helpers.stream.state import StreamState
from helpers.stream.store.connection import reading
from helpers.stream.store.results import labelled_posts, slice_span

ALERT_MINUTES = (-1, 0, 1, 2)  # from the minute of a happening to that of the slice that raises its alert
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


def match_alerts(posts: pd.DataFrame, truth: pd.DataFrame) -> dict[str, int]:
    """Stream a match in slices of a minute. Counts its alerts, and scores its last timeline as a batch's is scored.

    A goal or sending-off has its alert if one that holds one of its words is raised within ALERT_MINUTES of it.
    """
    reports = list[SliceReport]()
    with tempfile.TemporaryDirectory() as folder:
        detection = StreamDetector(store=folder, slice="1min", each=reports.append).fit(posts).snapshot().detection
    assert detection is not None
    alerts = [
        (pd.Timestamp(report.start, tz="UTC"), {*alert["keywords"], *re.findall(r"\w+", alert["title"].lower())})
        for report in reports
        for alert in report.alerts
    ]
    happenings = major_happenings(truth)
    wanted = happenings.query("what in ['goal', 'sending-off']")
    told = [
        sum((start - minute) / MINUTE in ALERT_MINUTES and bool(words & said) for start, said in alerts)
        for minute, words in zip(wanted["minute"], wanted["words"], strict=True)
    ]
    counts = {"alerts": len(alerts), "goals and sendings-off": len(told), "with an alert": sum(map(bool, told))}
    repeated = sum(told) - counts["with an alert"]
    return {**counts, "alerted again": repeated, **timeline_scores(judge_happenings(detection.events, happenings))}


def retrieval_times(history: pd.DataFrame, arrivals: pd.DataFrame, sizes: Sequence[int]) -> pd.DataFrame:
    """Table VII: the CPU time to retrieve, for so many new posts, the earlier posts (IEI) or events (EIMIE)."""
    with tempfile.TemporaryDirectory() as folder:
        StreamDetector(store=folder, slice="1d").fit(history)
        with reading(folder) as store:
            setup = stored_setup(store)
            past = StreamState(store, setup).live
    rows = []
    for size in [sizes[0], *sizes]:  # the first round only loads the code
        new = arrivals[:size].assign(user=None)
        network = build_network(new, relations=())
        for path, horizon in zip(("IEI", "EIMIE"), setup.horizons, strict=True):
            live, began = deepcopy(past), process_time()  # each size meets the same history
            live.append(new, network)
            level = live.events if path == "IEI" else live.stories
            found = level.near(live.keywords.related(len(live), len(live) + size), network.start, horizon)
            retrieved = live.posts(live.sample(level, found, EVENT_SAMPLE, keep=True).rows)
            rows.append((path, size, len(retrieved), process_time() - began))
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


def busiest_days(posts: pd.DataFrame, days: int) -> pd.DataFrame:
    """The posts of the run of so many days that holds the most."""
    day = posts["time"].dt.floor("D")
    last = day.value_counts().sort_index().rolling(f"{days}D").sum().idxmax()
    return posts[day.between(last - pd.Timedelta(days=days - 1), last)].reset_index(drop=True)


def watch_stream(posts: pd.DataFrame, *, window: int = 12, **options: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Stream posts. For each slice: its counts and CPU seconds by phase (Fig. 12), and its scores (Fig. 13).

    A slice is scored as soon as it is stored, on the labelled posts of the last `window` slices.
    """
    levels = [level for level in ("event", "story") if level in posts]
    labelled = posts.dropna(subset="story")[["id", *levels]]
    starts, costs, scores = list[np.datetime64](), list[dict](), list[dict]()

    def each(report: SliceReport) -> None:
        starts.append(report.start)
        when = {"slice": report.slice, "hours": (report.start - starts[0]) / np.timedelta64(1, "h")}
        counts = {"posts": report.posts, "retrieved": report.retrieved}
        costs.append({**when, **counts, **report.cpu, "whole slice": sum(report.cpu.values())})
        with reading(folder) as store:
            first = slice_span(store, max(report.slice - window + 1, 1))[1]
            found = labelled_posts(store, first)[["id", "event", "story"]]
        both = found.merge(labelled, on="id", suffixes=("", " truth"))
        for level in levels:
            if (count := (truth := both[f"{level} truth"]).count()) > truth.nunique() > 1:
                alone = cluster_scores(truth, np.arange(len(both)))["NMI"]
                scored = cluster_scores(truth, both[level])
                scores.append({**when, "level": level, "labelled": count, **scored, "NMI of singletons": alone})

    with tempfile.TemporaryDirectory() as folder:
        StreamDetector(store=folder, each=each, **options).fit(posts)
    return pd.DataFrame(costs), pd.DataFrame(scores)
