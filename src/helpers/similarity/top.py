"""The few largest entries of each row of a sparse matrix."""

import numpy as np
from scipy.sparse import csr_array

from helpers.core.arrays import offsets
from helpers.core.compiled import compiled


def top_columns(matrix: csr_array, most: int) -> csr_array:
    """Each row's `most` largest stored entries, stored in falling order; ties go to the lower column."""
    indptr = offsets(np.minimum(np.diff(matrix.indptr), most))
    given = (matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.float32))
    return csr_array((*_top(*given, indptr), indptr), matrix.shape)


@compiled
def _top(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    values, columns = np.full(starts[-1], -np.inf, np.float32), np.zeros(starts[-1], np.int32)
    for row in range(len(starts) - 1):
        first, stop = starts[row], starts[row + 1]
        for entry in range(indptr[row], indptr[row + 1]):
            value, column, place = data[entry], indices[entry], stop
            while place > first and (value, -column) > (values[place - 1], -columns[place - 1]):
                place -= 1
                if place + 1 < stop:
                    values[place + 1], columns[place + 1] = values[place], columns[place]
            if place < stop:
                values[place], columns[place] = value, column
    return values, columns
