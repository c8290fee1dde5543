"""A bounded table of counts that fade."""

from dataclasses import dataclass

import numpy as np


@dataclass(eq=False)
class Memory:
    """Rows of counts under sorted 64-bit keys. A key that is absent counts 0."""

    keys: np.ndarray  # (n,)
    counts: np.ndarray  # (rows, n)

    @classmethod
    def empty(cls, rows: int) -> "Memory":
        return cls(np.empty(0, np.uint64), np.empty((rows, 0)))

    def recall(self, keys: np.ndarray) -> np.ndarray:
        """The counts of the keys: (rows, keys)."""
        return self._find(keys)[0]

    def update(self, keys: np.ndarray, counts: np.ndarray, *, fade: float, limit: int) -> np.ndarray:
        """Multiply all by `fade`, and add counts under sorted, distinct keys. Returns what the keys had before.

        Past `limit` keys, only three quarters of that are kept: those that are highest in the first row.
        """
        had, places, new = self._find(keys)
        places += np.cumsum(new) - new  # where each key stands once the new ones are in
        old = np.ones(len(self.keys) + np.count_nonzero(new), bool)
        old[places[new]] = False
        merged = Memory(np.empty(len(old), np.uint64), np.zeros((len(counts), len(old))))
        merged.keys[old], merged.keys[places] = self.keys, keys
        for row, before, added in zip(merged.counts, self.counts, counts, strict=True):  # faster than indexing in 2D
            row[old] = before * fade
            row[places] += added
        self.keys, self.counts = merged.keys, merged.counts
        if len(self.keys) > limit:
            kept = np.sort(np.argsort(-self.counts[0].astype(np.float32), kind="stable")[: limit * 3 // 4])
            self.keys, self.counts = self.keys[kept], self.counts[:, kept]
        return had

    def _find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The keys' counts, where each stands or would stand, and whether it is absent."""
        places = self.keys.searchsorted(keys)
        if not len(self.keys):
            return np.zeros((len(self.counts), len(keys))), places, np.ones(len(keys), bool)
        known = self.keys.take(places, mode="clip") == keys
        return self.counts.take(places, axis=1, mode="clip") * known, places, ~known
