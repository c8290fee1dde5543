"""Posts that ask for something rather than tell something: giveaways, adverts, and pleas for followers."""

import numpy as np
import pandas as pd

_ASKING = "|".join(
    [
        r"\b(?:rt (?:[^@]|$)|retweet|repost|follow|tag a).{0,60}\b(?:to win|to enter|chance|winner|giveaway|prize)\b",
        r"\b(?:chance to win|to enter|to win an?)\b.{0,80}\b(?:rt|retweet|repost|follow)\b",
        r"giveaway|giving away|sweepstake|follow ?(?:me|back)\b|\b(?:rt|retweet) (?:if|for|this)\b",
        r"\bwatch\b.{0,100}\b(?:online|for free)\b|\bclick here\b|\bpromo code\b",
        r"抽奖|转发.{0,20}(?:抽|送|赢)",
    ]
)


def is_soliciting(texts: pd.Series) -> np.ndarray:
    """By a few English and Chinese phrases. It only lowers an event's rank, and never changes what is in it.

    >>> is_soliciting(pd.Series(["RT & follow to win a shirt", "RT @ana: Elm are about to win"])).tolist()
    [True, False]
    """
    return texts.astype("str").str.contains(_ASKING, case=False).to_numpy(bool)
