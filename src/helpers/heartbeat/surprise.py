"""The default method: words that are used more than the past leads one to expect, and that rise together.

A `Tracker` takes one slot at a time and never looks ahead, so a live stream and a file give the same result.
"""

import io
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

import numpy as np

from helpers.core.arrays import compact, firsts, gather_rows, owners
from helpers.core.errors import InputError
from helpers.heartbeat.memory import Memory
from helpers.heartbeat.mentions import Mentions
from helpers.heartbeat.pulse import NO_RANKING, Ranking, best
from helpers.text.copies import CopyKeys
from helpers.text.templates import are_variants

_FORMAT = 1
_RECENT = 60  # heartbeats whose median raises the threshold
_TINY = 1e-12


@dataclass(frozen=True, kw_only=True)
class TrackerSettings:
    """The default's constants. docs/trends.md gives the equations, and how they were chosen."""

    half_life: float = 20  # of the background, in slots that have posts
    carry: float = 0.35  # share of the last slot's use of a word that is expected to go on
    prior: float = 0.3  # mentions expected of any word
    retweet: float = 0.1  # weight of a retweet
    position: float = 0.5  # a post's k-th keyword weighs k ** -position
    hashtag: float = 0.3  # weight of a mention as a hashtag, which labels more than it tells
    slight: float = 0.2  # factor on the score of a number, or of a word of one or two letters
    forename: float = 0.3  # factor on the score of a word that only ever leads into a name
    cohesion: float = 2.0  # bonus for sharing posts with other rising words
    informative: float = 1.0  # exponent of how much more informative a word's posts are than the slot's
    floor: float = 10.0  # lowest threshold, in nats
    contrast: float = 2.5  # lowest threshold, in medians of the recent heartbeats
    memory: int = 40_000  # most words remembered, and most copies

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            lowest = "0 or more" if name in ("carry", "position", "cohesion", "informative", "contrast") else "above 0"
            if not 0 <= value < np.inf or (value == 0 and lowest == "above 0"):
                raise InputError(f"the setting {name} must be {lowest}, not {value}")


class Totals(NamedTuple):
    """How much has been seen. All but the last fade."""

    size: float = 0.0  # the background's posts
    traffic: float = 0.0  # its posts, had no rush been scaled down
    slots: float = 0.0
    last: float = 0.0  # the last slot's posts


class Beat(NamedTuple):
    heartbeat: float
    threshold: float
    flagged: bool
    ranking: Ranking


