"""Whether the leading events are the known moments of a match."""

import pandas as pd

TOLERANCE = pd.Timedelta(minutes=3)


def goals(truth: pd.DataFrame) -> pd.DataFrame:
    """The goals among a match's true topics. The first term of each is its scorer."""
    return truth[[any("scored" in term for term in terms) for terms in truth["mandatory"]]]


def moment_ranks(events: pd.DataFrame, truth: pd.DataFrame) -> pd.DataFrame:
    """For each true topic, the best `rank` of an event that peaks near its `minute` with its first term as keyword."""
    keywords, rows = events["keywords"].str.split().map(set).to_numpy(), []
    for minute, (who, *_) in zip(truth["slot"], truth["mandatory"], strict=True):
        near = ((events["peak"] - minute).abs() <= TOLERANCE).to_numpy().nonzero()[0]
        rows.append((minute, who[0], next((row + 1 for row in near if keywords[row] & set(who)), None)))
    return pd.DataFrame(rows, columns=["minute", "who", "rank"]).astype({"rank": "Int64"})
