"""ARC-II (Hu et al. 2014): every window of one text meets every window of the other; 2-D convolution reads that."""

import numpy as np
import torch
from torch import Tensor, nn

from helpers.baselines.matching.words import DIMENSIONS, LENGTH, WordIds, perceptron
from helpers.gcn.problem import Problem


class ArcII(nn.Module):
    def __init__(self, problem: Problem, *, width: int = 16) -> None:
        super().__init__()
        self.words = WordIds(problem.texts)
        self.first, self.second = (nn.Conv1d(DIMENSIONS, width, 3, padding=1, bias=False) for _ in range(2))
        self.layers = nn.Sequential(
            nn.Conv2d(width, width, 3, padding=1), nn.MaxPool2d(LENGTH // 4), nn.ReLU(), nn.Flatten()
        )
        self.compare = perceptron(4 * width)

    def interactions(self, left: Tensor, right: Tensor) -> Tensor:
        """Pairs x width x LENGTH/2 x LENGTH/2: ReLU(W [left window i; right window j]), max-pooled over 2 x 2.

        That is ReLU(a_i + b_j), whose maximum over a square is at the largest a and b, so each side is pooled first.
        """
        a, b = (
            nn.functional.max_pool1d(layer(side.mT), 2) for layer, side in [(self.first, left), (self.second, right)]
        )
        return (a[..., :, None] + b[..., None, :]).relu()

    def forward(self, left: np.ndarray, right: np.ndarray) -> Tensor:
        grid = self.interactions(*self.words.embed(self.words(left, right)).chunk(2))
        return self.compare(self.layers(grid.contiguous(memory_format=torch.channels_last)))
