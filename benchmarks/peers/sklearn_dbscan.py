"""POSTS.csv OUT.csv: TF-IDF with cosine DBSCAN, as scikit-learn's users write it."""

import sys

import pandas as pd
from sklearn.cluster import DBSCAN
from sklearn.feature_extraction.text import TfidfVectorizer

posts = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
vectors = TfidfVectorizer().fit_transform(posts["text"])
posts["event"] = DBSCAN(eps=0.4, min_samples=1, metric="cosine").fit_predict(vectors)
posts.to_csv(sys.argv[2], index=False)
