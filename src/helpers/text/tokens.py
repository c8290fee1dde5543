"""Posts as sequences of ids into one vocabulary of forms, kept as people wrote them.

Whatever follows from a form (its kind, its lower case, its stem) is computed once for all its uses.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.arrays import adjacency, compact, gather_rows, owners
from helpers.text.cleaning import lower_case
from helpers.text.languages import LANGUAGES
from helpers.text.rules import TextRules

if TYPE_CHECKING:
    from scipy.sparse import csr_array

WORD, HASHTAG, MENTION, BREAK = range(4)  # a break is a link, punctuation or an emoji

T = TypeVar("T")


class Coded(NamedTuple):
    """Labels as their places among the sorted, distinct `names`, or -1 where they are missing.

    >>> Coded.of(["b", None, "a", "b"]).codes.tolist()
    [1, -1, 0, 1]
    """

    codes: np.ndarray
    names: pa.Array

    @classmethod
    def of(cls, labels: pa.Array | Sequence[str | None]) -> Coded:
        coded = pa.array(labels, pa.string()).dictionary_encode()
        order = np.asarray(pc.sort_indices(coded.dictionary))
        places = np.full(len(order) + 1, -1, np.int32)
        places[order] = np.arange(len(order))
        return cls(places[np.asarray(coded.indices.fill_null(-1))], coded.dictionary.take(order))

    def take(self, chosen: np.ndarray) -> Coded:
        """The chosen labels, with only the names that they use."""
        codes = self.codes[chosen]
        used, codes[codes >= 0] = compact(codes[codes >= 0], len(self.names))
        return Coded(codes, self.names.take(used))


def like(strings: pa.Array, pattern: str) -> np.ndarray:
    """For each string, whether an RE2 pattern is found in it."""
    return np.asarray(pc.match_substring_regex(strings, pattern))


def per_form(function: Callable[..., T]) -> Callable[..., T]:
    """Compute a fact about the forms once, for some tokens and for all that are taken from them.

    The fact is an array with an item for each form, or `Coded`.
    """

    @wraps(function)
    def remembered(tokens: Tokens, *arguments: Hashable) -> T:
        if (key := (function.__name__, *arguments)) not in tokens.facts:
            if tokens.origin:
                tokens.facts[key] = remembered(tokens.origin[0], *arguments).take(tokens.origin[1])  # type: ignore[attr-defined]
            else:
                tokens.facts[key] = function(tokens, *arguments)
        return tokens.facts[key]

    return remembered


@dataclass(frozen=True)
class Tokens:
    """Post `i` is `ids[indptr[i]:indptr[i + 1]]`, each an index into `forms`.

    A form is a spelling in one language, so `forms` may hold a spelling more than once.
    """

    indptr: np.ndarray
    ids: np.ndarray
    forms: pa.Array
    form_languages: np.ndarray  # places in `LANGUAGES`
    post_languages: np.ndarray
    rules: TextRules
    facts: dict[Hashable, Any] = field(default_factory=dict, repr=False, compare=False)
    origin: tuple[Tokens, np.ndarray] | None = field(default=None, repr=False, compare=False)  # see `trimmed`

    def __len__(self) -> int:
        return len(self.indptr) - 1

    @cached_property
    def posts(self) -> np.ndarray:
        """The post of each token."""
        return owners(self.indptr)

    @property
    def languages(self) -> np.ndarray:
        """The code of each post's language."""
        return np.array(LANGUAGES, object)[self.post_languages]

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
        lower = pa.array([lower_case(form) for form in self.forms.filter(foreign).to_pylist()], pa.string())
        words = pc.ascii_ltrim(pc.replace_with_mask(pc.ascii_lower(self.forms), foreign, lower), "#@")
        possessive = pc.ends_with(words, "'s")
        return pc.replace_with_mask(words, possessive, pc.utf8_slice_codeunits(words.filter(possessive), 0, -2))

    @property
    @per_form
    def spellings(self) -> Coded:
        return Coded.of(self.words)

    @property
    @per_form
    def word_hashes(self) -> np.ndarray:
        """A number for each form that is the same for the same word, in any run."""
        return pd.util.hash_array(np.asarray(self.words), categorize=False)

    @per_form
    def forms_like(self, pattern: str) -> np.ndarray:
        return like(self.forms, pattern)

    @per_form
    def words_like(self, pattern: str) -> np.ndarray:
        return like(self.words, pattern)

    @per_form
    def words_in(self, listed: frozenset[str]) -> np.ndarray:
        """For each form, whether its word is listed."""
        return np.asarray(pc.is_in(self.words, pa.array(listed, pa.string())))

    def by_language(self, chosen: np.ndarray) -> Iterator[tuple[str, np.ndarray, list[str]]]:
        """For each language of the forms that a mask chooses: its code, those forms, and their words."""
        for place in np.unique(self.form_languages[chosen]):
            forms = np.flatnonzero(chosen & (self.form_languages == place))
            yield LANGUAGES[place], forms, self.words.take(forms).to_pylist()

    def take(self, rows: np.ndarray) -> Tokens:
        """The chosen posts, over the same forms."""
        indptr, positions = gather_rows(self.indptr, rows)
        return replace(self, indptr=indptr, ids=self.ids[positions], post_languages=self.post_languages[rows])

    def trimmed(self) -> Tokens:
        """The same posts over only the forms that they use. Facts about those still come from the old vocabulary."""
        used, ids = compact(self.ids, len(self.forms))
        forms, languages = self.forms.take(used), self.form_languages[used]
        return replace(self, ids=ids, forms=forms, form_languages=languages, facts={}, origin=(self, used))

    def matrix(self, columns: np.ndarray, width: int) -> csr_array:
        """Binary matrix with a row for each post, given a column for each form (-1 leaves it out).

        >>> from helpers.text.tokenizer import tokenize
        >>> tokens = tokenize(["Fire! #fire near", "FIRE"])
        >>> columns, words = tokens.spellings
        >>> words.tolist(), tokens.matrix(columns, len(words)).toarray().tolist()
        (['!', 'fire', 'near'], [[1.0, 1.0, 1.0], [0.0, 1.0, 0.0]])
        """
        columns = columns[self.ids]
        return adjacency(self.posts[columns >= 0], columns[columns >= 0], (len(self), width))
