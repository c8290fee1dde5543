"""KnowSim (Wang et al. 2015, 2016): one ratio of weighted meta-path counts, with weights from Laplacian scores."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from scipy.sparse import csr_array, triu

from helpers.baselines.corpus import Corpus
from helpers.baselines.detection.chains import strongest
from helpers.baselines.similarity.measure import Measure
from helpers.baselines.similarity.paths import dense_kies, mirrored, network_of, path_counts
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.schema import PAPER_PATHS
from helpers.similarity.kies import kies, path_term

PATHS = tuple(path for path in PAPER_PATHS if "U" not in path)  # KnowSim knows no users
_NEIGHBOURS = 5


def laplacian_score(feature: np.ndarray, graph: csr_array) -> float:
    """f'Lf / f'Df of the centred feature (He et al. 2005): near 0 if neighbours have like values, about 1 if not."""
    degree = graph.sum(axis=1).astype(float)
    centred = feature - feature @ degree / max(degree.sum(), 1e-12)
    variance = centred**2 @ degree
    return float(1 - centred @ (graph @ centred) / variance) if variance > 1e-12 else 1.0


def path_weights(corpus: Corpus, knowledge: KnowledgeBase | None) -> dict[str, float]:
    """One minus each path's Laplacian score on the posts' nearest-neighbour graph by TF-IDF, best first.

    A path's feature is a post's summed similarity to all posts along it.
    """
    cosines = triu(corpus.tfidf @ corpus.tfidf.T, 1, format="csr")
    cosines = cosines + cosines.T
    nearest = strongest(cosines, _NEIGHBOURS)
    graph = cosines.multiply(nearest.maximum(nearest.T))
    network = corpus.once(network_of, knowledge)
    features = {name: dense_kies(kies(network, {name: 1})).sum(axis=1) for name in PATHS if network.has(name)}
    weights = {name: max(1 - laplacian_score(feature, graph), 1e-6) for name, feature in features.items()}
    return dict(sorted(weights.items(), key=lambda item: -item[1]))


def knowsim(
    knowledge: KnowledgeBase | None, corpus: Corpus, *, paths: int, weights: Mapping[str, float] | None = None
) -> np.ndarray:
    """2 sum_m w_m c_m(i, j) / (sum_m w_m c_m(i, i) + sum_m w_m c_m(j, j)), over the best `paths` meta-paths."""
    network = corpus.once(network_of, knowledge)
    ranked = [item for item in (weights or corpus.once(path_weights, knowledge)).items() if network.has(item[0])]
    best, total = kies(network, dict(ranked[:paths])), np.zeros((len(corpus),) * 2, np.float32)
    for path, weight in zip(best.paths, best.weights.tolist(), strict=True):
        for block, counts in path_counts(path):
            total[block.start :, block] += weight * counts
    return path_term(mirrored(total), total.diagonal()[:, None], total.diagonal())


def knowsim_measure(knowledge: KnowledgeBase | None = None, weights: Mapping[str, float] | None = None) -> Measure:
    """Give it the development posts' `path_weights`: other posts may rank other paths first, with another scale."""
    function = partial(knowsim, knowledge, weights=weights)
    return Measure("KnowSim", function, {"paths": (1, 3, 8, len(PATHS))}, seeded=True, rebuilt=True)
