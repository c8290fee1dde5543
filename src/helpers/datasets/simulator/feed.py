"""A simulated news feed: days of stories, their events, and chatter."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from numpy.random import Generator

from helpers.core.spans import Span, span_seconds
from helpers.datasets.simulator.language import Slot, Synonyms, digits, invent, lexicon, skewed, strings
from helpers.datasets.simulator.stream import NO_EVENT, Plan, Simulation, generator, publish, true_topics
from helpers.datasets.simulator.world import ORGANISATION, PERSON, PLACE, Entities, Users, describe
from helpers.datasets.topics import Terms
from helpers.posts.cells import join

_START = pd.Timestamp("2024-03-04", tz="UTC")
_CHATTER = 0.25  # share of posts
_CAST = np.array([PERSON, PERSON, ORGANISATION, PERSON, PLACE, PLACE])  # a story's entities
_ACTORS = 4  # the first so many of a cast can act
_BORROWED = 0.2  # chance that a part is played by a well-known entity of another story
_HOUR, _DAY = 3600, 86400


def simulate(n_posts: int = 3000, *, seed: int = 0, span: Span = "14d") -> Simulation:
    """A simulated feed of `n_posts` posts, with `user`, `event` and `story`. Chatter has no labels.

    The truth lists the largest events, each at the minute of its first post.
    """
    rng = generator(n_posts, seed)
    seconds = span_seconds(span)
    n_news = round(n_posts * (1 - _CHATTER))
    sizes = _event_sizes(rng, n_news)
    news = _News(rng, len(sizes))
    users = Users(rng, n_posts)

    # Chatter borrows the names and words of a random event, so that it is not trivial to tell from news.
    about = np.r_[np.repeat(np.arange(len(sizes)), sizes), rng.integers(len(sizes), size=n_posts - n_news)]
    is_news = np.arange(n_posts) < n_news
    moments = np.r_[_moments(rng, news.story, sizes, seconds), rng.random(n_posts - n_news)]
    homes = np.where(is_news, news.story[about], rng.integers(users.communities, size=n_posts))
    plan = Plan(
        seconds=_daily_rhythm(moments, seconds),
        events=np.where(is_news, about, NO_EVENT),
        stories=news.story[about],
        authors=users.draw(rng, homes, loyalty=0.6),
        genres={"news_post": np.flatnonzero(is_news), "chatter_post": np.flatnonzero(~is_news)},
    )
    posts = publish(rng, plan, news.slots(rng, about), users, start=_START, prefix=f"sim{seed}-")

    onsets = np.minimum.reduceat(plan.seconds[:n_news], np.cumsum(sizes) - sizes)
    bursts = np.argsort(-sizes, kind="stable")[: round(n_posts**0.5 / 5)]
    truth = true_topics(_START, [(onsets[event], *news.terms(event)) for event in bursts])
    knowledge = describe(news.entities, news.relations(), [news.verbs, news.subjects, news.matters], users)
    return Simulation(posts, knowledge, truth)


class _News:
    """What happens. A story has a subject and a cast; in each of its events, one of the cast does something."""

    def __init__(self, rng: Generator, n_events: int) -> None:
        themes = lexicon()["themes"]
        subjects = [(n, entry) for n, theme in enumerate(themes.values()) for entry in theme["subjects"].split()]
        self.subjects = Synonyms(entry for _, entry in subjects)
        self.verbs, self.matters = (Synonyms(lexicon()[name].split()) for name in ("verbs", "matters"))
        self.theme_names = strings(themes)
        # A theme's words are drawn like the members of a group of synonyms, though they are none.
        self.theme_words = Synonyms("/".join(theme["words"].split()) for theme in themes.values())

        n_stories = max(3, round(0.3 * n_events**0.8))
        subject = rng.integers(len(subjects), size=n_stories)
        theme = np.array([n for n, _ in subjects])[subject]
        own = np.repeat(np.arange(n_stories), len(_CAST))
        fields = join(self.subjects.say(rng, subject[own]), " and ", self.theme_words.say(rng, theme[own]))
        self.entities = Entities(rng, np.tile(_CAST, n_stories), fields)
        lenders = np.where(rng.random(len(own)) < _BORROWED, skewed(rng, n_stories, len(own), power=3), own)
        self.casts = lenders.reshape(n_stories, -1) * len(_CAST) + np.arange(len(_CAST))
        tags = join(
            self.entities.short.take(self.casts[:, _ACTORS]), pc.ascii_capitalize(self.subjects.say(rng, subject))
        )

        self.story = skewed(rng, n_stories, n_events, power=1.5)
        self.subject, self.theme, self.tag = subject[self.story], theme[self.story], tags.take(self.story)
        part = skewed(rng, _ACTORS, n_events, power=1.5)
        self.who = self.casts[self.story, part]
        self.other = self.casts[self.story, (part + rng.integers(1, _ACTORS, size=n_events)) % _ACTORS]
        self.place = self.casts[self.story, _ACTORS + skewed(rng, len(_CAST) - _ACTORS, n_events)]
        self.verb = rng.integers(len(self.verbs), size=n_events)
        self.matter = rng.integers(len(self.matters), size=n_events)
        self.detail = self.theme_words.say(rng, self.theme)
        self.jargon = invent(rng, n_events)
        self.number = digits(rng.lognormal(5, 1.5, n_events).astype(np.int64) + 2)

    def slots(self, rng: Generator, about: np.ndarray) -> dict[str, Slot]:
        """The values for the templates, where post i is about event `about[i]`."""
        return {
            "who": lambda rows: self.entities.say(rng, self.who[about[rows]]),
            "other": lambda rows: self.entities.say(rng, self.other[about[rows]]),
            "place": lambda rows: self.entities.say(rng, self.place[about[rows]]),
            "place_word": lambda rows: self.entities.short.take(self.place[about[rows]]),
            "verb": lambda rows: self.verbs.say(rng, self.verb[about[rows]]),
            "subject": lambda rows: self.subjects.say(rng, self.subject[about[rows]]),
            "matter": lambda rows: self.matters.say(rng, self.matter[about[rows]]),
            "theme": lambda rows: self.theme_names.take(self.theme[about[rows]]),
            "theme_word": lambda rows: self.theme_words.say(rng, self.theme[about[rows]]),
            "detail": lambda rows: self.detail.take(about[rows]),
            "jargon": lambda rows: self.jargon.take(about[rows]),
            "number": lambda rows: self.number.take(about[rows]),
            "tag": lambda rows: self.tag.take(about[rows]),
        }

    def terms(self, event: int) -> tuple[Terms, Terms]:
        """An event's mandatory and optional terms."""
        mandatory = self.entities.term(self.who[event]), self.verbs.groups[self.verb[event]]
        return mandatory, (self.subjects.groups[self.subject[event]], self.matters.groups[self.matter[event]])

    def relations(self) -> list[tuple[np.ndarray, str, np.ndarray]]:
        leader, deputy, body, critic, home, neighbour = self.casts.T
        return [
            (leader, "leads", body),
            (deputy, "works for", body),
            (body, "based in", home),
            (critic, "lives in", neighbour),
            (home, "borders", neighbour),
        ]


