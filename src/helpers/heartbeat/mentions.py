"""What the default method reads from posts: their keywords, how prominent each is, and which posts are copies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.core.arrays import firsts, owners
from helpers.heartbeat.bags import CAPITALISED, EAST_ASIAN_WORD, Bags, bag
from helpers.text.copies import is_retweet
from helpers.text.keywords import keyword_codes
from helpers.text.tokenizer import tokenize_distinct
from helpers.text.tokens import HASHTAG, Tokens

_OPENING = 6  # keywords by which copies are known: a retweet may be cut off, and spam varies its tail
# Words that rise with any news and tell none of it. They go by spelling: "finally" and "final" share a stem.
_CHATTER_TEXT = """
absolutely actually amazing awesome bad beautiful believe best better brilliant came come comes coming crap crazy damn
definitely dude feel finally fuck fucking go god goes going good gosh great guy guys happy hate hell hey holy hope
incredible know like literally look looking looks love made make makes making man maybe need needs never nice omfg one
please pretty right said say says see seen seriously shit sure thank thanks thing things think three totally two
unbelievable want wants way well went whoa woo wow wtf yay yes
"""
_CHATTER = frozenset(_CHATTER_TEXT.split())


@dataclass(frozen=True, eq=False)
class Mentions:
    """A mention is a keyword in a text: an item of `bags.ids`. Nothing here depends on any text but its own.

    Words and copies go by hashes, which are the same in every batch of a live stream.
    """

    bags: Bags  # a row for each distinct text, of stems
    texts: np.ndarray  # (posts,) the post's row
    copy_keys: np.ndarray  # (texts,)
    retweet: np.ndarray  # (texts,)
    word_keys: np.ndarray  # (words,) sorted
    slight: np.ndarray  # (mentions,) a number, an abbreviation or chatter
    hashtag: np.ndarray  # (mentions,)
    forename: np.ndarray  # (mentions,) capitalised, and so is the next word
    spelling: np.ndarray  # (mentions,) index into `spellings`
    spellings: np.ndarray  # sorted words in lower case


def read_mentions(texts: pd.Series | Sequence[str]) -> Mentions:
    return mentions_in(*tokenize_distinct(texts))


def mentions_in(numbers: np.ndarray, tokens: Tokens) -> Mentions:
    """The mentions of posts, given the number of each one's text and the tokens of those texts."""
    stem, stems = keyword_codes(tokens)
    # Words are numbered in the order of their keys, which is the order in which a `Memory` is quickest to search.
    names = np.asarray(stems)
    word_keys, number = np.unique(pd.util.hash_array(names, categorize=False), return_inverse=True)
    bags = bag(tokens, np.append(number, -1)[stem], names[firsts(number)])
    forms, rows = tokens.ids.take(bags.places).astype(np.intp), owners(bags.indptr)
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(word_keys[bags.ids])])  # wraps, as a hash may
    starts = bags.indptr[:-1]

    capital = tokens.forms_like(CAPITALISED)[forms]
    forename = np.zeros(len(forms), bool)
    forename[:-1] = capital[:-1] & capital[1:] & (np.diff(bags.places) == 1) & (np.diff(rows) == 0)
    spelling, spellings = tokens.spellings
    slight = ~tokens.words_like(rf"^\PN..|{EAST_ASIAN_WORD}") | tokens.words_in(_CHATTER)
    return Mentions(
        bags=bags,
        texts=numbers,
        copy_keys=sums[np.minimum(starts + _OPENING, bags.indptr[1:])] - sums[starts],
        retweet=is_retweet(tokens),
        word_keys=word_keys,
        slight=slight[forms],
        hashtag=(tokens.kinds == HASHTAG)[forms],
        forename=forename,
        spelling=spelling[forms],
        spellings=np.asarray(spellings),
    )