class Tracker:
    """Scores each slot against the slots before it. Its state is at most 1.6 MB, and the last slot's words.

    >>> from helpers.heartbeat.mentions import read_mentions
    >>> tracker = Tracker()
    >>> for texts in (["nice game", "slow game"], ["flood stops the game", "Floods!", "game off, flood"]):
    ...     beat = tracker.advance(read_mentions(texts))
    >>> beat.ranking.words[0]
    'flood'
    """

    def __init__(self, settings: TrackerSettings | None = None) -> None:
        self.settings = settings or TrackerSettings()
        self.words, self.last = Memory.empty(2), Memory.empty(2)  # posts and mentions: the background, the last slot
        self.copies = Memory.empty(1)
        self.totals = Totals()
        self.recent = np.zeros(3)  # a calm start, so that one early event does not set the threshold

    def advance(self, mentions: Mentions, posts: slice = slice(None), *, top: int = 20) -> Beat:
        """Score the next slot, which is these of the posts, and remember it. A slot with no keyword changes nothing."""
        s, threshold = self.settings, self.threshold
        texts, repeats = np.unique(mentions.texts[posts], return_counts=True)
        worded = mentions.bags.indptr[texts + 1] > mentions.bags.indptr[texts]
        texts, repeats = texts[worded], repeats[worded]
        if not len(texts):
            return Beat(0.0, threshold, False, NO_RANKING)

        weights = self._discount_copies(mentions, texts, repeats)
        indptr, at = gather_rows(mentions.bags.indptr, texts)
        text = owners(indptr).astype(np.intp)  # spares each look-up a conversion
        ids, word = compact(mentions.bags.ids[at], len(mentions.word_keys))
        place = np.arange(len(at)) - indptr[text]
        prominence = (np.arange(1.0, place.max() + 2) ** -s.position)[place]
        prominence *= weights[text] * np.where(mentions.hashtag[at], s.hashtag, 1)
        counts, n = np.stack([np.bincount(word, weights[text]), np.bincount(word, prominence)]), weights.sum()

        # A rush enters the background as a slot of usual size, or its words could not be news again for long.
        keys, share = mentions.word_keys[ids], min(1, (self.totals.traffic + n) / (self.totals.slots + 1) / n)
        usual, last = self.words.update(keys, share * counts, fade=self._fade, limit=s.memory), self.last.recall(keys)
        heartbeat = self._heartbeat(counts[0], n, usual[0], last[0])
        scores = self._rise(counts[1], n, usual[1], last[1])
        factor = np.where(mentions.slight[at], s.slight, np.where(mentions.forename[at], s.forename, 1))
        scores *= np.bincount(word, prominence * factor) / counts[1]
        # A word's company: the other words' scores in a post with it, on average. It takes no graph of pairs.
        company = np.bincount(word, (weights * np.bincount(text, scores[word]))[text]) / counts[0] - scores
        scores *= 1 + s.cohesion * company / max(scores.max(), _TINY)
        # A word counts for more where the posts with it read as reports, and for less where they are cries.
        told = weights * mentions.telling[texts]
        scores *= (np.bincount(word, told[text]) / counts[0] / (told.sum() / n)) ** s.informative
        scores += 1e-3 * counts[1] / n  # words that did not rise follow by frequency

        if self.totals.size:
            self.recent = np.append(self.recent, heartbeat)[-_RECENT:]
        self.last = Memory(keys, counts)
        size, traffic, slots = (self._fade * total for total in self.totals[:3])
        self.totals = Totals(size + share * n, traffic + n, slots + 1, n)
        chosen = best(scores, top)
        spellings = mentions.spellings[_commonest(chosen, word, mentions.spelling[at], weights[text])]
        return Beat(heartbeat, threshold, heartbeat >= threshold, Ranking(ids[chosen], spellings, scores[chosen]))

    @property
    def threshold(self) -> float:
        """The heartbeat that the next slot needs. In a busy stream something is always significant, so it adapts."""
        return max(self.settings.floor, self.settings.contrast * median(self.recent.tolist()))

    def to_bytes(self) -> bytes:
        """The state, for `from_bytes`. The settings are not part of it."""
        tables = [array for memory in (self.words, self.last, self.copies) for array in (memory.keys, memory.counts)]
        np.savez(file := io.BytesIO(), _FORMAT, np.array(self.totals), self.recent, *tables)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, state: bytes, settings: TrackerSettings | None = None) -> "Tracker":
        version, *arrays = np.load(io.BytesIO(state), allow_pickle=False).values()
        if version != _FORMAT:
            raise InputError(f"the heartbeat's state has format {version}, and this version reads format {_FORMAT}")
        tracker = cls(settings)
        tracker.totals, tracker.recent = Totals(*arrays[0]), arrays[1]
        tracker.words, tracker.last, tracker.copies = map(Memory, arrays[2::2], arrays[3::2])
        return tracker

    @property
    def _fade(self) -> float:
        return 0.5 ** (1 / self.settings.half_life)

    def _discount_copies(self, mentions: Mentions, texts: np.ndarray, repeats: np.ndarray) -> np.ndarray:
        """Each text's weight in posts. Copies, with those remembered from earlier slots, add up as a square root.

        A template that is filled in many times is worth one post.
        """
        copies = CopyKeys(*(keys[texts] for keys in mentions.copies))
        keys, group = np.unique(copies.opening.view(np.uint64), return_inverse=True)
        mass = repeats * np.where(copies.retweet, self.settings.retweet, 1)
        new = np.bincount(group, mass)
        (old,) = self.copies.update(keys, new[None], fade=self._fade, limit=self.settings.memory)
        variants = np.bincount(group[firsts(copies.whole)], minlength=len(keys))
        template = are_variants(variants, np.bincount(group, repeats))
        return mass * (np.where(template, 1, _worth(old + new) - _worth(old)) / new)[group]

    def _heartbeat(self, posts: np.ndarray, n: float, usual: np.ndarray, last: np.ndarray) -> float:
        """The largest log-likelihood ratio, over words, of "its rate rose" against "one rate, then and now"."""
        size, _, _, last_n = self.totals
        if not size:
            return 0.0
        # Beating the last slot too flags a burst as it grows, and not for as long as it lasts.
        sudden = _surprise(posts, n, np.maximum(usual, last / max(last_n, n) * size), size)
        if self.recent[-1] >= self.settings.floor or size <= 2 * last_n:
            return sudden
        # A word that grows by little in each slot shows when the last two are taken as one.
        growing = posts * last_n > last * n
        earlier = np.maximum(usual - last, 0)
        return max(sudden, _surprise((posts + last)[growing], n + last_n, earlier[growing], size - last_n))

    def _rise(self, mentions: np.ndarray, n: float, usual: np.ndarray, last: np.ndarray) -> np.ndarray:
        """(c - e) sqrt(log(c / e)) for c mentions where e were expected: between a difference and a likelihood."""
        size, traffic, slots, last_n = self.totals
        if not size:
            return np.zeros(len(mentions))
        # A rush of posts is itself news, so only a part of it raises what is expected of every word.
        exposure = np.sqrt(n * min(n, traffic / slots))
        expected = np.maximum(usual / size, self.settings.carry * last / last_n) * exposure + self.settings.prior
        return np.maximum(mentions - expected, 0) * np.sqrt(np.log(np.maximum(mentions / expected, 1)))


def _surprise(posts: np.ndarray, n: float, before: np.ndarray, size: float) -> float:
    """The largest log-likelihood ratio among the words whose rate rose, from `before` in `size` to `posts` in `n`."""
    rose = posts * size > before * n
    posts, before = posts[rose], before[rose] + _TINY
    rate = (posts + before) / (n + size)
    return float((posts * np.log(posts / (rate * n)) + before * np.log(before / (rate * size))).max(initial=0))


def _worth(copies: np.ndarray) -> np.ndarray:
    return np.where(copies <= 1, copies, 2 * np.sqrt(copies) - 1)


def _commonest(chosen: np.ndarray, word: np.ndarray, spelling: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each chosen word, the spelling with the most weight. The other arrays have an item for each mention."""
    place = np.full(word.max() + 1, -1)
    place[chosen] = np.arange(len(chosen))
    kept = np.flatnonzero(place[word] >= 0)
    width = int(spelling.max()) + 1  # pairs are counted, as one spelling can be two words in two languages
    pairs, index = np.unique(place[word[kept]] * width + spelling[kept], return_inverse=True)
    owner, spellings = np.divmod(pairs, width)
    order = np.lexsort((-np.bincount(index, weights[kept]).astype(np.float32), owner))
    return spellings[order[np.searchsorted(owner[order], np.arange(len(chosen)))]]
