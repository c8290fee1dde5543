"""How far a score depends on which stories the test data happens to hold: a jackknife over folds of whole stories.

All methods meet the same folds, so two methods are compared fold by fold.
"""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.core.significance import Estimate, mean_of, paired_difference

FOLDS = 10


def jackknife(
    score: Callable[[np.ndarray], Mapping[str, float]], groups: ArrayLike, folds: int = FOLDS
) -> pd.DataFrame:
    """A row for each `fold`, and a column for each score that `score(mask of the items)` gives.

    A column's mean is the score on all items, and the standard error of that mean is the jackknife's. So the rows can
    be treated as independent observations, even of a score like AMI that is no mean over items. The items of one of
    the `groups` stay together, and the groups are dealt to the folds in order of size.
    """
    numbers = pd.factorize(pd.Series(groups), use_na_sentinel=False)[0]
    places = np.argsort(np.argsort(-np.bincount(numbers), kind="stable"))
    fold_of = places[numbers] % folds
    count = fold_of.max() + 1
    whole = pd.Series(score(np.ones(len(numbers), bool)))
    left_out = pd.DataFrame([score(fold_of != fold) for fold in range(count)] if count > 1 else [whole])
    return (whole + (count - 1) * (left_out.mean() - left_out)).rename_axis("fold").reset_index()


def lead(folds: pd.DataFrame, first: str, second: str, score: str, *, by: str = "method") -> Estimate:
    """The first method's score less the second's, from a row for each method, `fold` and `seed`.

    Its error is that of the paired differences over the folds, widened by each method's error over its seeds.
    """
    tables = [folds[folds[by] == name].pivot(index="fold", columns="seed", values=score) for name in (first, second)]
    over_folds = paired_difference(*(table.mean(axis=1) for table in tables))
    return over_folds.widened(*(mean_of(table.mean()) for table in tables if table.shape[1] > 1))


def standing(folds: pd.DataFrame, first: str, second: str, score: str = "accuracy") -> str:
    """How one method stands to another, as part of a sentence."""
    means = folds.groupby("method")[score].mean()
    verb = {1: "beats", 0: "cannot be told from", -1: "loses to"}[lead(folds, first, second, score).side()]
    return f"{first} ({means[first]:.3f}) {verb} {second} ({means[second]:.3f})"
