"""POSTS.csv OUT.csv: TF-IDF, each post's ten nearest at a cosine of 0.6 or more, and the connected components."""

import sys

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

posts = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
words = TfidfVectorizer(stop_words="english", dtype=np.float32).fit_transform(posts["text"])
nearest = sp_matmul_topn(words, words.T.tocsr(), top_n=10, threshold=0.6, n_threads=2)
posts["event"] = connected_components(nearest, directed=False)[1]
posts.to_csv(sys.argv[2], index=False, lineterminator="\r\n")
