"""The compiled core of the linkage: exact scores between groups, and merges in order of falling score.

Each group's terms live in a small hash table of its own, all in one arena. Scoring walks the smaller group and
looks into the larger, and merging pours the smaller into the larger, so neither depends on the larger one's size.
"""

from typing import NamedTuple

import numpy as np

from helpers.core.compiled import compiled
from helpers.core.parallel import map_blocks, row_blocks
from helpers.similarity.weighted import Profiles


class Rule(NamedTuple):
    """How two groups are scored: their similarity x `closeness` of their mean times, and 0 past the horizon.

    The similarity is the mean over their pairs of posts. With `centroids` it is the cosine of their sums instead,
    times (the smaller one's size / `small_size`) ** -`size_power` where that is larger than `small_size`.
    """

    decay: float = 0.0
    decay_seconds: float = 1.0
    horizon: float = np.inf
    centroids: bool = False
    size_power: float = 0.0
    small_size: float = 1.0

    def divisors(self, groups: Profiles) -> np.ndarray:
        """What each group's sum is divided by, before it is multiplied with another's."""
        return groups.lengths() if self.centroids else groups.size


_STATE = np.dtype(
    [(name, "f8") for name in ("size", "time", "start", "end", "divisor")]
    + [("at", "i8"), ("room", "i4"), ("used", "i4")]  # where its table is, its cells, and those that are filled
)
_MOST_SEEN = 1 << 16
_CELL = np.dtype([("term", "i4"), ("weight", "f4")])  # term + 1, so that 0 is a free cell


def pair_scores(groups: Profiles, left: np.ndarray, right: np.ndarray, rule: Rule) -> np.ndarray:
    """The exact score of each pair of groups."""
    return _score_pairs(*_tables(groups, rule), groups.vectors, left, right, rule)


def merge(
    groups: Profiles, left: np.ndarray, right: np.ndarray, rule: Rule, threshold: float, *, step: float = 0.01
) -> np.ndarray:
    """Each group's root after merging along the candidate pairs while a score reaches `threshold`.

    Scores less than a share `step` apart count as tied. That makes the queue a row of buckets, and stops the many
    near-equal neighbours of a growing group from being scored again after every merge.
    """
    state, cells = _tables(groups, rule)
    scores = _score_pairs(state, cells, groups.vectors, left, right, rule)
    kept = np.flatnonzero(scores >= threshold)
    return _merge(state, cells, groups.vectors.copy(), left[kept], right[kept], scores[kept], rule, threshold, step)[0]


def _tables(groups: Profiles, rule: Rule) -> tuple[np.ndarray, np.ndarray]:
    state = np.zeros(len(groups.size), _STATE)
    state["size"], state["time"], state["start"], state["end"] = groups[2:]
    state["divisor"] = rule.divisors(groups)
    state["room"] = 2 ** np.ceil(np.log2(1.5 * np.diff(groups.terms.indptr) + 2))
    state["at"] = np.cumsum(state["room"]) - state["room"]
    cells = np.zeros(state["room"].sum(), _CELL)
    terms = groups.terms
    _fill(state, cells, terms.indptr.astype(np.int64), terms.indices.astype(np.int32), terms.data)
    return state, cells


def _score_pairs(
    state: np.ndarray, cells: np.ndarray, vectors: np.ndarray, left: np.ndarray, right: np.ndarray, rule: Rule
) -> np.ndarray:
    shared = (state, cells, vectors, left.astype(np.int32), right.astype(np.int32), rule)
    return np.concatenate([[], *map_blocks(_score_block, shared, row_blocks(len(left), 65_536), "Scores")])


def _score_block(shared: tuple, block: slice) -> np.ndarray:
    state, cells, vectors, left, right, rule = shared
    return _scores(state, cells, vectors, left[block], right[block], rule)


@compiled
def _find(cells: np.ndarray, at: int, room: int, term: int) -> int:
    """The cell that holds `term` in the table at `at`, or the free one where it belongs."""
    probe = (term * 2654435761 >> 12) & (room - 1)
    while cells[at + probe].term != term and cells[at + probe].term != 0:
        probe = (probe + 1) & (room - 1)
    return at + probe


@compiled
def _add(group: np.record, cells: np.ndarray, term: int, weight: float) -> None:
    cell = cells[_find(cells, group.at, group.room, term)]
    group.used += cell.term == 0
    cell.term = term
    cell.weight += weight


@compiled
def _fill(state: np.ndarray, cells: np.ndarray, indptr: np.ndarray, indices: np.ndarray, data: np.ndarray) -> None:
    for row in range(len(state)):
        for entry in range(indptr[row], indptr[row + 1]):
            _add(state[row], cells, np.int32(indices[entry] + 1), data[entry])


@compiled(fastmath=True)  # lets the sum run on the vector unit
def _dot(vectors: np.ndarray, a: int, b: int) -> np.float32:
    total = np.float32(0)
    for dimension in range(vectors.shape[1]):
        total += vectors[a, dimension] * vectors[b, dimension]
    return total


