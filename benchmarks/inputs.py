"""The benchmarks' posts, and their files in a folder that lasts as long as the run."""

import tempfile
from functools import cache
from pathlib import Path

import pandas as pd

from helpers.datasets import distinct_worldcup, load_crisislex, load_event_days, load_trec, simulate
from helpers.evaluation.clustering.data import sample

SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)
ARTICLE_POSTS = 45  # which make some 5,000 characters
LABELLED = {"Events2012": ("events2012", "test"), "French": ("events2018", "all")}


@cache
def posts(kind: str, size: int | None = None) -> pd.DataFrame:
    """Distinct real posts: one noisy occasion ("match"), or many topics over years ("feed"). Or "simulated" ones.

    "articles" are runs of the feed's posts, drawn from one stretch of time each. The LABELLED corpora come whole.
    """
    if kind in LABELLED:
        return load_event_days(*LABELLED[kind])[["id", "time", "text", "story"]]
    if kind == "simulated":
        return simulate(size).posts
    if kind == "match":
        return distinct_worldcup(size)
    if kind == "articles":
        feed = posts("feed", 50_000)
        starts = range(0, size * 4, 4)
        stretches = (feed["text"][start : start + 20 * ARTICLE_POSTS] for start in starts)
        texts = [" ".join(stretch.sample(ARTICLE_POSTS, random_state=n)) for n, stretch in enumerate(stretches)]
        return feed.iloc[starts].assign(text=texts)
    feed = pd.concat([load_trec("stories"), load_crisislex("T26"), load_crisislex("T6")])
    return sample(feed.drop_duplicates("text").drop_duplicates("id").sort_values("time"), size)[["id", "time", "text"]]


@cache
def file(kind: str, size: int | None = None) -> Path:
    posts(kind, size).to_csv(path := FOLDER / f"{kind}-{size}.csv", index=False, lineterminator="\r\n")
    return path
