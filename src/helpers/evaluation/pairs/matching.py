"""Peng et al.'s Table I: our scores beside theirs, and two rows for reference."""

import numpy as np
import pandas as pd

from helpers.core.baseline import Baseline
from helpers.gcn.methods import Fitted
from helpers.gcn.problem import Problem
from helpers.similarity.kies import kies

# Accuracy and F1 for events, then for evolution, on 2,000 Weibo posts.
_TABLE_I = {
    "SVM": (0.6477, 0.6368, 0.6654, 0.6209),
    "ARC-I": (0.6739, 0.6693, 0.6916, 0.6455),
    "ARC-II": (0.7018, 0.6802, 0.7080, 0.6538),
    "DUET": (0.6684, 0.7016, 0.6753, 0.7274),
    "MV-LSTM": (0.5574, 0.6107, 0.5985, 0.6492),
    "C-DSSM": (0.6703, 0.6956, 0.6806, 0.6936),
    "DSSM": (0.7039, 0.7173, 0.7218, 0.7349),
    "SE-GCN": (0.7304, 0.7518, 0.7475, 0.7519),
    "PP-EW-GCN": (0.7038, 0.7171, 0.7288, 0.7371),
    "PP-SE-GCN": (0.7621, 0.7711, 0.7737, 0.7883),
    "PA-GCN": (0.8668, 0.8792, 0.8891, 0.8945),
    "PP-GCN": (0.9241, 0.9334, 0.9581, 0.9594),
}
PUBLISHED = pd.DataFrame(
    [
        (task, method, *figures[first : first + 2])
        for task, first in [("event", 0), ("evolution", 2)]
        for method, figures in _TABLE_I.items()
    ],
    columns=["task", "method", "paper's accuracy", "paper's F1"],
).set_index(["task", "method"])


def _never(problem: Problem) -> Fitted:
    return Fitted(lambda left, right: np.full(len(left), -1.0))


def _kies_alone(problem: Problem) -> Fitted:
    measure = kies(problem.network, dict.fromkeys(problem.graph.paths, 1.0))
    pairs, thresholds = problem.sampler().draw(np.random.default_rng(problem.seed), 4096), np.arange(101) / 100
    right = (measure(pairs.left, pairs.right) > thresholds[:, None]) == pairs.same
    threshold = thresholds[right.mean(axis=1).argmax()]
    return Fitted(lambda left, right: measure(left, right) - threshold)


# The first has no network: equal weights, and a threshold from the training pairs. The second never says "same".
REFERENCES = [Baseline("KIES alone", _kies_alone, seeded=True), Baseline("all singletons", _never)]


def summarise(scores: pd.DataFrame) -> pd.DataFrame:
    """By task and method: means over the seeds, standard deviations, and the paper's figures where it has them."""
    runs = scores.groupby(["task", "method"], sort=False)
    table = runs.mean().join(runs[["accuracy", "F1"]].std().add_suffix(" SD")).join(PUBLISHED)
    table = table.assign(seeds=runs.size(), rebuilt=runs["rebuilt"].any())
    columns = ["accuracy", "accuracy SD", "paper's accuracy", "F1", "F1 SD", "paper's F1"]
    columns += ["class vote", "setting", "epoch", "seeds", "seconds", "rebuilt"]
    return table.filter(columns).sort_values(["task", "accuracy"], ascending=[True, False])