@compiled
def _product(state: np.ndarray, cells: np.ndarray, vectors: np.ndarray, a: int, b: int) -> float:
    """The dot product of two groups' sums."""
    small, large = (state[a], state[b]) if state[a].room <= state[b].room else (state[b], state[a])
    total = _dot(vectors, a, b)
    for place in range(small.at, small.at + small.room):
        if cells[place].term:
            total += cells[place].weight * cells[_find(cells, large.at, large.room, cells[place].term)].weight
    return total


@compiled
def _score(state: np.ndarray, cells: np.ndarray, vectors: np.ndarray, a: int, b: int, rule: Rule) -> float:
    one, other = state[a], state[b]
    if max(one.start - other.end, other.start - one.end) > rule.horizon:
        return 0.0
    score = _product(state, cells, vectors, a, b) / (one.divisor * other.divisor)
    if rule.decay:
        score *= (1 + abs(one.time - other.time) / rule.decay_seconds) ** -rule.decay
    if rule.size_power:
        score *= max(min(one.size, other.size) / rule.small_size, 1.0) ** -rule.size_power
    return score


@compiled
def _scores(
    state: np.ndarray, cells: np.ndarray, vectors: np.ndarray, left: np.ndarray, right: np.ndarray, rule: Rule
) -> np.ndarray:
    scores = np.empty(len(left))
    for pair in range(len(left)):
        scores[pair] = _score(state, cells, vectors, left[pair], right[pair], rule)
    return scores


@compiled
def _pour(group: np.record, cells: np.ndarray, at: int, room: int) -> None:
    for place in range(at, at + room):
        if cells[place].term:
            _add(group, cells, cells[place].term, cells[place].weight)


@compiled
def _root(parent: np.ndarray, group: int) -> int:
    while parent[group] != group:
        parent[group] = parent[parent[group]]
        group = parent[group]
    return group


@compiled
def _merge(
    state: np.ndarray,
    cells: np.ndarray,
    vectors: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    scores: np.ndarray,
    rule: Rule,
    threshold: float,
    step: float,
) -> tuple[np.ndarray, int]:
    """Each group's root, and the cells that all tables have taken."""
    # A merged group's mean similarity with another is a mean of its parts', so an old score serves as a bound: a pair
    # is scored again only when its turn comes, and then merges or moves down the queue. A cosine of sums can also
    # rise, and then its pair merges a little late.
    scale = 1 / np.log1p(step)
    highest = int(np.log(1 / threshold) * scale) + 1
    heads, after = np.full(highest + 1, -1, np.int64), np.empty(len(left), np.int64)
    for pair in range(len(left) - 1, -1, -1):
        bucket = min(int(np.log(scores[pair] / threshold) * scale), highest)
        after[pair], heads[bucket] = heads[bucket], pair

    parent, free = np.arange(len(state)).astype(np.int32), len(cells)
    changed, merges = np.zeros(len(state), np.int64), 0
    # Many pairs come to stand for the same two groups. One that was put back since both last changed serves for all.
    seen = np.full((min(len(left) + 1, _MOST_SEEN), 4), -1, np.int64)  # the two groups, when, and which pair
    for bucket in range(highest, -1, -1):
        while heads[bucket] >= 0:
            pair = heads[bucket]
            heads[bucket] = after[pair]
            a, b = _root(parent, left[pair]), _root(parent, right[pair])
            if a == b:
                continue
            if (state[a].used, a) < (state[b].used, b):
                a, b = b, a
            if changed[a] or changed[b]:
                slot = (a * 40503 + b) % len(seen)
                same = seen[slot, 0] == a and seen[slot, 1] == b and seen[slot, 2] >= max(changed[a], changed[b])
                if same and seen[slot, 3] != pair:
                    continue
                score = _score(state, cells, vectors, np.int32(a), np.int32(b), rule)
                due = int(np.log(score / threshold) * scale) if score >= threshold else -1
                if due < bucket:
                    seen[slot, 0], seen[slot, 1], seen[slot, 2], seen[slot, 3] = a, b, merges, pair
                    if due >= 0:
                        after[pair], heads[due] = heads[due], pair
                    continue

            large, small = state[a], state[b]
            if rule.centroids:
                product = _product(state, cells, vectors, np.int32(a), np.int32(b))
                large.divisor = np.sqrt(large.divisor**2 + small.divisor**2 + 2 * product)
            else:
                large.divisor += small.divisor
            if 3 * (large.used + small.used) > 2 * large.room:
                at, room = large.at, large.room
                while 3 * (large.used + small.used) > 2 * large.room:
                    large.room *= 2
                large.at, large.used = free, 0
                free += large.room
                if free > len(cells):
                    cells = np.concatenate((cells, np.zeros(free, cells.dtype)))
                _pour(large, cells, at, room)
            _pour(large, cells, small.at, small.room)
            for dimension in range(vectors.shape[1]):
                vectors[a, dimension] += vectors[b, dimension]
            large.time += (small.time - large.time) * small.size / (large.size + small.size)
            large.size += small.size
            large.start, large.end = min(large.start, small.start), max(large.end, small.end)
            merges += 1
            parent[b], changed[a] = a, merges

    for group in range(len(parent)):
        parent[group] = _root(parent, np.int32(group))
    return parent, free
