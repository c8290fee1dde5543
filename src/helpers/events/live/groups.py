"""The threads, the events or the stories of the live instances. Groups only grow and merge.

A group is known by its root, which is the first of its live rows. Its id is given when its first slice ends, and is
never reused. When two groups merge, the larger keeps its id, and the other names it as its heir.
"""

from typing import NamedTuple

import numpy as np

from helpers.core.arrays import firsts
from helpers.core.compiled import compiled
from helpers.events.live.growing import Growing

# `size` counts instances, live or not, and `before` is the size before the slice in which it last `changed`.
# A group that is `closed` takes no more posts.
FACTS = np.dtype(
    [
        ("id", "i8"),
        ("size", "i8"),
        ("before", "i8"),
        ("start", "f8"),
        ("end", "f8"),
        ("changed", "i8"),
        ("closed", "?"),
    ],
    align=True,
)


class Merge(NamedTuple):
    old: int
    heir: int
    slice: int


class LiveGroups:
    """One level of groups. `root` has an item for each live row, and `facts` holds good at the roots."""

    def __init__(self, last_id: int = 0) -> None:
        self.last_id, self.merges = last_id, list[Merge]()
        self._root, self._facts = Growing(np.int64), Growing(FACTS)

    @property
    def root(self) -> np.ndarray:
        return self._root.values

    @property
    def facts(self) -> np.ndarray:
        return self._facts.values

    def add(self, times: np.ndarray) -> None:
        """Append rows, each a group of its own that has no id yet."""
        facts = np.zeros(len(times), FACTS)
        facts["size"], facts["start"], facts["end"] = 1, times, times
        self._root.append(len(self.root) + np.arange(len(times)))
        self._facts.append(facts)

    def restore(self, facts: np.ndarray) -> None:
        """Append rows that have groups already, given the FACTS of each row's group. No rows may precede them."""
        group = np.unique(facts["id"], return_inverse=True)[1]
        self._root.append(firsts(group)[group])
        self._facts.append(facts)

    def join(self, left: np.ndarray, right: np.ndarray, number: int) -> None:
        """Merge the group of each row in `left` with that of the row beside it in `right`, in the slice `number`."""
        if len(left):
            merged = _join(self.root, self.facts, left.astype(np.int64), right.astype(np.int64), number)
            self.merges += [Merge(old, heir, number) for old, heir in merged.tolist()]

    def close(self, roots: np.ndarray, number: int) -> None:
        """Let these groups be met no more after the slice `number`."""
        self.facts["before"][roots] = self.facts["size"][roots]
        self.facts["closed"][roots], self.facts["changed"][roots] = True, number

    def settle(self, new: np.ndarray, number: int) -> None:
        """End the slice that brought the rows `new`, by giving ids to the groups that have none."""
        born = new[(self.root[new] == new) & (self.facts["id"][new] == 0)]
        self.facts["id"][born], self.facts["changed"][born] = self.new_ids(len(born)), number

    def new_ids(self, count: int) -> np.ndarray:
        self.last_id += count
        return np.arange(self.last_id - count, self.last_id) + 1

    def changed_since(self, number: int) -> np.ndarray:
        """The roots of the groups that changed after a slice."""
        rows = np.flatnonzero(self.facts["changed"] > number)
        return rows[self.root[rows] == rows]

    def ids(self, rows: np.ndarray) -> np.ndarray:
        return self.facts["id"][self.root[rows]]

    def near(self, rows: np.ndarray, times: np.ndarray, horizon: float) -> np.ndarray:
        """Those of the rows whose group is open and lies within `horizon` seconds of the times (Eq. 4)."""
        facts = self.facts[self.root[rows]]
        return rows[
            ~facts["closed"] & (facts["end"] >= times.min() - horizon) & (facts["start"] <= times.max() + horizon)
        ]

    def sample(self, roots: np.ndarray, lots: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
        """The rows that stand for these groups, about `most` of a larger one, and each row's index into `roots`.

        `lots` has a fixed number between 0 and 1 for each row, so the sample is uniform and never drawn anew.
        """
        return _sample(self.root, roots.astype(np.int64), lots, most)


@compiled
def _join(root: np.ndarray, facts: np.ndarray, left: np.ndarray, right: np.ndarray, number: int) -> np.ndarray:
    """Returns (old id, heir) for each merge of two groups that have ids."""
    merged, count = np.empty((len(left), 2), np.int64), 0
    for pair in range(len(left)):
        a, b = _find(root, left[pair]), _find(root, right[pair])
        if a == b:
            continue
        root[max(a, b)] = min(a, b)
        kept, other = facts[min(a, b)], facts[max(a, b)]
        for group in (kept, other):
            if group.changed != number:
                group.before, group.changed = group.size if group.id else 0, number
        old = other.id
        if (other.before, -other.id) > (kept.before, -kept.id):
            old, kept.id, kept.before = kept.id, other.id, other.before
        if old:
            merged[count, 0], merged[count, 1] = old, kept.id
            count += 1
        kept.size += other.size
        kept.start, kept.end = min(kept.start, other.start), max(kept.end, other.end)
    for row in range(len(root)):  # a root comes before its rows, so one pass reaches it
        root[row] = root[root[row]]
    return merged[:count]


@compiled
def _find(root: np.ndarray, row: int) -> int:
    while root[row] != row:
        root[row] = root[root[row]]
        row = root[row]
    return row


@compiled
def _sample(root: np.ndarray, roots: np.ndarray, lots: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    place, counts = np.full(len(root), -1, np.int32), np.zeros(len(roots), np.int64)
    place[roots] = np.arange(len(roots))
    members = np.flatnonzero(place[root] >= 0)
    groups = place[root[members]].astype(np.int64)
    for group in groups:
        counts[group] += 1
    drawn = (root[members] == members) | (lots[members] * counts[groups] < most)
    return members[drawn], groups[drawn]
