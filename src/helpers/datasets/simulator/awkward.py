"""Simulated streams of ordinary, awkward shapes, on which a detector must stay right and its cost in step."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.core.errors import check_choice

_LATIN = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
_TAMIL = [consonant + vowel for consonant in "கசடதபறஙஞணநமன" for vowel in "ாிுொ"]
_SYLLABLES = 5  # in a word
_START = pd.Timestamp("2024-05-01", tz="UTC")


@dataclass(frozen=True)
class Recipe:
    """Each subject has its own words. A post takes some of those, in any order, and some that no other post has."""

    subject_posts: int | None = 25  # None for a single subject
    subject_words: int = 10
    taken: int = 8
    unique: int = 0
    step: str = "10s"  # between posts
    rounded: str = "1s"  # to which times are rounded down
    reordered: bool = True
    syllables: tuple[str, ...] = tuple(_LATIN)


SHAPES = {
    "reordered words": Recipe(subject_posts=None, subject_words=9, taken=9),
    "templates": Recipe(subject_posts=100, subject_words=6, taken=6, unique=1, reordered=False),
    "near copies": Recipe(subject_posts=None, subject_words=15, taken=14, unique=1, reordered=False),
    "one subject": Recipe(subject_posts=None, subject_words=18),
    "long texts": Recipe(subject_posts=5, subject_words=150, taken=120, unique=40),
    "huge vocabulary": Recipe(subject_posts=6, taken=9, unique=5),
    "one timestamp": Recipe(step="0s"),
    "dates only": Recipe(step="20min", rounded="1D", subject_posts=24),
    "another script": Recipe(syllables=tuple(_TAMIL)),
}


def simulate_awkward(shape: str, posts: int, *, seed: int = 0) -> pd.DataFrame:
    """A posts table of one of SHAPES, in invented words, with each post's subject as its true `event`.

    >>> simulate_awkward("templates", 300)["event"].nunique()
    3
    """
    check_choice("shape", shape, SHAPES)
    form, random = SHAPES[shape], np.random.default_rng(seed)
    subject = np.arange(posts) // (form.subject_posts or posts)
    chosen = np.argsort(random.random((posts, form.subject_words)), axis=1)[:, : form.taken]
    chosen = subject[:, None] * form.subject_words + (chosen if form.reordered else np.sort(chosen, axis=1))
    shared = (subject[-1] + 1) * form.subject_words
    numbers = np.c_[chosen, shared + np.arange(posts * form.unique).reshape(posts, form.unique)]
    words = ["".join(word) for word in random.choice(form.syllables, (shared + posts * form.unique, _SYLLABLES))]
    return pd.DataFrame(
        {
            "id": [f"awkward-{row:07}" for row in range(posts)],
            "time": (_START + pd.TimedeltaIndex(np.arange(posts) * pd.Timedelta(form.step))).floor(form.rounded),
            "text": [" ".join(words[number] for number in row) for row in numbers],
            "event": subject.astype(str),
        }
    ).astype({"time": "datetime64[us, UTC]"})
