"""What a detection or similarity baseline is given: posts without their labels, and the features that many share."""

from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from helpers.core.errors import InputError
from helpers.core.instants import unix_seconds
from helpers.text.keywords import keyword_matrix
from helpers.text.tokenizer import tokenize
from helpers.text.tokens import Tokens

T = TypeVar("T")
_BLOCK = 512


class Corpus:
    """The columns `id`, `time`, `text` and `user` of a posts table. Ids could betray labels, so they are row numbers.

    One corpus serves all the trials of a tuning run, so `once` keeps whatever does not depend on the setting tried.
    A method that reads a result from disk adds the time that it first took to `saved_seconds`.
    """

    def __init__(self, posts: pd.DataFrame, *, seed: int = 0) -> None:
        if not posts["time"].is_monotonic_increasing:
            raise InputError("the posts must be in order of time, as `read_posts` gives them")
        self.posts = posts.filter(["time", "text", "user"]).reset_index(drop=True)
        self.posts.insert(0, "id", self.posts.index.astype("str").str.zfill(len(str(len(posts)))))
        self.seed, self.saved_seconds = seed, 0.0
        self._results: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.posts)

    def once(self, function: Callable[..., T], *args: Hashable) -> T:
        """`function(self, *args)`, computed on the first call only."""
        if (function, args) not in self._results:
            self._results[function, args] = function(self, *args)
        return self._results[function, args]

    @cached_property
    def hours(self) -> np.ndarray:
        """The hours from the first post to each post."""
        seconds = unix_seconds(self.posts["time"])
        return (seconds - seconds[:1]) / 3600

    @cached_property
    def tokens(self) -> Tokens:
        return tokenize(self.posts["text"])

    @property
    def keywords(self) -> csr_array:
        """Binary posts x keywords: the stems that eventbook's own detector reads."""
        return self.once(_keywords)[0]

    @property
    def words(self) -> list[str]:
        """The commonest spelling of each keyword."""
        return self.once(_keywords)[1]["label"].tolist()

    @cached_property
    def tfidf(self) -> csr_array:
        """Posts x keywords, in rows of length 1."""
        return tfidf(self.keywords)


def _keywords(corpus: Corpus) -> tuple[csr_array, pd.DataFrame]:
    return keyword_matrix(corpus.tokens)


def tfidf(counts: csr_array) -> csr_array:
    """scikit-learn's TF-IDF weights, in rows of length 1. scikit-learn refuses a matrix without rows or columns."""
    return csr_array(TfidfTransformer().fit_transform(counts)) if counts.nnz else counts


def unit(matrix: csr_array) -> csr_array:
    """Each row scaled to length 1; an empty row stays so."""
    return csr_array(normalize(matrix)) if matrix.nnz else matrix


def recent_pairs(
    vectors: csr_array, hours: np.ndarray, *, window: float = np.inf, floor: float = 0.0
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Blocks of (later row, earlier row, dot product) for the rows within `window` hours whose product passes `floor`.

    Rows are in order of time, and all the pairs of one later row come together.
    """
    for start in range(0, len(hours), _BLOCK):
        oldest = np.searchsorted(hours, hours[start] - window)
        products = (vectors[start : start + _BLOCK] @ vectors[oldest : start + _BLOCK].T).tocoo()
        later, earlier = products.row + start, products.col + oldest
        kept = np.flatnonzero((earlier < later) & (products.data > floor))
        kept = kept[hours[later[kept]] - hours[earlier[kept]] <= window]
        yield later[kept], earlier[kept], products.data[kept]
