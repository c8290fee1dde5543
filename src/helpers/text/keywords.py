"""Keywords: the stems of the words and hashtags that carry meaning."""

import numpy as np
import pandas as pd
import Stemmer
from scipy.sparse import csr_array

from helpers.arrays import firsts
from helpers.text.stopwords import STOP_WORDS
from helpers.text.tokens import HAN, MENTION, Tokens


def keyword_stems(tokens: Tokens) -> list[str | None]:
    """The keyword that each form stands for, or None. The stemmer is English and leaves other scripts alone.

    >>> from helpers.text.tokens import tokenize
    >>> keyword_stems(tokenize(["The #Floods, @ana"]))
    [None, 'flood', None, None]
    """
    stem = Stemmer.Stemmer("english", 0).stemWord
    return [stem(word) if meant else None for word, meant in zip(tokens.words, _meaningful(tokens), strict=True)]


def has_keywords(tokens: Tokens) -> np.ndarray:
    """For each post, whether it is more than links, mentions, emoji and stop words."""
    return np.bincount(tokens.posts[np.array(_meaningful(tokens), bool)[tokens.ids]], minlength=len(tokens)) > 0


def _meaningful(tokens: Tokens) -> list[bool]:
    return [
        kind < MENTION and word not in STOP_WORDS and (len(word) > 1 or word.isdigit() or bool(HAN.match(word)))
        for word, kind in zip(tokens.words, tokens.kinds.tolist(), strict=True)
    ]


def keyword_matrix(tokens: Tokens) -> tuple[csr_array, pd.DataFrame]:
    """Binary posts x keywords matrix, and each keyword's `name` (its stem) and `label` (its commonest spelling)."""
    stems = keyword_stems(tokens)
    matrix, names = tokens.matrix(stems)
    column = pd.Index(names, object).get_indexer(pd.Index(stems, object))
    word, words = pd.factorize(np.array(tokens.words, object), sort=True)
    uses = np.bincount(word[tokens.ids], minlength=len(words))[word]
    order = np.lexsort((word, -uses))
    order = order[column[order] >= 0]
    labels = words[word[order[firsts(column[order])]]]
    return matrix, pd.DataFrame({"name": pd.array(names, dtype="str"), "label": pd.array(labels, dtype="str")})
