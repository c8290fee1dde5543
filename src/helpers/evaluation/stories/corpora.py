"""The corpora with true stories, each as the inputs that are detected one at a time."""

import pandas as pd

from helpers.datasets import load_crisislex, load_event_days, load_trec, load_weibo, load_wikinews

Corpora = dict[str, list[pd.DataFrame]]  # a corpus's score is the mean over its inputs


def overlaid(posts: pd.DataFrame) -> pd.DataFrame:
    """The posts that have a story, with each story shifted in time so that all begin together.

    Crises were collected apart, so time alone nearly separates them as they come.
    """
    posts = posts.dropna(subset="story")
    since = posts["time"] - posts.groupby("story")["time"].transform("min")
    return posts.assign(time=posts["time"].min() + since).sort_values(["time", "id"], ignore_index=True)


def by_day(posts: pd.DataFrame) -> list[pd.DataFrame]:
    """Events2012 or Events2018 as the field scores it."""
    return [day.drop(columns="day").reset_index(drop=True) for _, day in posts.groupby("day")]


def development_corpora() -> Corpora:
    """All that the shipped model may learn from. CrisisLex, Wikipedia and Weibo have no test part."""
    crises, trec = load_crisislex("T26"), load_trec("stories", "development")
    return {
        "Events2012": by_day(load_event_days("events2012", "development")),
        "Events2018": by_day(load_event_days("events2018", "development")),
        "TREC": [year.reset_index(drop=True) for _, year in trec.groupby(trec["time"].dt.year)],
        "CrisisLex": [crises],
        "CrisisLex, overlaid": [overlaid(crises)],
        "Wikipedia": [load_wikinews()],
        "Weibo": [load_weibo()],
    }


def held_out_corpora() -> Corpora:
    """The test parts, on which nothing is chosen."""
    days = {name: load_event_days(name.lower(), "test") for name in ("Events2012", "Events2018")}
    return {
        **{f"{name}, test days": by_day(posts) for name, posts in days.items()},
        **{f"{name}, test days as one": [posts.drop(columns="day")] for name, posts in days.items()},
        "TREC, test topics": [load_trec("stories", "test")],
    }
