"""Which groups are worth comparing: a few likely partners for each, in time linear in the number of groups.

Candidates only propose merges. Every merge is then scored exactly, so a missed candidate delays a merge to a
later round, and never distorts a score.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from helpers.core.arrays import owners
from helpers.core.compiled import compiled
from helpers.core.parallel import map_blocks, row_blocks
from helpers.similarity.top import top_columns
from helpers.similarity.weighted import Profiles

TERMS = 24  # of a group, the heaviest, by which it looks and is found
NEARBY = 24  # holders of a term met on each side in time
LEADERS = 8  # and holders met wherever they are: those with the most of the term, so that large groups are found
PARTNERS = 10


class _Index(NamedTuple):
    row_starts: np.ndarray  # by group: its terms, their mean weight, and the group's place in each term's list
    terms: np.ndarray
    weights: np.ndarray
    places: np.ndarray
    term_starts: np.ndarray  # by term: the groups that hold it, in order of time, and its mean weight in each
    holders: np.ndarray
    held: np.ndarray
    leader_starts: np.ndarray  # by term: the places of its leaders
    leaders: np.ndarray
    start: np.ndarray
    end: np.ndarray
    horizon: float


def candidate_pairs(groups: Profiles, horizon: float) -> tuple[np.ndarray, np.ndarray]:
    """Pairs that share heavy terms and lie within `horizon`. The groups come in order of their start."""
    heavy = top_columns(_shared_terms(groups.terms), TERMS)
    weights = heavy.data / groups.size.astype(np.float32)[owners(heavy.indptr)]
    numbered = csr_array((np.arange(heavy.nnz, dtype=np.int32), heavy.indices, heavy.indptr), heavy.shape).tocsc()
    places = np.empty(heavy.nnz, np.int32)
    places[numbered.data] = np.arange(heavy.nnz)
    term_starts, holders = numbered.indptr.astype(np.int64), numbered.indices.astype(np.int32)
    held = weights[numbered.data]
    mass = csr_array(
        (held * np.sqrt(groups.size)[holders], np.arange(heavy.nnz), term_starts), (heavy.shape[1], heavy.nnz)
    )
    leaders = top_columns(mass, LEADERS)
    index = _Index(
        heavy.indptr.astype(np.int64), heavy.indices.astype(np.int32), weights, places,
        term_starts, holders, held,
        leaders.indptr.astype(np.int64), leaders.indices.astype(np.int32),
        groups.start, groups.end, horizon,
    )  # fmt: skip
    blocks = row_blocks(heavy.shape[0], 8192)
    partners = np.concatenate(list(map_blocks(_propose_block, index, blocks, "Candidates")))
    left, column = np.nonzero(partners >= 0)
    return left.astype(np.int32), partners[left, column]


def _shared_terms(terms: csr_array) -> csr_array:
    """Without the terms that only one group holds: they are the heaviest in a long post, and lead to no partner."""
    shared = terms.copy()
    shared.data *= np.bincount(terms.indices, minlength=terms.shape[1])[terms.indices] > 1
    shared.eliminate_zeros()
    return shared


def _propose_block(index: _Index, block: slice) -> np.ndarray:
    return _propose(index, block.start, block.stop)


@compiled
def _propose(index: _Index, first: int, last: int) -> np.ndarray:
    """For each group from `first` to `last`, the PARTNERS others with the largest partial dot product, or -1."""
    partners, scores = np.full((last - first, PARTNERS), -1, np.int32), np.empty(PARTNERS, np.float32)
    sums, met = np.zeros(len(index.start), np.float32), np.empty(TERMS * (2 * NEARBY + 1 + LEADERS) + 1, np.int32)
    holders, held, leaders, start, end = index.holders, index.held, index.leaders, index.start, index.end
    for group in range(first, last):
        count = 0
        for entry in range(index.row_starts[group], index.row_starts[group + 1]):
            term, weight = index.terms[entry], index.weights[entry]
            low = max(index.places[entry] - NEARBY, index.term_starts[term])
            high = min(index.places[entry] + NEARBY + 1, index.term_starts[term + 1])
            leading = index.leader_starts[term]
            for step in range(low, high + index.leader_starts[term + 1] - leading):
                place = step if step < high else leaders[leading + step - high]
                if step < high or not low <= place < high:
                    other = np.uint32(holders[np.uint32(place)])
                    met[count] = other
                    count += sums[other] == 0
                    sums[other] += weight * held[np.uint32(place)]
        scores[:] = 0
        for other in met[:count]:
            score, sums[other] = sums[other], 0
            if (
                score > scores[-1]
                and other != group
                and max(start[group] - end[other], start[other] - end[group]) <= index.horizon
            ):
                row, rank = group - first, PARTNERS - 1
                while rank > 0 and scores[rank - 1] < score:
                    partners[row, rank], scores[rank] = partners[row, rank - 1], scores[rank - 1]
                    rank -= 1
                partners[row, rank], scores[rank] = other, score
    return partners
