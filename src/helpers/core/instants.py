"""Between a column of UTC times and the numbers that the methods compute with."""

import numpy as np
import pandas as pd


def unix_micros(times: pd.Series) -> np.ndarray:
    return times.to_numpy("datetime64[us]").astype(np.int64)


def unix_seconds(times: pd.Series) -> np.ndarray:
    return unix_micros(times) / 1e6


def whole_unix_seconds(times: pd.Series) -> np.ndarray:
    return unix_micros(times) // 10**6


def as_times(seconds: np.ndarray) -> pd.DatetimeIndex:
    """
    >>> whole_unix_seconds(pd.Series(as_times(np.array([90])))).tolist()
    [90]
    """
    return pd.DatetimeIndex(np.asarray(seconds).astype("datetime64[s]"), tz="UTC").as_unit("us")
