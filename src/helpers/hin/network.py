"""The network itself: named nodes and one sparse adjacency matrix a relation."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array

from helpers.core.arrays import membership
from helpers.hin.schema import NODE_TYPES, RELATIONS, relation_name, relations_of
from helpers.text.vectors import word_vectors


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """An event-based HIN. Its instances (type "I") are posts, or events once `pool` has summed their posts."""

    start: np.ndarray  # of each instance, in Unix seconds
    end: np.ndarray
    # By type: `name` identifies a node and `label` shows it. Entities have a `type`, and keywords their share of
    # `everyday` text.
    nodes: dict[str, pd.DataFrame]
    relations: dict[str, csr_array]  # by name in the schema; one that the data lacks is absent or empty
    vectors: np.ndarray | None = None  # instances x dimensions, of length 1, if an encoder gave them

    def __len__(self) -> int:
        return len(self.start)

    def __repr__(self) -> str:
        counts = ", ".join(f"{len(nodes):,} {NODE_TYPES[letter]} nodes" for letter, nodes in self.nodes.items())
        return f"Network({len(self):,} instances, {counts})"

    @cached_property
    def keyword_vectors(self) -> np.ndarray:
        """Keywords x dimensions: a static vector for each, longer the more specific the word."""
        return word_vectors(self.nodes["K"]["label"].tolist(), dimensions=128)

    def has(self, path: str) -> bool:
        """Whether every relation of the meta-path has edges."""
        return all(name in self.relations and self.relations[name].nnz for name in relations_of([path]))

    def step(self, step: str) -> csr_array:
        """The adjacency matrix W of Definition 2.4 for a step such as "EK".

        A relation within one type gets self-loops: without them a post could reach another by more instances of
        a path than reach back to itself, or by none at all.
        """
        matrix = self.relations[relation_name(step)]
        if step[0] == step[1]:
            return matrix + eye_array(matrix.shape[0], dtype=np.float32, format="csr")
        return matrix if step in RELATIONS else matrix.T.tocsr()

    def take(self, rows: np.ndarray) -> "Network":
        """The chosen instances, with every other node and relation kept."""
        relations = {name: matrix[rows] if name[0] == "I" else matrix for name, matrix in self.relations.items()}
        vectors = None if self.vectors is None else self.vectors[rows]
        return replace(self, start=self.start[rows], end=self.end[rows], relations=relations, vectors=vectors)

    def pool(self, labels: np.ndarray, weights: np.ndarray | None = None) -> "Network":
        """The network of the groups 0, 1, 2...: a path between events runs through any of their posts (EIMIE)."""
        members = membership(labels, weights)
        relations = {name: members @ matrix if name[0] == "I" else matrix for name, matrix in self.relations.items()}
        start, end = pooled_spans(members, self.start, self.end)
        return replace(self, start=start, end=end, relations=relations, vectors=None)

    def counts(self) -> pd.DataFrame:
        """The number of nodes of each type and of edges in each relation."""
        rows = [("node", "I", NODE_TYPES["I"], len(self))]
        rows += [("node", letter, NODE_TYPES[letter], len(nodes)) for letter, nodes in self.nodes.items()]
        for name, meaning in RELATIONS.items():
            edges = self.relations[name].nnz // (1 + (name[0] == name[1])) if name in self.relations else 0
            rows.append(("edge", name, f"{NODE_TYPES[name[0]]} - {NODE_TYPES[name[1]]}: {meaning}", edges))
        return pd.DataFrame(rows, columns=["kind", "symbol", "meaning", "count"])


def pooled_spans(members: csr_array, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each group's first start and last end."""
    heads = members.indptr[:-1]
    return np.minimum.reduceat(start[members.indices], heads), np.maximum.reduceat(end[members.indices], heads)
