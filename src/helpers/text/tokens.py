"""Posts as sequences of ids into one vocabulary of forms, kept as people wrote them.

Arrow splits the posts at white space. Only the distinct chunks, a small share of all, then go through Python, and
whatever comes later (case folding, stemming, vectors) is computed once a form.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.arrays import adjacency, gather_rows, offsets, owners
from helpers.parallel import map_blocks, row_blocks

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WORD, HASHTAG, MENTION, BREAK = range(4)  # a break is a link, punctuation or an emoji

_HAN = "\u3400-\u4dbf\u4e00-\u9fff"
# `\w` leaves out the combining marks, without which Arabic, Hebrew, Indic and Thai words fall apart.
_LETTER = "[\\w\u0300-\u036f\u05b0-\u05bd\u064b-\u0670\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e]"
_LINK = re.compile(r"(?:https?:/|www\.|pic\.twitter\.com/)[!-~]*", re.IGNORECASE)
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
_CHINESE = re.compile(rf"@[\w-]{{0,30}}[{_HAN}][\w-]*|[{_HAN}]+")
HAN = f"[{_HAN}]"


T = TypeVar("T")


def per_form(function: Callable[[Tokens], T]) -> Callable[[Tokens], T]:
    """Compute a fact about the forms once, for some tokens and for all that are taken from them."""

    @wraps(function)
    def remembered(tokens: Tokens) -> T:
        if function.__name__ not in tokens.facts:
            tokens.facts[function.__name__] = function(tokens)
        return tokens.facts[function.__name__]

    return remembered


_BLOCK = 50_000  # chunks


@dataclass(frozen=True)
class Tokens:
    """Post `i` is `ids[indptr[i]:indptr[i + 1]]`, each an index into `forms`."""

    indptr: np.ndarray
    ids: np.ndarray
    forms: list[str]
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
        tests = [~self.forms_like(r"[\pL\pN]"), self.forms_like("^#"), self.forms_like("^@")]
        return np.select(tests, [BREAK, HASHTAG, MENTION], WORD).astype(np.uint8)

    @property
    @per_form
    def words(self) -> list[str]:
        """Each form in lower case, without `#`, `@` or a possessive ending."""
        return [form.lower().lstrip("#@").removesuffix("'s") for form in self.forms]

    @property
    @per_form
    def word_hashes(self) -> np.ndarray:
        """A number for each form that is the same for the same word, in any run."""
        return pd.util.hash_array(np.array(self.words, object), categorize=False)

    @per_form
    def _arrow(self) -> tuple[pa.Array, pa.Array]:
        return pa.array(self.forms, pa.string()), pa.array(self.words, pa.string())

    def forms_like(self, pattern: str) -> np.ndarray:
        """For each form, whether an RE2 pattern is found in it."""
        return np.asarray(pc.match_substring_regex(self._arrow()[0], pattern))

    def words_in(self, listed: Iterable[str]) -> np.ndarray:
        """For each form, whether its word is listed."""
        return np.asarray(pc.is_in(self._arrow()[1], pa.array(listed, pa.string())))

    def take(self, rows: np.ndarray) -> Tokens:
        """The chosen posts, over the same forms."""
        indptr, positions = gather_rows(self.indptr, rows)
        return Tokens(indptr, self.ids[positions], self.forms, self.facts)

    def matrix(self, labels: Sequence[str | None]) -> tuple[csr_array, np.ndarray]:
        """Binary posts x labels matrix and its sorted labels, given a label for each form (None leaves it out).

        >>> tokens = tokenize(["Fire! #fire near Muli", "no FIRE"])
        >>> matrix, words = tokens.matrix([word if len(word) == 4 else None for word in tokens.words])
        >>> words.tolist(), matrix.toarray().tolist()
        (['fire', 'muli', 'near'], [[1.0, 1.0, 1.0], [1.0, 0.0, 0.0]])
        """
        codes, names = pd.factorize(pd.array(labels, dtype="str"), sort=True)
        columns = codes.astype(np.int32)[self.ids]
        kept = columns >= 0
        return adjacency(self.posts[kept], columns[kept], (len(self), len(names))), np.asarray(names, object)


def tokenize(texts: Iterable[str]) -> Tokens:
    """Split posts into words, hashtags, mentions and breaks. Chinese is segmented with jieba.

    >>> tokenize(["RT @ana: 2-1 to the U.S.! #Final http://t.co/x"]).forms
    ['RT', '@ana', ':', '2-1', 'to', 'the', 'U.S.', '!', '#Final', '|']
    """
    column = pa.array(texts, pa.large_string())
    distinct = (column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column).dictionary_encode()
    split = pc.utf8_split_whitespace(distinct.dictionary)
    chunks = split.flatten().dictionary_encode()

    blocks = ["\n".join(chunks.dictionary[rows].to_pylist()) for rows in row_blocks(len(chunks.dictionary), _BLOCK)]
    found = map_blocks(_pieces, None, blocks, "Words", threads=False)
    pieces = pa.concat_arrays([pa.array(["\n"]), *found]).dictionary_encode()
    codes = np.asarray(pieces.indices)  # the text starts with the line break that parts chunks, so that is code 0
    chunk_starts = offsets(np.diff(np.flatnonzero(codes == 0)) - 1)

    token_starts, positions = gather_rows(chunk_starts, np.asarray(chunks.indices))
    ids, forms = (codes[codes > 0] - 1)[positions], pieces.dictionary.to_pylist()[1:]
    return Tokens(token_starts[np.asarray(split.offsets)], ids, forms).take(np.asarray(distinct.indices))


def _pieces(_: None, chunks: str) -> pa.Array:
    """The tokens of chunks that stand one to a line, with a line break after each chunk's."""
    text = _LINK.sub("|", unicodedata.normalize("NFKC", chunks).replace("’", "'"))
    if re.search(HAN, text):
        text = _CHINESE.sub(_segment, text)
    return pa.array(_TOKEN.findall(f"{text}\n"), pa.string())


def _segment(match: re.Match[str]) -> str:
    import rjieba  # loads its dictionary

    return f" {match[0] if match[0][0] == '@' else ' '.join(rjieba.cut(match[0]))} "
