"""The profiles of a stream's live instances under one stage's measure, each computed once."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from helpers.core.arrays import offsets, owners, places_in_group
from helpers.core.compiled import compiled
from helpers.events.default.stages import AverageLinkage
from helpers.events.live.growing import Growing, GrowingMatrix
from helpers.events.live.state import LiveState, Sample
from helpers.hin.network import Network
from helpers.similarity.weighted import Background, Profiles, Running, half_path


class LiveProfiles:
    """The first instances are measured as a batch is. A later one is measured against all that were read before it.

    So a word that breaks out stops counting as rare, and does not draw all posts on its subject into one thread.
    """

    def __init__(self, stage: AverageLinkage, live: LiveState) -> None:
        self.stage, self.live = stage, live
        self.terms, self.vectors = GrowingMatrix(), Growing(np.float32)
        self.background: Background | None = None
        self.dilution = 1.0  # the background's posts for each instance
        self.holders = defaultdict[str, dict[str, int]](dict)  # path -> a node's name -> the instances that reach it

    def append(self, network: Network) -> None:
        """Append the instances of a network that has a keyword."""
        names = {path: _node_names(network, path) for path in {"K", *self.stage.paths} if network.has(path)}
        running = {path: self._count(path, half_path(network, path), nodes.tolist()) for path, nodes in names.items()}
        if self.background is None:
            measure = self.stage.measure(network)
            self.background = replace(Background.of(network), fresh=0, vector_sum=measure.vector_sum)
            self.dilution = self.background.posts / len(network)
        else:
            measure = self.stage.measure(network, replace(self.background, frequency=running))
        profiles = measure.profiles()
        self.terms.append(
            profiles.terms, np.concatenate([f"{path.name} " + names[path.name] for path in measure.paths])
        )
        self.vectors.append(profiles.vectors)

    def _count(self, path: str, reached: csr_array, nodes: list[str]) -> Running:
        """Count the next instances, given the nodes that each reaches."""
        holders, rows = self.holders[path], owners(reached.indptr)
        before = np.array([holders.get(node, 0) for node in nodes], np.int64)
        after = before + np.bincount(reached.indices, minlength=len(nodes))
        holders.update(zip(nodes, after.tolist(), strict=True))
        so_far = before[reached.indices] + places_in_group(reached.indices, -rows)
        return Running(so_far, self.dilution * (len(self.vectors.values) + rows))

    def of(self, sample: Sample) -> Profiles:
        """The profiles of the sampled groups."""
        order, terms = np.argsort(sample.group, kind="stable"), self.terms
        members = offsets(np.bincount(sample.group)), sample.rows[order], sample.weight[order].astype(np.float32)
        sums = _pool_terms(*members, terms.indptr.values, terms.indices.values, terms.data.values, len(terms.columns))
        return Profiles(
            terms=csr_array(sums, shape=(len(sample.roots), len(terms.columns))),
            vectors=_pool_vectors(*members, self.vectors.values),
            size=sample.size.astype(float),
            time=np.bincount(sample.group, sample.weight * self.live.times[sample.rows]) / sample.size,
            start=sample.start,
            end=sample.end,
        )


def _node_names(network: Network, path: str) -> np.ndarray:
    return network.nodes[path[len(path) // 2]]["name"].to_numpy(object)


@compiled
def _pool_terms(
    edges: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    width: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The CSR arrays of each group's weighted sum of its rows, which are `rows[edges[group] : edges[group + 1]]`."""
    most = (indptr[rows + 1] - indptr[rows]).sum()
    sums, columns, starts = np.zeros(most, np.float32), np.empty(most, np.int32), np.zeros(len(edges), np.int32)
    place, used = np.full(width, -1, np.int32), 0  # where each column's latest sum stands
    for group in range(len(edges) - 1):
        for member in range(edges[group], edges[group + 1]):
            for entry in range(indptr[rows[member]], indptr[rows[member] + 1]):
                column = indices[entry]
                if place[column] < starts[group]:
                    place[column], columns[used] = used, column
                    used += 1
                sums[place[column]] += weights[member] * data[entry]
        starts[group + 1] = used
    return sums[:used], columns[:used], starts


@compiled
def _pool_vectors(edges: np.ndarray, rows: np.ndarray, weights: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    sums = np.zeros((len(edges) - 1, vectors.shape[1]), np.float32)
    for group in range(len(sums)):
        for member in range(edges[group], edges[group + 1]):
            total, vector, weight = sums[group], vectors[rows[member]], weights[member]
            for dimension in range(len(vector)):
                total[dimension] += weight * vector[dimension]
    return sums
