"""The one interface of the methods that say whether two items share a class, and the paper's own GCNs in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pandas as pd
import torch
from torch import nn

from helpers.core.parallel import row_blocks
from helpers.gcn.heads import vote
from helpers.gcn.model import WIDTHS, PairwiseGCN
from helpers.gcn.problem import TEST, TRAINING, Judge, Problem
from helpers.gcn.training import Schedule, repeatable, train

RATES = (0.002, 0.01)  # the learning rates that every network may choose from


@dataclass(frozen=True)
class Fitted:
    judge: Judge
    history: pd.DataFrame = field(default_factory=pd.DataFrame)  # a row for each epoch that was evaluated
    facts: dict[str, float] = field(default_factory=dict)  # further columns for the table
    weights: dict[str, float] = field(default_factory=dict)  # by meta-path


@dataclass(frozen=True)
class Method:
    """`fit(problem, setting, seed)` learns from the training part. The development part picks one of `settings`."""

    name: str
    fit: Callable[[Problem, float, int], Fitted]
    settings: Sequence[float] = (0.0,)


def neural(name: str, build: Callable[[Problem], nn.Module], schedule: Schedule) -> Method:
    """A method from a module whose `forward(left, right)` gives log-odds. Its setting is the learning rate."""
    return Method(name, partial(_fit_network, build, schedule), RATES)


def gcn_methods(schedule: Schedule, *, widths: Sequence[int] = WIDTHS) -> list[Method]:
    """PP-EW-GCN, PA-GCN and PP-GCN."""
    variants: dict[str, dict] = {"PP-EW-GCN": {"equal_weights": True}, "PA-GCN": {"head": "angle"}, "PP-GCN": {}}
    return [neural(name, partial(_gcn, widths=widths, **options), schedule) for name, options in variants.items()]


def _gcn(
    problem: Problem, *, widths: Sequence[int], head: str = "popularity", equal_weights: bool = False
) -> nn.Module:
    return PairwiseGCN(problem.graph, head=head, widths=widths, equal_weights=equal_weights)


def _fit_network(
    build: Callable[[Problem], nn.Module], schedule: Schedule, problem: Problem, rate: float, seed: int
) -> Fitted:
    @torch.no_grad()
    def judge(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return np.concatenate([model(left[block], right[block]).cpu().numpy() for block in row_blocks(len(left), 2048)])

    def evaluate() -> dict[str, float]:
        curves = problem.test_scores(judge) | class_vote(model, problem) if isinstance(model, PairwiseGCN) else {}
        return {"development": problem.development_accuracy(judge), **curves}

    with repeatable(seed):
        model = build(problem)
        history = train(model, problem.sampler(), replace(schedule, rate=rate), evaluate, seed=seed)
    facts = {"epoch": history["epoch"][history["development"].idxmax()]}
    if isinstance(model, PairwiseGCN):
        return Fitted(judge, history, facts | class_vote(model, problem), model.weights())
    return Fitted(judge, history, facts)


@torch.no_grad()
def class_vote(model: PairwiseGCN, problem: Problem) -> dict[str, float]:
    """The vote's accuracy over the test items whose class has training items. Only training items vote."""
    asked, known = problem.sampler(TEST).anchors, np.flatnonzero((problem.part == TRAINING) & (problem.labels >= 0))
    embeddings = model.embed(np.r_[asked, known]).split([len(asked), len(known)])
    chosen = vote(model.head, embeddings[0], embeddings[1], problem.labels[known])
    return {"class vote": float((chosen == problem.labels[asked]).mean())}
