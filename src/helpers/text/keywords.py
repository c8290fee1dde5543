"""Keywords: the stems of the words and hashtags that carry meaning."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.arrays import firsts, offsets
from helpers.text.languages import LANGUAGES
from helpers.text.stems import korean_stems, stem_words
from helpers.text.stopwords import PLATFORM_WORDS, STOP_WORDS, stop_words
from helpers.text.tokens import HASHTAG, MENTION, Coded, Tokens, per_form
from helpers.text.wordlists import listed_spellings

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_JAPANESE_ENDING = r"^[\p{Hiragana}ー]+$"  # hiragana alone spells particles and the endings of verbs
# Where the words of a hashtag meet: #BBCvsITV, #ElmFire, #BBCNews, #elm_fire, #Elm2024.
_JOINTS = {
    r"(\p{Lu}{2})(\p{Ll}{1,2}\p{Lu}{2})": r"\1 \2",
    r"(\p{Ll})(\p{Lu})": r"\1 \2",
    r"(\p{Lu})(\p{Lu}\p{Ll})": r"\1 \2",
    r"[_\pN]+": " ",
}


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
        stems[forms] = stem_words(words, language, usual=tokens.rules.is_usual(language))
    return Coded.of(stems)


def has_keywords(tokens: Tokens) -> np.ndarray:
    """For each post, whether it is more than links, mentions, emoji and stop words."""
    return np.bincount(tokens.posts[_meaningful(tokens)[tokens.ids]], minlength=len(tokens)) > 0


@per_form
def is_stop_word(tokens: Tokens) -> np.ndarray:
    """For each form, whether it is a stop word of its language or of the user's."""
    stopped = tokens.words_in(tokens.rules.stop_words) | tokens.words_in(PLATFORM_WORDS)
    stopped |= tokens.forms_like(_JAPANESE_ENDING)
    english = tokens.form_languages == LANGUAGES.index("en")
    stopped |= english & tokens.words_in(STOP_WORDS)
    for language, forms, words in tokens.by_language((tokens.kinds < MENTION) & ~english):
        listed = stop_words(language)
        plain = korean_stems(words) if language == "ko" else listed_spellings(words, language)
        stopped[forms] |= np.array([word in listed for word in plain])
    return stopped


@per_form
def _meaningful(tokens: Tokens) -> np.ndarray:
    letter = tokens.forms_like(r"^#?\PN(?:'[sS])?$") & ~tokens.forms_like(r"[\p{Han}\p{Hangul}]")
    return (tokens.kinds < MENTION) & ~is_stop_word(tokens) & ~letter


def with_tag_words(tokens: Tokens) -> Tokens:
    """The same posts, in which each hashtag is followed by the words that its capitals and underscores show.

    >>> from helpers.text.tokenizer import tokenize
    >>> tokens = with_tag_words(tokenize(["#PrayForElm #elm_fire2024 #ELMvsOAK"]))
    >>> tokens.words.take(tokens.ids).tolist()
    ['prayforelm', 'pray', 'for', 'elm', 'elm_fire2024', 'elm', 'fire', 'elmvsoak', 'elm', 'vs', 'oak']
    """
    by_form = _forms_with_words(tokens)
    by_token = (by_form.trimmed() if tokens.origin else by_form).take(tokens.ids)
    return replace(by_token, indptr=by_token.indptr[tokens.indptr], post_languages=tokens.post_languages)


@per_form
def _forms_with_words(tokens: Tokens) -> Tokens:
    """A row for each form: itself, and then its words if it is a hashtag of several."""
    tags = np.flatnonzero((tokens.kinds == HASHTAG) & _meaningful(tokens) & tokens.forms_like("|".join(_JOINTS)))
    spaced = tokens.forms.take(tags)
    for joint, parted in _JOINTS.items():
        spaced = pc.replace_substring_regex(spaced, joint, parted)
    words = pc.ascii_split_whitespace(pc.ascii_trim(spaced, "# "))
    written = np.asarray(pc.binary_length(words.flatten())) > 0
    owners = np.r_[np.arange(len(tokens.forms)), tags[np.asarray(words.value_parent_indices())][written]]
    forms = pa.concat_arrays([tokens.forms, words.flatten().filter(written)])
    indptr, ids = offsets(np.bincount(owners)), np.argsort(owners, kind="stable").astype(np.int32)
    return Tokens(indptr, ids, forms, tokens.form_languages[owners], tokens.form_languages, tokens.rules)


def keyword_matrix(tokens: Tokens) -> tuple[csr_array, pd.DataFrame]:
    """Binary posts x keywords matrix, and each keyword's `name` (its stem) and `label` (its commonest spelling).

    A post has the keywords of its words, of its hashtags and of the words within those.
    """
    tokens = with_tag_words(tokens)
    (columns, names), (word, words) = keyword_codes(tokens), tokens.spellings
    meant = np.flatnonzero(columns >= 0)
    column, word = columns[meant], word[meant]
    uses = np.bincount(word, np.bincount(tokens.ids, minlength=len(columns))[meant])[word]
    order = np.lexsort((word, -uses))
    labels = words.take(word[order[firsts(column[order])]])
    return tokens.matrix(columns, len(names)), pa.table({"name": names, "label": labels}).to_pandas()
