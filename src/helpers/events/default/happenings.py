"""One event for each happening: the reports, rewordings and reactions of one moment are folded together.

"Fred scores", "3-1" and "what a header" share too few words to be one thread. But they rise and fade together, and
that makes a few shared words enough.
"""

import math
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from helpers.core.arrays import membership, renumber
from helpers.core.errors import InputError
from helpers.events.default.outbreaks import join_outbreaks
from helpers.events.describe.groups import keyword_profiles, leading_words
from helpers.events.method import FoldStage
from helpers.events.timing import Peaks, burstiness, clock_tick, peaks, stream_clock
from helpers.hin.network import Network
from helpers.similarity.top import top_columns

FEWEST_TO_JOIN, FEWEST_TO_LEAD = 3, 10  # distinct posts that a thread needs to have a course in time
PIECES = 8  # a thread's course is a histogram of so many bins, each with an equal share of its posts
ROUNDS = 3
SHARPNESS = 3  # a thread's strength is its size times its burstiness to this power
LENIENCE = 0.3  # the cosine in time that is needed falls with the ratio of the sizes to this power
UNDER_WAY = 0.2  # a flood that begins after this share of another's posts is the next happening, and stays apart
ALIKE = 0.2  # the cosine of keywords that are much alike
PARTNERS = 12  # leaders whose course a thread is compared with: those nearest to it in keywords
BLOCK, BLOCK_LEADERS = 512, 1000  # threads that seek partners at once, and the most leaders among which they do


@dataclass(frozen=True)
class Happenings(FoldStage):
    """Folds each thread into a stronger one that has the same course in time and some of its keywords.

    Parameters
    ----------
    timing : float, default 0.6
        The least cosine of two equally large threads' histograms over time, each less a steady share of the traffic.
        A thread that is much smaller than the other needs less, as it is noisier and a mistake costs less.
    words : float, default 0.08
        The least cosine of their keywords.
    widest : float, default 0.06
        A thread takes others in only if its burst lies within this share of the stream's clock, or within twice
        that if their keywords are much alike.
    flood : float, default 200
        A happening is folded if it has this many distinct posts...
    sudden : float, default 1800
        ...or if its densest half lies within this many seconds. The threads of a small, slow happening are its
        separate facts, and stay events of their own.
    """

    timing: float = 0.6
    words: float = 0.08
    widest: float = 0.06
    flood: float = 200
    sudden: float = 1800

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            most = 1 if name in ("timing", "words", "widest") else math.inf
            if not (isinstance(value, int | float) and 0 < value <= most):
                raise InputError(f"the fold's {name} must be a number above 0 and at most {most}, not {value!r}")

    def find_happenings(self, network: Network, threads: np.ndarray, horizon: float) -> np.ndarray:
        happenings = self.fold(membership(threads) @ keyword_profiles(network), threads, network.start, horizon)
        return join_outbreaks(network, happenings[threads], self.flood, horizon)[happenings]

    def fold(self, sums: csr_array, threads: np.ndarray, times: np.ndarray, horizon: float = math.inf) -> np.ndarray:
        """Each thread's happening, from 0, by the threads' courses in time.

        `sums` is threads x keywords: the sum of each thread's weighted keyword vectors. `threads` and `times` (sorted,
        in seconds) have an item for each distinct post of the period, whose traffic sets the clock.
        """
        happenings = np.arange(sums.shape[0])
        for _ in range(ROUNDS):  # a happening's pooled words and course draw in threads that its leader's did not
            heads = self._heads(membership(happenings) @ sums, happenings[threads], times, horizon)
            happenings = renumber(heads[happenings])
        peak, size = peaks(happenings[threads], times), np.bincount(happenings[threads])
        folded = (size >= self.flood) | (peak.fall - peak.rise + clock_tick(times) <= self.sudden)
        return renumber(np.where(folded[happenings], happenings, -1 - np.arange(len(happenings))))

    def _heads(self, sums: csr_array, groups: np.ndarray, times: np.ndarray, horizon: float) -> np.ndarray:
        """The group that each group is folded into, which may be itself."""
        peak, size = peaks(groups, times), np.bincount(groups)
        ranked = np.argsort(-size * burstiness(peak.crest, size) ** SHARPNESS, kind="stable")
        ranked = ranked[size[ranked] >= FEWEST_TO_JOIN]
        leads = (size[ranked] >= FEWEST_TO_LEAD) & (peak.crest[ranked] <= 2 * self.widest)
        heads = np.arange(len(size))
        if not leads.any():
            return heads

        courses = Courses.of(groups, times, peak, ranked)
        follower, leader, words = _partners(leading_words(sums[ranked]), courses, leads, self.words)
        timing, weaker, stronger = courses.cosine(follower, leader), ranked[follower], ranked[leader]
        needed = self.timing * np.minimum(size[weaker] / size[stronger], 1) ** LENIENCE
        narrow = peak.crest[stronger] <= self.widest * np.where(words >= ALIKE, 2, 1)
        apart = np.abs(times[peak.item[weaker]] - times[peak.item[stronger]])
        sequel = (size[weaker] >= self.flood) & (peak.onset[weaker] > _under_way(groups, peak)[stronger])
        fit = np.flatnonzero((timing >= needed) & narrow & (apart <= horizon) & ~sequel)
        fit = fit[np.lexsort((-(words * timing**2)[fit], follower[fit]))]
        for group, other in zip(weaker[fit].tolist(), stronger[fit].tolist(), strict=True):
            if heads[group] == group and heads[other] == other:  # the best fit that has not itself been folded
                heads[group] = other
        return heads

    def description(self, network: Network) -> str:
        return (
            f"folded into one where their courses in time have a cosine of {self.timing:.3g} or more, "
            f"and their keywords one of {self.words:.3g}"
        )


