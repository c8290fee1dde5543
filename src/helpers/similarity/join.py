"""The exact join: KIES of all pairs, a tile at a time, keeping only what the caller wants from each tile.

A tile is LANES instances against all the others. The LANES instances' reach along every path is spread into a
small dense table, so each node of another instance costs one look-up and one vector addition for all lanes. A
dense path (topics) thus runs at the speed of the vector unit, and a sparse one (keywords) mostly misses the table
and costs next to nothing. An instance is dropped as soon as the paths still to come cannot lift any lane to the
floor.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from helpers.arrays import offsets, places_in_group
from helpers.compiled import compiled
from helpers.parallel import map_blocks, row_blocks
from helpers.similarity.kies import Kies, Path

LANES = 64
TOLERANCE = 1e-6  # sums are in float32, and a score exactly on the threshold must count as reaching it
_BLOCK = 8 * LANES


class Edges(NamedTuple):
    left: np.ndarray
    right: np.ndarray
    score: np.ndarray

    def take(self, chosen: np.ndarray) -> "Edges":
        return Edges(self.left[chosen], self.right[chosen], self.score[chosen])


def concatenate(parts: list[Edges]) -> Edges:
    none = Edges(np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros(0, np.float32))
    return Edges(*(np.concatenate(column) for column in zip(none, *parts, strict=True)))


class _Stack(NamedTuple):
    """CSR matrices with the same number of rows, end to end; `indptr[m]` is that of matrix m."""

    indptr: np.ndarray
    indices: np.ndarray
    data: np.ndarray


def _stack(matrices: list) -> _Stack:
    starts = offsets(np.array([matrix.nnz for matrix in matrices]))
    return _Stack(
        np.array([matrix.indptr + start for matrix, start in zip(matrices, starts[:-1], strict=True)], np.int64),
        np.concatenate([matrix.indices for matrix in matrices], dtype=np.int32),
        np.concatenate([matrix.data for matrix in matrices], dtype=np.float32),
    )


@dataclass(frozen=True)
class _Job:
    paths: list[Path]  # heaviest first, which prunes soonest
    weights: np.ndarray
    ends: _Stack  # each distinct `ends` matrix once
    sides: np.ndarray  # path -> its matrix in `ends`
    bases: np.ndarray  # path -> where its nodes start in the look-up array
    loops: np.ndarray  # instances x paths
    start: np.ndarray
    end: np.ndarray
    floor: float
    horizon: float
    once: bool
    enough: float
    keep: Callable[[Edges], Edges] | None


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
    paths = [measure.paths[index] for index in order]
    distinct = {id(path.ends): path.ends for path in paths}
    loops = map_blocks(lambda _, path: path.loops, None, paths, "Paths", threads=len(measure) > 2000, cluster=False)
    job = _Job(
        paths,
        measure.weights[order].astype(np.float32),
        _stack(list(distinct.values())),
        np.array([list(distinct).index(id(path.ends)) for path in paths]),
        offsets(np.array([path.ends.shape[1] for path in paths])),
        np.column_stack(list(loops)),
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
    reach = _stack([path.reach(block) for path in job.paths])
    slots = np.full(job.bases[-1], -1, np.int32)
    found = []
    for first in range(block.start, block.stop, LANES):
        last = min(first + LANES, block.stop)
        near = (job.start <= job.end[first:last].max() + job.horizon) & (
            job.end >= job.start[first:last].min() - job.horizon
        )
        near[: first * job.once] = False
        table = _spread(reach, first - block.start, last - block.start, job.bases, slots)
        columns, tile = _scan(
            table, slots, job.bases, job.ends, job.sides, job.loops, job.weights, first, last,
            np.flatnonzero(near), np.float32(job.floor), np.float32(job.enough),
        )  # fmt: skip
        slots[:] = -1
        edges = Edges(*_pairs(columns, tile, first, last, job.start, job.end, job.floor, job.horizon, job.once))
        found.append(job.keep(edges) if job.keep else edges)
    return concatenate(found)


@compiled
def _spread(reach: _Stack, first: int, last: int, bases: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """The table: a row of LANES counts for each (path, node) that some lane reaches; `slots` gets its row numbers."""
    used = 0
    for path in range(len(bases) - 1):
        for entry in range(reach.indptr[path, first], reach.indptr[path, last]):
            if slots[bases[path] + reach.indices[entry]] < 0:
                slots[bases[path] + reach.indices[entry]] = used
                used += 1
    table = np.zeros((used, LANES), np.float32)
    for path in range(len(bases) - 1):
        for row in range(first, last):
            for entry in range(reach.indptr[path, row], reach.indptr[path, row + 1]):
                table[slots[bases[path] + reach.indices[entry]], row - first] = reach.data[entry]
    return table


@compiled
def _scan(
    table: np.ndarray,
    slots: np.ndarray,
    bases: np.ndarray,
    ends: _Stack,
    sides: np.ndarray,
    loops: np.ndarray,
    weights: np.ndarray,
    first: int,
    last: int,
    others: np.ndarray,
    floor: np.float32,
    enough: np.float32,
) -> tuple[np.ndarray, np.ndarray]:
    """Those of `others` for which some lane reaches the floor, and their scores: a row of LANES each."""
    paths, lanes = len(weights), table.shape[1]  # not the constant, or the loops are unrolled and not vectorised
    own = np.ones((paths, lanes), np.float32)
    for lane in range(last - first):
        for path in range(paths):
            own[path, lane] = loops[first + lane, path]
    columns, tile = np.empty(len(others), np.int32), np.empty((len(others), lanes), np.float32)
    count, score = np.zeros(lanes, np.float32), np.zeros(lanes, np.float32)
    kept = 0
    for other in others:
        to_come = np.float32(1e-5)  # a margin for rounding, so that pruning never decides a borderline pair
        for path in range(paths):
            to_come += weights[path] * np.float32(loops[other, path] > 0)
        for lane in range(lanes):
            score[lane] = 0
        alive = True
        for path in range(paths):
            weight, loop = weights[path], loops[other, path]
            if loop == 0:
                continue
            hit = False
            for entry in range(ends.indptr[sides[path], other], ends.indptr[sides[path], other + 1]):
                slot = slots[np.uint64(bases[path] + ends.indices[np.uint64(entry)])]
                if slot >= 0:
                    hit, value, row = True, ends.data[np.uint64(entry)], np.uint64(slot)
                    for lane in range(lanes):
                        count[lane] += value * table[row, lane]
            if hit:
                for lane in range(lanes):  # Eq. 1
                    score[lane] += weight * min(np.float32(2) * count[lane] / (own[path, lane] + loop), np.float32(1))
                    count[lane] = 0
            to_come -= weight
            if to_come < floor:
                needed, hopeful, settled = floor - to_come, np.int32(0), np.int32(0)
                for lane in range(lanes):
                    hopeful = np.int32(hopeful + np.int32(score[lane] >= needed))
                    settled = np.int32(settled + np.int32(score[lane] >= enough))
                if hopeful == settled:
                    alive = hopeful > 0
                    break
        if alive:
            columns[kept] = other
            for lane in range(lanes):
                tile[kept, lane] = score[lane]
            kept += 1
    return columns[:kept], tile[:kept]


@compiled
def _pairs(
    columns: np.ndarray,
    tile: np.ndarray,
    first: int,
    last: int,
    start: np.ndarray,
    end: np.ndarray,
    floor: float,
    horizon: float,
    once: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    left, right, score = np.empty(tile.size, np.int32), np.empty(tile.size, np.int32), np.empty(tile.size, np.float32)
    found = 0
    for index, other in enumerate(columns):
        for row in range(first, min(last, other) if once else last):
            value = tile[index, row - first]
            if value >= floor and row != other and max(start[row] - end[other], start[other] - end[row]) <= horizon:
                left[found], right[found], score[found] = row, other, value
                found += 1
    return left[:found].copy(), right[:found].copy(), score[:found].copy()
