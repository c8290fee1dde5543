"""C-DSSM (Shen et al. 2014): letter trigrams of three-word windows, max-pooled, compared by cosine."""

import numpy as np
from torch import Tensor, nn

from helpers.baselines.matching.words import Cosine, TrigramConvolution, WordIds
from helpers.gcn.problem import Problem


class CDSSM(nn.Module):
    def __init__(self, problem: Problem, *, width: int = 32) -> None:
        super().__init__()
        self.words = WordIds(problem.texts)
        self.convolution = TrigramConvolution(self.words, width)
        self.semantic, self.cosine = nn.Linear(width, width), Cosine()

    def encode(self, ids: Tensor) -> Tensor:
        return self.semantic(self.convolution(ids).max(dim=1).values).tanh()

    def forward(self, left: np.ndarray, right: np.ndarray) -> Tensor:
        return self.cosine(*self.encode(self.words(left, right)).chunk(2))
