"""The GCN as the paper writes it, on N x N matrices: what the sparse neighbourhood is measured against."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from helpers.core.errors import InputError
from helpers.core.parallel import row_blocks
from helpers.gcn.graph import Graph
from helpers.gcn.model import WIDTHS, PairwiseGCN
from helpers.hin.network import Network
from helpers.similarity.kies import kies, path_term

MOST_TERMS = 10**9  # 4 GB


class DenseGCN(PairwiseGCN):
    """PP-GCN with an edge between every two nodes of `graph`, which was built from `network`."""

    def __init__(self, network: Network, graph: Graph, *, widths: Sequence[int] = WIDTHS) -> None:
        super().__init__(graph, widths=widths)
        size, paths = len(network), kies(network, dict.fromkeys(graph.paths, 1.0)).paths
        if size**2 * len(paths) > MOST_TERMS:
            most = int((MOST_TERMS / len(paths)) ** 0.5)
            raise InputError(f"a dense graph of {len(paths)} paths holds at most {most:,} nodes, not {size:,}")
        terms = np.empty((len(paths), size, size), np.float32)
        for matrix, path in zip(terms, paths, strict=True):
            for block in row_blocks(size, 512):
                counts = (path.ends @ path.reach(block).T.toarray()).T
                matrix[block] = path_term(counts, path.loops[block, None], path.loops)
            np.fill_diagonal(matrix, 0)
        self.terms = torch.from_numpy(terms)

    def embed(self, nodes: np.ndarray) -> Tensor:
        adjacency = torch.tensordot(self.log_weights.exp(), self.terms, dims=1)
        scale = (1 + adjacency.sum(1, keepdim=True)).rsqrt()
        hidden = self.features
        for depth, layer in enumerate(self.layers):
            hidden = scale * (hidden.relu() if depth else hidden)
            hidden = layer.get_submodule("linear")(scale * (adjacency @ hidden + hidden))
        return self._rows(hidden, nodes)
