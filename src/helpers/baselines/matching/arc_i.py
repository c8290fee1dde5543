"""ARC-I (Hu et al. 2014): each text is encoded alone by convolution and pooling; a perceptron compares the two."""

import numpy as np
import torch
from torch import Tensor, nn

from helpers.baselines.matching.words import DIMENSIONS, LENGTH, WordIds, perceptron
from helpers.gcn.problem import Problem


class ArcI(nn.Module):
    def __init__(self, problem: Problem, *, width: int = 32) -> None:
        super().__init__()
        self.words = WordIds(problem.texts)
        # Without a bias, a window of padding gives 0, which is what the original's gate is for.
        self.encoder = nn.Sequential(
            *(nn.Conv1d(DIMENSIONS, width, 3, padding=1, bias=False), nn.MaxPool1d(2), nn.ReLU()),
            *(nn.Conv1d(width, width, 3, padding=1, bias=False), nn.MaxPool1d(LENGTH // 2), nn.ReLU(), nn.Flatten()),
        )
        self.compare = perceptron(2 * width)

    def forward(self, left: np.ndarray, right: np.ndarray) -> Tensor:
        encoded = self.encoder(self.words.embed(self.words(left, right)).mT)
        return self.compare(torch.cat(encoded.chunk(2), dim=1))
