"""Tweets posted during football matches: seven of the World Cup, and a fragment of the 2012 FA Cup final."""

import ast

import pandas as pd

from helpers.core.errors import InputError, check_choice
from helpers.datasets.files import corpus_files
from helpers.datasets.table import as_posts

MATCHES = (  # in order of kick-off
    "USASlovenia2010",
    "AustraliaNetherlands29",
    "AustraliaSpain34",
    "NetherlandsChile35",
    "CameroonBrazil36",
    "MexicoCroatia37",
    "HondurasSwitzerland54",
)


def load_worldcup(match: str) -> pd.DataFrame:
    """The tweets of one of MATCHES. The source has no users and no ids: an id here is the match and the row."""
    check_choice("match", match, MATCHES)
    (file,) = corpus_files("worldcup", containing=match)
    rows = pd.read_csv(file, usecols=["Timestamp", "Tweet"], keep_default_na=False)
    ids = [f"{match}-{row:06}" for row in range(len(rows))]
    times = pd.to_datetime(rows["Timestamp"], unit="ms", utc=True)
    return as_posts(pd.DataFrame({"id": ids, "time": times, "text": rows["Tweet"]}))


def distinct_worldcup(n: int) -> pd.DataFrame:
    """The first `n` distinct texts in time order across the matches: a load that collapsing copies cannot shrink."""
    posts = load_worldcup(MATCHES[0]).drop_duplicates("text")
    for match in MATCHES[1:]:
        later = load_worldcup(match)
        if 0 <= n <= (posts["time"] < later["time"].iloc[0]).sum():  # some matches were played at the same time
            break
        posts = pd.concat([posts, later]).sort_values(["time", "id"]).drop_duplicates("text")
    if not 0 <= n <= len(posts):
        raise InputError(f"the World Cup matches hold {len(posts):,} distinct texts, so {n:,} cannot be taken")
    return posts.head(n).reset_index(drop=True)


def load_facup() -> pd.DataFrame:
    """The tweets of the 13 minutes of Aiello et al.'s FA Cup final that have a true topic."""
    (file,) = corpus_files("facup")
    # A line is a Python list: a local time, the UTC time, the id, the text, and more that is not needed.
    lines = [ast.literal_eval(line.decode())[1:4] for line in file.read_bytes().splitlines()]
    rows = pd.DataFrame(lines, columns=["time", "id", "text"])
    return as_posts(rows.assign(time=pd.to_datetime(rows["time"], format="%a %b %d %H:%M:%S %z %Y", utc=True)))
