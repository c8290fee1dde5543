"""DUET (Mitra et al. 2017): the sum of a network on exact word matches and one on learned representations."""

import numpy as np
from torch import Tensor, nn

from helpers.baselines.matching.words import LENGTH, TrigramConvolution, WordIds, perceptron
from helpers.gcn.problem import Problem

_WINDOW = 8  # of the pooling over the second text


class Duet(nn.Module):
    def __init__(self, problem: Problem, *, width: int = 16) -> None:
        super().__init__()
        self.words = WordIds(problem.texts)
        self.matches = nn.Sequential(nn.Linear(LENGTH, width), nn.Tanh(), nn.Flatten(), perceptron(LENGTH * width))
        self.convolution = TrigramConvolution(self.words, width)
        self.query, self.document = nn.Linear(width, width), nn.Linear(width, width)
        self.products = nn.Sequential(nn.Flatten(), perceptron(LENGTH // _WINDOW * width))

    def local(self, ids: Tensor) -> Tensor:
        """Reads where the texts have the same word, and never which word it is."""
        left, right = ids.chunk(2)
        return self.matches(((left[:, :, None] == right[:, None, :]) & (left[:, :, None] > 0)).float())

    def distributed(self, ids: Tensor) -> Tensor:
        """Reads the first text's vector times that of each stretch of the second."""
        left, right = self.convolution(ids).chunk(2)
        query = self.query(left.max(dim=1, keepdim=True).values).tanh()
        return self.products(query * self.document(right.unflatten(1, (-1, _WINDOW)).max(dim=2).values).tanh())

    def forward(self, left: np.ndarray, right: np.ndarray) -> Tensor:
        ids = self.words(left, right)
        return self.local(ids) + self.distributed(ids)
