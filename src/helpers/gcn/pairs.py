"""Balanced pairs of the same class and of different classes (Peng et al., §3)."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from helpers.core.errors import InputError


class Pairs(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    same: np.ndarray

    def take(self, chosen: np.ndarray | slice) -> "Pairs":
        return Pairs(self.left[chosen], self.right[chosen], self.same[chosen])


class Sampler:
    """Gives an anchor one partner from its class and one from outside it.

    `labels` number the classes from 0, with -1 for none. Partners are drawn from the nodes marked in `partners`,
    and anchors from those of `anchors` that have a partner of each kind; both default to all labelled nodes. With
    `within`, a group for each node, the negative partner comes from the anchor's own group, such as its story.
    """

    def __init__(
        self,
        labels: np.ndarray,
        *,
        anchors: np.ndarray | None = None,
        partners: np.ndarray | None = None,
        within: np.ndarray | None = None,
    ) -> None:
        labelled = labels >= 0
        pool = labelled if partners is None else labelled & partners
        groups = np.zeros(len(labels), np.int64) if within is None else within.astype(np.int64)
        stride = int(labels.max(initial=0)) + 1
        keys = groups * stride + labels
        # In order of group and then class, a node's classmates are one run of the pool, inside its group's run.
        self._pool = np.flatnonzero(pool)[np.argsort(keys[pool], kind="stable")]
        ordered = keys[self._pool]
        self._class = np.searchsorted(ordered, [keys, keys + 1])
        self._group = np.searchsorted(ordered, [groups * stride, (groups + 1) * stride])
        self._place = np.full(len(labels), len(labels))
        self._place[self._pool] = np.arange(len(self._pool))
        self._size = self._class[1] - self._class[0]
        self._mates, self._others = self._size - pool, self._group[1] - self._group[0] - self._size
        usable = labelled & (self._mates > 0) & (self._others > 0)
        self.anchors = np.flatnonzero(usable if anchors is None else usable & anchors)

    def draw(self, rng: Generator, size: int) -> Pairs:
        """`size` positive pairs, then as many negative ones with the same anchors, which are used equally often."""
        if not len(self.anchors):
            raise InputError("no pairs can be drawn: that takes two items with one label, and a third with another")
        left = np.resize(rng.permutation(self.anchors), size)
        mate = self._class[0, left] + rng.integers(self._mates[left])
        mate += mate >= self._place[left]
        other = self._group[0, left] + rng.integers(self._others[left])
        other += self._size[left] * (other >= self._class[0, left])
        return Pairs(np.r_[left, left], self._pool[np.r_[mate, other]], np.arange(2 * size) < size)


class Listed:
    """Draws as a `Sampler` does, but only from these pairs, which are laid out as a `Sampler` gives them."""

    def __init__(self, pairs: Pairs) -> None:
        self.pairs, self.anchors = pairs, np.unique(pairs.left)

    def draw(self, rng: Generator, size: int) -> Pairs:
        half = len(self.pairs.same) // 2
        chosen = np.resize(rng.permutation(half), size)
        return self.pairs.take(np.r_[chosen, half + chosen])
