"""Full-text search in a store."""

from pathlib import Path

import pandas as pd

from helpers.events.frames import TextFrame
from helpers.stream.store.connection import reading
from helpers.stream.store.words import COLUMNS, find_posts


def search(folder: str | Path, words: str, *, limit: int = 20) -> pd.DataFrame:
    """The latest posts that hold all the words. `event` and `story` are missing while a post's slice is open."""
    with reading(folder) as store:
        found = TextFrame(find_posts(store, words, limit=limit), columns=COLUMNS)
    times = pd.to_datetime(found["time"], unit="us", utc=True)
    return found.assign(time=times).astype({"event": "Int64", "story": "Int64"})
