"""TREC Microblog: tweets of 2011 and 2013 under topics (stories), some of them in clusters (events)."""

import orjson
import pandas as pd

from helpers.core.errors import check_choice
from helpers.datasets.files import corpus_files
from helpers.datasets.table import as_posts, tweet_time

_FIRST_TOPIC_OF_2013 = 111


def load_trec(task: str = "events", part: str = "all") -> pd.DataFrame:
    """The clustered tweets with `event` and `story` (task "events"), or all tweets with `story` ("stories").

    `part` is "all", "2011", "2013", "development" (2011, and the 2013 topics whose number divides by 3) or
    "test" (the other 2013 topics). A tweet under any development topic is in the test part of neither task.

    Each tweet appears once. In "events" its story is its cluster's topic. In "stories", of several topics it takes
    a development topic first, then its cluster's topic, then the one with the lowest number.
    """
    check_choice("TREC task", task, ("events", "stories"))
    check_choice("TREC part", str(part), ("all", "development", "test", "2011", "2013"))
    rows = _judgements()
    number = rows["story"].str.removeprefix("MB").astype(int)
    rows["2011"] = number < _FIRST_TOPIC_OF_2013
    rows["2013"] = ~rows["2011"]
    rows["development"] = rows["2011"] | (number % 3 == 0)
    rows["test"] = ~rows["id"].isin(rows["id"][rows["development"]])
    rows["all"] = True
    rows["clustered"] = rows["event"].notna()
    if task == "events":
        rows = rows[rows["clustered"]]
    else:
        rows = rows.sort_values(["development", "clustered", "story"], ascending=[False, False, True])
        rows = rows.drop_duplicates("id").drop(columns="event")
    return as_posts(rows[rows[str(part)]])


def _judgements() -> pd.DataFrame:
    """A row for each pair of a topic and a tweet."""
    documents = [orjson.loads(file.read_bytes()) for file in corpus_files("trec")]
    clustered = next(document["topics"] for document in documents if "topics" in document)
    events = {
        (topic, tweet): f"{topic}-{number:03}"
        for topic, entry in clustered.items()
        for number, cluster in enumerate(entry["clusters"], 1)
        for tweet in cluster
    }
    rows = pd.DataFrame(
        [
            (
                tweet["id"],
                tweet["text"],
                tweet["screenname"],
                events.get((topic["topicid"], tweet["id"])),
                topic["topicid"],
            )
            for topic in documents
            for tweet in topic.get("tweets", ())
        ],
        columns=["id", "text", "user", "event", "story"],
    )
    return rows.assign(time=tweet_time(rows["id"]).dt.floor("s"))
