"""Score what needs a download, on the test days of Events2012 and Events2018, and write benchmarks/accuracy.csv.

    python benchmarks/accuracy.py --peers PYTHON --work DIR

PYTHON has BERTopic installed. Its topics are kept in DIR, since they take a quarter of an hour.
"""

import argparse
import subprocess
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from helpers import EventDetector
from helpers.datasets import load_crisislex, load_event_days
from helpers.events.scores import cluster_scores
from helpers.text.encoders import SentenceEncoder

HERE = Path(__file__).parent
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BERTOPIC_MODELS = {"events2012": "sentence-transformers/all-MiniLM-L6-v2", "events2018": MULTILINGUAL}
ENCODERS = {"default": None, "default with an encoder": MULTILINGUAL}
MIXED_LANGUAGES = ["es", "it", "pt"]


def bertopic_labels(corpus: str, posts: pd.DataFrame) -> dict[str, np.ndarray]:
    """Its outliers as one group, and each alone: which scores higher depends on the corpus."""
    given, vectors, found = (OPTIONS.work / f"{corpus}{end}" for end in (".csv", ".npy", "-bertopic.csv"))
    if not found.exists():
        posts.to_csv(given, index=False, lineterminator="\r\n")
        np.save(vectors, SentenceEncoder(BERTOPIC_MODELS[corpus]).encode(posts).astype(np.float32))
        subprocess.run([OPTIONS.peers, HERE / "peers" / "bertopic_days.py", given, vectors, found], check=True)
    topics = pd.read_csv(found)["topic"].to_numpy(int)
    return {"BERTopic": topics, "BERTopic, outliers alone": np.where(topics < 0, -1 - np.arange(len(topics)), topics)}


def day_scores(corpus: str) -> Iterator[dict[str, object]]:
    posts = load_event_days(corpus, "test")
    topics = bertopic_labels(corpus, posts)
    for number, day in posts.groupby("day"):
        ours = {name: EventDetector(encoder=encoder).fit(day).story_labels_ for name, encoder in ENCODERS.items()}
        for method, labels in (ours | {name: labels[day.index] for name, labels in topics.items()}).items():
            yield {"corpus": corpus, "day": number, "method": method, **cluster_scores(day["story"], labels)}


def share_in_main_story(encoder: str | None) -> float:
    """Of CrisisLex T26's on-topic posts in MIXED_LANGUAGES, those in the story with most of their crisis's English."""
    posts = load_crisislex("T26")
    found = EventDetector(encoder=encoder).detect(posts).posts.assign(crisis=posts["story"]).dropna(subset="crisis")
    main = found[found["language"] == "en"].groupby("crisis")["story"].agg(lambda stories: stories.mode().iloc[0])
    others = found[found["language"].isin(MIXED_LANGUAGES)]
    return float((others["story"] == others["crisis"].map(main)).mean())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peers", required=True, metavar="PYTHON")
    parser.add_argument("--work", required=True, type=Path, metavar="DIR")
    OPTIONS = parser.parse_args()
    scores = pd.DataFrame(row for corpus in BERTOPIC_MODELS for row in day_scores(corpus))
    scores.to_csv(HERE / "accuracy.csv", index=False, float_format="%.4f")
    print(scores.groupby(["corpus", "method"])[["NMI", "AMI", "ARI"]].mean().round(3))
    for name, encoder in ENCODERS.items():
        print(f"{name}: {share_in_main_story(encoder):.1%} of CrisisLex's other languages are in the main story")
