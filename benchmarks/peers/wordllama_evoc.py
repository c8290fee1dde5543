"""POSTS.csv OUT.csv: WordLlama's vectors, clustered by EVoC with its defaults. Each noise point is an event alone."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import wordllama
from evoc import EVoC

posts = pd.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
model = wordllama.WordLlama.load(cache_dir=Path(wordllama.__file__).parent, disable_download=True)
labels = EVoC().fit_predict(model.embed(posts["text"].tolist(), norm=True))
posts["event"] = np.where(labels < 0, -1 - np.arange(len(labels)), labels)
posts.to_csv(sys.argv[2], index=False, lineterminator="\r\n")
