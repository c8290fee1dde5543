"""A linear support vector machine on the TF-IDF vectors of a pair."""

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.svm import LinearSVC

from helpers.baselines.corpus import tfidf
from helpers.gcn.methods import Fitted
from helpers.gcn.problem import Problem
from helpers.text.keywords import keyword_matrix
from helpers.text.tokenizer import tokenize

_ANCHORS = 4096


def pair_features(left: csr_array, right: csr_array) -> csr_array:
    """[|a - b|, a b, a · b]. Of a and b side by side, a linear rule could not tell whether they agree."""
    product = left * right
    return hstack([abs(left - right), product, csr_array(product.sum(axis=1)[:, None])], format="csr")


def fit_svm(problem: Problem, setting: float) -> Fitted:
    """`setting` is the cost C of a training pair on the wrong side."""
    vectors = tfidf(keyword_matrix(tokenize(problem.texts))[0])
    pairs = problem.sampler().draw(np.random.default_rng(problem.seed), _ANCHORS)
    machine = LinearSVC(C=setting, dual=False).fit(pair_features(vectors[pairs.left], vectors[pairs.right]), pairs.same)
    return Fitted(lambda left, right: machine.decision_function(pair_features(vectors[left], vectors[right])))
