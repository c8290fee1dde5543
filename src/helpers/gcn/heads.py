"""From two embeddings to the log-odds that they share a class, and from those to a class (Peng et al., §3)."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from helpers.core.arrays import membership
from helpers.core.parallel import row_blocks

Head = Callable[[Tensor, Tensor], Tensor]  # over the last axis; the others broadcast

_TINY = 1e-6


def popularity(left: Tensor, right: Tensor) -> Tensor:
    """f(x) = -log10(x - 1 + 0.01), with x the longer length over the shorter. Base 10 gives the paper's bound of 2."""
    first, second = left.norm(dim=-1) + _TINY, right.norm(dim=-1) + _TINY
    return -torch.log10(torch.maximum(first, second) / torch.minimum(first, second) - 1 + 0.01)


def angle(left: Tensor, right: Tensor) -> Tensor:
    """10 (cos - cos 45°). The paper gives no formula: this parts its range of angles, 0° to 90°, in the middle."""
    return 10 * (torch.einsum("...d,...d->...", normalize(left, dim=-1), normalize(right, dim=-1)) - math.sqrt(0.5))


HEADS: dict[str, Head] = {"popularity": popularity, "angle": angle}


def vote(head: Head, asked: Tensor, known: Tensor, labels: np.ndarray) -> np.ndarray:
    """For each asked embedding, the class with the largest share of `known` members that the head calls the same.

    Many small classes tie with a share of 1; the one with the highest mean log-odds then wins.
    """
    classes, numbers = np.unique(labels, return_inverse=True)
    members, sizes = membership(numbers), np.bincount(numbers)[:, None]
    chosen = np.empty(len(asked), int)
    for block in row_blocks(len(asked), 512):
        logits = head(known[:, None], asked[None, block]).cpu().numpy()
        share = members @ (logits > 0) / sizes
        chosen[block] = np.where(share == share.max(axis=0), members @ logits / sizes, -np.inf).argmax(axis=0)
    return classes[chosen]
