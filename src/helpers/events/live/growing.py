"""Arrays that rows are appended to, at a cost that does not depend on how many they hold."""

import numpy as np
from numpy.typing import DTypeLike
from scipy.sparse import csr_array

from helpers.core.arrays import compact, gather_rows


class Growing:
    """An array with spare room at its end. `values` is a view, which the next `append` may leave behind."""

    def __init__(self, dtype: DTypeLike) -> None:
        self.values = self._room = np.zeros(0, dtype)

    def append(self, rows: np.ndarray) -> None:
        used, needed = len(self.values), len(self.values) + len(rows)
        if needed > len(self._room):
            self._room = np.zeros((needed + used, *rows.shape[1:]), self._room.dtype)
            if used:
                self._room[:used] = self.values
        self._room[used:needed] = rows
        self.values = self._room[:needed]


class GrowingMatrix:
    """Sparse rows whose columns are known by name.

    A column's number is that of its first use, so it does not depend on which rows were appended together.
    """

    def __init__(self) -> None:
        self.columns: dict[str, int] = {}
        self.indptr, self.indices, self.data = Growing(np.int32), Growing(np.int32), Growing(np.float32)
        self.indptr.append(np.zeros(1))

    def append(self, rows: csr_array, names: np.ndarray) -> np.ndarray:
        """Append rows with a name for each of their columns. Returns those of their columns that are new."""
        rows, known = rows.sorted_indices(), len(self.columns)
        used, first = np.unique(rows.indices, return_index=True)
        used, numbers = used[np.argsort(first)], np.zeros(len(names), np.int32)
        numbers[used] = [self.columns.setdefault(name, len(self.columns)) for name in names[used].tolist()]
        self.indptr.append(rows.indptr[1:] + len(self.indices.values))
        self.indices.append(numbers[rows.indices])
        self.data.append(rows.data)
        return used[numbers[used] >= known]

    def take(self, rows: np.ndarray) -> tuple[csr_array, np.ndarray]:
        """The chosen rows over only the columns that they use, and those columns."""
        indptr, entries = gather_rows(self.indptr.values, rows)
        used, indices = compact(self.indices.values[entries], len(self.columns))
        parts = self.data.values[entries], indices.astype(np.int32), indptr.astype(np.int32)
        return csr_array(parts, shape=(len(rows), len(used))), used
