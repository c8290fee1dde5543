"""Texts -> `Tokens`. Arrow splits them at white space, and only the distinct, unusual chunks go through Python."""

import re
from collections.abc import Iterable
from string import ascii_letters, digits

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.arrays import offsets
from helpers.core.parallel import map_blocks, row_blocks, thread_count
from helpers.text.cleaning import BREAK_SIGN, LETTER, normalise, without_escapes, without_links
from helpers.text.identify import with_languages
from helpers.text.rules import DEFAULT_RULES, TextRules
from helpers.text.segment import with_word_breaks
from helpers.text.tokens import Tokens, like

_TOKEN = re.compile(
    rf"""\n
    | (?:[A-Za-z]\.){{2,12}}(?!\w)               # U.S.
    | \d+(?:[.,:-]\d+)+                          # 6.9, 2-1
    | \#?{LETTER}+(?:'{LETTER}+)*
    | (?<![A-Za-z0-9])@\w+(?:[.@-][a-z0-9]+)*    # also name@server.org and name.bsky.social
    | (?<!\w)- | \.\.\. | [^\s-]                 # a hyphen within a word is no break
    """,
    re.VERBOSE,
)
# French, Italian and Catalan join a short word to the next: l'incendie, jusqu'à, dell'Aquila. The shortest are kept
# as words, for they tell the language; the others are missing from the lists of stop words, and are dropped.
_ELISION = re.compile(r"(?i)(?<![\w#@'])(?:([cdjlmnst]|un|qu)|[a-z]{1,5}qu|[a-z]{1,3}ll)'(?=[aeiouyhà-æè-ïò-öù-üœ])")
_SIGNS = '!?,.:;)"'  # after a word they never join it
_BLOCK = 50_000  # chunks


def tokenize(texts: Iterable[str], rules: TextRules = DEFAULT_RULES) -> Tokens:
    """Split posts into words, hashtags, mentions and breaks. Each post's language is found, unless `rules` gives it.

    >>> tokens = tokenize(["RT @ana: 2-1 to the U.S.! #Final http://t.co/x"])
    >>> tokens.forms.take(tokens.ids).tolist()
    ['RT', '@ana', ':', '2-1', 'to', 'the', 'U.S.', '!', '#Final', '|']
    """
    numbers, tokens = tokenize_distinct(texts, rules)
    return tokens.take(numbers)


def tokenize_distinct(texts: Iterable[str], rules: TextRules = DEFAULT_RULES) -> tuple[np.ndarray, Tokens]:
    """For each post the number of its text, in order of first appearance, and the tokens of those texts."""
    distinct = pa.chunked_array(pa.array(texts, pa.large_string())).dictionary_encode().combine_chunks()
    shares = row_blocks(max(len(distinct.dictionary), 1), max(len(distinct.dictionary) // thread_count() + 1, 10_000))
    spaced = with_word_breaks(distinct.dictionary, rules.language)
    counts, parts = zip(*map_blocks(_chunks, spaced, shares, "Splitting", cluster=False), strict=True)
    chunks = pa.concat_arrays(parts)
    by_chunk, forms = _read_chunks(chunks.dictionary)
    by_text = _joined(by_chunk.take(chunks.indices), offsets(np.concatenate(counts)))
    unknown = np.zeros(len(forms), np.uint8), np.zeros(len(by_text), np.uint8)
    tokens = Tokens(np.asarray(by_text.offsets), np.asarray(by_text.values), forms, *unknown, rules)
    return np.asarray(distinct.indices), with_languages(tokens)


def _read_chunks(chunks: pa.Array) -> tuple[pa.LargeListArray, pa.Array]:
    """The ids of each chunk's tokens, and the forms. Most chunks are a plain word and some signs, of few kinds."""
    plain = like(chunks, rf"^[#@]?\w+[{_SIGNS}]*$") & ~like(chunks, r"(?i)^www\.|^#[0-9a-f]{6}")
    words = pc.ascii_rtrim(chunks.filter(plain), _SIGNS).cast(pa.string())
    others = pc.if_else(like(chunks, r"^https?://[\w./]*$"), BREAK_SIGN, chunks)  # most of them are plain links
    rests = pc.if_else(plain, pc.ascii_ltrim(chunks, f"#@_{ascii_letters}{digits}"), others).dictionary_encode()
    blocks = ["\n".join(rests.dictionary[rows].to_pylist()) for rows in row_blocks(len(rests.dictionary), _BLOCK)]
    found = map_blocks(_pieces, None, blocks, "Words", threads=False)
    pieces = pa.concat_arrays([pa.array(["\n"]), *found, words]).dictionary_encode()

    codes = np.asarray(pieces.indices)  # they start with the line break that parts the rests, so that is code 0
    lengths = np.concatenate([np.diff(np.flatnonzero(codes == 0)) - 1, np.ones(len(words), int), [0]])
    lists = pa.LargeListArray.from_arrays(offsets(lengths), codes[codes > 0] - 1)  # each rest, each word, and no word
    word = np.where(plain, len(rests.dictionary) + np.cumsum(plain) - 1, len(lists) - 1)
    halves = lists.take(np.column_stack([word, rests.indices]).ravel())
    return _joined(halves, np.arange(0, len(halves) + 1, 2)), pieces.dictionary[1:]


def _joined(lists: pa.LargeListArray, indptr: np.ndarray) -> pa.LargeListArray:
    return pa.LargeListArray.from_arrays(lists.offsets.take(indptr), lists.values)


def _chunks(texts: pa.Array, rows: slice) -> tuple[np.ndarray, pa.DictionaryArray]:
    """How many chunks each text has between its white space, and all of them."""
    split = pc.ascii_split_whitespace(texts[rows])
    return np.diff(split.offsets), split.flatten().dictionary_encode()


def _pieces(_: None, chunks: str) -> pa.Array:
    """The tokens of chunks that stand one to a line, with a line break after each chunk's."""
    text = _ELISION.sub(r"\1 ", without_links(normalise(without_escapes(chunks))))
    return pa.array(_TOKEN.findall(f"{text}\n"), pa.string())
