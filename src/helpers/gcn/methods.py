"""Pair classifiers say whether two items share a class. Each is a `Baseline` from a `Problem` to a `Fitted`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import nn

from helpers.core.baseline import Baseline
from helpers.core.parallel import row_blocks
from helpers.gcn.heads import vote
from helpers.gcn.model import WIDTHS, PairwiseGCN
from helpers.gcn.problem import TEST, TRAINING, Judge, Problem
from helpers.gcn.training import Schedule, repeatable, train

RATES = (0.01, 0.002)  # the learning rates that every network may choose from


@dataclass(frozen=True)
class Fitted:
    """A trained classifier. `judge(left, right)` scores pairs of items, above 0 where they share a class."""

    judge: Judge
    history: pd.DataFrame = field(default_factory=pd.DataFrame)  # a row for each epoch that was evaluated
    facts: dict[str, float] = field(default_factory=dict)  # further columns for the table
    weights: dict[str, float] = field(default_factory=dict)  # by meta-path


def Method(name: str, fit: Callable[[Problem, Any, int], Fitted], settings: Sequence[Any] = (0.0,)) -> Baseline:
    """A pair classifier of your own, as a `Baseline`.

    Parameters
    ----------
    name : str
    fit : callable
        `fit(problem, setting, seed)` learns from the problem's training part, and returns a `Fitted`.
    settings : sequence, default (0.0,)
        The one or two values of `setting` from which the development part chooses.
    """
    return Baseline(name, partial(_fit_at, fit), {"setting": settings}, seeded=True)


def neural(name: str, build: Callable[[Problem], nn.Module], schedule: Schedule, *, rebuilt: bool = False) -> Baseline:
    """A pair classifier from `build(problem)`, a module whose `forward(left, right)` gives log-odds.

    It is trained by `schedule`, and its setting is the learning rate. `rebuilt` is as for `Baseline`.
    """
    return Baseline(name, partial(_fit_network, build, schedule), {"setting": RATES}, seeded=True, rebuilt=rebuilt)


def gcn_methods(schedule: Schedule, *, widths: Sequence[int] = WIDTHS) -> list[Baseline]:
    """PP-EW-GCN, PA-GCN and PP-GCN."""
    variants: dict[str, dict] = {"PP-EW-GCN": {"equal_weights": True}, "PA-GCN": {"head": "angle"}, "PP-GCN": {}}
    return [neural(name, partial(_gcn, widths=widths, **options), schedule) for name, options in variants.items()]


def judge_of(model: nn.Module) -> Judge:
    """The log-odds of a network, as it is when asked."""

    @torch.no_grad()
    def judge(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.concatenate([model(left[block], right[block]).cpu().numpy() for block in row_blocks(len(left), 2048)])

    return judge


def _fit_at(fit: Callable[[Problem, Any, int], Fitted], problem: Problem, setting: Any) -> Fitted:
    return fit(problem, setting, problem.seed)


def _gcn(problem: Problem, **options: Any) -> nn.Module:
    return PairwiseGCN(problem.graph, **options)


def _fit_network(build: Callable[[Problem], nn.Module], schedule: Schedule, problem: Problem, setting: float) -> Fitted:
    def evaluate() -> dict[str, float]:
        curves = problem.test_scores(judge) | class_vote(model, problem) if isinstance(model, PairwiseGCN) else {}
        return {"development": problem.development_accuracy(judge), **curves}

    with repeatable(problem.seed):
        model = build(problem)
        judge = judge_of(model)
        history = train(model, problem.sampler(), replace(schedule, rate=setting), evaluate, seed=problem.seed)
    facts = {"epoch": history["epoch"][history["development"].idxmax()]}
    if isinstance(model, PairwiseGCN):
        return Fitted(judge, history, facts | class_vote(model, problem), model.weights())
    return Fitted(judge, history, facts)


@torch.no_grad()
def class_vote(model: PairwiseGCN, problem: Problem) -> dict[str, float]:
    """The vote's accuracy over the test items whose class has training items. Only training items vote."""
    if problem.listed:  # no item is held out
        return {}
    asked, known = problem.sampler(TEST).anchors, np.flatnonzero((problem.part == TRAINING) & (problem.labels >= 0))
    embeddings = model.embed(np.r_[asked, known]).split([len(asked), len(known)])
    chosen = vote(model.head, embeddings[0], embeddings[1], problem.labels[known])
    return {"class vote": float((chosen == problem.labels[asked]).mean())}
