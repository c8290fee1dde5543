"""GFeat-p: graph-based feature pivot (Aiello et al. 2013), which clusters a graph of terms with SCAN."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from helpers.baselines.topics.base import RankedTopics, Window


def graph_pivot(
    window: Window, *, terms: int = 60, neighbours: int = 4, epsilon: float = 0.55, mu: int = 3
) -> RankedTopics:
    """Link each salient term to its `neighbours` nearest by Jaccard similarity. SCAN's communities are the topics.

    A term outside all communities, such as a hub, joins each one to which it has two links or more. Departures: the
    reference corpus is the earlier windows, and topics are ranked by their terms' counts, on which the source is
    silent. Saeed et al. cite TweetMotif under this name; we follow the benchmark that the name comes from.
    """
    matrix, words = window.salient(terms)
    shared = (matrix.T @ matrix).toarray()
    counts = shared.diagonal()
    jaccard = shared / (counts[:, None] + counts - shared) - np.eye(len(words))
    links = np.zeros(shared.shape, bool)
    np.put_along_axis(links, np.argsort(-jaccard, axis=1, kind="stable")[:, :neighbours], True, axis=1)
    links = (links | links.T) & (jaccard > 0)

    communities = scan(links, epsilon=epsilon, mu=mu)
    communities |= ~communities.any(axis=0) & (communities.astype(int) @ links >= 2)
    return [window.topic(words, counts * communities[n]) for n in np.argsort(-(communities @ counts), kind="stable")]


def scan(links: np.ndarray, *, epsilon: float, mu: int) -> np.ndarray:
    """Communities x nodes membership by SCAN (Xu et al. 2007), from a symmetric boolean adjacency matrix.

    Linked nodes are close if the cosine of their neighbourhoods, themselves included, reaches `epsilon`. A core is
    close to `mu` nodes or more, and a community is a connected set of cores with all that is close to them.
    """
    around = (links | np.eye(len(links), dtype=bool)).astype(float)
    sizes = around.sum(axis=1)
    close = (around > 0) & (around @ around / np.sqrt(np.outer(sizes, sizes)) >= epsilon)
    cores = np.flatnonzero(close.sum(axis=1) >= mu)
    count, labels = connected_components(close[np.ix_(cores, cores)], directed=False)
    return (np.arange(count)[:, None] == labels) @ close[cores]
