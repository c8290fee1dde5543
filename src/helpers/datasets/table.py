"""What every loader ends with: the posts table."""

import pandas as pd

from helpers.posts.shapes import TWITTER_EPOCH
from helpers.posts.texts import decode_entities


def as_posts(frame: pd.DataFrame) -> pd.DataFrame:
    """The posts table of `frame`: HTML entities decoded, the first row of each id, sorted by time and id."""
    columns = [column for column in ("id", "time", "text", "user", "event", "story") if column in frame]
    posts = frame[columns].drop_duplicates("id").astype({column: "str" for column in columns if column != "time"})
    posts["time"] = posts["time"].dt.as_unit("us")
    escaped = posts["text"].str.contains("&", regex=False)
    posts.loc[escaped, "text"] = posts["text"][escaped].map(decode_entities)
    return posts.sort_values(["time", "id"], ignore_index=True)


def tweet_time(ids: pd.Series) -> pd.Series:
    """The time that Twitter encodes in the upper bits of an id."""
    return pd.to_datetime(ids.astype("int64") // 2**22 + TWITTER_EPOCH, unit="ms", utc=True)