def _event_sizes(rng: Generator, total: int) -> np.ndarray:
    """Sizes that sum to `total`: a few large events by the rank-size rule, then a power law of small ones."""
    largest = total**0.75 / 3
    large = np.ceil(largest / np.arange(1, total**0.5 / 4 + 1) ** 0.7).astype(np.int64)
    small = rng.zipf(2, total)
    ends = np.cumsum(np.r_[large, small[small <= large[-1]]])
    return np.diff(np.r_[0, ends[ends < total], total])


def _moments(rng: Generator, stories: np.ndarray, sizes: np.ndarray, seconds: float) -> np.ndarray:
    """When each post of each event comes, from 0 to 1. A story fills a stretch; talk of an event fades in hours."""
    lengths = rng.uniform(0.1, 0.9, stories.max() + 1)
    openings = rng.uniform(-lengths / 2, 1 - lengths / 2)  # some stories began before the stream, or outlast it
    first, last = np.maximum(openings, 0)[stories], np.minimum(openings + lengths, 0.99)[stories]
    onsets = np.repeat(rng.uniform(first, last), sizes)
    paces = np.repeat(rng.lognormal(0, 0.7, len(sizes)), sizes) * min(3 * _HOUR / seconds, 0.03)
    lags = paces * rng.pareto(2, len(onsets))
    return onsets + lags % (1 - onsets)


def _daily_rhythm(moments: np.ndarray, seconds: float) -> np.ndarray:
    """Moments from 0 to 1 as seconds, on a clock that gives 16:00 four times the posts of 04:00."""
    clock = np.linspace(0, seconds, 100_000)
    activity = clock + 0.6 * _DAY / (2 * np.pi) * np.sin(2 * np.pi * (clock - 16 * _HOUR) / _DAY)
    return np.interp(activity[0] + moments * (activity[-1] - activity[0]), activity, clock)
