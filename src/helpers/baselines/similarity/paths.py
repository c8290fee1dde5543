"""Dense meta-path counts for KnowSim, and KIES in the baselines' interface."""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from helpers.baselines.corpus import Corpus
from helpers.baselines.similarity.measure import Measure
from helpers.events.catalogue import shipped_model
from helpers.hin.build import build_network
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.network import Network
from helpers.similarity.kies import kies, path_term


def _network(corpus: Corpus, knowledge: KnowledgeBase | None) -> Network:
    return build_network(corpus.posts, knowledge=knowledge, tokens=corpus.tokens, seed=corpus.seed)


def path_counts(
    corpus: Corpus, knowledge: KnowledgeBase | None, names: Iterable[str]
) -> Iterator[tuple[str, np.ndarray]]:
    """The name and the posts x posts instance counts of each of these meta-paths that the network has."""
    for path in kies(corpus.once(_network, knowledge), dict.fromkeys(names, 1.0)).paths:
        yield path.name, path.ends @ path.reach(slice(None)).T.toarray()


def path_similarity(counts: np.ndarray) -> np.ndarray:
    """2 c(i, j) / (c(i, i) + c(j, j)), with 0/0 as 0 and capped at 1."""
    loops = counts.diagonal()
    return path_term(counts, loops[:, None], loops)


def kies_matrix(knowledge: KnowledgeBase | None, corpus: Corpus, *, weights: str) -> np.ndarray:
    """Eq. 1 with the shipped model's "event" or "story" weights."""
    level = getattr(shipped_model("paper", knowledge=knowledge is not None), weights)
    total, weight = np.zeros((len(corpus),) * 2, np.float32), 0.0
    for name, counts in path_counts(corpus, knowledge, level.paths):
        total += level.weights[name] * path_similarity(counts)
        weight += level.weights[name]
    return total / weight


def kies_measure(knowledge: KnowledgeBase | None = None) -> Measure:
    return Measure("KIES", partial(kies_matrix, knowledge), {"weights": ("event", "story")}, seeded=True)
