"""From who posts when, and about what, to a finished simulation."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.random import Generator

from helpers.core.errors import InputError
from helpers.datasets.simulator.language import Slot, digits, invent, skewed, write
from helpers.datasets.simulator.world import Users
from helpers.datasets.topics import Terms
from helpers.hin.knowledge import KnowledgeBase
from helpers.posts.cells import join

NO_EVENT = -1

_FEWEST_POSTS = 100
_RETWEETS = 0.2  # chance that a post, unless it is its event's first, repeats an earlier one
_CATCHY = 0.2  # share of posts that get repeated
_MEMORY = 30  # how many posts back in its event a retweet looks


class Simulation(NamedTuple):
    """A posts table, its knowledge base, and the true topics of its bursts as `load_truth` gives them."""

    posts: pd.DataFrame
    knowledge: KnowledgeBase
    truth: pd.DataFrame


class Plan(NamedTuple):
    """The posts before they have words. Every array has an entry for each post."""

    seconds: np.ndarray  # since the stream's start
    events: np.ndarray  # or NO_EVENT
    stories: np.ndarray  # ignored where there is no event
    authors: np.ndarray
    genres: Mapping[str, np.ndarray]  # the name of a list of templates -> the posts written from it


def generator(n_posts: int, seed: int) -> Generator:
    if n_posts < _FEWEST_POSTS:
        raise InputError(f"a simulated stream needs at least {_FEWEST_POSTS} posts, not {n_posts}")
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")
    return np.random.default_rng(seed)


def publish(
    rng: Generator, plan: Plan, slots: Mapping[str, Slot], users: Users, *, start: pd.Timestamp, prefix: str
) -> pd.DataFrame:
    """The posts table of a plan, with some posts turned into retweets. Ids begin with `prefix`."""
    n = len(plan.seconds)
    slang = invent(rng, round(3 * n**0.7))  # Heaps' law: the vocabulary keeps growing with the stream
    slots = {
        "slang": lambda rows: slang.take(skewed(rng, len(slang), len(rows), power=3)),
        "friend": lambda rows: users.names.take(users.friend(rng, plan.authors[rows])),
        "code": lambda rows: digits(rng.integers(10**6, 10**7, size=len(rows))),
        **slots,
    }
    texts = pa.concat_arrays([write(rng, genre, rows, slots) for genre, rows in plan.genres.items()])
    texts = pc.ascii_trim_whitespace(texts).take(np.argsort(np.concatenate(list(plan.genres.values()))))

    order = np.argsort(plan.seconds, kind="stable")
    sources = _retweet_sources(rng, plan)[order]
    repeats = sources != order
    authors = plan.authors[order]
    authors = np.where(repeats & (rng.random(n) < 0.5), users.friend(rng, plan.authors[sources]), authors)
    credits = pc.if_else(repeats, join("RT @", users.names.take(plan.authors[sources]), ": "), "")
    chatter = plan.events[order] == NO_EVENT
    posts = pa.table(
        {
            "id": join(prefix, pc.ascii_lpad(digits(np.arange(n)), len(str(n)), "0")),
            "text": join(credits, texts.take(sources)),
            "user": users.names.take(authors),
            "event": join("e", pa.array(plan.events[order], mask=chatter).cast(pa.large_string())),
            "story": join("s", pa.array(plan.stories[order], mask=chatter).cast(pa.large_string())),
        }
    ).to_pandas()
    posts.insert(1, "time", _times(start, plan.seconds[order]))
    return posts


def true_topics(start: pd.Timestamp, topics: Iterable[tuple[float, Terms, Terms]]) -> pd.DataFrame:
    """The truth table of topics given as the second when talk begins, the mandatory terms and the optional ones."""
    truth = pd.DataFrame(sorted(topics), columns=["slot", "mandatory", "optional"])
    return truth.assign(slot=_times(start, truth["slot"].to_numpy(float)).floor("min"))


def _times(start: pd.Timestamp, seconds: np.ndarray) -> pd.DatetimeIndex:
    return (start + pd.to_timedelta(seconds.astype(np.int64), unit="s")).as_unit("us")


def _retweet_sources(rng: Generator, plan: Plan) -> np.ndarray:
    """For each post, the earlier post of its event (or earlier chatter) that it repeats, or else itself."""
    order = np.lexsort((plan.seconds, plan.events))
    n = len(order)
    here = np.arange(n)
    first = np.r_[True, np.diff(plan.events[order]) != 0]
    earlier = here - np.maximum.accumulate(here * first)
    repeats = ~first & (rng.random(n) < _RETWEETS)
    catchy = first | (~repeats & (rng.random(n) < _CATCHY))
    seen = here - 1 - skewed(rng, np.minimum(earlier, _MEMORY), n)
    sources = np.empty(n, np.int64)
    sources[order] = order[np.where(repeats, np.maximum.accumulate(here * catchy)[seen], here)]
    return sources
