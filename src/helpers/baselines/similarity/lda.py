"""Latent Dirichlet allocation (Blei et al. 2003), by tomotopy's collapsed Gibbs sampler."""

import numpy as np

from helpers.baselines.corpus import Corpus
from helpers.baselines.similarity.measure import Measure, affinity

_SWEEPS = 300


def topic_shares(corpus: Corpus, *, topics: int) -> np.ndarray:
    """Posts x topics. A post without a keyword has a row of zeros."""
    import tomotopy

    model = tomotopy.LDAModel(k=topics, alpha=1 / topics, eta=0.01, seed=corpus.seed)
    model.optim_interval = 0  # fixed priors: a fitted alpha blurs posts this short
    keywords = corpus.keywords
    worded = np.flatnonzero(np.diff(keywords.indptr))
    for post in worded:
        model.add_doc([str(word) for word in keywords.indices[keywords.indptr[post] : keywords.indptr[post + 1]]])
    model.train(_SWEEPS, workers=1)  # repeatable on one worker only
    shares = np.zeros((len(corpus), topics), np.float32)
    shares[worded] = [document.get_topic_dist() for document in model.docs]
    return shares


def topic_affinity(corpus: Corpus, *, topics: int) -> np.ndarray:
    return affinity(topic_shares(corpus, topics=topics))


LDA = Measure("LDA", topic_affinity, {"topics": (15, 50, 150, 400)}, seeded=True)
