"""What a claim is, and the comparisons that decide one. A comparison within the noise decides nothing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers.core.significance import CONFIDENCE, Estimate
from helpers.evaluation.folds import lead

LEAST_LEAD = 0.01  # in a score from 0 to 1: a smaller lead does not bear a claim out, however steady it is
MET, OPEN, NOT_MET = 1, 0, -1  # as `Estimate.side` gives them
OUTCOMES = {MET: "met", OPEN: "inconclusive", NOT_MET: "not met"}


class Check(NamedTuple):
    """One comparison: our figures in words, and MET, OPEN or NOT_MET."""

    text: str
    outcome: int


@dataclass(frozen=True, kw_only=True)
class Claim:
    """`test` takes the `tables` of the `notebook`, and its docstring is the rule as readers see it.

    A claim that cannot be tested here has no `test`, and gives the reason in `untested`.
    """

    where: str
    says: str
    published: str
    notebook: str
    figure: str = ""  # the notebook's figure that shows the result
    tables: tuple[str, ...] = ()
    quick_tables: tuple[str, ...] = ()  # where they differ
    test: Callable[..., Iterable[Check]] | None = None
    untested: str = ""


def written(estimate: Estimate) -> str:
    """The value with its standard error.

    >>> written(Estimate(0.5, 0.01)), written(Estimate(12.34))
    ('0.500 ± 0.010', '12.3')
    """
    digits = 3 if abs(estimate.value) < 2 else 1
    return f"{estimate.value:.{digits}f}" + ("" if np.isnan(estimate.error) else f" ± {estimate.error:.{digits}f}")


def lead_outcome(gap: Estimate, *, rivals: int = 1, least: float = LEAST_LEAD) -> int:
    """The outcome of a lead over one of so many rivals.

    Losing to any one rival refutes a claim, so a loss must hold at a confidence that allows for their number
    (Bonferroni). A win needs no such allowance, as all rivals must be beaten.
    """
    if gap.side() == MET and gap.value > least:
        return MET
    return min(gap.side(confidence=1 - (1 - CONFIDENCE) / rivals), OPEN)


def leads(label: str, folds: pd.DataFrame, score: str, method: str, rivals: Iterable[str], by: str = "method") -> Check:
    """Whether the method is above every rival. The text names the best of the rivals that decide the outcome."""
    gaps = {rival: lead(folds, method, rival, score, by=by) for rival in rivals if rival != method}
    outcomes = {rival: lead_outcome(gap, rivals=len(gaps)) for rival, gap in gaps.items()}
    rival = min(gaps, key=lambda name: (outcomes[name], gaps[name].value))
    means = folds.groupby(by)[score].mean()
    text = f"{label}: {method} {means[method]:.3f}, {rival} {means[rival]:.3f}, lead {written(gaps[rival])}"
    return Check(text, outcomes[rival])
