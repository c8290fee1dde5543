"""The heartbeat on a stream: each slice is one slot."""

import json

import numpy as np
import pandas as pd

from helpers.heartbeat.bags import paper_bags
from helpers.heartbeat.clock import Clock
from helpers.heartbeat.mentions import mentions_in
from helpers.heartbeat.paper.graph import heartbeat_graph
from helpers.heartbeat.paper.wdhg import classify
from helpers.heartbeat.pulse import NO_RANKING
from helpers.heartbeat.surprise import Beat, Tracker
from helpers.stream.backlog import Backlog
from helpers.stream.store import Store

TOP = 20
GRAPHS = 5  # in the window of Saeed et al.'s Eq. 11, which here ends at the slice, so as not to look ahead


def stored_tracker(store: Store) -> Tracker:
    return Tracker.from_bytes(state) if (state := store.get("tracker")) else Tracker()


def beat_slice(store: Store, number: int, seconds: float, tracker: Tracker | None, backlog: Backlog) -> None:
    """Score a slice against those before it: by the paper's method, unless there is a `tracker` to advance."""
    if tracker:
        numbers, texts = pd.factorize(np.array(_texts(store, number), object))
        beat = tracker.advance(mentions_in(numbers, backlog.tokens(texts.tolist())), top=TOP)
    else:
        beat = _paper_beat(store, number, seconds)
    keywords = json.dumps(list(zip(beat.ranking.words.tolist(), beat.ranking.scores.tolist(), strict=True)))
    sql = "UPDATE slices SET heartbeat = ?, threshold = ?, flagged = ?, keywords = ? WHERE slice = ?"
    store.db.execute(sql, (float(beat.heartbeat), float(beat.threshold), bool(beat.flagged), keywords, number))


def _paper_beat(store: Store, number: int, seconds: float) -> Beat:
    if number == 1:
        return Beat(np.nan, np.nan, False, NO_RANKING)
    (earlier,), (start,) = store.rows("SELECT start FROM slices WHERE slice IN (?1 - 1, ?1) ORDER BY slice", number)
    before, after = _texts(store, number - 1) if abs(start - earlier) < 1.5 * seconds else [], _texts(store, number)
    bags = paper_bags(before + after)
    graph = heartbeat_graph(bags.between(0, len(before)), bags.between(len(before), len(bags)))

    sql = "SELECT heartbeat FROM slices WHERE slice > max(?1 - ?2, 1) AND slice < ?1"
    window = [np.nan, *(score for (score,) in store.rows(sql, number, GRAPHS)), graph.aggregated_centrality]
    clock = Clock(np.arange(len(window)), 1, len(window))  # its first slot has no graph
    columns = classify(pd.DataFrame({"centrality": window}), clock, score="centrality", omega=1.0)
    flagged = bool(columns["flagged"][-1])
    return Beat(window[-1], columns["threshold"][-1], flagged, graph.ranking(TOP) if flagged else NO_RANKING)


def _texts(store: Store, number: int) -> list[str]:
    return [text for (text,) in store.rows("SELECT text FROM posts WHERE slice = ? ORDER BY time, id", number)]
