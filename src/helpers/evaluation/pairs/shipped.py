"""How the shipped models of the paper's method are made: `python -m helpers.evaluation.pairs.shipped` rewrites them."""

import logging

import numpy as np
import pandas as pd

from helpers.datasets import load_event_days, load_knowledge, load_trec
from helpers.evaluation.clustering.data import PAPER_POSTS, sample
from helpers.events.catalogue import SHIPPED
from helpers.events.labelled import Labelled
from helpers.events.paper.method import HDbscan, PaperMethod
from helpers.gcn.fit import fit_paper
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.schema import PAPER_PATHS

EPOCHS, REPEATS = 50, 5
SPREAD = "{}-seeds.csv"  # beside a model's file: the weights of each seed, whose mean it holds
_MOST_POSTS = 3000  # of a year's topic corpus


def development_samples(task: str, knowledge: KnowledgeBase | None, *, seed: int = 0) -> list[Labelled]:
    """The 2011 and the 2013 development posts of a TREC task, as a sample each. Large ones keep whole topics."""
    posts = load_trec(task, "development")
    years = [_whole_topics(year, seed) for _, year in posts.groupby(posts["time"].dt.year)]
    return [Labelled.of(year, knowledge=knowledge, seed=seed) for year in years]


def development_model(
    knowledge: KnowledgeBase | None = None, *, seed: int = 0, epochs: int = EPOCHS, repeats: int = REPEATS
) -> tuple[PaperMethod, pd.DataFrame]:
    """PP-GCN's mean weights and their thresholds, from equal weights and development data alone.

    The table has the weights of each `level` and `seed`. Only TREC has fine events; Events2012 adds to the stories.
    """
    equal = HDbscan(dict.fromkeys(PAPER_PATHS, 1 / len(PAPER_PATHS)), 0.5)
    samples = [each for task in ("events", "stories") for each in development_samples(task, knowledge, seed=seed)]
    news = sample(load_event_days("events2012", "development"), PAPER_POSTS)
    samples.append(Labelled.of(news, knowledge=knowledge, seed=seed))
    start = PaperMethod(event=equal, story=equal, fitted_on="the development data of TREC Microblog and Events2012")
    spread: dict[str, pd.DataFrame] = {}
    model = fit_paper(samples, start=start, seed=seed, epochs=epochs, repeats=repeats, each=spread.__setitem__)
    return model, pd.concat(spread, names=["level"])


def seed_weights(name: str) -> pd.DataFrame:
    """Levels and seeds x paths, for the shipped model of this name."""
    return pd.read_csv(SHIPPED / SPREAD.format(name), index_col=["level", "seed"])


def refit(name: str, knowledge: KnowledgeBase | None) -> None:
    model, spread = development_model(knowledge)
    model.save(SHIPPED / f"{name}.json")
    spread.to_csv(SHIPPED / SPREAD.format(name), float_format="%.4g", lineterminator="\n")


def _whole_topics(posts: pd.DataFrame, seed: int) -> pd.DataFrame:
    sizes = posts["story"].value_counts().sort_index().sample(frac=1, random_state=np.random.default_rng(seed))
    return posts[posts["story"].isin(sizes.index[sizes.cumsum() <= _MOST_POSTS])].reset_index(drop=True)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("helpers").setLevel(logging.INFO)
    refit("paper", None)
    refit("paper-knowledge", load_knowledge())