class Courses(NamedTuple):
    """Threads x `PIECES`: each thread's density on the stream's clock, as boxes that may overlap."""

    start: np.ndarray
    stop: np.ndarray
    height: np.ndarray  # above that of a thread which is spread evenly over the stream

    @classmethod
    def of(cls, threads: np.ndarray, times: np.ndarray, peak: Peaks, chosen: np.ndarray) -> "Courses":
        """The boxes lie between a thread's quantiles, so they suit a burst of a minute as they do one of a month."""
        members, clock = membership(threads), stream_clock(times)
        first, size = members.indptr[chosen, None], np.diff(members.indptr)[chosen, None]
        places = first + (size - 1) * np.linspace(0, 1, PIECES + 1)
        edges = np.interp(places, np.arange(len(clock)), clock[members.indices])
        blur = (clock_tick(clock) + peak.width[chosen, None] / np.sqrt(size)) / 2  # few posts show no fine detail
        start, stop = edges[:, :-1] - blur, edges[:, 1:] + blur
        return cls(start, stop, np.maximum(1 / (PIECES * (stop - start)) - 1, 0))

    def cosine(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        every = np.arange(len(self.start))
        norms = np.sqrt(self._product(every, every))
        return self._product(left, right) / np.maximum(norms[left] * norms[right], 1e-12)

    def _product(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        start, stop, height = (column[right] for column in self)
        total = np.zeros(len(left))
        for box in range(PIECES):
            overlap = np.minimum(self.stop[left, box, None], stop) - np.maximum(self.start[left, box, None], start)
            total += self.height[left, box] * (np.maximum(overlap, 0) * height).sum(axis=1)
        return total


def _under_way(groups: np.ndarray, peak: Peaks) -> np.ndarray:
    """For each group, the item by which UNDER_WAY of its items have come since its onset."""
    members = membership(groups)
    onsets = np.argsort(members.indices)[peak.onset]
    places = onsets + (UNDER_WAY * np.diff(members.indptr)).astype(int)
    return members.indices[np.minimum(places, members.indptr[1:] - 1)]


def _partners(
    words: csr_array, courses: Courses, leads: np.ndarray, least: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of a thread and a stronger leader whose course spans its crest, with the cosine of their keywords.

    Threads are numbered strongest first.
    """
    every = np.arange(len(leads))
    highest = courses.height.argmax(axis=1)
    low, high = courses.start[every, highest], courses.stop[every, highest]
    begins, ends = courses.start[:, 0], courses.stop[:, -1]
    found = []
    for block in np.array_split(np.argsort(low, kind="stable"), math.ceil(len(leads) / BLOCK)):
        near = np.flatnonzero(leads & (begins <= high[block].max()) & (ends >= low[block].min()))[:BLOCK_LEADERS]
        cosines = (words[block] @ words[near].T).toarray()
        allowed = (near < block[:, None]) & (begins[near] <= high[block, None]) & (ends[near] >= low[block, None])
        best = top_columns(csr_array(cosines * (allowed & (cosines >= least))), PARTNERS).tocoo()
        found.append((block[best.row], near[best.col], best.data))
    follower, leader, cosine = map(np.concatenate, zip(*found, strict=True))
    return follower, leader, cosine
