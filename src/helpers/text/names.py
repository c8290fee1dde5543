"""Where posts name something: by capitals and tags, by a list of known names, or by spaCy."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.arrays import offsets, ranges
from helpers.core.errors import InputError
from helpers.core.parallel import map_blocks, row_blocks
from helpers.text.keywords import is_stop_word
from helpers.text.languages import LANGUAGES
from helpers.text.rules import TextRules
from helpers.text.tokenizer import tokenize
from helpers.text.tokens import BREAK, HASHTAG, MENTION, WORD, Tokens
from helpers.text.wordlists import simplified

LONGEST = 5  # words in a name
_JIEBA_TYPES = {"nr": "person", "nrt": "person", "nrfg": "person", "ns": "place", "nt": "organisation", "nz": "name"}
_SPACY_TYPES = {
    **dict.fromkeys(["PERSON", "PER"], "person"),
    **dict.fromkeys(["GPE", "LOC", "FAC"], "place"),
    **dict.fromkeys(["ORG", "NORP"], "organisation"),
    **dict.fromkeys(["WORK_OF_ART", "PRODUCT", "LAW"], "work"),
    **dict.fromkeys(["EVENT", "MISC"], "name"),
}
_NAME_RULES = TextRules("en")  # a name alone tells no language, and its spelling needs none
_CASELESS = r"^\p{Lo}"  # a word of a script without capitals
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = "january february march april june july august september october november december"
_CALENDAR = frozenset({*_DAYS.split(), *_MONTHS.split(), *(month[:3] for month in _MONTHS.split()), "sept"})


def find_names(tokens: Tokens, *, known: Sequence[str] = ()) -> pd.DataFrame:
    """One row per name in a post: `post`, `name` (lower case, words parted by spaces) and `type`.

    A name is one of the `known` ones, longest first; a run of words that these posts usually capitalise; a Chinese
    word that jieba tags as a name; a hashtag; or a mention. `known` names are as `plain_names` writes them.

    >>> find_names(tokenize(["Fire near Port Elm, says @ana", "smoke in port elm"]))["name"].tolist()
    ['port elm', '@ana', 'port elm']
    """
    types = _form_types(tokens)
    named = (types != "")[tokens.ids]
    hashes = _word_hashes(tokens)
    starts, lengths = _known_spans(tokens, hashes, named, known)
    free = named.copy()
    for offset in range(LONGEST):
        free[starts[lengths > offset] + offset] = False

    joins = free & ((tokens.kinds == WORD) & (types == "capital"))[tokens.ids]
    follows = np.r_[False, joins[1:] & joins[:-1] & (tokens.posts[1:] == tokens.posts[:-1])][: len(free)]
    heads = np.flatnonzero(free & ~follows)
    runs = np.bincount(np.cumsum(free & ~follows)[free] - 1, minlength=len(heads))
    starts, lengths = np.r_[starts, heads[runs <= LONGEST]], np.r_[lengths, runs[runs <= LONGEST]]

    order = np.argsort(starts)
    starts, lengths = starts[order], lengths[order]
    codes, _ = pd.factorize(_span_hashes(hashes, starts, lengths))
    sample = np.unique(codes, return_index=True)[1]
    names = _spell(tokens, starts[sample], lengths[sample])
    first = np.where(types == "capital", "name", np.where(types == "", "name", types))[tokens.ids[starts[sample]]]
    found = {"name": names.take(codes), "type": pd.array(first, dtype="str").take(codes)}
    return pd.DataFrame({"post": tokens.posts[starts], **found})


def find_names_with_spacy(texts: Sequence[str], model: str) -> pd.DataFrame:
    """The same table from an installed spaCy pipeline, such as `en_core_web_sm`."""
    blocks = [(rows.start, texts[rows]) for rows in row_blocks(len(texts), 1000)]
    rows = [row for block in map_blocks(_spacy_names, model, blocks, "Entities", threads=False) for row in block]
    found = pd.DataFrame(rows, columns=["post", "name", "type"]).astype({"post": int, "name": "str", "type": "str"})
    found["name"] = plain_names(found["name"])
    return found[found["name"] != ""]


def _spacy_names(model: str, block: tuple[int, Sequence[str]]) -> list[tuple[int, str, str]]:
    first, texts = block
    return [
        (post, entity.text, _SPACY_TYPES[entity.label_])
        for post, document in enumerate(_pipeline(model).pipe(texts), first)
        for entity in document.ents
        if entity.label_ in _SPACY_TYPES
    ]


@cache
def _pipeline(model: str) -> Any:
    try:
        import spacy

        return spacy.load(model)
    except (ImportError, OSError) as error:
        raise InputError(f"the entity extractor 'spacy:{model}' needs spaCy and that model installed") from error


def plain_names(names: Sequence[str]) -> pd.api.extensions.ExtensionArray:
    """Names as `find_names` writes them.

    >>> plain_names(["Notre-Dame", "St. Elm's"]).tolist()
    ['notre dame', 'st elm']
    """
    tokens = tokenize(names, _NAME_RULES)
    return _spell(tokens, tokens.indptr[:-1], np.diff(tokens.indptr))


def _spell(tokens: Tokens, starts: np.ndarray, lengths: np.ndarray) -> pd.api.extensions.ExtensionArray:
    """The words of each span of tokens, without its breaks."""
    span = np.repeat(np.arange(len(starts)), lengths)
    ids = tokens.ids[ranges(starts, lengths)[1]]
    span, ids = span[tokens.kinds[ids] != BREAK], ids[tokens.kinds[ids] != BREAK]
    words = tokens.words.take(ids)
    words = pc.if_else(tokens.kinds[ids] == MENTION, pc.binary_replace_slice(words, 0, 0, "@"), words)
    spans = pa.LargeListArray.from_arrays(offsets(np.bincount(span, minlength=len(starts))), words)
    return pd.array(pc.binary_join(spans, " "), dtype="str")


def _form_types(tokens: Tokens) -> np.ndarray:
    """For each form, the kind of name that it is or is part of; empty for an ordinary word."""
    types = np.select([tokens.kinds == HASHTAG, tokens.kinds == MENTION], ["hashtag", "account"], "").astype(object)
    types[(tokens.kinds == WORD) & _usually_capitalised(tokens)] = "capital"
    chinese = np.flatnonzero(tokens.forms_like(r"^\p{Han}.") & (tokens.form_languages == LANGUAGES.index("zh")))
    if len(chinese):
        import rjieba

        for index in chinese.tolist():
            types[index] = _JIEBA_TYPES.get(rjieba.tag(simplified(tokens.forms[index].as_py()))[0][1], "")
    return types


def _usually_capitalised(tokens: Tokens) -> np.ndarray:
    """Per form. Capitals count in the middle of a sentence, and hardly at its start, in headlines or in shouting."""
    words, vocabulary = pd.factorize(tokens.word_hashes)
    content = tokens.forms_like(r"^\pL.") & ~is_stop_word(tokens) & ~tokens.words_in(_CALENDAR)
    capital = tokens.forms_like(r"^\p{Lu}")[tokens.ids]
    counted = content[tokens.ids]
    in_post = np.bincount(tokens.posts, counted, len(tokens))
    headline = np.bincount(tokens.posts, counted & capital, len(tokens)) > np.maximum(0.75 * in_post, 3)
    opening = np.r_[True, (tokens.kinds[tokens.ids[:-1]] != WORD) | (np.diff(tokens.posts) > 0)][: len(counted)]
    evidence = np.where(capital, np.where(opening | headline[tokens.posts], 0.05, 1), -0.5) * counted
    return content & (np.bincount(words[tokens.ids], evidence, len(vocabulary)) > 0.4)[words]


def _word_hashes(tokens: Tokens) -> np.ndarray:
    return (tokens.word_hashes + (tokens.kinds == MENTION))[tokens.ids]


def _span_hashes(hashes: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    keys = np.zeros(len(starts), np.uint64)
    for offset in range(LONGEST):
        going = lengths > offset
        keys[going] += hashes[starts[going] + offset] * np.uint64(2 * offset + 1)
    return keys


def _known_spans(
    tokens: Tokens, hashes: np.ndarray, named: np.ndarray, known: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Starts and lengths of the known names that hold a word which looks like a name; they do not overlap."""
    starts, lengths = [np.zeros(0, int)], [np.zeros(0, int)]
    if len(known):
        listed = tokenize(known, _NAME_RULES)
        sizes = np.diff(listed.indptr)
        keys = _span_hashes(_word_hashes(listed), listed.indptr[:-1], sizes)
        written_as_name = named | tokens.forms_like(_CASELESS)[tokens.ids]
        signs = np.r_[0, np.cumsum(written_as_name)]
        taken = np.zeros(len(hashes), bool)
        for n in range(LONGEST, 0, -1):
            at = np.arange(max(len(hashes) - n + 1, 0))
            at = at[(tokens.posts[at] == tokens.posts[at + n - 1]) & (signs[at + n] > signs[at])]
            at = at[pd.Index(_span_hashes(hashes, at, np.full(len(at), n))).isin(keys[sizes == n])]
            at = at[~(taken[at] | taken[at + n - 1]) & (np.diff(at, prepend=-n) >= n)]
            for offset in range(n):
                taken[at + offset] = True
            starts.append(at)
            lengths.append(np.full(len(at), n))
    return np.concatenate(starts), np.concatenate(lengths)
