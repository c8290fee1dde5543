"""Trends as the explorer's page: the flagged moments and the other windows, over the stream's heartbeat."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.core.instants import whole_unix_seconds
from helpers.core.spans import span_seconds
from helpers.report.explorer.assembly import assemble
from helpers.report.explorer.content import Content, facets_of
from helpers.report.explorer.options import DEFAULT_OPTIONS, PageOptions
from helpers.report.explorer.provenance import versions

if TYPE_CHECKING:
    from helpers.heartbeat.result import Trends

_LEVELS = 10_000  # steps from no heartbeat to the highest, in the chart


def trends_page(trends: "Trends", notes: Sequence[str], options: PageOptions = DEFAULT_OPTIONS) -> str:
    """The text of report.html, with the caller's notes."""
    posts, windows = trends.posts, _windows(trends)
    starts = np.sort(whole_unix_seconds(windows["onset"]))
    numbers = np.searchsorted(starts, whole_unix_seconds(posts["time"]), "right")
    content = Content(
        posts[["id", "time", "text"]].assign(event=numbers, copy=pd.factorize(posts["text"])[0]),
        facets_of(posts, trends.kept),
        windows,
    )
    data = {"subject": "trends", "live": False, "heartbeat": _heartbeat(trends)}
    return assemble(
        "trends.html",
        trends,
        content,
        options,
        files=trends.inputs,
        notes=notes,
        data=data,
        live=False,
        versions=versions("NumPy", "pandas"),
    )


def _windows(trends: "Trends") -> pd.DataFrame:
    """The windows with posts, numbered in order of time: the flagged ones first, and the strongest of each kind."""
    windows = trends.heartbeat.groupby("window_start").agg(posts=("posts", "sum"), heartbeat=("heartbeat", "max"))
    windows = windows[windows["posts"] > 0]
    moments = trends.moments.set_index("window_start").reindex(windows.index)
    keywords = (trends.keywords["keyword"].astype("str") + " ").groupby(trends.keywords["window_start"]).sum()
    table = pd.DataFrame(
        {
            "event": np.arange(1, len(windows) + 1),
            "kind": pd.array(np.where(moments["peak"].notna(), "flagged", "quiet"), "str"),
            "onset": windows.index,
            "peak": moments["peak"].fillna(windows.index.to_series()),
            "posts": windows["posts"],
            "title": moments["title"].astype("str").fillna(""),
            "keywords": keywords.reindex(windows.index).astype("str").fillna("").str.strip(),
            "source_post_id": moments["post_id"].astype("str"),
        }
    )
    return table.iloc[np.lexsort((-windows["heartbeat"].fillna(0), moments["peak"].isna()))]


def _heartbeat(trends: "Trends") -> dict[str, Any]:
    """Each slot's heartbeat and threshold, on a square-root scale from 0 to `top`."""
    slots = trends.heartbeat
    scaled = {
        name: np.sqrt(np.nan_to_num(slots[name].to_numpy(float), posinf=0).clip(0))
        for name in ("heartbeat", "threshold")
    }
    highest = max(values.max(initial=1e-9) for values in scaled.values())
    return {
        "slot": span_seconds(trends.slot),
        "top": _LEVELS,
        "time": whole_unix_seconds(slots["slot_start"]),
        "flagged": slots["flagged"].to_numpy(np.int64),
        **{name: (values / highest * _LEVELS).astype(np.int64) for name, values in scaled.items()},
    }
