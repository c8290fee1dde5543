"""Marginalised stacked denoising autoencoders (Chen et al. 2012)."""

import numpy as np
from scipy.linalg import solve

from helpers.baselines.corpus import Corpus
from helpers.baselines.similarity.measure import Measure
from helpers.text.vectors import unit_rows

FEATURES = 1500  # the commonest keywords, as a layer costs the cube of their number
_RIDGE = 1e-3


def denoising_map(inputs: np.ndarray, noise: float) -> np.ndarray:
    """(Features + 1) x features: the least-squares map from [x with features dropped at the rate `noise`, 1] to x.

    It is W = E[P] E[Q]^-1, transposed: the limit of training on infinitely many corrupted copies.
    """
    biased = np.c_[inputs, np.ones(len(inputs), inputs.dtype)]
    scatter = (biased.T @ biased).astype(float)
    survival = np.r_[np.full(inputs.shape[1], 1 - noise), 1]
    q = scatter * np.outer(survival, survival)
    np.fill_diagonal(q, survival * scatter.diagonal() + _RIDGE)
    return solve(q, survival[:, None] * scatter[:, :-1], assume_a="pos").astype(inputs.dtype)


def stacked_cosines(corpus: Corpus, *, noise: float, layers: int) -> np.ndarray:
    """Cosines of the TF-IDF input and every layer's output, side by side."""
    common = np.argsort(-corpus.keywords.sum(axis=0), kind="stable")[:FEATURES]
    stack = [corpus.tfidf[:, common].toarray()]
    for _ in range(layers):
        weights = denoising_map(stack[-1], noise)
        stack.append(np.tanh(stack[-1] @ weights[:-1] + weights[-1]))
    vectors = unit_rows(np.hstack(stack) * stack[0].any(axis=1, keepdims=True))  # or the bias would join empty posts
    return vectors @ vectors.T


MSDA = Measure("mSDA", stacked_cosines, {"noise": (0.5, 0.9), "layers": (1, 3)}, rebuilt=True)
