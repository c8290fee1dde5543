"""The exact join: KIES of all pairs, a tile at a time, keeping only what the caller wants from each tile."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from helpers.core.arrays import places_in_group
from helpers.core.parallel import map_blocks, row_blocks, together
from helpers.similarity.kies import Kies
from helpers.similarity.tiles import LANES, Chains, chains_of, empty_table, scan, spread, tile_pairs

TOLERANCE = 1e-6  # sums are in float32, and a score exactly on the threshold must count as reaching it
_BLOCK = 4 * LANES


class Edges(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    score: np.ndarray

    def take(self, chosen: np.ndarray) -> "Edges":
        return Edges(self.left[chosen], self.right[chosen], self.score[chosen])


def concatenate(parts: list[Edges]) -> Edges:
    none = Edges(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))
    return Edges(*(np.concatenate(column) for column in zip(none, *parts, strict=True)))


@dataclass(frozen=True)
class _Job:
    chains: Chains  # heaviest path first, which prunes soonest
    loops: np.ndarray  # instances x paths
    weights: np.ndarray
    possible: np.ndarray
    start: np.ndarray
    end: np.ndarray
    floor: float
    horizon: float
    once: bool
    enough: float
    keep: Callable[[Edges], Edges] | None
    spare: list[tuple[np.ndarray, np.ndarray]] = field(default_factory=list)  # tables: fresh memory is slow to touch


def similar_pairs(
    measure: Kies,
    floor: float,
    *,
    horizon: float = np.inf,
    keep: Callable[[Edges], Edges] | None = None,
    once: bool = True,
    leading: int | None = None,
    scored: bool = True,
) -> Iterator[Edges]:
    """Every pair with KIES >= `floor` (above 0) and at most `horizon` seconds between its instances, in batches.

    `keep` thins each tile's pairs on the thread that found them, so memory stays near LANES x N even where most
    pairs qualify. With `once`, left < right; without, each instance has all its pairs in one tile, as `left`.
    With `leading`, only the pairs that hold one of the first so many instances are sought. Unless `scored`,
    a score may be short of its last terms, which could only have raised it.
    """
    order = np.argsort(-measure.weights, kind="stable")
    paths, weights = [measure.paths[index] for index in order], measure.weights[order].astype(np.float32)
    longest_first = sorted(paths, key=lambda path: -len(path.middle))  # so that the threads finish together
    together(*(partial(attrgetter("loops"), path) for path in longest_first), threads=len(measure) > 2000)
    loops = np.column_stack([path.loops for path in paths])
    job = _Job(
        chains_of(paths),
        loops,
        weights,
        np.where(loops > 0, weights, 0).sum(axis=1),
        measure.network.start,
        measure.network.end,
        max(floor - TOLERANCE, 1e-12),
        horizon,
        once,
        np.inf if scored else floor,
        keep,
    )
    return map_blocks(_join_block, job, row_blocks(len(measure) if leading is None else leading, _BLOCK), "KIES")


def nearest_neighbours(measure: Kies, k: int) -> Edges:
    """Each instance's `k` most similar others (fewer where KIES is 0), as `left` -> `right`."""
    return concatenate(list(similar_pairs(measure, 0, keep=partial(_best, k), once=False)))


def _best(k: int, edges: Edges) -> Edges:
    if len(edges.left):  # a partition per lane first spares sorting a whole tile
        lane = edges.left - edges.left.min()
        tile = np.zeros((lane.max() + 1, max(edges.right.max() + 1, k)), np.float32)
        tile[lane, edges.right] = edges.score
        edges = edges.take(edges.score >= np.partition(tile, -k, axis=1)[lane, -k])
    return edges.take(places_in_group(edges.left, edges.score) < k)


def _join_block(job: _Job, block: slice) -> Edges:
    found, bounds = [], (np.float32(job.floor), np.float32(job.enough))
    try:
        room = job.spare.pop()
    except IndexError:
        room = empty_table(job.chains)
    for first in range(block.start, block.stop, LANES):
        last = min(first + LANES, block.stop)
        spread(job.chains, first, last, *room)
        near = job.start <= job.end[first:last].max() + job.horizon
        near &= job.end >= job.start[first:last].min() - job.horizon
        near[: first * job.once] = False
        scores = scan(
            job.chains, first, last, *room, job.loops, job.weights, job.possible, np.flatnonzero(near), *bounds
        )
        edges = Edges(*tile_pairs(*scores, first, last, job.start, job.end, job.floor, job.horizon, job.once))
        found.append(job.keep(edges) if job.keep else edges)
    job.spare.append(room)
    return concatenate(found)
