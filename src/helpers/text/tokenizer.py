"""Texts -> `Tokens`. Arrow splits them at white space, and only the distinct, unusual chunks go through Python."""

import re
import unicodedata
from collections.abc import Iterable
from string import ascii_letters, digits

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.arrays import offsets
from helpers.core.parallel import map_blocks, row_blocks, thread_count
from helpers.text.rules import DEFAULT_RULES, TextRules
from helpers.text.tokens import Tokens, like

_HAN = "\u3400-\u4dbf\u4e00-\u9fff"
# `\w` leaves out the combining marks, without which Arabic, Hebrew, Indic and Thai words fall apart.
_LETTER = "[\\w\u0300-\u036f\u05b0-\u05bd\u064b-\u0670\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e]"
# Python skips ahead to a pattern's first letter only if that is not case-blind.
_LINK = re.compile(r"[HhWwPp](?i:(?:(?<=h)ttps?:/|(?<=w)ww\.|(?<=p)ic\.twitter\.com/)[!-~]*)")
_TOKEN = re.compile(
    rf"""\n
    | (?:[A-Za-z]\.){{2,}}(?!\w)                 # U.S.
    | \d+(?:[.,:-]\d+)+                          # 6.9, 2-1
    | \#?{_LETTER}+(?:'{_LETTER}+)*
    | (?<![A-Za-z0-9])@\w+(?:[.@-][a-z0-9]+)*    # also name@server.org and name.bsky.social
    | (?<!\w)- | \.\.\. | [^\s-]                 # a hyphen within a word is no break
    """,
    re.VERBOSE,
)
_CHINESE = rf"@[\w-]{{0,30}}[{_HAN}][\w-]*|[{_HAN}]+"  # slow to compile, so that waits until it is needed
HAN = f"[{_HAN}]"
_SIGNS = '!?,.:;)"'  # after a word they never join it
_BLOCK = 50_000  # chunks


def tokenize(texts: Iterable[str], rules: TextRules = DEFAULT_RULES) -> Tokens:
    """Split posts into words, hashtags, mentions and breaks. Chinese is segmented with jieba.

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
    counts, parts = zip(*map_blocks(_chunks, distinct.dictionary, shares, "Splitting", cluster=False), strict=True)
    chunks = pa.concat_arrays(parts)
    by_chunk, forms = _read_chunks(chunks.dictionary)
    by_text = _joined(by_chunk.take(chunks.indices), offsets(np.concatenate(counts)))
    return np.asarray(distinct.indices), Tokens(np.asarray(by_text.offsets), np.asarray(by_text.values), forms, rules)


def _read_chunks(chunks: pa.Array) -> tuple[pa.LargeListArray, pa.Array]:
    """The ids of each chunk's tokens, and the forms. Most chunks are a plain word and some signs, of few kinds."""
    plain = like(chunks, rf"^[#@]?\w+[{_SIGNS}]*$") & ~like(chunks, r"[Ww]{3}\.")
    words = pc.ascii_rtrim(chunks.filter(plain), _SIGNS).cast(pa.string())
    rests = pc.if_else(plain, pc.ascii_ltrim(chunks, f"#@_{ascii_letters}{digits}"), chunks).dictionary_encode()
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
    text = _LINK.sub("|", unicodedata.normalize("NFKC", chunks).replace("’", "'"))
    if like(pa.array([text]), HAN)[0]:
        text = re.sub(_CHINESE, _segment, text)
    return pa.array(_TOKEN.findall(f"{text}\n"), pa.string())


def _segment(match: re.Match[str]) -> str:
    import rjieba  # loads its dictionary

    return f" {match[0] if match[0][0] == '@' else ' '.join(rjieba.cut(match[0]))} "
