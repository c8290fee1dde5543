"""The instances that a stream keeps in memory, each in a thread, an event and a story."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.core.arrays import places_in_group
from helpers.events.live.groups import LiveGroups
from helpers.events.live.growing import Growing
from helpers.events.live.retrieval import KeywordIndex
from helpers.hin.network import Network

KINDS = ("thread", "event", "story")  # each lies within one of the next
MOST_KEPT = 20_000  # instances that outlast a renewal of the live state


class Sample(NamedTuple):
    """Rows that stand for some groups."""

    rows: np.ndarray
    group: np.ndarray  # for each row, an index into the arrays below
    weight: np.ndarray  # for each row, the instances that it stands for
    roots: np.ndarray
    size: np.ndarray
    start: np.ndarray
    end: np.ndarray


class LiveState:
    """The instances that have a keyword, in order of arrival.

    Rows may be read ahead: they are in no group until `arrive` reaches them.
    """

    def __init__(self, last_ids: tuple[int, ...] = (0, 0, 0)) -> None:
        self.threads, self.events, self.stories = self.levels = [LiveGroups(last) for last in last_ids]
        self.keywords = KeywordIndex()
        self._ids, self._times, self._lots = Growing(np.int64), Growing(float), Growing(float)
        self._texts, self._users = Growing(object), Growing(object)
        self.slice = 0  # the one that is being clustered

    def __len__(self) -> int:
        """The rows that have arrived."""
        return len(self.threads.root)

    @property
    def ids(self) -> np.ndarray:
        return self._ids.values

    @property
    def times(self) -> np.ndarray:
        return self._times.values

    def append(self, posts: pd.DataFrame, network: Network) -> None:
        """Read ahead: `posts` has each instance's number as its index, and `network` is their network."""
        ids = posts.index.to_numpy(np.int64)
        self._ids.append(ids)
        self._times.append(network.start)
        self._lots.append(pd.util.hash_array(ids) / 2**64)
        self._texts.append(posts["text"].to_numpy(object))
        self._users.append(posts["user"].to_numpy(object))
        self.keywords.append(network.relations["IK"], network.nodes["K"])

    def arrive(self, count: int, number: int) -> np.ndarray:
        """Begin the slice `number`, which brings the next `count` rows. Returns those, each a group of its own."""
        new, self.slice = len(self) + np.arange(count), number
        for level in self.levels:
            level.add(self.times[new])
        return new

    def join(self, level: LiveGroups, left: np.ndarray, right: np.ndarray) -> None:
        """Merge groups of a level pair by pair, and with them the groups that they lie in."""
        for groups in self.levels[self.levels.index(level) :]:
            groups.join(left, right, self.slice)

    def sample(self, level: LiveGroups, rows: np.ndarray, most: int, *, keep: bool = False) -> Sample:
        """The groups of these rows, a large one as about `most` of its own. With `keep`, these are among them."""
        roots = np.unique(level.root[rows])
        drawn, group = level.sample(roots, self._lots.values, most)
        if keep:
            drawn = np.union1d(drawn, rows)
            group = np.searchsorted(roots, level.root[drawn])
        size, start, end = (level.facts[name][roots] for name in ("size", "start", "end"))
        return Sample(drawn, group, (size / np.bincount(group))[group], roots, size, start, end)

    def posts(self, rows: np.ndarray) -> pd.DataFrame:
        """The posts table of these rows."""
        times = pd.to_datetime((self.times[rows] * 1e6).round().astype(np.int64), unit="us", utc=True)
        texts, users = (pd.array(column.values[rows], dtype="str") for column in (self._texts, self._users))
        return pd.DataFrame({"time": times, "text": texts, "user": users})

    def keyword_network(self, rows: np.ndarray) -> Network:
        """These rows with their keywords, which it does not name."""
        return Network(self.times[rows], self.times[rows], {}, {"IK": self.keywords.matrix.take(rows)[0]})

    def worth_keeping(self, earliest: float) -> np.ndarray:
        """The instances that stay live: at most MOST_KEPT, of stories that went on until `earliest` or later.

        Half are the latest. The others are a sample of the older ones, in which larger stories have more.
        """
        rows = np.flatnonzero(self.stories.facts["end"][self.stories.root] >= earliest)
        older, latest = rows[: -MOST_KEPT // 2][::-1], rows[-MOST_KEPT // 2 :]
        story = self.stories.root[older]
        claim = np.sqrt(self.stories.facts["size"][story]) / (1 + places_in_group(story, -self._lots.values[older]))
        return self.ids[np.r_[np.sort(older[np.argsort(-claim, kind="stable")[: MOST_KEPT // 2]]), latest]]
