"""Meta-path-guided retrieval (Peng et al., Eq. 3): the earlier instances that new ones can reach by their keywords.

Only each keyword's latest holders are met, so a slice costs the same however long the stream has run.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.core.arrays import owners
from helpers.core.compiled import compiled
from helpers.events.live.growing import Growing, GrowingMatrix
from helpers.similarity.weighted import node_weights
from helpers.text.everyday import form_frequency
from helpers.text.keywords import keyword_codes, with_tag_words
from helpers.text.tokens import Tokens

LATEST = 128  # holders met for each keyword
PER_POST = 10  # earlier posts retrieved for each new one, by score
FEWEST = 2000  # in all, as many are retrieved as there are new posts, or this many if that is more


class KeywordIndex:
    """The keywords of the live instances. Each use of a keyword leads to the use before it."""

    def __init__(self) -> None:
        self.matrix = GrowingMatrix()
        self._nodes = {"label": Growing(object), "everyday": Growing(float)}
        self._row, self._previous, self._count = (Growing(np.int32) for _ in range(3))  # for each use
        self._latest = Growing(np.int32)  # for each keyword, its latest use

    def append(self, keywords: csr_array, nodes: pd.DataFrame) -> None:
        """Append instances, as `keyword_matrix` gives them."""
        rows, uses = len(self.matrix.indptr.values) - 1, len(self._row.values)
        new = self.matrix.append(keywords, nodes["name"].to_numpy(object))
        for name, column in self._nodes.items():
            column.append(nodes[name].to_numpy()[new])
        self._latest.append(np.full(len(new), -1))
        self._row.append(rows + owners(keywords.indptr))
        self._previous.append(np.zeros(keywords.nnz))
        self._count.append(np.zeros(keywords.nnz))
        _link(self.matrix.indices.values, uses, self._latest.values, self._previous.values, self._count.values)

    def as_first_met(self, nodes: pd.DataFrame, tokens: Tokens) -> pd.DataFrame:
        """The keyword nodes of some tokens, each as it is here already, or else as its first form in those makes it.

        A batch describes a keyword by all its forms, which on a stream would let later posts change earlier ones.
        """
        tokens = with_tag_words(tokens)
        keyword, (spelling, spellings) = keyword_codes(tokens).codes, tokens.spellings
        forms = tokens.ids[keyword[tokens.ids] >= 0]
        used, first = np.unique(keyword[forms], return_index=True)
        met = {"label": spellings.take(spelling[forms[first]]), "everyday": form_frequency(tokens)[forms[first]]}
        known = np.array([self.matrix.columns.get(name, -1) for name in nodes["name"].tolist()], int)
        columns = {name: nodes[name].to_numpy(copy=True) for name in met}
        for name, column in columns.items():
            column[used] = np.asarray(met[name])
            column[known >= 0] = self._nodes[name].values[known[known >= 0]]
        return nodes.assign(**columns)

    def related(self, first: int, stop: int) -> np.ndarray:
        """The rows before `first` that the rows from there to `stop` retrieve, by the rarity of shared keywords."""
        indptr = self.matrix.indptr.values[first : stop + 1]
        rarity = node_weights(self._count.values[indptr[0] : indptr[-1]], stop, 1.0)
        best = _best_scores(indptr, rarity, self._row.values, self._previous.values, first, LATEST, PER_POST)
        found = np.flatnonzero(best)[::-1]  # so that ties go to the newest
        return np.sort(found[np.argsort(-best[found], kind="stable")[: max(FEWEST, stop - first)]])


@compiled
def _link(words: np.ndarray, first: int, latest: np.ndarray, previous: np.ndarray, count: np.ndarray) -> None:
    for use in range(first, len(words)):
        previous[use], latest[words[use]] = latest[words[use]], use
        count[use] = count[previous[use]] + 1 if previous[use] >= 0 else 1


@compiled
def _best_scores(
    indptr: np.ndarray, rarity: np.ndarray, row: np.ndarray, previous: np.ndarray, earlier: int, latest: int, most: int
) -> np.ndarray:
    """For each earlier row, its best score with a new one, over its place in that one's list; 0 if it is in none."""
    offset = indptr[0]
    entry = previous[offset : indptr[-1]].copy()  # for each new use, its keyword's last use in an earlier row
    for use in range(len(entry)):
        if entry[use] >= offset:
            entry[use] = entry[entry[use] - offset]

    best, sums, met = np.zeros(earlier), np.zeros(earlier), np.empty(earlier, np.int32)
    top_rows, top_scores = np.zeros(most, np.int32), np.zeros(most)
    for post in range(len(indptr) - 1):
        count = 0
        for use in range(indptr[post] - offset, indptr[post + 1] - offset):
            holder, left = entry[use], latest
            while holder >= 0 and left:
                if sums[row[holder]] == 0:
                    met[count] = row[holder]
                    count += 1
                sums[row[holder]] += rarity[use]
                holder, left = previous[holder], left - 1
        top_scores[:] = 0
        for other in met[:count]:
            score, sums[other] = sums[other], 0
            place = most
            while place and top_scores[place - 1] < score:
                place -= 1
                if place + 1 < most:
                    top_rows[place + 1], top_scores[place + 1] = top_rows[place], top_scores[place]
            if place < most:
                top_rows[place], top_scores[place] = other, score
        for place in range(most):
            if top_scores[place]:  # under the cap, each post's first comes before any post's second
                best[top_rows[place]] = max(best[top_rows[place]], top_scores[place] / (1 + place))
    return best
