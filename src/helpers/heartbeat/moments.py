"""The timeline: each window with a flagged slot, with its keywords and a post that stands for it."""

import numpy as np
import pandas as pd

from helpers.core.arrays import owners
from helpers.heartbeat.bags import Bags
from helpers.heartbeat.clock import Clock

_KEYWORDS = 8
_SENTENCE = 6  # keywords: a shorter post gains nothing by its brevity, or a bare cry of the first keyword would win


def find_moments(
    posts: pd.DataFrame, bags: Bags, rows: np.ndarray, clock: Clock, heartbeat: pd.DataFrame, keywords: pd.DataFrame
) -> pd.DataFrame:
    """`Trends.moments`. `rows` is each post's row of `bags`, and `keywords` is as `merge_rankings` gives it."""
    flagged = heartbeat[heartbeat["flagged"] & np.isin(clock.windows, keywords["window"])]
    peaks = flagged.groupby("window_start")["heartbeat"].idxmax().to_numpy(np.int64)
    windows = clock.windows[peaks]
    starts, stops = (np.searchsorted(clock.seconds, edge * clock.window) for edge in (windows, windows + 1))
    leading = keywords[keywords["rank"] <= _KEYWORDS]
    window, ids, words, scores = (leading[column].to_numpy() for column in ("window", "id", "keyword", "score"))
    lists = list(map(slice, np.searchsorted(window, windows), np.searchsorted(window, windows + 1)))
    chosen = posts.iloc[
        [
            start + representative(bags.take(rows[start:stop]), ids[mine], scores[mine])
            for start, stop, mine in zip(starts, stops, lists, strict=True)
        ]
    ]
    moments = heartbeat.iloc[peaks][["window_start", "slot_start", "posts", "heartbeat"]].reset_index(drop=True)
    return moments.rename(columns={"slot_start": "peak"}).assign(
        posts=stops - starts,
        keywords=pd.array([" ".join(words[mine]) for mine in lists], dtype="str"),
        post_id=chosen["id"].array,
        text=chosen["text"].array,
    )


def representative(bags: Bags, ids: np.ndarray, scores: np.ndarray) -> int:
    """The earliest row that is closest, by cosine, to keywords with these scores."""
    worth = np.bincount(ids, np.sqrt(scores), len(bags.names))[bags.ids]
    lengths = np.maximum(np.diff(bags.indptr), _SENTENCE)
    return int(np.argmax(np.bincount(owners(bags.indptr), worth, len(bags)) / np.sqrt(lengths)))
