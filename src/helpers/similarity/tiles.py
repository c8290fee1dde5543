"""The compiled core of the exact join. A tile is LANES instances against all the others.

The LANES instances' reach along every path is spread into a small dense table, so each node of another instance
costs one look-up and one vector addition for all lanes. A dense path (topics) thus runs at the speed of the vector
unit, and a sparse one (keywords) mostly misses the table and costs next to nothing. An instance is dropped as soon
as the paths still to come cannot change any lane's verdict.
"""

from typing import NamedTuple

import numpy as np

from helpers.core.arrays import offsets
from helpers.core.compiled import compiled
from helpers.similarity.kies import Path

LANES = 128


class Chains(NamedTuple):
    """Meta-paths as chains of CSR matrices, each distinct matrix stored once, end to end."""

    indptr: np.ndarray
    indices: np.ndarray
    data: np.ndarray
    steps: np.ndarray  # paths x steps: where the step's matrix starts in `indptr`, or -1; step 0 is the `ends`
    bases: np.ndarray  # path -> where its end nodes start among the slots
    widest: int  # the most nodes of one type
    rows: int  # the most that a table can have


def chains_of(paths: list[Path]) -> Chains:
    chains = [(path.ends, *path.middle) for path in paths]
    distinct = {id(matrix): matrix for chain in chains for matrix in chain}
    matrices = list(distinct.values())
    entries, rows = (offsets(np.array(n)) for n in zip(*((m.nnz, len(m.indptr)) for m in matrices), strict=True))
    steps = np.full((len(paths), max(map(len, chains))), -1)
    for path, chain in enumerate(chains):
        steps[path, : len(chain)] = [rows[list(distinct).index(id(matrix))] for matrix in chain]
    widths = [matrix.shape[1] for chain in chains for matrix in chain]
    return Chains(
        np.concatenate([matrix.indptr + start for matrix, start in zip(matrices, entries[:-1], strict=True)]),
        np.concatenate([matrix.indices for matrix in matrices], dtype=np.int32).view(np.uint32),
        np.concatenate([matrix.data for matrix in matrices], dtype=np.float32),
        steps,
        offsets(np.array([path.ends.shape[1] for path in paths])),
        max(widths),
        sum(widths),
    )


def empty_table(chains: Chains) -> tuple[np.ndarray, np.ndarray]:
    """Room for `spread`, of which only the rows that get used take memory."""
    return np.empty((chains.rows, LANES), np.float32), np.empty(chains.bases[-1], np.int32)


@compiled
def spread(chains: Chains, first: int, last: int, table: np.ndarray, slots: np.ndarray) -> None:
    """Fill a row of `table` with a count for each lane, for each (path, end node) that the instances reach.

    `slots[bases[path] + node]` becomes that row, or -1.
    """
    indptr, indices, data = chains.indptr, chains.indices, chains.data
    row_of, nodes, used = np.full(chains.widest, -1, np.int32), np.empty(len(table), np.int64), 0
    slots[:] = -1
    for path in range(len(chains.steps)):
        reached = range(first, last)  # the instances, and after each step the rows that it filled
        for step, at in enumerate(chains.steps[path]):
            if at < 0:
                break
            before = used
            for source in reached:
                node = nodes[source] if step else source
                for entry in range(indptr[at + node], indptr[at + node + 1]):
                    target, value = indices[entry], data[entry]
                    if row_of[target] < 0:
                        row_of[target], nodes[used] = used, target
                        for lane in range(LANES):
                            table[used, lane] = 0
                        used += 1
                    row, earlier = np.uint64(row_of[target]), np.uint64(source)
                    if step:
                        _add(table[row], value, table[earlier])
                    else:
                        table[row, source - first] += value
            reached = range(before, used)
            for filled in reached:
                row_of[nodes[filled]] = -1
        for filled in reached:
            slots[chains.bases[path] + nodes[filled]] = filled


@compiled(inline="always")
def _add(total: np.ndarray, factor: float, counts: np.ndarray) -> None:
    for lane in range(len(total)):
        total[lane] += factor * counts[lane]


@compiled
def scan(
    chains: Chains,
    first: int,
    last: int,
    table: np.ndarray,
    slots: np.ndarray,
    loops: np.ndarray,
    weights: np.ndarray,
    possible: np.ndarray,
    others: np.ndarray,
    floor: np.float32,
    enough: np.float32,
) -> tuple[np.ndarray, np.ndarray]:
    """Those of `others` for which some lane may reach `floor`, and their scores: a row of LANES each.

    `possible` is the weight of the paths that an instance has. Scores need not be completed beyond `enough`.
    """
    paths = len(weights)
    indptr, indices, data = chains.indptr, chains.indices, chains.data
    own = np.ones((paths, LANES), np.float32)
    for lane in range(last - first):
        for path in range(paths):
            own[path, lane] = loops[first + lane, path]
    columns, tile = np.empty(len(others), np.int32), np.empty((len(others), LANES), np.float32)
    count, score = np.zeros(LANES, np.float32), np.zeros(LANES, np.float32)
    kept = 0
    for other in others:
        to_come = possible[other] + np.float32(1e-5)  # a margin, so that rounding here never decides a pair
        for lane in range(LANES):
            score[lane] = 0
        alive = True
        for path in range(paths):
            weight, loop = weights[path], loops[other, path]
            if loop == 0:
                continue
            hit, at, base = False, np.uint64(chains.steps[path, 0] + other), np.uint64(chains.bases[path])
            for entry in range(np.uint64(indptr[at]), np.uint64(indptr[at + np.uint64(1)])):
                slot = slots[base + indices[entry]]
                if slot >= 0:
                    hit, value, row = True, data[entry], np.uint64(slot)
                    for lane in range(LANES):
                        count[lane] += value * table[row, lane]
            if hit:
                for lane in range(LANES):  # Eq. 1
                    score[lane] += weight * min(np.float32(2) * count[lane] / (own[path, lane] + loop), np.float32(1))
                    count[lane] = 0
            to_come -= weight
            if to_come < floor:
                needed, hopeful, settled = floor - to_come, np.int32(0), np.int32(0)
                for lane in range(LANES):
                    hopeful = np.int32(hopeful + np.int32(score[lane] >= needed))
                    settled = np.int32(settled + np.int32(score[lane] >= enough))
                if hopeful == settled:
                    alive = bool(hopeful)
                    break
        if alive:
            columns[kept] = other
            for lane in range(LANES):
                tile[kept, lane] = score[lane]
            kept += 1
    return columns[:kept], tile[:kept]


@compiled
def tile_pairs(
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
