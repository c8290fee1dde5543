"""Posts as sequences of ids into one vocabulary of forms, kept as people wrote them.

Arrow splits the posts at white space. Only the distinct chunks that are not plain words then go through Python, and
whatever comes later (case folding, stemming, vectors) is computed once a form.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from string import ascii_letters, digits
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.arrays import adjacency, gather_rows, offsets, owners
from helpers.parallel import map_blocks, row_blocks, thread_count

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WORD, HASHTAG, MENTION, BREAK = range(4)  # a break is a link, punctuation or an emoji

_HAN = "\u3400-\u4dbf\u4e00-\u9fff"
# `\w` leaves out the combining marks, without which Arabic, Hebrew, Indic and Thai words fall apart.
_LETTER = "[\\w\u0300-\u036f\u05b0-\u05bd\u064b-\u0670\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e]"
# Python skips ahead to a pattern's first letter only if that is not case-blind.
_LINK = re.compile(r"[HhWwPp](?i:(?<=h)ttps?:/|(?<=w)ww\.|(?<=p)ic\.twitter\.com/)[!-~]*")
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

T = TypeVar("T")


def per_form(function: Callable[[Tokens], T]) -> Callable[[Tokens], T]:
    """Compute a fact about the forms once, for some tokens and for all that are taken from them."""

    @wraps(function)
    def remembered(tokens: Tokens) -> T:
        if function.__name__ not in tokens.facts:
            tokens.facts[function.__name__] = function(tokens)
        return tokens.facts[function.__name__]

    return remembered


@dataclass(frozen=True)
class Tokens:
    """Post `i` is `ids[indptr[i]:indptr[i + 1]]`, each an index into `forms`."""

    indptr: np.ndarray
    ids: np.ndarray
    forms: pa.Array
    facts: dict[str, Any] = field(default_factory=dict, repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.indptr) - 1

    @cached_property
    def posts(self) -> np.ndarray:
        """The post of each token."""
        return owners(self.indptr)

    @property
    @per_form
    def kinds(self) -> np.ndarray:
        """WORD, HASHTAG, MENTION or BREAK, for each form."""
        tags, mentions = (np.asarray(pc.starts_with(self.forms, sign)) for sign in "#@")
        tests = [~self.forms_like(r"[\pL\pN]"), tags, mentions]
        return np.select(tests, [BREAK, HASHTAG, MENTION], WORD).astype(np.uint8)

    @property
    @per_form
    def words(self) -> pa.Array:
        """Each form in lower case, without `#`, `@` or a possessive ending."""
        foreign = pc.invert(pc.string_is_ascii(self.forms))  # only Python knows such rules as Greek's final sigma
        lower = pa.array([form.lower() for form in self.forms.filter(foreign).to_pylist()], pa.string())
        words = pc.ascii_ltrim(pc.replace_with_mask(pc.ascii_lower(self.forms), foreign, lower), "#@")
        possessive = pc.ends_with(words, "'s")
        return pc.replace_with_mask(words, possessive, pc.utf8_slice_codeunits(words.filter(possessive), 0, -2))

    @property
    @per_form
    def spellings(self) -> tuple[np.ndarray, pa.Array]:
        """The `code_labels` of the words."""
        return code_labels(self.words)

    @property
    @per_form
    def word_hashes(self) -> np.ndarray:
        """A number for each form that is the same for the same word, in any run."""
        return pd.util.hash_array(np.asarray(self.words), categorize=False)

    def forms_like(self, pattern: str) -> np.ndarray:
        return like(self.forms, pattern)

    def words_in(self, listed: Iterable[str]) -> np.ndarray:
        """For each form, whether its word is listed."""
        return np.asarray(pc.is_in(self.words, pa.array(listed, pa.string())))

    def take(self, rows: np.ndarray) -> Tokens:
        """The chosen posts, over the same forms."""
        indptr, positions = gather_rows(self.indptr, rows)
        return Tokens(indptr, self.ids[positions], self.forms, self.facts)

    def matrix(self, columns: np.ndarray, width: int) -> csr_array:
        """Binary matrix with a row for each post, given a column for each form (-1 leaves it out).

        >>> tokens = tokenize(["Fire! #fire near", "FIRE"])
        >>> columns, words = tokens.spellings
        >>> words.tolist(), tokens.matrix(columns, len(words)).toarray().tolist()
        (['!', 'fire', 'near'], [[1.0, 1.0, 1.0], [0.0, 1.0, 0.0]])
        """
        columns = columns[self.ids]
        return adjacency(self.posts[columns >= 0], columns[columns >= 0], (len(self), width))


def code_labels(labels: pa.Array | Sequence[str | None]) -> tuple[np.ndarray, pa.Array]:
    """Each label's place among the sorted, distinct ones, or -1 where it is missing; and those.

    >>> code_labels(["b", None, "a", "b"])[0].tolist()
    [1, -1, 0, 1]
    """
    coded = pa.array(labels, pa.string()).dictionary_encode()
    order = np.asarray(pc.sort_indices(coded.dictionary))
    places = np.full(len(order) + 1, -1, np.int32)
    places[order] = np.arange(len(order))
    return places[np.asarray(coded.indices.fill_null(-1))], coded.dictionary.take(order)


def like(strings: pa.Array, pattern: str) -> np.ndarray:
    """For each string, whether an RE2 pattern is found in it."""
    return np.asarray(pc.match_substring_regex(strings, pattern))


def tokenize(texts: Iterable[str]) -> Tokens:
    """Split posts into words, hashtags, mentions and breaks. Chinese is segmented with jieba.

    >>> tokens = tokenize(["RT @ana: 2-1 to the U.S.! #Final http://t.co/x"])
    >>> tokens.forms.take(tokens.ids).tolist()
    ['RT', '@ana', ':', '2-1', 'to', 'the', 'U.S.', '!', '#Final', '|']
    """
    numbers, tokens = tokenize_distinct(texts)
    return tokens.take(numbers)


def tokenize_distinct(texts: Iterable[str]) -> tuple[np.ndarray, Tokens]:
    """For each post the number of its text, in order of first appearance, and the tokens of those texts."""
    distinct = pa.chunked_array(pa.array(texts, pa.large_string())).dictionary_encode().combine_chunks()
    shares = row_blocks(max(len(distinct.dictionary), 1), max(len(distinct.dictionary) // thread_count() + 1, 10_000))
    counts, parts = zip(*map_blocks(_chunks, distinct.dictionary, shares, "Splitting", cluster=False), strict=True)
    chunks = pa.concat_arrays(parts)
    by_chunk, forms = _read_chunks(chunks.dictionary)
    by_text = _joined(by_chunk.take(chunks.indices), offsets(np.concatenate(counts)))
    return np.asarray(distinct.indices), Tokens(np.asarray(by_text.offsets), np.asarray(by_text.values), forms)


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
