"""Result tables read back as they were written."""

import os

import pandas as pd
import pyarrow as pa

from helpers.posts.cells import TEXT, as_series
from helpers.posts.delimited import ESCAPED


def read_results(path: str | os.PathLike[str]) -> pd.DataFrame:
    """A CSV file of results, like `posts.csv`, with its exact texts and ids, and its numbers and times as such."""
    frame = pd.read_csv(path, dtype=str, keep_default_na=False)
    for name in frame:
        values = frame[name] = frame[name].str.replace(ESCAPED, r"\1", regex=True)
        if name in ("id", "text", "user", "title") or name.endswith("_id"):
            continue
        timed = values.str.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]+Z|").all() and values.any()
        frame[name] = pd.to_datetime(values, format="ISO8601") if timed else as_series(pa.array(values, TEXT))
    return frame
