"""Keywords: the stems of the words and hashtags that carry meaning."""

import Stemmer

from helpers.text.stopwords import STOP_WORDS
from helpers.text.tokens import HAN, MENTION, Tokens


def keyword_stems(tokens: Tokens) -> list[str | None]:
    """The keyword that each form stands for, or None. The stemmer is English and leaves other scripts alone.

    >>> from helpers.text.tokens import tokenize
    >>> keyword_stems(tokenize(["The #Floods, @ana"]))
    [None, 'flood', None, None]
    """
    stem = Stemmer.Stemmer("english", 0).stemWord
    return [
        stem(word)
        if kind < MENTION and word not in STOP_WORDS and (len(word) > 1 or word.isdigit() or HAN.match(word))
        else None
        for word, kind in zip(tokens.words, tokens.kinds.tolist(), strict=True)
    ]
