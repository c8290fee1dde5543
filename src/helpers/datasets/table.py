"""What every loader ends with: the posts table."""

import html
from collections.abc import Collection

import pandas as pd

from helpers.errors import InputError

_TWITTER_EPOCH_MS = 1288834974657


def as_posts(frame: pd.DataFrame) -> pd.DataFrame:
    """The posts table of `frame`: HTML entities decoded, the first row of each id, sorted by time and id."""
    columns = [column for column in ("id", "time", "text", "user", "event", "story") if column in frame]
    posts = frame[columns].drop_duplicates("id").astype({column: "str" for column in columns if column != "time"})
    posts["time"] = posts["time"].dt.as_unit("us")
    # Only entities closed by a semicolon: html.unescape alone would turn a link's "&copy=1" into "©=1".
    escaped = posts["text"].str.contains("&", regex=False)
    posts.loc[escaped, "text"] = posts["text"][escaped].str.replace(
        r"&(?:amp;)*(#?\w+;)", lambda match: html.unescape(f"&{match[1]}"), regex=True
    )
    return posts.sort_values(["time", "id"], ignore_index=True)


def tweet_time(ids: pd.Series) -> pd.Series:
    """The time that Twitter encodes in the upper bits of an id."""
    return pd.to_datetime(ids.astype("int64") // 2**22 + _TWITTER_EPOCH_MS, unit="ms", utc=True)


def check_choice(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"there is no {what} {value!r}: choose from {', '.join(choices)}")
