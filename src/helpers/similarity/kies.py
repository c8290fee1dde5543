"""KIES (Peng et al., Eq. 1) over factored meta-paths: no path's count matrix is ever formed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from operator import matmul

import numpy as np
from scipy.sparse import csr_array

from helpers.core.errors import InputError
from helpers.core.parallel import map_blocks, row_blocks
from helpers.hin.network import Network
from helpers.hin.schema import steps


def path_term(counts: np.ndarray, own: np.ndarray, other: np.ndarray) -> np.ndarray:
    """A path's fraction in Eq. 1, given the two instances' loops. 0/0 is 0, and a path like KK is capped at 1."""
    return np.minimum(2 * counts / np.maximum(own + other, 1e-30), 1)


@dataclass(frozen=True, eq=False)
class Path:
    """A meta-path whose count matrix is `ends @ middle[0] @ middle[1]... @ ends.T` (Definition 2.4).

    Entries may be any non-negative numbers, so a path can weigh its nodes. With `ends` of unit length and no
    `middle`, its term is a cosine.
    """

    name: str
    ends: csr_array  # instances x the nodes next to them
    middle: tuple[csr_array, ...] = ()

    def reach(self, rows: slice | np.ndarray) -> csr_array:
        """For these instances, the number of ways along the path to each node at its far end."""
        return reduce(matmul, self.middle, self.ends[rows])

    def counts(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Cou_P(left[n], right[n]), from the two halves of the path, which are far sparser than its `reach`."""
        half = len(self.middle) // 2
        counts = np.empty(len(left), np.float32)
        for block in row_blocks(len(left), 8192):
            near = reduce(matmul, self.middle[:half], self.ends[left[block]])
            far = near if right is left else reduce(matmul, self.middle[:half], self.ends[right[block]])
            counts[block] = (near @ self.middle[half] if len(self.middle) % 2 else near).multiply(far).sum(axis=1)
        return counts

    @property
    def loops(self) -> np.ndarray:
        """Cou_P(e, e) of every instance."""
        if "loops" not in vars(self):  # Python 3.11's `cached_property` would let only one thread at a time count
            everyone = np.arange(self.ends.shape[0])
            vars(self)["loops"] = self.counts(everyone, everyone)
        return vars(self)["loops"]

    def term(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return path_term(self.counts(left, right), self.loops[left], self.loops[right])


@dataclass(frozen=True, eq=False)
class Kies:
    """The similarity between the instances of a network: paths, and weights that sum to 1."""

    network: Network
    paths: tuple[Path, ...]
    weights: np.ndarray

    def __len__(self) -> int:
        return len(self.network)

    @property
    def names(self) -> list[str]:
        return [path.name for path in self.paths]

    def terms(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """Pairs x paths: each path's term, before its weight."""
        terms = map_blocks(lambda pairs, path: path.term(*pairs), (left, right), self.paths, "Paths", cluster=False)
        return np.column_stack(list(terms))

    def __call__(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        """KIES(left[n], right[n])."""
        return self.terms(left, right) @ self.weights


def kies(network: Network, weights: Mapping[str, float]) -> Kies:
    """KIES with a weight for each meta-path. Paths over a relation that the network lacks are dropped."""
    names = [name for name, weight in weights.items() if network.has(name) and weight > 0]
    matrices = {step: network.step(step) for step in {step for name in names for step in steps(name)[:-1]}}
    paths = [Path(name, matrices[f"I{name[0]}"], tuple(matrices[step] for step in steps(name)[1:-1])) for name in names]
    return Kies(network, tuple(paths), normalised([weights[name] for name in names]))


def normalised(weights: list[float]) -> np.ndarray:
    if not weights:
        raise InputError("none of the meta-paths with a weight has any instance in these posts")
    return np.array(weights, float) / sum(weights)
