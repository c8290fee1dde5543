"""The default method on a stream: the batch's stages, called on the groups that new instances can reach.

Every slice links its instances into threads, and a busy one cuts those at lulls. A revision folds threads into events,
and groups the stories. As groups never split, a cut only keeps new posts out of an old thread.
"""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.core.arrays import firsts, renumber
from helpers.core.compiled import compiled
from helpers.events.default.bursts import split_bursts
from helpers.events.default.linkage import link_groups
from helpers.events.default.live_profiles import LiveProfiles
from helpers.events.default.merge_queue import Rule, merge
from helpers.events.live.groups import LiveGroups
from helpers.events.live.state import LiveState
from helpers.events.live.step import Arrivals, StreamStep
from helpers.events.timing import peaks
from helpers.hin.network import Network
from helpers.similarity.weighted import Profiles
from helpers.text.tokens import Tokens

if TYPE_CHECKING:
    from helpers.events.default.method import DefaultMethod
    from helpers.events.pipeline import Pipeline

THREAD_SAMPLE, STORY_SAMPLE = 24, 256  # instances that stand for a larger group
FEW = 600  # new instances for which it is quicker to compare each with every group than to seek candidates
BUSY = 100  # new instances from which a slice is searched for lulls even if it is not flagged
ROUNDING = 0.999  # a quick score may fall this far short of the exact one
WINDOW = 20_000  # the latest instances, among which lulls and happenings are sought
# A happening is folded when its course can be seen: when so many instances have come since its peak, or in a young
# stream this share of all.
HINDSIGHT, HINDSIGHT_SHARE, LONGEST_STRIDE = 3000, 0.15, 2048
AFTERMATH = 4000  # for so many instances more, it may take in other events
MOSTLY = 0.6  # the share of an event that must lie in a happening, or that would swallow whatever goes on near it
CAUTION = 1.25  # times the stories' threshold: two stories get a chance to merge at every revision, and never part


class DefaultStep(StreamStep):
    def __init__(self, method: "DefaultMethod", pipeline: "Pipeline", live: LiveState) -> None:
        super().__init__(pipeline, live)
        self.method = method
        self.for_threads, self.for_stories = LiveProfiles(method.event, live), LiveProfiles(method.story, live)

    @property
    def reads_ahead(self) -> bool:
        return self.method.relations <= {"IK"}  # what other relations hold depends on all posts of a network

    def describe(self, posts: pd.DataFrame, tokens: Tokens) -> Network:
        network = self.network(posts, tokens, self.method.relations)
        if len(self.live.ids):
            network.nodes["K"] = self.live.keywords.as_first_met(network.nodes["K"], tokens)
        self.for_threads.append(network)
        self.for_stories.append(network)
        return network

    def advance(self, arrivals: Arrivals) -> int:
        taken = self._link_threads(arrivals) if len(arrivals.new) else 0
        if len(arrivals.unrevised):
            self._fold_threads(arrivals.unrevised[0], final=arrivals.final)
        arrivals.lap("detection")
        if len(arrivals.unrevised):
            taken += self._group_stories(arrivals.unrevised)
        arrivals.lap("evolution")
        return taken

    def _link_threads(self, arrivals: Arrivals) -> int:
        live, stage, new = self.live, self.method.event, arrivals.new
        near = live.threads.near(arrivals.found, live.times[new], self.horizons.event)
        sample = live.sample(live.threads, np.r_[near, new], THREAD_SAMPLE)  # the new ones are its last groups
        groups = self.for_threads.of(sample)
        rule = stage.rule(self.horizons.event, groups)
        arrivals.lap("network")
        if len(new) <= FEW:
            labels = merge(groups, *_alike(groups, len(new), rule, stage.threshold), rule, stage.threshold)
        else:
            order = np.argsort(groups.start, kind="stable")
            labels = link_groups(groups.take(order), stage.threshold, rule)[np.argsort(order)]
        if stage.bursts and (arrivals.flagged or len(new) >= BUSY):
            labels = self._cut_at_lulls(sample.roots, labels, len(new))
        self._join_where_free(live.threads, sample.roots, labels)
        return len(sample.rows) - len(new)

    def _cut_at_lulls(self, roots: np.ndarray, labels: np.ndarray, fresh: int) -> np.ndarray:
        """The labels, with a new one for the last `fresh` roots wherever those open a new burst of their thread.

        The thread before such a lull is closed, so that the rest of the burst does not join it.
        """
        threads, rows = self.live.threads, self._window(roots[-fresh])
        label = np.full(len(self.live), -1)
        label[roots] = labels
        label = np.where(label[threads.root[rows]] >= 0, label[threads.root[rows]], -1 - rows)
        thread = renumber(label)
        piece, is_new = split_bursts(thread, self.live.times[rows]), rows >= roots[-fresh]
        after_a_lull = piece != piece[firsts(thread)][thread]
        cut = is_new & after_a_lull & (2 * np.bincount(piece, is_new) >= np.bincount(piece))[piece]
        threads.close(roots[:-fresh][np.isin(labels[:-fresh], label[cut])], self.live.slice)
        labels = labels.copy()
        labels[np.searchsorted(roots, rows[cut])] = labels.max() + 1 + piece[cut]
        return labels

    def _fold_threads(self, first: int, *, final: bool) -> None:
        """Fold the happenings that have lately come into sight. The last revision ended before the row `first`."""
        live, fold = self.live, self.method.fold
        if fold is None or not (final or _in_sight(first) < _in_sight(len(live))):
            return
        oldest = _in_sight(first) - AFTERMATH
        rows = self._window(oldest)
        roots, threads = np.unique(live.threads.root[rows], return_inverse=True)
        happenings = fold.find_happenings(live.keyword_network(rows), threads, self.horizons.event)
        peak = rows[peaks(happenings[threads], live.times[rows]).item][happenings]
        due = (peak >= oldest) & (final | (peak < _in_sight(len(live))))
        parts = pd.DataFrame({"event": live.events.root[roots], "happening": happenings, "size": np.bincount(threads)})
        whole = parts.groupby("event")["size"].transform("sum")
        together = parts.groupby(["event", "happening"])["size"].transform("sum")
        moving = parts[due & (together > MOSTLY * whole)].drop_duplicates("event")
        self._join_where_free(live.events, moving["event"].to_numpy(), moving["happening"].to_numpy())

    def _group_stories(self, unrevised: np.ndarray) -> int:
        live, horizon = self.live, self.horizons.story
        found = live.stories.near(live.keywords.related(unrevised[0], len(live)), live.times[unrevised], horizon)
        sample = live.sample(live.stories, np.r_[found, unrevised], STORY_SAMPLE)
        stage, order = self.method.story, np.argsort(sample.start, kind="stable")
        groups, roots = self.for_stories.of(sample).take(order), sample.roots[order]
        labels = link_groups(groups, CAUTION * stage.threshold, stage.rule(horizon, self._all_stories()))
        live.join(live.stories, roots, roots[firsts(labels)][labels])
        return int(np.count_nonzero(sample.rows < unrevised[0]))

    def _all_stories(self) -> Profiles:
        """The size and the time of the whole live stream, by which a rule may scale. It has no terms."""
        stories, times = self.live.stories, self.live.times[: len(self.live)]
        stands_for = stories.facts["size"][stories.root] / np.bincount(stories.root)[stories.root]
        return Profiles(csr_array((len(times), 0)), np.zeros((len(times), 0)), stands_for, times, times, times)

    def _window(self, first: int) -> np.ndarray:
        """The latest rows, and at least those from `first` on, in order of time."""
        rows = np.arange(max(min(len(self.live) - WINDOW, first), 0), len(self.live))
        return rows[np.argsort(self.live.times[rows], kind="stable")]

    def _join_where_free(self, level: LiveGroups, roots: np.ndarray, labels: np.ndarray) -> None:
        """Join the groups of each label to its largest. One that is a small part of another event or story stays there.

        Events and stories merge with their parts, and one such part must not decide that for two wholes.
        """
        labels, size, levels = renumber(labels), level.facts["size"][roots], self.live.levels
        order = np.argsort(-size, kind="stable")
        largest, free = order[firsts(labels[order])][labels], np.ones(len(roots), bool)
        for above in levels[levels.index(level) + 1 :]:
            whole = above.root[roots]
            free &= (whole == whole[largest]) | (2 * size > above.facts["size"][whole])
        self.live.join(level, roots[free], roots[largest[free]])


