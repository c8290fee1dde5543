"""How the shipped models of the paper's method are made: `python -m helpers.evaluation.pairs.shipped` rewrites them."""

import logging

import numpy as np
import pandas as pd

from helpers.datasets import load_knowledge, load_trec
from helpers.events.catalogue import SHIPPED
from helpers.events.labelled import Labelled
from helpers.events.paper.method import HDbscan, PaperMethod
from helpers.gcn.fit import fit_paper
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.schema import PAPER_PATHS

_MOST_POSTS = 3000  # of a year's topic corpus


def development_samples(task: str, knowledge: KnowledgeBase | None, *, seed: int = 0) -> list[Labelled]:
    """The 2011 and the 2013 development posts of a TREC task, as a sample each. Large ones keep whole topics."""
    posts = load_trec(task, "development")
    years = [_whole_topics(year, seed) for _, year in posts.groupby(posts["time"].dt.year)]
    return [Labelled.of(year, knowledge=knowledge, seed=seed) for year in years]


def development_model(
    knowledge: KnowledgeBase | None = None, *, seed: int = 0, epochs: int | None = None
) -> PaperMethod:
    """PP-GCN's weights and their thresholds, from equal weights and the TREC development data alone."""
    equal = HDbscan(dict.fromkeys(PAPER_PATHS, 1 / len(PAPER_PATHS)), 0.5)
    samples = [sample for task in ("events", "stories") for sample in development_samples(task, knowledge, seed=seed)]
    start = PaperMethod(event=equal, story=equal, fitted_on="the TREC Microblog development data")
    return fit_paper(samples, start=start, seed=seed, epochs=epochs)


def _whole_topics(posts: pd.DataFrame, seed: int) -> pd.DataFrame:
    sizes = posts["story"].value_counts().sort_index().sample(frac=1, random_state=np.random.default_rng(seed))
    return posts[posts["story"].isin(sizes.index[sizes.cumsum() <= _MOST_POSTS])].reset_index(drop=True)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("helpers").setLevel(logging.INFO)
    development_model().save(SHIPPED / "paper.json")
    development_model(load_knowledge()).save(SHIPPED / "paper-knowledge.json")
