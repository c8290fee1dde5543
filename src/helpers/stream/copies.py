"""Fold the posts of some slices into instances, by the batch's rules and without looking ahead."""

import numpy as np
import pandas as pd

from helpers.core.arrays import firsts, renumber
from helpers.stream.store.clustering import known_copies
from helpers.stream.store.database import StreamStore
from helpers.text.copies import CopyKeys, completed, fold_copies


def fold_posts(store: StreamStore, posts: pd.DataFrame, keys: CopyKeys, horizon: float, last: int) -> pd.DataFrame:
    """The posts with their `instance`, whether they are what `begins` it, and the keys that the store keeps.

    `posts` has each one's `slice` and `seconds`. New instances are numbered after `last`.
    """
    keys = keys._replace(head=keys.head * keys.worded, cut=keys.cut & keys.worded)
    known = known_copies(store, keys.whole, keys.head[keys.cut])
    count, no = len(known.instance), np.zeros(len(known.instance), bool)
    every = CopyKeys(*map(np.concatenate, zip(CopyKeys(known.whole, known.head, no, no, ~no), keys, strict=True)))
    whole = _completed_in_turn(every, np.r_[np.zeros(count), posts["slice"]])

    settled = every._replace(whole=whole, cut=np.zeros(len(whole), bool))
    folded = fold_copies(settled, np.r_[known.last, posts["seconds"]], horizon)
    folded = renumber(np.where(folded >= 0, folded, -1 - np.arange(len(folded))))  # the known ones come first
    begins = np.zeros(len(folded), bool)
    begins[firsts(folded)] = True
    numbers = np.r_[known.instance, last + 1 + np.arange(begins.sum() - count)]
    columns = {"instance": numbers[folded], "begins": begins, "whole": whole, "head": every.head * ~every.cut}
    return posts.assign(**{name: column[count:] for name, column in columns.items()}, worded=keys.worded)


def _completed_in_turn(keys: CopyKeys, slices: np.ndarray) -> np.ndarray:
    """As `completed`, where a retweet that was cut off meets only the originals of its own and earlier slices."""
    whole, near = keys.whole.copy(), np.flatnonzero(np.isin(keys.head, keys.head[keys.cut]))
    for number in np.unique(slices[keys.cut]):
        rows = near[slices[near] <= number]
        own = slices[rows] == number
        whole[rows[own]] = completed(CopyKeys(*(column[rows] for column in keys)))[own]
    return whole
