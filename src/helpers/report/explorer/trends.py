"""The report of `eventbook trends`: a chart of the stream, and a timeline of its flagged moments."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.report.explorer.options import DEFAULT_OPTIONS, PageOptions
from helpers.report.page import render_page

if TYPE_CHECKING:
    from helpers.heartbeat.result import Trends

_MOST_MOMENTS, _MOST_LABELS, _MOST_COLUMNS, _LONGEST_POST = 500, 8, 480, 600
_WIDTH = 960
_TRAFFIC, _HEARTBEAT = (44, 124), (160, 260)  # the top and the bottom of each panel


def trends_page(trends: "Trends", notes: Sequence[str], options: PageOptions = DEFAULT_OPTIONS) -> str:
    shown = trends.moments.nlargest(_MOST_MOMENTS, "heartbeat").sort_index()
    strongest = max(shown["heartbeat"].abs().max(), 1e-9)
    moments = shown.assign(
        keywords=[keywords.split() for keywords in shown["keywords"]],
        text=[text if len(text) <= _LONGEST_POST else text[:_LONGEST_POST] + "…" for text in shown["text"]],
        place=shown["heartbeat"].rank(method="first", ascending=False).astype(int),
        strength=np.sqrt(shown["heartbeat"].clip(lower=0) / strongest),
        x=(pd.Index(trends.heartbeat["slot_start"]).get_indexer(shown["peak"]) + 0.5)
        / max(len(trends.heartbeat), 1)
        * _WIDTH,
    )
    return render_page(
        "trends.html",
        trends=trends,
        notes=notes,
        moments=moments.to_dict("records"),
        chart=_chart(trends.heartbeat, moments) if len(trends.heartbeat) else None,
    )


def _chart(slots: pd.DataFrame, moments: pd.DataFrame) -> dict[str, Any]:
    """Paths for an SVG. Where there are more slots than columns, a column shows the highest of its slots."""
    edges = np.unique(np.linspace(0, len(slots), _MOST_COLUMNS + 1).astype(int))
    xs = edges / len(slots) * _WIDTH
    values = {
        name: np.maximum.reduceat(slots[name].fillna(0).clip(lower=0).to_numpy(float), edges[:-1])
        for name in ("posts", "heartbeat", "threshold")
    }
    values["flagged"] = np.maximum.reduceat(
        (slots["heartbeat"].clip(lower=0) * slots["flagged"]).fillna(0).to_numpy(), edges[:-1]
    )
    highest = max(values["heartbeat"].max(), values["threshold"].max(), 1e-9)

    def steps(shares: np.ndarray, top: int, bottom: int) -> str:
        heights = bottom - shares * (bottom - top)
        return (
            f"M0 {bottom}" + "".join(f"V{y:.1f}H{x:.1f}" for y, x in zip(heights, xs[1:], strict=True)) + f"V{bottom}"
        )

    ticks = np.unique(np.linspace(0, len(slots), 6, endpoint=False).astype(int))
    return {
        "traffic": steps(values["posts"] / values["posts"].max(), *_TRAFFIC),
        **{name: steps(np.sqrt(values[name] / highest), *_HEARTBEAT) for name in ("heartbeat", "threshold", "flagged")},
        "most_posts": int(values["posts"].max()),
        "ticks": [(tick / len(slots) * _WIDTH, slots["slot_start"].iloc[tick]) for tick in ticks],
        "labels": _labels(moments),
    }


def _labels(moments: pd.DataFrame) -> list[tuple[float, str]]:
    """The first keyword of the strongest moments, as far as there is room."""
    labels: list[tuple[float, str]] = []
    for moment in moments.sort_values("heartbeat", ascending=False, kind="stable").to_dict("records"):
        word = moment["keywords"][0][:14]
        x = min(max(moment["x"], 3 * len(word)), _WIDTH - 3 * len(word))
        if len(labels) < _MOST_LABELS and all(abs(x - at) > 4 * len(word + other) + 8 for at, other in labels):
            labels.append((x, word))
    return labels
