"""What the default method reads from posts: their keywords, how prominent each is, and which posts are copies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.arrays import owners
from helpers.heartbeat.bags import CAPITALISED, EAST_ASIAN_WORD, Bags, bag, distinct_texts, matches
from helpers.text.copies import is_retweet
from helpers.text.keywords import keyword_stems
from helpers.text.tokens import HASHTAG

_OPENING = 6  # keywords by which copies are known: a retweet may be cut off, and spam varies its tail


@dataclass(frozen=True, eq=False)
class Mentions:
    """A mention is a keyword in a text: an item of `bags.ids`. Nothing here depends on any text but its own.

    Words and copies go by hashes, which are the same in every batch of a live stream.
    """

    bags: Bags  # a row for each distinct text, of stems
    texts: np.ndarray  # (posts,) the post's row
    copy_keys: np.ndarray  # (texts,)
    retweet: np.ndarray  # (texts,)
    word_keys: np.ndarray  # (words,)
    slight: np.ndarray  # (words,) a number or an abbreviation
    hashtag: np.ndarray  # (mentions,)
    forename: np.ndarray  # (mentions,) capitalised, and so is the next word
    spelling: np.ndarray  # (mentions,) index into `spellings`
    spellings: np.ndarray  # sorted words in lower case


def read_mentions(texts: pd.Series | Sequence[str]) -> Mentions:
    numbers, tokens = distinct_texts(texts)
    stems = keyword_stems(tokens)
    bags = bag(tokens, stems)
    forms, rows = tokens.ids[bags.places], owners(bags.indptr)

    word_keys = pd.util.hash_array(bags.names, categorize=False)
    opening = np.arange(len(rows)) - bags.indptr[rows] < _OPENING
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(word_keys[bags.ids] * opening)])  # wraps, as a hash may

    capital = matches(tokens.forms, CAPITALISED)[forms]
    forename = np.zeros(len(forms), bool)
    forename[:-1] = capital[:-1] & capital[1:] & (np.diff(bags.places) == 1) & (np.diff(rows) == 0)
    codes, spellings = pd.factorize(pd.array(tokens.words, dtype="str"), sort=True)
    return Mentions(
        bags=bags,
        texts=numbers,
        copy_keys=np.diff(sums[bags.indptr]),
        retweet=is_retweet(tokens),
        word_keys=word_keys,
        slight=~matches(bags.names, rf"^\PN..|{EAST_ASIAN_WORD}"),
        hashtag=tokens.kinds[forms] == HASHTAG,
        forename=forename,
        spelling=codes[forms],
        spellings=np.asarray(spellings, object),
    )
