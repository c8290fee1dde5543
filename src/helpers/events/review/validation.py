"""What the answers on one or more copies of a sheet say about a result."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from helpers.core.errors import InputError
from helpers.events.review.answers import ANSWER, NO, YES, Judged, read_answers
from helpers.events.review.estimates import Proportion, cohens_kappa, krippendorffs_alpha, precision_and_recall
from helpers.events.review.key import Key

MAJORITY = "majority"
INTERVALS = [f"{name}{end}" for name in ("precision", "recall") for end in ("", "_low", "_high")]


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    """Pairwise precision and recall over distinct posts, with 95% intervals.

    Attributes
    ----------
    precision, recall : Proportion
        `value`, `low` and `high`. With several sheets, by each pair's majority; a tie counts as half a yes.
    scores : DataFrame
        The same for each sheet, with the number of its answers.
    agreement : DataFrame
        For each two sheets: the pairs that both answer, the share answered alike, and Cohen's kappa.
    alpha : float
        Krippendorff's alpha over all sheets; NaN for one.
    """

    level: str
    judges: int
    answered: int
    precision: Proportion
    recall: Proportion
    scores: pd.DataFrame
    agreement: pd.DataFrame
    alpha: float

    def sentence(self) -> str:
        """The result in words, for a paper."""
        judges = "one judge" if self.judges == 1 else f"the majority of {self.judges} judges"
        agreement = "" if np.isnan(self.alpha) else f" The judges' Krippendorff's alpha was {self.alpha:.2f}."
        return (
            f"On a blind, stratified sample of {self.answered:,} pairs of distinct posts, answered by {judges}, the"
            f" pairwise precision of the {self.level} labels was {self.precision} and their recall {self.recall},"
            f" with 95% intervals in brackets.{agreement}"
        )

    def __repr__(self) -> str:
        tables = [self.scores, self.agreement] if self.judges > 1 else []
        return "\n\n".join([self.sentence(), *(table.round(2).to_string(index=False) for table in tables)])


def validate(key: Key, sheets: Sequence[Judged]) -> Validation:
    answers = collect_answers(key.strata, sheets)
    verdicts = majority(answers)
    columns = {**answers, MAJORITY: verdicts} if len(sheets) > 1 else dict(answers)
    rows = [(name, column.count(), *np.ravel(_estimates(key, column))) for name, column in columns.items()]
    scores = pd.DataFrame(rows, columns=["sheet", "answers", *INTERVALS])
    both = {names: answers[list(names)].dropna() for names in combinations(answers.columns, 2)}
    agreement = pd.DataFrame(
        [(a, b, len(two), (two[a] == two[b]).mean(), cohens_kappa(two[a], two[b])) for (a, b), two in both.items()],
        columns=["sheet", "other", "pairs", "alike", "kappa"],
    )
    precision, recall = _estimates(key, verdicts)
    alpha = krippendorffs_alpha(answers)
    return Validation(key.level, len(sheets), int(verdicts.count()), precision, recall, scores, agreement, alpha)


def collect_answers(pairs: Collection[str], sheets: Sequence[Judged]) -> pd.DataFrame:
    """Pairs x sheets, with 1, 0 or NaN."""
    if not sheets:
        raise InputError("give at least one sheet with answers")
    columns = {}
    for number, sheet in enumerate(sheets, 1):
        name, answers = f"sheet {number}" if isinstance(sheet, pd.DataFrame) else str(sheet), read_answers(sheet)
        if name in columns:
            raise InputError(f"{name}: is given twice")
        if len(foreign := answers.index.difference(list(pairs))):
            raise InputError(f"{name}: the pair {foreign[0]!r} belongs to another sample")
        if not answers.count():
            raise InputError(f"{name}: has no answer yet; write {YES} or {NO} in its column {ANSWER!r}")
        columns[name] = answers
    return pd.DataFrame(columns, index=list(pairs))


def majority(answers: pd.DataFrame) -> pd.Series:
    """1, 0, NaN, or 0.5 for a tie: leaving ties out would keep only the easy pairs."""
    return (1 + np.sign(answers.mean(axis=1) - 0.5)) / 2


def _estimates(key: Key, answers: pd.Series) -> tuple[Proportion, Proportion]:
    given = answers.dropna()
    return precision_and_recall(given.index.map(key.strata).to_numpy(int), given.to_numpy(), key.sizes)
