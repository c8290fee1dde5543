"""Latent Dirichlet allocation."""

import numpy as np

from helpers.baselines.topics.base import RankedTopics, Window
from helpers.heartbeat.paper.graph import TOPIC_WORDS


def lda(window: Window, *, topics: int = 8, alpha: float = 0.1, sweeps: int = 200) -> RankedTopics:
    """Topics by their number of tokens, each as its likeliest words.

    Departure: inference is collapsed Gibbs sampling (tomotopy), where Saeed et al. cite the collapsed variational
    Bayes of Teh et al. 2007.
    """
    import tomotopy

    model = tomotopy.LDAModel(k=topics, alpha=alpha, eta=0.01, seed=window.seed)
    model.optim_interval = 0
    for words in np.split(window.now.names[window.now.ids], window.now.indptr[1:-1]):
        model.add_doc(words.tolist())
    model.train(sweeps, workers=1)
    sizes = np.array(model.get_count_by_topics(), np.int64)
    return [
        [word for word, _ in model.get_topic_words(int(topic), top_n=TOPIC_WORDS)]
        for topic in np.argsort(-sizes, kind="stable")
        if sizes[topic]
    ]
