"""How a post is written: whether it reads as a report, and whether it is abusive.

Both are learned from public labels by `helpers.evaluation.timeline.training`, which writes style.json.
"""

import json
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from helpers.text.copies import is_retweet
from helpers.text.tokens import BREAK, HASHTAG, MENTION, WORD, Tokens, per_form

MODEL_FILE = Path(__file__).with_name("style.json")
SHAPES = ("words", "numbers", "hashtags", "mentions", "reply", "capitals", "stretched", "pictures")
LONG_POST = 20  # words, beyond which more of them are no further evidence
HASHTAG_CLUTTER, BROKEN_CLUTTER = 0.2, 3.0  # in handles
_STRETCHED = "|".join(letter * 3 for letter in ascii_lowercase)


class StyleModel(NamedTuple):
    """A logistic model of "informative", and the words that mark abuse."""

    intercept: float
    shapes: dict[str, float]
    words: dict[str, float]
    abusive: list[str]


class Style(NamedTuple):
    """For each post."""

    telling: np.ndarray  # the probability that a reader would call it informative
    abusive: np.ndarray
    clutter: np.ndarray  # its handles and hashtags, and more if it is a reply or breaks off as long retweets do


@cache
def shipped_style() -> StyleModel:
    return StyleModel(**json.loads(MODEL_FILE.read_bytes()))


def read_style(tokens: Tokens) -> Style:
    """The style of each post. It depends on no other post.

    >>> from helpers.text.tokenizer import tokenize
    >>> style = read_style(tokenize(["Dam breaks near Elm, 40 homes flooded", "@ana omg I hope you are ok!!"]))
    >>> (style.telling > 0.5).tolist(), style.abusive.tolist()
    ([True, False], [False, False])
    """
    model = shipped_style()
    abusive = _per_post(tokens, tokens.words_in(frozenset(model.abusive)) & (tokens.kinds < MENTION)) > 0
    retweet, kinds = is_retweet(tokens), tokens.kinds
    broken = _opens(tokens, kinds == MENTION) | (retweet & _opens(tokens, tokens.words_like(r"^\.\.\.$"), last=True))
    clutter = _per_post(tokens, (kinds == MENTION) + HASHTAG_CLUTTER * (kinds == HASHTAG)) - retweet
    return Style(telling(tokens), abusive, clutter + BROKEN_CLUTTER * broken)


def telling(tokens: Tokens) -> np.ndarray:
    """For each post, the probability that a reader would call it informative."""
    model = shipped_style()
    logit = model.intercept + shape_features(tokens) @ np.array([model.shapes[name] for name in SHAPES])
    return 1 / (1 + np.exp(-logit - _per_post(tokens, _word_weights(tokens)) * word_scale(tokens)))


@per_form
def _word_weights(tokens: Tokens) -> np.ndarray:
    """For each form: above 0 if it marks a report, below 0 if it marks chatter, and 0 if nothing is known."""
    words = shipped_style().words
    places = pc.index_in(tokens.words, pa.array(list(words), pa.string())).fill_null(-1)
    return np.array([*words.values(), 0.0])[np.asarray(places)] * (tokens.kinds != MENTION)


def word_scale(tokens: Tokens) -> np.ndarray:
    """For each post, the factor on its words' weights that makes an article count like a short post."""
    return LONG_POST / np.maximum(np.diff(tokens.indptr), LONG_POST)


def shape_features(tokens: Tokens) -> np.ndarray:
    """Posts x `SHAPES`: what can be seen in a post of any language."""
    kinds = tokens.kinds
    words = _per_post(tokens, kinds == WORD)
    counts = {
        "words": words,
        "numbers": _per_post(tokens, tokens.forms_like(r"^\pN")) > 0,
        "hashtags": _per_post(tokens, kinds == HASHTAG),
        "mentions": _per_post(tokens, kinds == MENTION),
        "reply": _opens(tokens, kinds == MENTION),
        "capitals": _per_post(tokens, tokens.forms_like(r"^\p{Lu}.*\p{Ll}")),
        "stretched": _per_post(tokens, tokens.words_like(_STRETCHED) & (kinds == WORD)),
        "pictures": _per_post(tokens, tokens.forms_like(r"\p{So}") & (kinds == BREAK)),
    }
    shares = np.minimum(LONG_POST / np.maximum(words, 1), 1)
    return np.log1p(np.column_stack([counts[name] * shares for name in SHAPES]))


def _per_post(tokens: Tokens, values: np.ndarray) -> np.ndarray:
    """The sum over each post's tokens of a value for each form."""
    return np.bincount(tokens.posts, values[tokens.ids], len(tokens))


def _opens(tokens: Tokens, marked: np.ndarray, *, last: bool = False) -> np.ndarray:
    """Whether each post's first form, or its last, is marked."""
    found = np.diff(tokens.indptr) > 0
    places = tokens.indptr[1:] - 1 if last else tokens.indptr[:-1]
    found[found] = marked[tokens.ids[places[found]]]
    return found
