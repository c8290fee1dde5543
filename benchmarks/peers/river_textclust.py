"""POSTS.csv STOP_WORDS.txt [OUT.csv]: River's TextClust. Without OUT.csv it only learns, and names no post's cluster.

The settings are those of River's own example. On the development days they beat its defaults in time and in accuracy.
"""

import csv
import sys
from pathlib import Path

from river import cluster, feature_extraction

posts, stop_words, *out = map(Path, sys.argv[1:])
words = feature_extraction.BagOfWords(lowercase=True, stop_words=set(stop_words.read_text(encoding="utf-8").split()))
model, stories = cluster.TextClust(real_time_fading=False, fading_factor=0.001, auto_r=True, radius=0.9), []
with posts.open(newline="", encoding="utf-8") as file:
    for post in csv.DictReader(file):
        model.learn_one(bag := words.transform_one(post["text"]))
        if out:
            stories.append(f"{post['id']},{model.predict_one(bag)}\n")
if out:
    out[0].write_text("id,story\n" + "".join(stories))
