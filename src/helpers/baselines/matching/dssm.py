"""DSSM (Huang et al. 2013): a text's bag of letter trigrams, through dense layers, compared by cosine."""

import numpy as np
from torch import Tensor, nn

from helpers.baselines.matching.words import Cosine, SparseLinear, WordIds, letter_trigrams
from helpers.core.arrays import adjacency
from helpers.gcn.problem import Problem


class DSSM(nn.Module):
    def __init__(self, problem: Problem, *, width: int = 64) -> None:
        super().__init__()
        words = WordIds(problem.texts)
        ids = words.ids.numpy()
        bags = adjacency(ids.nonzero()[0], ids[ids > 0], (len(ids), len(words.vocabulary)))
        self.hashed = SparseLinear(bags @ letter_trigrams(words.vocabulary), width)
        self.layers = nn.Sequential(nn.Tanh(), nn.Linear(width, width), nn.Tanh(), nn.Linear(width, width), nn.Tanh())
        self.cosine = Cosine()

    def encode(self, rows: np.ndarray) -> Tensor:
        return self.layers(self.hashed(rows))

    def forward(self, left: np.ndarray, right: np.ndarray) -> Tensor:
        return self.cosine(*self.encode(np.r_[left, right]).chunk(2))
