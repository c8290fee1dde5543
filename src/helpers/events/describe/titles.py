"""The post that gives a group its title, and the earliest that tells the same."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.events.describe.groups import Groups

TITLE_LENGTH = 120
SENTENCE = 8  # keywords: up to so many, a longer post is a better title
CLUTTER = 0.5  # a title's merit is divided by 1 + this x its post's clutter
TELLS_IT = 0.6  # the source has at least this share of the agreement that the title's post has with the group

_HANDLE = r"@[\pL\pN_]+(?:[.@-][\pL\pN_]+)*"
_HASHTAG = r"#[\pL\pM\pN_]+"
_CLEANING = (  # a pattern, and what is put in its place
    (r"(?i)(?:https?:|www\.|pic\.twitter\.com/)[!-~]*…?", " "),
    (rf"(?i)\(via {_HANDLE}\)|(?:\b(?:RT|MT|via|cc):? *|\B){_HANDLE}[:：]?", " "),
    (rf"([.!?:…)])(?:\s+{_HASHTAG})+\s*$", r"\1"),  # hashtags after the last sentence
    (rf"({_HASHTAG})(?:(?:\s+{_HASHTAG}){{2,}}|\s+{_HASHTAG}\s*$)", r"\1"),  # the first may belong to the sentence
)


def leading_voices(groups: Groups, weights: np.ndarray, begun: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each group's voice for its title, and its source.

    `weights` favours the informative voices early in the burst, and `begun` marks those from the onset on.
    The title's voice shares most with the voices so weighted. It is abusive only if all are.
    """
    style = groups.instances.style
    agreement = groups.agreement(groups.pooled(groups.words, weights))
    length = np.sqrt(groups.of_instances(np.minimum(np.diff(groups.words.indptr), SENTENCE)))
    merit = agreement**2 * length * weights / (1 + CLUTTER * groups.of_instances(style.clutter))
    title = groups.best(np.where(groups.of_instances(style.abusive), -1 / (1 + merit), merit))
    tells = agreement >= TELLS_IT * agreement[title][groups.of_voice]
    return title, groups.best(begun * (1.0 + tells))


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
