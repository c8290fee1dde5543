"""Posts as the words that they hold."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from helpers.core.arrays import compact, gather_rows
from helpers.text.tokens import Tokens

if TYPE_CHECKING:
    from scipy.sparse import csr_array

EAST_ASIAN_WORD = r"[\x{2E80}-\x{D7FF}]{2}"  # two such characters say as much as a long English word
CAPITALISED = r"^\p{Lu}.*\p{Ll}"


@dataclass(frozen=True, eq=False)
class Bags:
    """Row `i` holds the words `ids[indptr[i]:indptr[i + 1]]`, each once, in the order in which they first appear.

    `names` is the vocabulary. `places` says where in `tokens.ids` each of `ids` was read.
    """

    indptr: np.ndarray
    ids: np.ndarray
    names: np.ndarray
    places: np.ndarray
    tokens: Tokens

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def take(self, rows: np.ndarray) -> Bags:
        indptr, at = gather_rows(self.indptr, rows)
        return replace(self, indptr=indptr, ids=self.ids[at], places=self.places[at])

    def between(self, start: int, stop: int) -> Bags:
        """Those of the rows from `start` up to `stop` that have a word."""
        return self.take(start + np.flatnonzero(np.diff(self.indptr[start : stop + 1])))

    def matrix(self) -> tuple[csr_array, np.ndarray]:
        """The binary rows x words matrix X over the words in use, and their ids."""
        from scipy.sparse import csr_array

        words, columns = compact(self.ids, len(self.names))
        entries = np.ones(len(columns)), columns.astype(np.int32), self.indptr.astype(np.int32)
        return csr_array(entries, shape=(len(self), len(words))), words


def bag(tokens: Tokens, codes: np.ndarray, names: np.ndarray) -> Bags:
    """A row for each of the tokens' posts, given each form's place among the `names` (-1 leaves it out)."""
    places = np.flatnonzero((codes >= 0).take(tokens.ids))
    words = codes.take(tokens.ids.take(places))
    keys = tokens.posts.take(places) * np.int64(len(names)) + words
    order = np.argsort(keys, kind="stable")
    first = np.ones(len(places), bool)
    first[order[1:][np.diff(keys.take(order)) == 0]] = False
    return Bags(np.searchsorted(places[first], tokens.indptr), words[first], names, places[first], tokens)
