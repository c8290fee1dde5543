"""POSTS.csv OUT.csv: BERTopic with its defaults, which encode with all-MiniLM-L6-v2."""

import sys

import pandas as pd
from bertopic import BERTopic

posts = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
posts["event"], _ = BERTopic().fit_transform(posts["text"].tolist())
posts.to_csv(sys.argv[2], index=False)