def _in_sight(rows: int) -> int:
    """How many of so many rows lie far enough back for a happening that peaks among them to be folded.

    It moves in strides of up to an eighth of the rows, since a fold costs the same however few happenings are due.
    """
    stride = min(1 << max(int(rows).bit_length() - 4, 0), LONGEST_STRIDE)
    return (rows - min(HINDSIGHT, int(HINDSIGHT_SHARE * rows))) // stride * stride


def _alike(groups: Profiles, last: int, rule: Rule, least: float) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of groups that share a term and may score `least` or more, of which the later is among the `last`."""
    terms, by_vectors = groups.terms, groups.vectors @ groups.vectors[-last:].T
    divisors = rule.divisors(groups).astype(np.float32)
    found = _reaching(terms.indptr, terms.indices, terms.data, terms.shape[1], by_vectors, divisors, ROUNDING * least)
    left, column = np.nonzero(found)
    return left.astype(np.int32), (len(divisors) - last + column).astype(np.int32)


@compiled
def _reaching(
    indptr: np.ndarray,
    terms: np.ndarray,
    weights: np.ndarray,
    width: int,
    by_vectors: np.ndarray,
    divisors: np.ndarray,
    least: float,
) -> np.ndarray:
    """Groups x the last groups, like `by_vectors`: whether the two are such a pair as `_alike` seeks."""
    groups, last = by_vectors.shape
    first, found, by_terms = groups - last, np.zeros(by_vectors.shape, np.bool_), np.zeros(last, np.float32)
    # The terms of the last groups as linked lists. Going backwards, each list holds only the later groups.
    head, following, holder = np.full(width, -1, np.int32), np.empty_like(terms), np.empty_like(terms)
    for group in range(groups - 1, -1, -1):
        for entry in range(indptr[group], indptr[group + 1]):
            other = head[terms[entry]]
            if group >= first:
                following[entry], holder[entry], head[terms[entry]] = other, group - first, entry
            while other >= 0:
                by_terms[holder[other]] += weights[entry] * weights[other]
                other = following[other]
        for column in range(last):
            product, needed = by_terms[column] + by_vectors[group, column], least * divisors[group]
            found[group, column] = (by_terms[column] > 0) & (product >= needed * divisors[first + column])
        by_terms[:] = 0
    return found
