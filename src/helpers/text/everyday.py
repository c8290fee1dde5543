"""How common each keyword is in everyday text, whatever the posts are about."""

import numpy as np
import pandas as pd

from helpers.text.keywords import keyword_codes, with_tag_words
from helpers.text.tokens import Tokens, per_form
from helpers.text.wordlists import COMMON, UNLISTED, listed_spellings, word_list


def everyday_frequency(tokens: Tokens) -> np.ndarray:
    """For each column of `keyword_matrix`, its share of the words of everyday text; 0 under one in a million.

    That is the sum over the keyword's spellings in these posts. A spelling that is used in several languages has the
    mean of its shares in them, by its uses.

    >>> from helpers.text.tokenizer import tokenize
    >>> everyday_frequency(tokenize(["The fire of Velmora"])).round(4).tolist()
    [0.0002, 0.0]
    """
    tokens = with_tag_words(tokens)
    (columns, names), (words, _) = keyword_codes(tokens), tokens.spellings
    uses = np.bincount(tokens.ids, minlength=len(columns))
    used = np.flatnonzero((columns >= 0) & (uses > 0))
    spelling = pd.factorize(words[used] * np.int64(len(names)) + columns[used])[0]
    weights = uses[used] / np.bincount(spelling, uses[used])[spelling]
    return np.bincount(columns[used], weights * form_frequency(tokens)[used], len(names))


@per_form
def form_frequency(tokens: Tokens) -> np.ndarray:
    """For each form that is a keyword, its own share of everyday text in its language.

    Of a language that few posts have, only the commonest words are looked up: a whole list takes long to read.
    """
    rarity = np.full(len(tokens.forms), np.inf)
    for language, forms, words in tokens.by_language(keyword_codes(tokens).codes >= 0):
        listed = word_list(language, UNLISTED if tokens.rules.is_usual(language) else COMMON)
        rarity[forms] = [listed.get(word, np.inf) for word in listed_spellings(words, language)]
    return 10 ** (-rarity / 100)
