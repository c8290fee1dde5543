"""H-DBSCAN's threshold for given weights, chosen by AMI. The paper chooses it by accuracy on balanced pairs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.core.arrays import renumber
from helpers.events.labelled import Labelled
from helpers.events.method import EVENT_HORIZON, STORY_HORIZON
from helpers.events.paper.dbscan import cut, spanning_forest
from helpers.events.scores import cluster_scores
from helpers.hin.network import Network
from helpers.similarity.kies import kies

_STAGES = ((99, 40), (39, 20), (19, 1))  # ranges of thresholds in hundredths; lower ones cost more to join
_NEAR_BEST = 0.005  # in AMI


@dataclass(frozen=True, eq=False)
class Clustering:
    """A labelled sample at one level: what H-DBSCAN clusters there, and how to score the clusters."""

    sample: Labelled
    column: str  # "event" or "story"
    network: Network
    units: np.ndarray  # instance of the sample -> node of `network`
    horizon: float

    @classmethod
    def of_posts(cls, sample: Labelled) -> "Clustering":
        network = sample.instances.network
        return cls(sample, "event", network, np.arange(len(network)), EVENT_HORIZON)

    @classmethod
    def of_events(cls, sample: Labelled, events: np.ndarray) -> "Clustering":
        """`events` gives each instance a label from 0."""
        return cls(sample, "story", sample.instances.network.pool(events), events, STORY_HORIZON)

    def truth(self, column: str | None = None) -> np.ndarray:
        """Each node's true label from 0, or -1. An event takes the commonest among its posts."""
        labels = np.full(len(self.network), -1)
        if self.sample.has(column or self.column):
            given = pd.DataFrame({"node": self.units, "label": self.sample.truth(column or self.column)})
            commonest = given[given["label"] >= 0].value_counts().reset_index().drop_duplicates("node")
            labels[commonest["node"]] = commonest["label"]
        return labels

    def sweep(self, weights: Mapping[str, float], thresholds: np.ndarray) -> pd.DataFrame:
        """NMI, AMI, ARI and the largest cluster's share of the posts, by threshold (all above 0), from one join."""
        forest = spanning_forest(kies(self.network, weights), thresholds.min(), horizon=self.horizon)
        truth = self.sample.posts[self.column].astype("category")
        rows, known = [], {}
        for threshold in thresholds:
            labels = cut(forest, threshold, len(self.network))
            if (clusters := labels.max()) not in known:  # nested cuts with equally many clusters are equal
                found = self.sample.instances.spread(labels[self.units])
                known[clusters] = {**cluster_scores(truth, found), "largest": np.bincount(found).max() / len(found)}
            rows.append(known[clusters])
        return pd.DataFrame(rows, index=pd.Index(thresholds, name="threshold"))


def true_events(sample: Labelled, otherwise: np.ndarray) -> np.ndarray:
    """An event from 0 for each instance: its true one, or where it has none, its group in `otherwise`."""
    if not sample.has("event"):
        return otherwise
    truth = sample.truth("event")
    return renumber(np.where(truth >= 0, truth, -1 - otherwise))


def best_threshold(clusterings: Sequence[Clustering], weights: Mapping[str, float]) -> tuple[float, float]:
    """The highest threshold, in steps of 0.01, whose mean AMI is near the best, and the best AMI.

    More posts chain sooner, so of thresholds that suit small samples equally well, the highest carries over best.

    Posts without authors lose the user paths, and the other weights grow to make up for them. So that one threshold
    serves both kinds of file, each sample with authors is also scored without. AMI is averaged over five
    neighbouring thresholds, so that the choice is not next to one at which the clusters chain.
    """
    userless = {path: weight for path, weight in weights.items() if "U" not in path}
    cases = [
        (clustering, variant)
        for clustering in clusterings
        for variant in (weights, userless if clustering.network.has("U") else {})
        if any(weight > 0 and clustering.network.has(path) for path, weight in variant.items())
    ]
    stages = []
    for top, floor in _STAGES:
        thresholds = np.arange(top, floor - 1, -1) / 100
        stages.append(sum(case.sweep(variant, thresholds)["AMI"] for case, variant in cases) / len(cases))
        scores = pd.concat(stages).rolling(5, center=True, min_periods=1).mean()
        if scores.iloc[-1] < scores.max() - 0.05:
            break
    return float(scores.index[scores >= scores.max() - _NEAR_BEST].max()), float(scores.max())
