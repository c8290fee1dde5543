"""Keywords: the stems of the words and hashtags that carry meaning."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import Stemmer

from helpers.core.arrays import firsts
from helpers.text.stopwords import OTHER_STOP_WORDS, STOP_WORDS
from helpers.text.tokenizer import HAN
from helpers.text.tokens import MENTION, Coded, Tokens, per_form

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@per_form
def keyword_codes(tokens: Tokens) -> Coded:
    """The keyword that each form stands for. The stemmer is English and leaves other scripts alone.

    >>> from helpers.text.tokenizer import tokenize
    >>> tokens = tokenize(["The #Floods, @ana"])
    >>> codes, stems = keyword_codes(tokens)
    >>> codes[tokens.ids].tolist(), stems.tolist()
    ([-1, 0, -1, -1], ['flood'])
    """
    word, words = tokens.spellings.take(meant := _meaningful(tokens))
    stem, stems = Coded.of(Stemmer.Stemmer("english", 0).stemWords(words.to_pylist()))
    codes = np.full(len(meant), -1, np.int32)
    codes[meant] = stem[word]
    return Coded(codes, stems)


def has_keywords(tokens: Tokens) -> np.ndarray:
    """For each post, whether it is more than links, mentions, emoji and stop words."""
    return np.bincount(tokens.posts[_meaningful(tokens)[tokens.ids]], minlength=len(tokens)) > 0


@per_form
def _meaningful(tokens: Tokens) -> np.ndarray:
    stopped = tokens.words_in(STOP_WORDS) | (tokens.words_in(OTHER_STOP_WORDS) & ~tokens.forms_like("^#?[A-Z]+$"))
    stopped = stopped | tokens.words_in(tokens.rules.stop_words)
    letter = tokens.forms_like(r"^#?\PN(?:'[sS])?$") & ~tokens.forms_like(HAN)
    return (tokens.kinds < MENTION) & ~stopped & ~letter


def keyword_matrix(tokens: Tokens) -> tuple[csr_array, pd.DataFrame]:
    """Binary posts x keywords matrix, and each keyword's `name` (its stem) and `label` (its commonest spelling)."""
    (columns, names), (word, words) = keyword_codes(tokens), tokens.spellings
    meant = np.flatnonzero(columns >= 0)
    column, word = columns[meant], word[meant]
    uses = np.bincount(word, np.bincount(tokens.ids, minlength=len(columns))[meant])[word]
    order = np.lexsort((word, -uses))
    labels = words.take(word[order[firsts(column[order])]])
    return tokens.matrix(columns, len(names)), pa.table({"name": names, "label": labels}).to_pandas()
