"""Keywords: the stems of the words and hashtags that carry meaning."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from helpers.core.arrays import firsts
from helpers.text.stems import korean_stems, stem_words
from helpers.text.stopwords import PLATFORM_WORDS, stop_words
from helpers.text.tokens import MENTION, Coded, Tokens, per_form

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_JAPANESE_ENDING = r"^[\p{Hiragana}ー]+$"  # hiragana alone spells particles and the endings of verbs


@per_form
def keyword_codes(tokens: Tokens) -> Coded:
    """The keyword that each form stands for.

    >>> from helpers.text.tokenizer import tokenize
    >>> tokens = tokenize(["The #Floods, @ana"])
    >>> codes, stems = keyword_codes(tokens)
    >>> codes[tokens.ids].tolist(), stems.tolist()
    ([-1, 0, -1, -1], ['flood'])
    """
    meant = _meaningful(tokens)
    stems = np.full(len(meant), None, object)
    for language, forms, words in tokens.by_language(meant):
        stems[forms] = stem_words(words, language)
    return Coded.of(stems)


def has_keywords(tokens: Tokens) -> np.ndarray:
    """For each post, whether it is more than links, mentions, emoji and stop words."""
    return np.bincount(tokens.posts[_meaningful(tokens)[tokens.ids]], minlength=len(tokens)) > 0


@per_form
def is_stop_word(tokens: Tokens) -> np.ndarray:
    """For each form, whether it is a stop word of its language or of the user's."""
    stopped = tokens.words_in(tokens.rules.stop_words) | tokens.words_in(PLATFORM_WORDS)
    stopped |= tokens.forms_like(_JAPANESE_ENDING)
    for language, forms, words in tokens.by_language(tokens.kinds < MENTION):
        listed = stop_words(language)
        plain = korean_stems(words) if language == "ko" else [word.casefold() for word in words]
        stopped[forms] |= np.array([word in listed for word in plain])
    return stopped


@per_form
def _meaningful(tokens: Tokens) -> np.ndarray:
    letter = tokens.forms_like(r"^#?\PN(?:'[sS])?$") & ~tokens.forms_like(r"[\p{Han}\p{Hangul}]")
    return (tokens.kinds < MENTION) & ~is_stop_word(tokens) & ~letter


def keyword_matrix(tokens: Tokens) -> tuple[csr_array, pd.DataFrame]:
    """Binary posts x keywords matrix, and each keyword's `name` (its stem) and `label` (its commonest spelling)."""
    (columns, names), (word, words) = keyword_codes(tokens), tokens.spellings
    meant = np.flatnonzero(columns >= 0)
    column, word = columns[meant], word[meant]
    uses = np.bincount(word, np.bincount(tokens.ids, minlength=len(columns))[meant])[word]
    order = np.lexsort((word, -uses))
    labels = words.take(word[order[firsts(column[order])]])
    return tokens.matrix(columns, len(names)), pa.table({"name": names, "label": labels}).to_pandas()
