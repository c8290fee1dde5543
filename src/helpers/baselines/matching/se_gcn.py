"""SE-GCN (Liu et al. 2018): a graph of a pair's concepts, a Siamese match at each, and a GCN over the matches."""

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.nn import DenseGCNConv

from helpers.baselines.matching.words import DIMENSIONS, LENGTH, WordIds, perceptron
from helpers.gcn.heads import popularity
from helpers.gcn.problem import Problem
from helpers.text.stopwords import STOP_WORDS

CONCEPTS = 3  # from each text


class SEGCN(nn.Module):
    rarity: Tensor
    keywords: Tensor

    def __init__(self, problem: Problem, *, width: int = 24) -> None:
        super().__init__()
        self.words = WordIds(problem.texts)
        uses = self.words.ids.flatten().bincount(minlength=len(self.words.vocabulary))
        meant = torch.tensor([bool(word) and word not in STOP_WORDS for word in self.words.vocabulary])
        rarity = torch.log1p(len(problem.texts) / uses.clamp_min(1)) * meant
        # A word used once can join nothing, so a text's keywords are the rarest of its other words.
        best = (rarity * (uses > 1))[self.words.ids].topk(CONCEPTS)
        self.register_buffer("rarity", rarity, persistent=False)
        self.register_buffer("keywords", self.words.ids.gather(1, best.indices) * (best.values > 0), persistent=False)
        self.context = nn.Conv1d(DIMENSIONS, width, 3, padding=1)
        self.layers = nn.ModuleList([DenseGCNConv(2 * width, width), DenseGCNConv(width, width)])
        self.regression = perceptron(width)

    def concept_graph(self, left: np.ndarray, right: np.ndarray) -> tuple[Tensor, Tensor]:
        """Which of the pair's 2 LENGTH words each vertex holds, and the TF-IDF cosines between the vertices.

        A vertex is a keyword of either text, with the clauses that contain it; the last has the remaining clauses.
        """
        ids = torch.cat([self.words.ids[left], self.words.ids[right]], dim=1)
        clauses = torch.cat([self.words.clauses[left], -1 - self.words.clauses[right]], dim=1)
        concepts = torch.cat([self.keywords[left], self.keywords[right]], dim=1)
        fresh = (concepts > 0) & ~_equal(concepts, concepts).tril(-1).bool().any(dim=2)
        holds = (_equal(concepts, ids) * fresh[..., None]) @ _equal(clauses, clauses) > 0
        holds = torch.cat([holds, ~holds.any(dim=1, keepdim=True)], dim=1) & (ids[:, None] > 0)
        weighted = holds * self.rarity[ids][:, None]
        products = weighted @ _equal(ids, ids) @ weighted.mT
        lengths = products.diagonal(dim1=1, dim2=2).sqrt().clamp_min(1e-6)
        return holds, products / lengths[:, :, None] / lengths[:, None, :]

    def forward(self, left: np.ndarray, right: np.ndarray) -> Tensor:
        holds, edges = self.concept_graph(left, right)
        context = self.context(self.words.embed(self.words(left, right)).mT).mT.relu()
        share = torch.cat(holds.split(LENGTH, dim=2)).float()
        first, second = (share @ context / share.sum(dim=2, keepdim=True).clamp_min(1)).chunk(2)
        return self.decide(first, second, edges, holds.any(dim=2))

    def decide(self, first: Tensor, second: Tensor, edges: Tensor, present: Tensor) -> Tensor:
        """Log-odds from each text's vector at each vertex."""
        return self.regression(
            self.aggregate(torch.cat([(first - second).abs(), first * second], dim=2), edges, present)
        )

    def aggregate(self, hidden: Tensor, edges: Tensor, present: Tensor) -> Tensor:
        hidden = self.layers[1](self.layers[0](hidden, edges, present).relu(), edges, present)
        return hidden.sum(dim=1) / present.sum(dim=1, keepdim=True).clamp_min(1)


class PPSEGCN(SEGCN):
    """SE-GCN with the popularity head in place of its regression. That needs a vector for each text of the pair."""

    def __init__(self, problem: Problem, *, width: int = 24) -> None:
        super().__init__(problem, width=width)
        del self.regression
        # With biases all lengths start out alike, which the popularity head is slow to leave.
        self.layers = nn.ModuleList(DenseGCNConv(inputs, width, bias=False) for inputs in (2 * width, width))

    def decide(self, first: Tensor, second: Tensor, edges: Tensor, present: Tensor) -> Tensor:
        sides = [torch.cat([own, first * second], dim=2) for own in (first, second)]
        return popularity(*(self.aggregate(side, edges, present) for side in sides))


def _equal(first: Tensor, second: Tensor) -> Tensor:
    return (first[:, :, None] == second[:, None, :]).float()
