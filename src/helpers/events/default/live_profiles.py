"""The profiles of a stream's live instances under one stage's measure, each computed once."""

from dataclasses import replace

import numpy as np
import pandas as pd

from helpers.events.default.stages import AverageLinkage
from helpers.events.live.growing import Growing, GrowingMatrix
from helpers.events.live.state import LiveState, Sample
from helpers.hin.network import Network
from helpers.similarity.weighted import Background, Profiles, half_path


class LiveProfiles:
    """The first instances are measured as a batch is. All later ones are measured against those."""

    def __init__(self, stage: AverageLinkage, live: LiveState) -> None:
        self.stage, self.live = stage, live
        self.terms, self.vectors = GrowingMatrix(), Growing(np.float32)
        self.background: Background | None = None
        self.frequency: dict[str, pd.Series] = {}  # path -> how many of the first instances reach a node, by its name

    def append(self, network: Network) -> None:
        """Append the instances of a network that has a keyword."""
        names = {path: _node_names(network, path) for path in {"K", *self.stage.paths} if network.has(path)}
        if self.background is None:
            measure = self.stage.measure(network)
            self.background = replace(Background.of(network), fresh=0, vector_sum=measure.vector_sum)
            for path, nodes in names.items():
                counts = np.bincount(half_path(network, path).indices, minlength=len(nodes))
                self.frequency[path] = pd.Series(counts, nodes)
        else:
            unseen = pd.Series([], dtype=np.int64)
            known = {
                path: self.frequency.get(path, unseen).reindex(nodes, fill_value=0).to_numpy()
                for path, nodes in names.items()
            }
            measure = self.stage.measure(network, replace(self.background, frequency=known))
        profiles = measure.profiles()
        self.terms.append(
            profiles.terms, np.concatenate([f"{path.name} " + names[path.name] for path in measure.paths])
        )
        self.vectors.append(profiles.vectors)

    def of(self, sample: Sample) -> Profiles:
        """The profiles of the sampled groups."""
        rows, times = sample.rows, self.live.times[sample.rows]
        single = Profiles(self.terms.take(rows)[0], self.vectors.values[rows], np.ones(len(rows)), times, times, times)
        return single.pool(sample.group, sample.weight)._replace(start=sample.start, end=sample.end)


def _node_names(network: Network, path: str) -> np.ndarray:
    return network.nodes[path[len(path) // 2]]["name"].to_numpy(object)
