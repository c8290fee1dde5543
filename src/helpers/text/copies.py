"""The one definition of a copy.

A post is a copy of another if it has the same words in the same order, whatever its case, punctuation, links and
mentions. So is a retweet that was cut off, if its opening words are those of exactly one other text. After a long
silence the same words are news again, unless they are a retweet.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.core.arrays import offsets, renumber
from helpers.text.keywords import has_keywords
from helpers.text.tokens import MENTION, Tokens

_RELAY_WORDS = frozenset({"rt", "mt", "via"})
_HEAD = 10  # opening words by which a retweet that was cut off is matched to its original


class CopyKeys(NamedTuple):
    """All that tells whether posts are copies, with an item for each. The hashes change only with `TEXT_VERSION`."""

    whole: np.ndarray  # hash of its words in their order
    head: np.ndarray  # hash of its opening words, or 0 if it has no more than those
    cut: np.ndarray  # whether it is a retweet that was cut off after them
    retweet: np.ndarray
    worded: np.ndarray  # whether it has a keyword

    @property
    def opening(self) -> np.ndarray:
        """A key that a post shares with all its copies, and with the posts that differ only after the opening words."""
        return np.where(self.head != 0, self.head, self.whole)


def is_retweet(tokens: Tokens) -> np.ndarray:
    """Whether each post starts with `RT @name`."""
    found = np.diff(tokens.indptr) >= 2
    starts = tokens.indptr[:-1][found]
    marks = tokens.words_like("^rt$")
    found[found] = marks[tokens.ids[starts]] & (tokens.kinds[tokens.ids[starts + 1]] == MENTION)
    return found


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

    long, retweet = np.flatnonzero(lengths > _HEAD), is_retweet(tokens)
    heads, cut = np.zeros_like(keys), np.zeros(len(keys), bool)
    heads[long] = sums[starts[long] + _HEAD] - sums[starts[long]]
    ellipsis = tokens.words_like(r"^\.\.\.$")
    cut[long] = retweet[long] & ellipsis[tokens.ids[tokens.indptr[long + 1] - 1]]
    return CopyKeys(keys.view(np.int64), heads.view(np.int64), cut, retweet, has_keywords(tokens))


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
    """A number for each post, which it shares with its copies at any time.

    >>> from helpers.text.tokenizer import tokenize
    >>> copy_groups(tokenize(["Dam breaks", "Breaks dam", "RT @ana: dam breaks! http://t.co/x"])).tolist()
    [0, 1, 0]
    """
    return renumber(completed(copy_keys(tokens)))


def still_a_copy(silence: np.ndarray, retweet: np.ndarray, horizon: float) -> np.ndarray:
    """The same words after a silence longer than `horizon` seconds are news again, unless they are a retweet."""
    return retweet | (silence <= horizon)


def fold_copies(keys: CopyKeys, times: np.ndarray, horizon: float = np.inf) -> np.ndarray:
    """Each post's instance, numbered in order of first post, or -1 for a post without a keyword.

    An instance is a post with its copies. `times` and `horizon` are in seconds, and posts come in order of time. To
    fold new posts into earlier instances, put those first, each with the time of its latest copy.

    >>> from helpers.text.tokenizer import tokenize
    >>> keys = copy_keys(tokenize(["Dam breaks", "dam breaks!", "the", "RT @ana: Dam breaks", "Dam breaks"]))
    >>> fold_copies(keys, np.array([0, 5, 6, 50, 99]), horizon=10).tolist()
    [0, 0, -1, 0, 1]
    """
    worded = np.flatnonzero(keys.worded)
    groups = renumber(completed(keys)[worded])
    order = np.argsort(groups, kind="stable")
    rows = worded[order]
    copy = still_a_copy(np.diff(times[rows], prepend=np.inf), keys.retweet[rows], horizon)
    groups[order] = np.cumsum((np.diff(groups[order], prepend=-1) > 0) | ~copy)
    instances = np.full(len(times), -1)
    instances[worded] = renumber(groups)
    return instances
