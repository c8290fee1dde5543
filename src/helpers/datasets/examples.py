"""A dozen invented posts and their knowledge base, small enough to check by eye. The walkthroughs start from them."""

import pandas as pd

from helpers.hin.knowledge import COLUMNS, KnowledgeBase

_POSTS = [
    ("a", "2024-03-04 18:05", "ana", "flood", "river", "Flood in Elmford as the river rises"),
    ("b", "2024-03-04 18:20", "ben", "flood", "river", "The river rises, and the flood closes the bridge"),
    ("c", "2024-03-04 18:40", "cai", "flood", "river", "Deluge closes the bridge over the Wend"),
    ("d", "2024-03-04 20:45", "dev", "final", "cup", "The Rovers win the cup final"),
    ("e", "2024-03-04 20:50", "eva", "final", "cup", "Late goal by Okafor wins the cup final"),
    ("f", "2024-03-04 21:10", "dev", "final", "cup", "A late goal, a triumph for Okafor"),
    ("g", "2024-03-04 22:00", "news", "digest", "digest", "Flood closes bridge, and Rovers win cup"),
    ("h", "2024-03-06 11:00", "eva", "parade", "cup", "Fans cheer the Rovers at the cup parade"),
    ("i", "2024-03-06 11:15", "fay", "parade", "cup", "Fans cheer Okafor on the parade bus"),
    ("j", "2024-03-08 09:00", "ana", "repairs", "river", "Crews repair flood damage in Elmford"),
    ("k", "2024-03-08 09:20", "gus", "repairs", "river", "Crews start to repair the damaged bridge"),
    ("l", "2024-03-08 09:40", "cai", "repairs", "river", "Repairs start by the river in Elmford"),
]
_KNOWLEDGE = {
    "entities": [
        ("elmford", "Elmford", "place", "town with a bridge"),
        ("wend", "Wend", "place", "river"),
        ("rovers", "Rovers", "organisation", "football club"),
        ("okafor", "Okafor", "person", "football striker"),
    ],
    "relations": [("elmford", "lies on", "wend"), ("okafor", "plays for", "rovers")],
    "synonyms": [("1", "flood"), ("1", "deluge"), ("2", "win"), ("2", "triumph")],
    "follows": [("ana", "ben"), ("ben", "cai"), ("dev", "eva"), ("eva", "fay")],
}


def dozen_posts() -> pd.DataFrame:
    """A posts table of two stories with two events each, and a news digest that mentions both.

    >>> "".join(dozen_posts()["id"])
    'abcdefghijkl'
    """
    posts = pd.DataFrame(_POSTS, columns=["id", "time", "user", "event", "story", "text"])
    return posts.assign(time=pd.to_datetime(posts["time"], utc=True))


def dozen_knowledge() -> KnowledgeBase:
    """Four entities, two relations, two pairs of synonyms and four friendships."""
    tables = {table: pd.DataFrame(rows, columns=list(COLUMNS[table])) for table, rows in _KNOWLEDGE.items()}
    return KnowledgeBase("dozen", **tables)
