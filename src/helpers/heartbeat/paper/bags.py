"""The paper's preprocessing (§3.3)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from helpers.core.arrays import firsts, offsets
from helpers.heartbeat.bags import EAST_ASIAN_WORD, Bags, bag
from helpers.text.copies import copy_groups
from helpers.text.keywords import is_stop_word
from helpers.text.rules import DEFAULT_RULES, TextRules
from helpers.text.tokenizer import tokenize_distinct
from helpers.text.tokens import Coded, Tokens


def paper_bags(texts: pd.Series | Sequence[str], rules: TextRules = DEFAULT_RULES) -> Bags:
    """A row for each post, in lower case, without stop words and words of under three letters. A duplicate's is empty.

    >>> bags = paper_bags(["GOAL by #Drogba, 2-0!", "RT @cfc: goal by Drogba 2-0"])
    >>> bags.names[bags.ids].tolist(), bags.indptr.tolist()
    (['goal', 'drogba'], [0, 2, 2])
    """
    return bags_of(*tokenize_distinct(texts, rules))


def bags_of(numbers: np.ndarray, tokens: Tokens) -> Bags:
    """`paper_bags`, given the number of each post's text and the tokens of those texts."""
    originals = firsts(copy_groups(tokens))
    kept = tokens.words_like(rf"([\pL\pM\pN].*){{3}}|{EAST_ASIAN_WORD}") & ~is_stop_word(tokens)
    codes, words = Coded.of(pc.if_else(kept, tokens.words, None))
    bags = bag(tokens.take(originals), codes, np.asarray(words))
    lengths = np.zeros(len(numbers), np.int64)
    lengths[firsts(numbers)[originals]] = np.diff(bags.indptr)
    return replace(bags, indptr=offsets(lengths))
