"""POSTS.csv STOP_WORDS.txt OUT.csv: River's TextClust with its own settings. A post gets its cluster as it arrives."""

import csv
import sys
from pathlib import Path

from river import cluster, feature_extraction

stop_words = set(Path(sys.argv[2]).read_text(encoding="utf-8").split())
words = feature_extraction.BagOfWords(lowercase=True, stop_words=stop_words)
model = cluster.TextClust(real_time_fading=False)
with open(sys.argv[1], newline="", encoding="utf-8") as posts, open(sys.argv[3], "w", newline="") as out:
    writer = csv.writer(out)
    writer.writerow(["id", "story"])
    for post in csv.DictReader(posts):
        model.learn_one(bag := words.transform_one(post["text"]))
        writer.writerow([post["id"], model.predict_one(bag)])
