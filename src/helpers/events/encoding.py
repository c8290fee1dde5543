"""An encoder's vectors for the instances of a network."""

from dataclasses import replace

import numpy as np
import pandas as pd

from helpers.core.arrays import membership, places_in_group
from helpers.core.errors import InputError
from helpers.events.catalogue import shipped_model
from helpers.events.instances import Instances
from helpers.text.encoders import Encoder
from helpers.text.vectors import unit_rows

SAMPLE_SCALE = 0.5  # of a group of n posts, a slow encoder sees this many times the root of n, rounded up


def encoded(encoder: Encoder, posts: pd.DataFrame, instances: Instances, horizon: float) -> Instances:
    """The instances, with a vector for each in their network.

    It is the mean over the thread that the default finds without an encoder. So vectors only join what the keywords
    left apart, whatever the scale of their cosines, and a slow encoder need see only a sample of each thread.
    """
    network, distinct = instances.network, posts.iloc[instances.rows]
    if not len(network):
        return instances
    threads = shipped_model().event.find_events(network, horizon)
    sample = _sample(distinct["text"], threads) if encoder.slow else np.ones(len(threads), bool)
    own = _unit_vectors(encoder, distinct[sample])
    vectors = unit_rows(membership(threads[sample]) @ own)[threads]
    return replace(instances, network=replace(network, vectors=vectors))


def _sample(texts: pd.Series, threads: np.ndarray) -> np.ndarray:
    lots = pd.util.hash_array(texts.to_numpy(object)).astype(float)  # so a rerun finds its sample cached
    return places_in_group(threads, lots) < SAMPLE_SCALE * np.sqrt(np.bincount(threads))[threads]


def _unit_vectors(encoder: Encoder, posts: pd.DataFrame) -> np.ndarray:
    vectors = np.array(encoder.encode(posts), np.float32)
    if vectors.ndim != 2 or len(vectors) != len(posts) or not np.isfinite(vectors).all():
        raise InputError(f"{encoder.name}: must give one row of finite numbers for each of the {len(posts):,} posts")
    return unit_rows(vectors)
