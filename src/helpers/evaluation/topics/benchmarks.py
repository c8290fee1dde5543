"""Streams with true topics: the public ones, simulated ones, and a folder in the format of Aiello et al. 2013."""

import csv
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from helpers.baselines.topics import HISTORY, Window
from helpers.core.arrays import membership, renumber
from helpers.core.errors import InputError
from helpers.core.instants import whole_unix_seconds
from helpers.datasets import MATCHES, load_facup, load_truth, load_worldcup, parse_terms, simulate_live
from helpers.heartbeat.bags import Bags
from helpers.heartbeat.clock import whole_seconds
from helpers.heartbeat.mentions import Mentions, read_mentions
from helpers.heartbeat.paper.bags import paper_bags
from helpers.posts import read_posts
from helpers.posts.files import as_utf8, list_folder
from helpers.posts.times import find_zone
from helpers.text.rules import TextRules

USUALLY = 0.5  # the share of the windows in which a common word is common
_TRUTH_FILE = re.compile(r"(\d{1,2})_(\d{1,2})_(\d{4})_(\d{1,2})_(\d{1,2})\.txt", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class TopicBenchmark:
    """A posts table and its true topics, as `load_truth` gives them. Each true `slot` starts a window of `window`.

    Saeed et al. remove common words, and so does every method here: those in over `common` of the distinct posts
    of most windows. Counted over the whole stream, the scorer of a goal would be a common word.
    """

    name: str
    posts: pd.DataFrame
    truth: pd.DataFrame
    window: str = "1min"
    common: float = 0.1

    @cached_property
    def rules(self) -> TextRules:
        """With the common words as stop words."""
        bags = paper_bags(self.posts["text"])
        window = renumber(self.seconds // whole_seconds(self.window, "window"))
        posts, (matrix, ids) = np.bincount(window, np.diff(bags.indptr) > 0), bags.matrix()
        uses = (membership(window) @ matrix).tocoo()
        often = np.bincount(uses.col, uses.data > self.common * posts[uses.row], len(ids))
        return TextRules.of(None, bags.names[ids[often > USUALLY * np.count_nonzero(posts)]].tolist())

    @cached_property
    def seconds(self) -> np.ndarray:
        return whole_unix_seconds(self.posts["time"])

    @cached_property
    def bags(self) -> Bags:
        return paper_bags(self.posts["text"], self.rules)

    @cached_property
    def mentions(self) -> Mentions:
        return read_mentions(self.posts["text"], self.rules)

    @cached_property
    def true_windows(self) -> dict[pd.Timestamp, Window]:
        return {start: self.window_at(start) for start in self.truth["slot"].unique()}

    def window_at(self, start: pd.Timestamp) -> Window:
        """The window that starts then and those before it, after the paper's preprocessing."""
        edges = int(start.timestamp()) + whole_seconds(self.window, "window") * np.arange(-HISTORY, 2)
        bounds = np.searchsorted(self.seconds, edges)
        *earlier, now = map(self.bags.between, bounds[:-1], bounds[1:])
        return Window(now, earlier)


def worldcup_benchmarks(matches: tuple[str, ...] = MATCHES) -> list[TopicBenchmark]:
    return [TopicBenchmark(match, load_worldcup(match), load_truth(match)) for match in matches]


def facup_benchmark() -> TopicBenchmark:
    """The public fragment holds only the true minutes. They are moved together, so that each has one before it."""
    posts, truth = load_facup(), load_truth("facup")
    minutes = pd.DatetimeIndex(posts["time"].dt.floor("min").unique())

    def moved(times: pd.Series) -> pd.Series:
        own = times.dt.floor("min")
        return times - own + minutes[0] + pd.to_timedelta(minutes.get_indexer(own), unit="min")

    return TopicBenchmark("FACup2012", posts.assign(time=moved(posts["time"])), truth.assign(slot=moved(truth["slot"])))


def simulated_benchmark(seed: int, *, n_posts: int = 9000, span: str = "1h", bursts: int = 8) -> TopicBenchmark:
    simulation = simulate_live(n_posts, seed=seed, span=span, bursts=bursts)
    return TopicBenchmark(f"simulated {seed}", simulation.posts, simulation.truth)


def folder_benchmark(folder: str | Path, *, window: str, timezone: str = "UTC") -> TopicBenchmark:
    """A folder with the posts, in any format that `read_posts` takes, and Aiello's truth files, at any depth."""
    truth = read_aiello_truth(folder, timezone=timezone)
    files = [file for file in list_folder(Path(folder)) if not _TRUTH_FILE.fullmatch(file.name)]
    if not files:
        raise InputError(f"{folder}: holds true topics, but no file of posts")
    posts = read_posts(files, timezone=timezone)
    length = pd.Timedelta(seconds=whole_seconds(window, "window"))
    if len(between := truth["slot"][truth["slot"] != truth["slot"].dt.floor(length)]):
        raise InputError(f"{folder}: the true slot {between.iloc[0]} does not start a window of {window}")
    if not truth["slot"].isin(posts["time"].dt.floor(length)).any():
        raise InputError(
            f"{folder}: no post lies in a true slot; are the truth files named in the time zone {timezone}?"
        )
    return TopicBenchmark(Path(folder).resolve().name, posts, truth, window)


def read_aiello_truth(folder: str | Path, *, timezone: str = "UTC") -> pd.DataFrame:
    """`slot, mandatory, optional` from files named D_M_YYYY_H_M.txt: a topic a line, a tab before optional terms."""
    rows, zone = [], find_zone(timezone)
    for file in sorted(Path(folder).rglob("*")):
        if not (name := _TRUTH_FILE.fullmatch(file.name)):
            continue
        day, month, year, hour, minute = map(int, name.groups())
        try:
            slot = pd.Timestamp(year, month, day, hour, minute).tz_localize(zone).tz_convert("UTC")
        except ValueError as error:
            raise InputError(f"{file}: the name is not a time written D_M_YYYY_H_M ({error})") from None
        lines = bytes(as_utf8(file.read_bytes())[0]).decode("utf-8-sig").splitlines()
        for number, cells in enumerate(csv.reader(lines, delimiter="\t"), 1):
            mandatory, optional = parse_terms(";".join(cells[:1])), parse_terms(";".join(cells[1:]))
            if mandatory:
                rows.append((slot, mandatory, optional))
            elif optional:
                raise InputError(f"{file}, line {number}: the topic has no mandatory term before the tab")
    if not rows:
        raise InputError(f"{folder}: no true topics found; they belong in files named like 5_5_2012_16_26.txt")
    truth = pd.DataFrame(rows, columns=["slot", "mandatory", "optional"])
    return truth.sort_values("slot", kind="stable", ignore_index=True)
