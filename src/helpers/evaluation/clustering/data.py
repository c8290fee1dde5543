"""The labelled posts on which clustering methods are tuned and scored."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.datasets import load_crisislex, load_event_days, load_trec, load_weibo, simulate

PAPER_POSTS = 10_000  # on which Peng et al. train, and the fewest that they cluster
_SAMPLE_SEED = 0  # the samples are part of the benchmarks, so a run's seed leaves them alone


class Benchmark(NamedTuple):
    """Posts, and the column ("event" or "story") that a method is to recover."""

    name: str
    level: str
    posts: pd.DataFrame


def sample(posts: pd.DataFrame, size: int, *, seed: int = _SAMPLE_SEED) -> pd.DataFrame:
    """A posts table of `size` random rows. With one seed, a smaller sample lies within a larger."""
    rows = np.random.default_rng(seed).permutation(len(posts))[:size]
    return posts.iloc[np.sort(rows)].reset_index(drop=True)


def broad_events(part: str, size: int | None = None, *, corpus: str = "events2012") -> pd.DataFrame:
    """A part of Events2012 or Events2018, or a sample of it, with the labels as `event`, which the field calls them.

    They are as broad as eventbook's stories, so its detectors are scored on them by their `story` column.
    """
    posts = load_event_days(corpus, part).drop(columns="day").rename(columns={"story": "event"})
    return sample(posts, size or len(posts))


def trec_development() -> dict[str, pd.DataFrame]:
    """By level, the posts on which every method's settings are chosen."""
    return {"event": load_trec("events", "development"), "story": load_trec("stories", "development")}


def trec_benchmarks() -> list[Benchmark]:
    return [
        Benchmark("TREC clusters", "event", load_trec("events", "test")),
        Benchmark("TREC topics", "story", load_trec("stories", "test")),
    ]


def crisislex_benchmark() -> Benchmark:
    """8,000 tweets of CrisisLex T26. Off-topic ones are clustered with the rest, and not scored."""
    return Benchmark("CrisisLex", "story", sample(load_crisislex("T26"), 8000))


def weibo_benchmark() -> Benchmark:
    """4,000 Weibo posts, without the hashtag that gives each one's label away."""
    return Benchmark("Weibo", "story", sample(load_weibo(), 4000))


def simulated_split(size: int, *, seed: int = 0) -> tuple[dict[str, pd.DataFrame], list[Benchmark]]:
    """Development posts and benchmarks from two simulated streams."""
    development, test = simulate(size, seed=seed + 1).posts, simulate(size, seed=seed).posts
    return (
        {"event": development, "story": development},
        [Benchmark("simulated events", "event", test), Benchmark("simulated stories", "story", test)],
    )
