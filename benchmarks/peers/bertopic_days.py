"""MODEL DAYS.csv OUT.csv: BERTopic with its defaults on each `day` alone. The topic of an outlier is -1."""

import sys

import pandas as pd
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
from umap import UMAP

model = SentenceTransformer(sys.argv[1])
posts = pd.read_csv(sys.argv[2], dtype=str, keep_default_na=False)
for _, day in posts.groupby("day"):
    seeded = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0)  # else its defaults
    posts.loc[day.index, "topic"] = BERTopic(embedding_model=model, umap_model=seeded).fit_transform(
        day["text"].tolist()
    )[0]
posts.to_csv(sys.argv[3], index=False)
