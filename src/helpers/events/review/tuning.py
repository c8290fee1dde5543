"""Choosing `detail` by judged pairs: the questions that tell the candidates apart, and the candidate that fits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers.core.arrays import renumber
from helpers.core.errors import InputError
from helpers.core.progress import progress
from helpers.events.edits.corrected import corrected
from helpers.events.grouping import LABELS
from helpers.events.options import LEAST_DETAIL, MOST_DETAIL
from helpers.events.review.answers import PAIR, Judged
from helpers.events.review.sheet import Sheet, generator, questions_of
from helpers.events.review.validation import collect_answers, majority

if TYPE_CHECKING:
    from helpers.events.pipeline import Pipeline
    from helpers.events.result import Detection

FACTORS = (0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 2.8)  # the candidates, as multiples of the result's own detail
LEAST_QUESTIONS = len(FACTORS) - 1
# Both were chosen on development corpora. AMI gains from a merge even if only about a quarter of its pairs are right.
YES_WEIGHT = 3  # of a pair that is rightly together, against 1 for one that is wrongly so
STEP_COST = 2.5  # of each step away from the present detail, so that few answers leave it as it is


@dataclass(frozen=True, eq=False)
class Tuning:
    """The detail that fits some answers best.

    Attributes
    ----------
    detail : float
    candidates : DataFrame
        For each `detail`: its `events`, the pairs `rightly_together` and `wrongly_together`, and its `score`.
    pairs : frozenset
        The ids of the pairs that were asked, which `Detection.sample` leaves out.
    """

    detail: float
    candidates: pd.DataFrame
    pairs: frozenset[tuple[str, str]]


def at_detail(result: "Detection", factor: float) -> "Pipeline":
    """The result's pipeline with its detail multiplied."""
    return replace(result.pipeline, method=result.pipeline.method.adjusted(detail=factor))


def events_by_detail(result: "Detection") -> dict[float, np.ndarray]:
    """Each post's event under each of the FACTORS that is allowed, coarsest first."""
    factors = [factor for factor in FACTORS if LEAST_DETAIL <= factor * _detail(result) <= MOST_DETAIL]
    return {factor: at_detail(result, factor).events(result.instances) for factor in progress(factors, "Details")}


def tuning_questions(result: "Detection", size: int = 30, *, seed: int = 0) -> Sheet:
    """Up to `size` pairs on which finer and coarser details disagree, for `tuned`.

    Each step from one candidate to the next finer gets equally many of the pairs that it parts. A post is drawn by
    the log of the factor by which the step shrinks its event, which is what AMI counts.
    """
    posts, instances, candidates = result.posts, result.instances, result.events_by_detail
    random, pairs = generator(size, LEAST_QUESTIONS, seed), set()
    steps = []
    for coarse, fine in pairwise(events[instances.rows] for events in candidates.values()):
        both = renumber(coarse * (fine.max(initial=0) + 1) + fine)
        weights = np.log(np.bincount(coarse)[coarse] / np.bincount(both)[both])
        if weights.any():
            steps.append((coarse, fine, weights / weights.sum()))
    if not steps:
        raise InputError("these posts are grouped alike at every detail, so there is nothing to ask")
    for number in range(size):
        coarse, fine, chances = steps[number % len(steps)]
        post = random.choice(len(chances), p=chances)
        partner = random.choice(np.flatnonzero((coarse == coarse[post]) & (fine != fine[post])))
        pairs.add((min(post, partner), max(post, partner)))
    return Sheet(questions_of(posts, instances.rows[random.permutation(sorted(pairs))], "tuning"), "event", None)


def tuned(result: "Detection", sheet: Sheet, *answers: Judged) -> "Detection":
    """The result at the detail that fits the answers best, with its edits applied again. See its `tuning`.

    Parameters
    ----------
    sheet : Sheet
        From `tuning_questions`, or from `sample`.
    *answers : path or DataFrame
        An answered copy of the sheet for each judge.
    """
    result.check_unchanged()
    tuning = _best_detail(result, result.events_by_detail, sheet, answers)
    pipeline = at_detail(result, tuning.detail / _detail(result))
    instances, tables = pipeline.outputs(result.posts)
    found = replace(
        result,
        **tables._replace(posts=result.posts.assign(**tables.posts[list(LABELS)]))._asdict(),
        model=pipeline.method,
        instances=instances,
        settings={**result.settings, "detail": tuning.detail},
        pipeline=pipeline,
        corrections=None,
        tuning=tuning,
    )
    return corrected(found, result.corrections.on(found.history)) if result.corrections else found


def _detail(result: "Detection") -> float:
    return float(result.settings.get("detail", 1))


def _best_detail(
    result: "Detection", candidates: dict[float, np.ndarray], sheet: Sheet, answers: Sequence[Judged]
) -> Tuning:
    if sheet.level != "event":
        raise InputError("detail shapes events, so it is tuned by questions about events")
    questions = sheet.questions
    same = majority(collect_answers(questions[PAIR].tolist(), answers)).to_numpy()
    left, right = (result.rows_of(questions[side]) for side in ("id_a", "id_b"))
    together = np.array([events[left] == events[right] for events in candidates.values()])
    rightly, wrongly = ((together & (same == answer)).sum(axis=1) for answer in (1, 0))
    steps = np.abs(np.arange(len(candidates)) - list(candidates).index(1))
    table = pd.DataFrame(
        {
            "detail": (_detail(result) * np.array(list(candidates))).round(6),
            "events": [events.max() + 1 for events in candidates.values()],
            "rightly_together": rightly,
            "wrongly_together": wrongly,
            "score": YES_WEIGHT * rightly - wrongly - STEP_COST * steps,
        }
    )
    asked = frozenset(zip(questions["id_a"], questions["id_b"], strict=True))
    asked |= result.tuning.pairs if result.tuning else frozenset()
    return Tuning(float(table["detail"][table["score"].idxmax()]), table, asked)
