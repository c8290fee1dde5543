"""A blind sheet of pairs of posts, each to be judged the same or not."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers.core.errors import InputError, check_choice
from helpers.events.describe.groups import keyword_profiles
from helpers.events.frames import TextFrame
from helpers.events.grouping import DROPPED, labels_of
from helpers.events.instances import Instances
from helpers.events.review import LEAST_PAIRS, LEVELS, PAIRS
from helpers.events.review.answers import ANSWER, PAIR, Judged
from helpers.events.review.key import Key, grouping_digest
from helpers.events.review.pairs import draw_pairs
from helpers.events.review.validation import Validation, validate
from helpers.posts.output import write_result

if TYPE_CHECKING:
    from helpers.events.result import Detection
    from helpers.report.judging import Judging


@dataclass(frozen=True, eq=False, repr=False)
class Sheet:
    """Pairs of posts to judge, in random order. Nothing in them tells how the result groups them.

    Attributes
    ----------
    questions : DataFrame
        `pair, same, text_a, text_b, time_a, time_b, id_a, id_b`. Judges write yes, no or unsure under `same`.
    level : {"event", "story"}
        What the two posts are to share.
    """

    questions: pd.DataFrame
    level: str
    key: Key | None  # None for questions that were chosen to tune

    def __repr__(self) -> str:
        return f"Sheet({len(self.questions):,} pairs to {'validate' if self.key else 'tune'} the {self.level} labels)"

    @property
    def code(self) -> str:
        """What all of its pairs' codes begin with. Other questions, or another result, give another code."""
        return self.questions[PAIR].iloc[0].partition("-")[0]

    def write(self, path: str | Path, results: str | Path | None = None) -> None:
        """Save the questions as a CSV file, but never over answers.

        Parameters
        ----------
        path : path
        results : path, optional
            The folder of the result, in which to keep the key that `eventbook validate` needs.
        """
        if Path(path).suffix.lower() != ".csv":
            raise InputError(f"{path}: a sheet is written as CSV, so its name must end in .csv")
        if results is not None and self.key:
            self.key.save(Path(results))
        write_result(Path(path), self.questions, command="sample")

    def judge(self, path: str | Path) -> "Judging":
        """A notebook widget that asks one question at a time. It saves each answer in the CSV file at `path`, and
        goes on from the answers that are there.
        """
        from helpers.report.judging import Judging

        return Judging(self, Path(path))

    def validate(self, *sheets: Judged) -> Validation:
        """Precision, recall and agreement, from one answered copy of `questions` for each judge: a file or a frame."""
        if self.key is None:
            raise InputError("these questions were chosen to tune, so they cannot validate: draw others with `sample`")
        return validate(self.key, sheets)


def sample(result: "Detection", size: int = PAIRS, *, level: str = "event", seed: int = 0) -> Sheet:
    """A blind, stratified sheet of pairs, whose answers give this result's precision and recall.

    Parameters
    ----------
    size : int, default 200
        The number of pairs. Pairs that tuned the result are never among them.
    level : {"event", "story"}, default "event"
        What the two posts are to share.
    seed : int, default 0
    """
    result.check_unchanged()
    excluded = result.tuning.pairs if result.tuning else ()
    return draw_sheet(result.posts, result.instances, size=size, level=level, seed=seed, excluded=excluded)


def draw_sheet(
    posts: pd.DataFrame,
    instances: Instances,
    *,
    size: int,
    level: str,
    seed: int,
    excluded: Collection[tuple[str, str]] = (),
) -> Sheet:
    """A sheet that measures the labels in `posts`, without the `excluded` pairs of ids."""
    check_choice("level", level, LEVELS)
    random = generator(size, LEAST_PAIRS, seed)
    labels = {name: labels_of(posts[name])[instances.rows] for name in LEVELS}
    kept = labels["event"] != DROPPED
    rows, words = instances.rows[kept], keyword_profiles(instances.network)[kept]
    if len(rows) < 2:
        raise InputError("there are no two distinct posts to compare")
    ids = pd.Index(posts["id"].iloc[rows])
    asked = {(min(pair), max(pair)) for pair in (ids.get_indexer(list(pair)).tolist() for pair in excluded)}
    pairs, sizes = draw_pairs(words, labels[level][kept], [of[kept] for of in labels.values()], size, random, asked)
    grouping = grouping_digest(posts, level)
    questions = questions_of(posts, rows[pairs[["left", "right"]].to_numpy()], f"{level} {grouping}")
    strata = dict(zip(questions[PAIR], pairs["stratum"].tolist(), strict=True))
    return Sheet(questions, level, Key(level, grouping, strata, sizes))


def questions_of(posts: pd.DataFrame, pairs: np.ndarray, origin: str) -> TextFrame:
    """A question for each two rows. Its code names the sheet, by a hash of the pairs and their `origin`."""
    sides = {side: posts.iloc[rows].reset_index(drop=True) for side, rows in zip("ab", pairs.T, strict=True)}
    columns = {f"{name}_{side}": sides[side][name] for name in ("text", "time", "id") for side in sides}
    digest = hashlib.sha256(repr([origin, *(chosen["id"].tolist() for chosen in sides.values())]).encode())
    codes = [f"q{digest.hexdigest()[:8]}-{number}" for number in range(1, len(pairs) + 1)]
    return TextFrame({PAIR: codes, ANSWER: "", **columns})


def generator(size: int, least: int, seed: int) -> np.random.Generator:
    """The source of chance for a draw of `size` things, once both numbers are checked."""
    if size < least:
        raise InputError(f"{size} is too few to tell anything: ask for at least {least}")
    if seed < 0:
        raise InputError("the seed must not be negative")
    return np.random.default_rng(seed)
