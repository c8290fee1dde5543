"""DAYS.csv VECTORS.npy OUT.csv: BERTopic with its defaults on each `day` alone. The topic of an outlier is -1."""

import sys

import numpy as np
import pandas as pd
from bertopic import BERTopic
from umap import UMAP

posts, vectors = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False), np.load(sys.argv[2])
for _, day in posts.groupby("day"):
    seeded = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0)  # else its defaults
    topics, _ = BERTopic(umap_model=seeded).fit_transform(list(day["text"]), vectors[day.index])
    posts.loc[day.index, "topic"] = topics
posts["topic"].to_csv(sys.argv[3], index=False)
