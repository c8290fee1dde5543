"""The pairwise GCN (Peng et al., Eq. 2 and Fig. 3), whose adjacency is KIES with learnable weights."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric import EdgeIndex
from torch_geometric.nn import MessagePassing

from helpers.core.arrays import gather_rows, owners
from helpers.core.errors import check_choice
from helpers.gcn.graph import Graph
from helpers.gcn.heads import HEADS

WIDTHS = (64, 32)  # the authors' code has (512, 256, 128)


class Convolution(MessagePassing):
    """Â H W, for those rows of Â that the edges lead to."""

    SUPPORTS_FUSED_EDGE_INDEX = True

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(aggr="sum")
        self.linear = nn.Linear(inputs, outputs, bias=False)

    def forward(self, x: Tensor, edge_index: EdgeIndex, weight: Tensor) -> Tensor:
        return self.linear(self.propagate(edge_index, x=x, weight=weight))

    def message_and_aggregate(self, edge_index: EdgeIndex, x: Tensor, weight: Tensor) -> Tensor:
        # A sparse product with a gradient for each edge. GCNConv would store a message for every edge instead.
        starts, sources = edge_index.get_indptr()[:-1], edge_index.as_tensor()[0]
        return nn.functional.embedding_bag(sources, x, starts, mode="sum", per_sample_weights=weight)


class PairwiseGCN(nn.Module):
    """PP-GCN with the head "popularity", PA-GCN with "angle", and PP-EW-GCN with `equal_weights`.

    A path's weight is the exponential of a parameter, so it stays above 0. The adjacency takes the weights as they
    are, and `weights()` scales them to sum to 1. Were their sum fixed in training too, a network that wants less
    smoothing would get it by favouring whichever path is nearly always 0.
    """

    features: Tensor
    terms: Tensor
    totals: Tensor

    def __init__(
        self, graph: Graph, *, head: str = "popularity", widths: Sequence[int] = WIDTHS, equal_weights: bool = False
    ) -> None:
        super().__init__()
        check_choice("head", head, HEADS)
        self.graph, self.head = graph, HEADS[head]
        self.layers = nn.ModuleList(Convolution(*sizes) for sizes in pairwise([graph.features.shape[1], *widths]))
        self.log_weights = nn.Parameter(torch.full([len(graph.paths)], -float(np.log(len(graph.paths)))))
        totals = np.add.reduceat(graph.terms, graph.indptr[:-1])
        for name, values in {"features": graph.features, "terms": graph.terms, "totals": totals}.items():
            self.register_buffer(name, torch.as_tensor(values, dtype=torch.float32), persistent=False)
        self.log_weights.requires_grad_(not equal_weights)

    def extra_repr(self) -> str:
        return f"head={self.head.__name__}, learns_weights={self.log_weights.requires_grad}"

    def weights(self) -> dict[str, float]:
        """ω by meta-path."""
        return dict(zip(self.graph.paths, self.log_weights.detach().double().softmax(0).tolist(), strict=True))

    def embed(self, nodes: np.ndarray) -> Tensor:
        """These rows of Z, exactly, computed from the part of the graph that they depend on."""
        weights = self.log_weights.exp()
        scale = (1 + self.totals @ weights).rsqrt()  # D^-1/2
        hops = []
        for depth in range(len(self.layers), 0, -1):
            indptr, edges = gather_rows(self.graph.indptr, nodes)
            rows, sources = owners(indptr), self.graph.indices[edges]
            targets = nodes[rows]
            weight = self._rows(self.terms, edges) @ weights + self._tensor(sources == targets)  # A + I
            weight = weight * self._rows(scale, sources) * self._rows(scale, targets)
            size = (len(self.graph), len(nodes))
            if depth > 1:  # the first layer reads the features where they lie
                needed = np.bincount(sources, minlength=len(self.graph)) > 0
                nodes, sources = np.flatnonzero(needed), (np.cumsum(needed) - 1)[sources]
                size = (len(nodes), size[1])
            hops.append(
                (EdgeIndex(self._tensor(np.stack([sources, rows])), sparse_size=size, sort_order="col"), weight)
            )
        # No ReLU after the last layer: under the popularity head, it leaves more and more embeddings stuck at 0.
        hidden = self.layers[0](self.features, *hops.pop())
        for layer in list(self.layers)[1:]:
            hidden = layer(hidden.relu(), *hops.pop())
        return hidden

    def forward(self, left: np.ndarray, right: np.ndarray) -> Tensor:
        """Log-odds that `left[n]` and `right[n]` share a class."""
        nodes, places = np.unique(np.r_[left, right], return_inverse=True)
        return self.head(*self._rows(self.embed(nodes), places).chunk(2))

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values, device=self.features.device)

    def _rows(self, values: Tensor, rows: np.ndarray) -> Tensor:
        return values.index_select(0, self._tensor(rows))
