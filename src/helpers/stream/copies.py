"""Fold a slice's posts into instances: each distinct text once, by the rules of `find_instances`."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.core.arrays import firsts, renumber
from helpers.stream.store import Store
from helpers.text.copies import completed, copy_keys, is_retweet, still_a_copy
from helpers.text.keywords import has_keywords
from helpers.text.tokens import Tokens


class Folded(NamedTuple):
    instance: np.ndarray  # for each post: a stored one, or a new one
    heads: np.ndarray  # for each new instance, as the rest: its earliest post
    worded: np.ndarray  # whether it has a keyword
    whole: np.ndarray  # its copy keys
    head: np.ndarray


def fold(store: Store, tokens: Tokens, times: np.ndarray, horizon: float) -> Folded:
    """`horizon` is that of `still_a_copy`."""
    worded, keys = has_keywords(tokens), copy_keys(tokens)
    whole = completed(keys)
    instance, last = np.zeros(len(whole), np.int64), np.zeros(len(whole))
    for row, known, seen in store.among(
        "SELECT key, max(instance), last FROM {keys} CROSS JOIN instances ON whole = value GROUP BY key", whole
    ):
        instance[row], last[row] = known, seen
    cut = np.flatnonzero(keys.cut)
    for key, known in store.among(
        """SELECT key, max(instance) FROM {keys} CROSS JOIN instances ON head = value AND head != 0
        GROUP BY key HAVING count(DISTINCT whole) = 1""",
        keys.head[cut],
    ):
        instance[cut[key]] = known
    instance *= worded & still_a_copy(times - last, is_retweet(tokens), horizon)

    new = np.flatnonzero(instance == 0)
    copies = renumber(np.where(worded[new], renumber(whole[new]), -1 - new))
    instance[new] = store.value("SELECT coalesce(max(instance), 0) + 1 FROM instances") + copies
    heads = new[firsts(copies)]
    return Folded(instance, heads, worded[heads], whole[heads], (keys.head * (worded & ~keys.cut))[heads])


def save(
    store: Store, folded: Folded, seq: np.ndarray, times: np.ndarray, events: np.ndarray, stories: np.ndarray
) -> None:
    """Store the new instances under their events and stories, and each post under its instance."""
    instance, heads = folded.instance, folded.heads
    lots = pd.util.hash_array(instance[heads]).view(np.int64)
    whole = np.ma.masked_array(folded.whole, ~folded.worded)  # stored as null
    columns = [instance[heads], seq[heads], whole, folded.head, times[heads]]
    store.each("INSERT INTO instances VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *columns, events, stories, lots)
    repeats = np.delete(np.arange(len(seq)), heads)
    store.each("UPDATE instances SET last = max(last, ?) WHERE instance = ?", times[repeats], instance[repeats])
    store.each("UPDATE posts SET instance = ? WHERE seq = ?", instance, seq)
