"""Why two instances are as similar as they are: each path's share, and the path instances behind it."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.hin.network import Network
from helpers.hin.schema import spell
from helpers.similarity.kies import Kies, Path
from helpers.similarity.weighted import VECTORS


def explain_pair(measure: Kies, left: int, right: int, *, most: int = 5) -> pd.DataFrame:
    """A row for each path, largest share first: `weight` x `term` = `share`, and the shares sum to the similarity.

    `through` lists up to `most` instances of the path, as the labels of the nodes between the two.
    """
    terms = measure.terms(np.array([left]), np.array([right]))[0]
    through = {path.name: path_instances(measure.network, path, left, right, most) for path in measure.paths}
    table = pd.DataFrame(
        {
            "path": measure.names,
            "meaning": ["text vectors" if name == VECTORS else spell(name) for name in measure.names],
            "weight": measure.weights,
            "term": terms,
            "share": measure.weights * terms,
            "through": [[" - ".join(nodes) for nodes in through.get(name, [])] for name in measure.names],
        }
    )
    return table[table["weight"] > 0].sort_values("share", ascending=False, kind="stable", ignore_index=True)


def path_instances(network: Network, path: Path, left: int, right: int, most: int) -> list[tuple[str, ...]]:
    """Walks from one instance to the other. Those over heavier, then rarer, nodes come first."""
    # Going backwards first marks the nodes that lead to `right`, so that no walk is started in vain.
    leads = [path.ends[[right]].toarray()[0]]
    for matrix in reversed(path.middle):
        leads.insert(0, matrix @ leads[0])
    walks: list[tuple[int, ...]] = [(left,)]
    for matrix, onward in zip([path.ends, *path.middle], leads, strict=True):
        walks = [(*walk, node) for walk in walks for node in _next_nodes(matrix, walk[-1], onward)[:most]][:most]
    letters = path.name if path.middle else path.name[len(path.name) // 2]  # a weighted path keeps only its middle
    labels = [network.nodes[letter]["label"] for letter in letters]
    return [tuple(label.iloc[node] for label, node in zip(labels, walk[1:], strict=True)) for walk in walks]


def _next_nodes(matrix: csr_array, row: int, onward: np.ndarray) -> list[int]:
    entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
    nodes, weights = matrix.indices[entries], matrix.data[entries]
    order = np.lexsort((nodes, onward[nodes], -weights))
    return nodes[order][onward[nodes[order]] > 0].tolist()
