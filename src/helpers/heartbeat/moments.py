"""The timeline: each window with a flagged slot, with the post that tells what happened and the keywords in it."""

import numpy as np
import pandas as pd

from helpers.core.arrays import owners
from helpers.heartbeat.bags import Bags
from helpers.heartbeat.clock import Clock
from helpers.text.style import read_style
from helpers.text.titles import title_merit, titles

KEYWORDS = 12  # of the window's best, among which a moment's are those that its post holds
SHORTLIST = 50  # posts that hold most of them, among which the style decides


def find_moments(
    posts: pd.DataFrame, bags: Bags, rows: np.ndarray, clock: Clock, heartbeat: pd.DataFrame, keywords: pd.DataFrame
) -> pd.DataFrame:
    """`Trends.moments`. `rows` is each post's row of `bags`, and `keywords` is as `merge_rankings` gives it."""
    flagged = heartbeat[heartbeat["flagged"] & np.isin(clock.windows, keywords["window"])]
    peaks = flagged.groupby("window_start")["heartbeat"].idxmax().to_numpy(np.int64)
    windows = clock.windows[peaks]
    starts, stops = (np.searchsorted(clock.seconds, edge * clock.window) for edge in (windows, windows + 1))
    leading = keywords[keywords["rank"] <= KEYWORDS]
    window, ids, scores = (leading[column].to_numpy() for column in ("window", "id", "score"))
    lists = list(map(slice, np.searchsorted(window, windows), np.searchsorted(window, windows + 1)))

    candidates = []
    for moment, (start, stop, mine) in enumerate(zip(starts, stops, lists, strict=True)):
        places, told = _shortlist(bags, rows[start:stop], ids[mine], scores[mine])
        candidates.append(pd.DataFrame({"moment": moment, "post": start + places, "told": told}))
    chosen = _best_told(bags, rows, pd.concat(candidates, ignore_index=True)) if candidates else np.zeros(0, int)

    spellings = np.asarray(bags.tokens.words)
    held = [_held(bags.take(rows[[post]]), ids[mine], spellings) for post, mine in zip(chosen, lists, strict=True)]
    moments = heartbeat.iloc[peaks][["window_start", "slot_start", "posts", "heartbeat"]].reset_index(drop=True)
    return moments.rename(columns={"slot_start": "peak"}).assign(
        posts=stops - starts,
        keywords=pd.array(held, dtype="str"),
        post_id=posts["id"].array.take(chosen),
        text=posts["text"].array.take(chosen),
        title=titles(posts["text"].array.take(chosen)),
    )


def _shortlist(bags: Bags, rows: np.ndarray, ids: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first places of the distinct rows that hold most of these keywords, and how much. All hold the best one."""
    places = np.sort(np.unique(rows, return_index=True)[1])
    own = bags.take(rows[places])
    row, place = owners(own.indptr), pd.Index(ids).get_indexer(own.ids)
    told = np.bincount(row, np.append(np.sqrt(scores), 0)[place], len(own))
    holders = row[place == place[place >= 0].min(initial=len(ids))]
    holders = holders if len(holders) else np.arange(len(own))
    best = np.sort(holders[np.argsort(-told[holders], kind="stable")[:SHORTLIST]])
    return places[best], told[best]


def _best_told(bags: Bags, rows: np.ndarray, candidates: pd.DataFrame) -> np.ndarray:
    """For each moment, the post that makes the best title, by the rule of an event's title."""
    own = rows[candidates["post"]]
    first_words = bags.places[np.minimum(bags.indptr[own], len(bags.places) - 1)]
    style = read_style(bags.tokens.take(bags.tokens.posts[first_words]))
    merit = title_merit(candidates["told"].to_numpy(), np.diff(bags.indptr)[own], style)
    return candidates["post"].to_numpy()[pd.Series(merit).groupby(candidates["moment"]).idxmax()]


def _held(post: Bags, ids: np.ndarray, spellings: np.ndarray) -> str:
    """Those of the keywords that one post holds, in their order, as it spells them."""
    places = pd.Index(post.ids).get_indexer(ids)
    return " ".join(spellings[post.tokens.ids[post.places[places[places >= 0]]]])
