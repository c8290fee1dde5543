"""Which post makes a good title, and the title that it makes."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.text.style import Style

TITLE_LENGTH = 120
SENTENCE = 10  # keywords, beyond which a longer post is a worse title
CLUTTER = 0.5  # a title's merit is divided by 1 + this x its post's clutter
UNINFORMATIVE = 0.2  # added to a post's probability of being informative, so that every post counts

_HANDLE = r"@[\pL\pN_]+(?:[.@-][\pL\pN_]+)*"
_HASHTAG = r"#[\pL\pM\pN_]+"
_CLEANING = (  # a pattern, and what is put in its place
    (r"(?i)(?:https?:|www\.|pic\.twitter\.com/)[!-~]*…?", " "),
    (rf"(?i)\(via {_HANDLE}\)|(?:\b(?:RT|MT|via|cc):? *|\B){_HANDLE}[:：]?", " "),
    (rf"([.!?:…)])(?:\s+{_HASHTAG})+\s*$", r"\1"),  # hashtags after the last sentence
    (rf"({_HASHTAG})(?:(?:\s+{_HASHTAG}){{2,}}|\s+{_HASHTAG}\s*$)", r"\1"),  # the first may belong to the sentence
)


def title_merit(told: np.ndarray, keywords: np.ndarray, style: Style, early: np.ndarray | float = 1.0) -> np.ndarray:
    """For each post, given how much of the subject it tells, its number of keywords, and how early it came.

    An abusive post has less merit than any other.
    """
    merit = told**2 * early * (style.telling + UNINFORMATIVE)
    merit /= np.maximum(keywords / SENTENCE, 1) * (1 + CLUTTER * style.clutter)
    return np.where(style.abusive, -1 / (1 + merit), merit)


def titles(texts: pd.api.extensions.ExtensionArray) -> pd.Series:
    """Texts on one line, without links, handles or heaps of hashtags, and cut between words.

    >>> titles(pd.array(["RT @ana: Dam breaks at #Elm, via @bo http://t.co/x #flood #help"], "str")).tolist()
    ['Dam breaks at #Elm, #flood']
    """
    plain = pa.array(texts, pa.string())
    for pattern, replacement in _CLEANING:
        plain = pc.replace_substring_regex(plain, pattern, replacement)
    plain = pc.utf8_trim(pc.binary_join(pc.utf8_split_whitespace(plain), " "), " -:|,")
    shown = pd.Series(plain, dtype="str").mask(lambda title: title == "", pd.Series(texts))
    long = shown.str.len() > TITLE_LENGTH
    shown[long] = shown[long].str.slice(0, TITLE_LENGTH).str.replace(r" \S{0,20}$", "", regex=True) + "…"
    return shown
