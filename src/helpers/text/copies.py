"""Which posts repeat another: retweets, and copies that differ only in case, punctuation, links and mentions."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.core.arrays import offsets, renumber
from helpers.text.tokens import MENTION, Tokens

_RELAY_WORDS = frozenset({"rt", "mt", "via"})
_HEAD = 10  # opening words by which a retweet that was cut off is matched to its original


def is_retweet(tokens: Tokens) -> np.ndarray:
    """Whether each post starts with `RT @name`."""
    found = np.diff(tokens.indptr) >= 2
    starts = tokens.indptr[:-1][found]
    marks = tokens.words_like("^rt$")
    found[found] = marks[tokens.ids[starts]] & (tokens.kinds[tokens.ids[starts + 1]] == MENTION)
    return found


def still_a_copy(silence: np.ndarray, retweet: np.ndarray, horizon: float) -> np.ndarray:
    """The same words after a silence longer than `horizon` seconds are news again, unless they are a retweet."""
    return retweet | (silence <= horizon)


class CopyKeys(NamedTuple):
    """For each post. Stream stores keep the hashes, so changing them takes a new store format."""

    whole: np.ndarray  # hash of its words in their order
    head: np.ndarray  # hash of its opening words, or 0 if it has no more than those
    cut: np.ndarray  # whether it is a retweet that was cut off after them


def copy_keys(tokens: Tokens) -> CopyKeys:
    counted = (tokens.kinds < MENTION) & ~tokens.words_in(_RELAY_WORDS)
    kept = counted[tokens.ids]
    lengths = np.bincount(tokens.posts[kept], minlength=len(tokens))
    starts = offsets(lengths)[:-1]
    place = np.arange(lengths.sum()) - np.repeat(starts, lengths)
    salts = pd.util.hash_array(np.arange(1, lengths.max(initial=0) + 1)) | np.uint64(1)
    hashes = tokens.word_hashes[tokens.ids[kept]] * salts[place]
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(hashes)])  # wraps around, as a hash may
    keys = sums[starts + lengths] - sums[starts]

    long = np.flatnonzero(lengths > _HEAD)
    heads, cut = np.zeros_like(keys), np.zeros(len(keys), bool)
    heads[long] = sums[starts[long] + _HEAD] - sums[starts[long]]
    ellipsis = tokens.words_like(r"^\.\.\.$")
    cut[long] = is_retweet(tokens)[long] & ellipsis[tokens.ids[tokens.indptr[long + 1] - 1]]
    return CopyKeys(keys.view(np.int64), heads.view(np.int64), cut)


def completed(keys: CopyKeys) -> np.ndarray:
    """`keys.whole`, except that a retweet that was cut off has its original's."""
    whole, intact = keys.whole.copy(), (keys.head != 0) & ~keys.cut
    if keys.cut.any():
        originals = pd.Series(whole[intact], keys.head[intact]).drop_duplicates()
        originals = originals[~originals.index.duplicated(keep=False)]  # an opening that two share proves nothing
        match = originals.index.get_indexer(keys.head[keys.cut])
        whole[np.flatnonzero(keys.cut)[match >= 0]] = originals.to_numpy()[match[match >= 0]]
    return whole


def copy_groups(tokens: Tokens) -> np.ndarray:
    """A number for each post, shared by the posts with the same words in the same order.

    >>> from helpers.text.tokenizer import tokenize
    >>> copy_groups(tokenize(["Dam breaks", "Breaks dam", "RT @ana: dam breaks! http://t.co/x"])).tolist()
    [0, 1, 0]
    """
    return renumber(completed(copy_keys(tokens)))
