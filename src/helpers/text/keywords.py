"""Keywords: the stems of the words and hashtags that carry meaning."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import Stemmer

from helpers.arrays import firsts
from helpers.text.stopwords import OTHER_STOP_WORDS, STOP_WORDS
from helpers.text.tokens import HAN, MENTION, Tokens, per_form

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@per_form
def keyword_stems(tokens: Tokens) -> list[str | None]:
    """The keyword that each form stands for, or None. The stemmer is English and leaves other scripts alone.

    >>> from helpers.text.tokens import tokenize
    >>> keyword_stems(tokenize(["The #Floods, @ana"]))
    [None, 'flood', None, None]
    """
    stem = Stemmer.Stemmer("english", 0).stemWord
    return [
        stem(word) if meant else None for word, meant in zip(tokens.words, _meaningful(tokens).tolist(), strict=True)
    ]


def has_keywords(tokens: Tokens) -> np.ndarray:
    """For each post, whether it is more than links, mentions, emoji and stop words."""
    return np.bincount(tokens.posts[_meaningful(tokens)[tokens.ids]], minlength=len(tokens)) > 0


@per_form
def _meaningful(tokens: Tokens) -> np.ndarray:
    stopped = tokens.words_in(STOP_WORDS) | (tokens.words_in(OTHER_STOP_WORDS) & ~tokens.forms_like("^#?[A-Z]+$"))
    letter = tokens.forms_like(r"^#?\PN(?:'[sS])?$") & ~tokens.forms_like(HAN)
    return (tokens.kinds < MENTION) & ~stopped & ~letter


def keyword_matrix(tokens: Tokens) -> tuple[csr_array, pd.DataFrame]:
    """Binary posts x keywords matrix, and each keyword's `name` (its stem) and `label` (its commonest spelling)."""
    matrix, names = tokens.matrix(stems := keyword_stems(tokens))
    meant = np.flatnonzero(_meaningful(tokens))
    column = pd.Index(names, "str").get_indexer(pd.array(stems, dtype="str")[meant])
    word, words = pd.factorize(pd.array(tokens.words, dtype="str")[meant], sort=True)
    uses = np.bincount(word, np.bincount(tokens.ids, minlength=len(stems))[meant])[word]
    order = np.lexsort((word, -uses))
    return matrix, pd.DataFrame(
        {"name": pd.array(names, dtype="str"), "label": words[word[order[firsts(column[order])]]]}
    )
