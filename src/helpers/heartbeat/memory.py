"""A bounded table of counts that fade."""

from dataclasses import dataclass

import numpy as np


@dataclass(eq=False)
class Memory:
    """Rows of counts under sorted 64-bit keys. A key that is absent counts 0."""

    keys: np.ndarray  # (n,)
    counts: np.ndarray  # (columns, n)

    @classmethod
    def empty(cls, columns: int) -> "Memory":
        return cls(np.empty(0, np.uint64), np.empty((columns, 0)))

    def recall(self, keys: np.ndarray) -> np.ndarray:
        """The counts of the keys: (columns, keys)."""
        places, known = self._find(keys)
        counts = np.zeros((len(self.counts), len(keys)))
        counts[:, known] = self.counts[:, places[known]]
        return counts

    def update(self, keys: np.ndarray, counts: np.ndarray, *, fade: np.ndarray, limit: int) -> None:
        """Multiply each column by its `fade`, and add counts under distinct keys.

        Past `limit` keys, the quarter that is lowest in the first column is forgotten.
        """
        order = np.argsort(keys)
        keys, counts = keys[order], counts[:, order]
        places, known = self._find(keys)
        self.counts = self.counts * fade[:, None]
        self.counts[:, places[known]] += counts[:, known]
        self.keys = np.insert(self.keys, places[~known], keys[~known])
        self.counts = np.insert(self.counts, places[~known], counts[:, ~known], axis=1)
        if len(self.keys) > limit:
            kept = np.sort(np.argsort(-self.counts[0].astype(np.float32), kind="stable")[: limit * 3 // 4])
            self.keys, self.counts = self.keys[kept], self.counts[:, kept]

    def _find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        places = np.searchsorted(self.keys, keys)
        known = places < len(self.keys)
        known[known] = self.keys[places[known]] == keys[known]
        return places, known
