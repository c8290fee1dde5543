"""The one test of significance: an estimate with its standard error, and the side of a bound on which it lies."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    """A value with its standard error. The error is missing (NaN) where one observation gives none."""

    value: float
    error: float = np.nan
    freedom: float = np.inf  # the degrees of freedom of the error

    def margin(self, confidence: float = CONFIDENCE) -> float:
        """Half the width of Student's two-sided confidence interval."""
        from scipy.special import stdtrit  # which a detection need not load

        return float(stdtrit(self.freedom, (1 + confidence) / 2) * self.error)

    def side(self, bound: float = 0.0, *, confidence: float = CONFIDENCE) -> int:
        """1 if the confidence interval lies above `bound`, -1 if below, and 0 if it holds the bound or is unknown.

        >>> Estimate(3, 1).side(), Estimate(3, 1).side(2), Estimate(3, 1).side(6), Estimate(3).side()
        (1, 0, -1, 0)
        """
        gap = self.value - bound
        return int(np.sign(gap)) if abs(gap) > self.margin(confidence) else 0

    def widened(self, *others: "Estimate") -> "Estimate":
        """The same value, with the independent errors of the others added. The degrees of freedom are Welch's."""
        parts = (self, *others)
        variance = sum(part.error**2 for part in parts)
        shares = sum(part.error**4 / part.freedom for part in parts)
        return Estimate(self.value, variance**0.5, variance**2 / shares if shares > 0 else np.inf)


def mean_of(values: ArrayLike) -> Estimate:
    """The mean of independent observations."""
    observed = np.asarray(values, float)
    count = len(observed)
    if count < 2:
        return Estimate(float(observed[0]) if count else np.nan)
    return Estimate(float(observed.mean()), float(observed.std(ddof=1) / np.sqrt(count)), count - 1)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """The first less the second, for estimates from separate observations."""
    return first._replace(value=first.value - second.value).widened(second)


def paired_difference(first: ArrayLike, second: ArrayLike) -> Estimate:
    """The mean of first less second, for two methods that met the same cases in the same order.

    What makes a case hard for both cancels, so a small but steady lead shows.

    >>> paired_difference([0.31, 0.62, 0.91], [0.30, 0.60, 0.90]).side(confidence=0.9)
    1
    """
    return mean_of(np.asarray(first, float) - np.asarray(second, float))
