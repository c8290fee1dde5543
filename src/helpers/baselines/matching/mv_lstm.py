"""MV-LSTM (Wan et al. 2016): a bidirectional LSTM's state at each word, and the k best matches between states."""

import numpy as np
import torch
from torch import Tensor, nn

from helpers.baselines.matching.words import DIMENSIONS, LENGTH, WordIds, perceptron
from helpers.gcn.problem import Problem


class MVLSTM(nn.Module):
    def __init__(self, problem: Problem, *, width: int = 16, k: int = 10) -> None:
        super().__init__()
        self.words, self.k = WordIds(problem.texts), k
        self.onward, self.backward = (nn.LSTM(DIMENSIONS, width, batch_first=True) for _ in range(2))
        self.compare = perceptron(k)

    def positions(self, ids: Tensor) -> Tensor:
        """Texts x LENGTH x 2 width, of length 1 within a text and 0 after it."""
        # Each text is reversed within its own length, so that neither direction reads padding before a word.
        mirror = ((ids > 0).sum(dim=1, keepdim=True) - 1 - torch.arange(LENGTH, device=ids.device)) % LENGTH
        onward = self.onward(self.words.embed(ids))[0]
        backward = self.backward(self.words.embed(ids.gather(1, mirror)))[0]
        states = torch.cat([onward, backward.gather(1, mirror[..., None].expand_as(backward))], dim=2)
        return nn.functional.normalize(states, dim=2) * (ids[..., None] > 0)

    def forward(self, left: np.ndarray, right: np.ndarray) -> Tensor:
        first, second = self.positions(self.words(left, right)).chunk(2)
        return self.compare(8 * ((first @ second.mT).flatten(1).topk(self.k).values - 0.5))  # centred, to learn sooner
