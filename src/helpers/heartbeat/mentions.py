"""What the default method reads from posts: their keywords, how prominent each is, and which posts are copies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.core.arrays import firsts, owners
from helpers.heartbeat.bags import CAPITALISED, EAST_ASIAN_WORD, Bags, bag
from helpers.text.copies import CopyKeys, copy_keys
from helpers.text.keywords import keyword_codes
from helpers.text.rules import DEFAULT_RULES, TextRules
from helpers.text.style import telling
from helpers.text.tokenizer import tokenize_distinct
from helpers.text.tokens import HASHTAG, Tokens


@dataclass(frozen=True, eq=False)
class Mentions:
    """A mention is a keyword in a text: an item of `bags.ids`. Nothing here depends on any text but its own.

    Words and copies go by hashes, which are the same in every batch of a live stream.
    """

    bags: Bags  # a row for each distinct text, of stems
    texts: np.ndarray  # (posts,) the post's row
    copies: CopyKeys  # (texts,)
    telling: np.ndarray  # (texts,) the probability of being informative
    word_keys: np.ndarray  # (words,) sorted
    slight: np.ndarray  # (mentions,) a number, or a word of one or two letters
    hashtag: np.ndarray  # (mentions,)
    forename: np.ndarray  # (mentions,) capitalised, and so is the next word
    spelling: np.ndarray  # (mentions,) index into `spellings`
    spellings: np.ndarray  # sorted words in lower case


def read_mentions(texts: pd.Series | Sequence[str], rules: TextRules = DEFAULT_RULES) -> Mentions:
    """What `Tracker.advance` takes, for these texts."""
    return mentions_in(*tokenize_distinct(texts, rules))


def mentions_in(numbers: np.ndarray, tokens: Tokens) -> Mentions:
    """The mentions of posts, given the number of each one's text and the tokens of those texts."""
    stem, stems = keyword_codes(tokens)
    # Words are numbered in the order of their keys, which is the order in which a `Memory` is quickest to search.
    names = np.asarray(stems)
    word_keys, number = np.unique(pd.util.hash_array(names, categorize=False), return_inverse=True)
    bags = bag(tokens, np.append(number, -1)[stem], names[firsts(number)])
    forms, rows = tokens.ids.take(bags.places).astype(np.intp), owners(bags.indptr)

    capital = tokens.forms_like(CAPITALISED)[forms]
    forename = np.zeros(len(forms), bool)
    forename[:-1] = capital[:-1] & capital[1:] & (np.diff(bags.places) == 1) & (np.diff(rows) == 0)
    spelling, spellings = tokens.spellings
    slight = ~tokens.words_like(rf"^\PN..|{EAST_ASIAN_WORD}")
    return Mentions(
        bags=bags,
        texts=numbers,
        copies=copy_keys(tokens),
        telling=telling(tokens),
        word_keys=word_keys,
        slight=slight[forms],
        hashtag=(tokens.kinds == HASHTAG)[forms],
        forename=forename,
        spelling=spelling[forms],
        spellings=np.asarray(spellings),
    )
