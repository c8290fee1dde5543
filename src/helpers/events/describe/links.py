"""How a story develops: which earlier event each of its events follows, and the words that show it."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.core.arrays import offsets, places_in_group
from helpers.events.default.merge_queue import Rule, pair_scores
from helpers.events.describe.groups import Groups, leading_words
from helpers.events.describe.keywords import joined_labels
from helpers.similarity.top import top_columns
from helpers.similarity.weighted import Profiles

RECENT, LEADING = 6, 6  # an event is compared with its story's latest events before it, and with its best
SECOND_PARENT = 0.8  # a second event is a parent too if it is at least this share as similar as the first


def find_links(events: Groups, stories: np.ndarray, summary: pd.DataFrame) -> pd.DataFrame:
    """`source`, `target`, `kind`, `similarity` and `shared`, where events are rows of `summary`.

    Each event follows the most similar one of its story whose onset and peak are no later, with a preference for
    well-ranked ones. Among events with several distinct posts, it "splits" from a parent that has another
    successor of about its size, and "merges" two parents of which neither follows the other.
    """
    words = leading_words(events.pooled(events.words))
    scores, peak = summary["score"].to_numpy(), summary["peak"].to_numpy("datetime64[us]")
    source, target = _candidates(stories, scores, summary["onset"].to_numpy("datetime64[us]"))
    onwards = peak[source] <= peak[target]
    source, target = source[onwards], target[onwards]
    ones = np.ones(len(stories))
    groups = Profiles(words, np.zeros((len(ones), 0), np.float32), ones, ones, ones, ones)
    similarity = pair_scores(groups, source, target, Rule())
    merit = similarity * (1 + np.log1p(scores[source]))
    best = top_columns(csr_array((merit, (target, source)), (len(ones), len(ones))), 2)

    child = np.flatnonzero(np.diff(best.indptr))
    parent = np.full(len(ones), -1)
    parent[child] = best.indices[best.indptr[child]]
    size = events.distinct
    solid = size > 1
    joint = np.flatnonzero((np.diff(best.indptr) == 2) & solid)
    one, other = parent[joint], best.indices[best.indptr[joint] + 1]
    merging = best.data[best.indptr[joint] + 1] > SECOND_PARENT * best.data[best.indptr[joint]]
    merging &= solid[one] & solid[other] & (parent[one] != other) & (parent[other] != one)
    source, target = np.r_[parent[child], other[merging]], np.r_[child, joint[merging]]

    largest = np.zeros(len(ones), int)
    np.maximum.at(largest, source, size[target])
    branch = solid[source] & solid[target] & (2 * size[target] >= largest[source])
    splits = branch & (np.bincount(source, branch, len(ones))[source] > 1)
    shared = words[source].multiply(words[target]).tocsr()
    return pd.DataFrame(
        {
            "source": source,
            "target": target,
            "kind": np.select([np.isin(target, joint[merging]), splits], ["merges", "splits"], "follows"),
            "similarity": shared.sum(axis=1).astype(float).round(3),
            "shared": joined_labels(top_columns(shared, 5), events.instances.network.nodes["K"], " "),
        }
    ).sort_values(["target", "source"], ignore_index=True)


def _candidates(stories: np.ndarray, scores: np.ndarray, onsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of an event and a later one of its story that might follow it."""
    order = np.lexsort((onsets, stories))
    position = np.argsort(order)
    pairs = []
    for back in range(1, RECENT + 1):
        same = stories[order[:-back]] == stories[order[back:]]
        pairs.append((order[:-back][same], order[back:][same]))
    rank, starts = places_in_group(stories, scores), offsets(np.bincount(stories))
    by_rank = np.argsort(starts[stories] + rank)
    for place in range(LEADING):
        target = np.flatnonzero(np.diff(starts)[stories] > place)
        source = by_rank[starts[stories[target]] + place]
        earlier = position[source] < position[target] - RECENT
        pairs.append((source[earlier], target[earlier]))
    source, target = map(np.concatenate, zip(*pairs, strict=True))
    return source, target
