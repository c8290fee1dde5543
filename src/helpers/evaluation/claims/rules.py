"""What a claim is, and the comparisons that decide one. Noise never counts in a claim's favour."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

LEAST_LEAD = 0.01  # in a score from 0 to 1: seeds can agree far more closely than two test sets would


class Estimate(NamedTuple):
    value: float
    spread: float = np.nan  # missing for a single run

    def __str__(self) -> str:
        digits = 3 if abs(self.value) < 2 else 1
        return f"{self.value:.{digits}f}" + ("" if np.isnan(self.spread) else f" ± {self.spread:.{digits}f}")


class Check(NamedTuple):
    """One comparison: our figures in words, and whether they bear the claim out."""

    text: str
    passed: bool


@dataclass(frozen=True, kw_only=True)
class Claim:
    """`test` takes the `tables` of the `notebook`, and its docstring is the rule as readers see it.

    A claim without a test gives the reason in `untested`. It cannot be tested on public data if it is `private`.
    """

    where: str
    says: str
    published: str
    notebook: str = ""
    tables: tuple[str, ...] = ()
    quick_tables: tuple[str, ...] | None = None  # where they differ; empty if only the paper profile has the data
    test: Callable[..., Iterable[Check]] | None = None
    untested: str = ""
    private: bool = False


def noise(*estimates: Estimate) -> float:
    """Twice the spread of a difference between independent estimates.

    >>> noise(Estimate(1, 3), Estimate(2, 4), Estimate(0))
    10.0
    """
    return 2 * float(np.sqrt(np.nansum([estimate.spread**2 for estimate in estimates])))


def above(first: Estimate, second: Estimate, *, least: float = 0.0) -> bool:
    """Whether the first is higher by more than the noise, and than `least`. A missing value is above nothing."""
    return bool(first.value - second.value > max(noise(first, second), least))


def exceeds(text: str, first: Estimate, second: Estimate, *, least: float = 0.0) -> Check:
    """`above` as a check, which says so where neither is above the other."""
    passed = above(first, second, least=least)
    return Check(text if passed or above(second, first, least=least) else f"{text}, too close to call", passed)


def mean_of(values: pd.Series) -> Estimate:
    """The mean, with its standard error."""
    return Estimate(values.mean(), values.sem())


def estimates(table: pd.DataFrame, score: str, spread: str, *, by: str = "method") -> dict[str, Estimate]:
    return {row[by]: Estimate(row[score], row[spread]) for _, row in table.iterrows()}


def leads(
    label: str, scores: Mapping[str, Estimate], method: str, rivals: Iterable[str], *, least: float = LEAST_LEAD
) -> Check:
    """Whether the method is above every rival. It names the best of those that it is not above, or else of all."""
    own, others = scores[method], {name: scores[name] for name in rivals if name != method}
    unbeaten = [name for name, other in others.items() if not above(own, other, least=least)]
    rival = max(unbeaten or others, key=lambda name: others[name].value)
    return exceeds(f"{label}: {method} {own}, {rival} {others[rival]}", own, others[rival], least=least)
