"""POSTS.csv OUT.csv: the heartbeat graph in plain Python, with one-minute slots and windows."""

import csv
import re
import sys
from collections import Counter, defaultdict
from datetime import datetime
from itertools import combinations
from pathlib import Path

from helpers.text.stopwords import STOP_WORDS

NOISE, WORD = re.compile(r"https?://\S+|^(?:rt @\w+:? )+"), re.compile(r"\w{3,}")

slots, seen = defaultdict(list), set()
with Path(sys.argv[1]).open(encoding="utf-8-sig", newline="") as file:
    for row in csv.DictReader(file):
        words = tuple(WORD.findall(NOISE.sub("", row["text"].lower())))
        if words not in seen:
            seen.add(words)
            slots[int(datetime.fromisoformat(row["time"]).timestamp() // 60)].append(sorted(set(words) - STOP_WORDS))

with Path(sys.argv[2]).open("w", encoding="utf-8", newline="") as file:
    out, old_nodes, old_edges = csv.writer(file), Counter(), Counter()
    for slot in range(min(slots), max(slots) + 1):
        nodes, edges, centrality = Counter(), Counter(), Counter()
        for words in slots[slot]:
            nodes.update(words)
            edges.update(combinations(words, 2))
        size = len(nodes.keys() | old_nodes.keys())
        for (a, b), weight in (edges - old_edges).items():
            centrality[a] += weight / size
            centrality[b] += weight / size
        ranks = Counter({word: rise * centrality[word] for word, rise in (nodes - old_nodes).items()})
        out.writerows([slot, centrality.total(), word, score] for word, score in ranks.most_common(20))
        old_nodes, old_edges = nodes, edges
