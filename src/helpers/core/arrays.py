"""Index arithmetic on ragged rows and labels, shared by every stage."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:  # SciPy is imported where it is used: `eventbook trends` does without, and starts a tenth sooner
    from scipy.sparse import csr_array


def offsets(lengths: np.ndarray) -> np.ndarray:
    """Where each row starts, and where the last ends: a CSR `indptr`."""
    indptr = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=indptr[1:])
    return indptr


def owners(indptr: np.ndarray) -> np.ndarray:
    """The row of each item."""
    return np.repeat(np.arange(len(indptr) - 1, dtype=np.int32), np.diff(indptr))


def ranges(starts: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Runs of consecutive numbers laid end to end: their `indptr`, and the numbers.

    >>> ranges(np.array([7, 2]), np.array([2, 3]))[1].tolist()
    [7, 8, 2, 3, 4]
    """
    indptr = offsets(lengths)
    numbers = np.repeat(starts - indptr[:-1], lengths)
    numbers += np.arange(len(numbers))
    return indptr, numbers


def gather_rows(indptr: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `indptr` of the chosen rows laid end to end, and the old position of each of their items."""
    starts = indptr[:-1].take(rows)
    return ranges(starts, indptr[1:].take(rows) - starts)


def adjacency(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """Binary float32 matrix with a one at each (row, column), however often the pair is given."""
    from scipy.sparse import csr_array

    places = (np.asarray(rows, np.int32), np.asarray(columns, np.int32))
    matrix = csr_array((np.ones(len(rows), np.float32), places), shape=shape)
    matrix.data[:] = 1
    return matrix


def membership(labels: np.ndarray, weights: np.ndarray | None = None) -> csr_array:
    """Groups x items matrix of labels 0, 1, 2...: multiplying by it sums each group's rows."""
    members = adjacency(labels, np.arange(len(labels)), (int(labels.max(initial=-1)) + 1, len(labels)))
    if weights is not None:
        members.data[:] = weights[members.indices]
    return members


def renumber(labels: np.ndarray) -> np.ndarray:
    """The same groups, numbered 0, 1, 2... in order of first appearance."""
    return pd.factorize(labels)[0]


def firsts(labels: np.ndarray) -> np.ndarray:
    """Position of the first item of each group, in order of label."""
    return np.unique(labels, return_index=True)[1]


def compact(ids: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique(ids, return_inverse=True)` for ids below `size`, by a table, which is faster than its sort."""
    seen, places = np.zeros(size, bool), np.empty(size, np.intp)
    seen[ids] = True
    used = np.flatnonzero(seen)
    places[used] = np.arange(len(used))
    return used, places[ids]


def places_in_group(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Each item's place within its group, from 0 for the highest score; ties go to the earlier item."""
    order = np.lexsort((-scores, groups))
    ordered = groups[order]
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    return places


def undirected(left: np.ndarray, right: np.ndarray, size: int) -> csr_array:
    """Symmetric binary matrix of the pairs, without self-loops and without the pairs that hold a -1."""
    kept = (left != right) & (left >= 0) & (right >= 0)
    return adjacency(np.r_[left[kept], right[kept]], np.r_[right[kept], left[kept]], (size, size))


def without_loops(counts: csr_array) -> csr_array:
    """Binary matrix of a symmetric one's entries off the diagonal."""
    rows, columns = counts.nonzero()
    return adjacency(rows[rows != columns], columns[rows != columns], counts.shape)


def components(left: np.ndarray, right: np.ndarray, size: int) -> np.ndarray:
    """Labels of the connected components of these edges, in order of first member."""
    from scipy.sparse.csgraph import connected_components

    return renumber(connected_components(adjacency(left, right, (size, size)), directed=False)[1])
