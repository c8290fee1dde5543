"""Posts that ask for something rather than tell something: giveaways, adverts, and pleas for followers."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

# Each pattern runs alone: joined into one, their gaps multiply the matcher's states and make it ten times slower.
_ASKING = (
    r"\b(rt [^@]|retweet|repost|follow|tag a)[^.]*\b(to win|to enter|chance|winner|prize)\b",
    r"\b(chance to win|to enter|to win an?)\b[^.]*\b(rt|retweet|repost|follow)\b",
    r"giveaway|giving away|sweepstake|follow ?(me|back)\b|\b(rt|retweet) (if|for|this)\b|click here|promo code",
    r"\bwatch\b[^.]*\b(online|for free)\b",
    r"(#\w+ +){6}#",  # a heap of hashtags
    r"抽奖|转发[^。，]*(抽|送|赢)",
)


def is_soliciting(texts: pd.Series) -> np.ndarray:
    """By a few English and Chinese phrases. It only lowers an event's rank, and never changes what is in it.

    >>> is_soliciting(pd.Series(["RT & follow to win a shirt", "RT @ana: Elm are about to win"])).tolist()
    [True, False]
    """
    lower = pc.ascii_lower(pa.array(texts, pa.large_string()))
    return np.any([np.asarray(pc.match_substring_regex(lower, pattern), bool) for pattern in _ASKING], axis=0)
