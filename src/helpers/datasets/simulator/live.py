"""A simulated live occasion: an awards night, with a steady crowd and short bursts."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from helpers.core.errors import InputError
from helpers.core.spans import Span, span_seconds
from helpers.datasets.simulator.language import Slot, Synonyms, invent, lexicon, skewed, strings
from helpers.datasets.simulator.stream import NO_EVENT, Plan, Simulation, generator, publish, true_topics
from helpers.datasets.simulator.world import PERSON, Entities, Users, describe

_START = pd.Timestamp("2024-03-09 19:00", tz="UTC")
_STARS = 30
_GIVEAWAYS = 0.06  # share of the posts outside bursts
_WEAKEST, _STRONGEST = 0.08, 1.5  # a burst's posts, in minutes of average traffic
_QUIET_START, _QUIET_END = 3, 2  # minutes in which no burst begins


def simulate_live(n_posts: int = 20000, *, seed: int = 0, span: Span = "2h", bursts: int = 12) -> Simulation:
    """A dense simulated stream with `bursts` true topics, each beginning in a minute of its own.

    A burst is an `event`, and the bursts about one person are a `story`. The other posts come at a constant rate
    with constant word frequencies, so whatever is flagged with `bursts=0` is a false alarm.
    """
    rng = generator(n_posts, seed)
    seconds = span_seconds(span)
    minutes = np.arange(_QUIET_START, int(seconds // 60) - _QUIET_END)
    if not 0 <= bursts <= (most := min(len(minutes), n_posts // 8)):
        raise InputError(f"{n_posts:,} posts over {span} have room for 0 to {most} bursts, not {bursts}")
    onsets = 60 * np.sort(rng.choice(minutes, bursts, replace=False)) + rng.uniform(0, 15, bursts)
    sizes = _burst_sizes(rng, bursts, n_posts, seconds)
    event = np.repeat(np.arange(bursts), sizes)
    n_steady = n_posts - len(event)
    lags = rng.gamma(1.5, 25, len(event)) % (seconds - onsets[event])

    happenings = lexicon()["happenings"]
    pairs = [(n, entry) for n, entries in enumerate(happenings.values()) for entry in entries.split()]
    verbs, subjects = Synonyms(happenings), Synonyms(entry for _, entry in pairs)
    subject = np.resize(rng.permutation(len(pairs)), bursts)
    verb = np.array([n for n, _ in pairs])[subject]
    stars = Entities(rng, np.full(_STARS, PERSON), strings(["music"] * _STARS))
    who = rng.integers(_STARS, size=bursts)
    tag = strings([f"{invent(rng, 1)[0].as_py().capitalize()}Awards"])
    slots: dict[str, Slot] = {
        "who": lambda rows: stars.say(rng, who[event[rows]]),
        "verb": lambda rows: verbs.say(rng, verb[event[rows]]),
        "subject": lambda rows: subjects.say(rng, subject[event[rows]]),
        # The crowd uses the same names and words all night, so that a burst's words are not new.
        "other": lambda rows: stars.say(rng, skewed(rng, _STARS, len(rows), power=3)),
        "any_verb": lambda rows: verbs.say(rng, skewed(rng, 2, len(rows))),
        "any_subject": lambda rows: subjects.say(rng, skewed(rng, len(subjects), len(rows), power=3)),
        "tag": lambda rows: tag.take(np.zeros_like(rows)),
    }

    users = Users(rng, n_posts)
    in_bursts, giveaways, crowd = np.split(np.arange(n_posts), [len(event), len(event) + int(_GIVEAWAYS * n_steady)])
    plan = Plan(
        seconds=np.r_[onsets[event] + lags, rng.uniform(0, seconds, n_steady)],
        events=np.r_[event, np.full(n_steady, NO_EVENT)],
        stories=np.r_[who[event], np.full(n_steady, NO_EVENT)],
        authors=users.draw(rng, np.r_[who[event], rng.integers(users.communities, size=n_steady)], loyalty=0.3),
        genres={"burst_post": in_bursts, "giveaway": giveaways, "crowd_post": crowd},
    )
    posts = publish(rng, plan, slots, users, start=_START, prefix=f"live{seed}-")
    topics = [
        (onsets[n], (stars.term(who[n]), verbs.groups[verb[n]]), (subjects.groups[subject[n]],)) for n in range(bursts)
    ]
    duos = (np.arange(0, _STARS, 2), "performs with", np.arange(1, _STARS, 2))
    return Simulation(posts, describe(stars, [duos], [verbs, subjects], users), true_topics(_START, topics))


def _burst_sizes(rng: Generator, bursts: int, n_posts: int, seconds: float) -> np.ndarray:
    """From weak to strong in random order: two posts at least, and together at most three quarters of the stream."""
    sizes = rng.permutation(np.geomspace(_STRONGEST, _WEAKEST, bursts)) * n_posts * 60 / seconds
    return 2 + (sizes / max(1, 2 * sizes.sum() / n_posts)).astype(np.int64)
