"""What the GCN reads: fixed edges with each meta-path's term on them, so that the adjacency is `terms @ weights`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_diag, eye_array

from helpers.core.arrays import owners, undirected
from helpers.gcn.features import doc2vec
from helpers.hin.network import Network
from helpers.hin.schema import PAPER_PATHS
from helpers.similarity.join import nearest_neighbours
from helpers.similarity.kies import kies


@dataclass(frozen=True, eq=False)
class Graph:
    """Node `i` has the neighbours `indices[indptr[i]:indptr[i + 1]]`, itself among them."""

    paths: tuple[str, ...]
    indptr: np.ndarray
    indices: np.ndarray
    terms: np.ndarray  # edges x paths; 0 on a self-loop, whose weight is the 1 of A + I
    features: np.ndarray  # nodes x dimensions

    def __len__(self) -> int:
        return len(self.features)


def build_graph(
    *networks: Network,
    paths: Sequence[str] = PAPER_PATHS,
    neighbours: int = 10,
    features: np.ndarray | None = None,
    seed: int = 0,
) -> Graph:
    """One graph of the networks' instances, with no edge from one network to another.

    Two nodes are joined when either is among the other's `neighbours` nearest by KIES with equal weights. Paths
    that no network has are left out. `features` are Doc2Vec's, unless given.
    """
    measures = [kies(network, dict.fromkeys(paths, 1.0)) for network in networks]
    present = tuple(path for path in paths if any(path in measure.names for measure in measures))
    blocks, terms = [], []
    for measure in measures:
        nearest = nearest_neighbours(measure, neighbours)
        block = (undirected(nearest.left, nearest.right, len(measure)) + eye_array(len(measure))).sorted_indices()
        left, right = owners(block.indptr), block.indices
        found = np.zeros((block.nnz, len(present)), np.float32)
        found[:, [present.index(name) for name in measure.names]] = measure.terms(left, right)
        found[left == right] = 0
        blocks.append(block)
        terms.append(found)
    edges = block_diag(blocks, format="csr")
    features = doc2vec(networks, seed=seed) if features is None else features
    return Graph(present, edges.indptr.astype(np.int64), edges.indices.astype(np.int64), np.vstack(terms), features)
