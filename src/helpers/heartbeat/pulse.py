"""What either method reads from a stream, slot by slot, and the merging of slots into windows (Fig. 4)."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd


class Ranking(NamedTuple):
    """A slot's best words, best first: their ids, their spellings and their scores."""

    ids: np.ndarray
    words: np.ndarray
    scores: np.ndarray


NO_RANKING = Ranking(np.empty(0, np.int64), np.empty(0, object), np.empty(0))


def best(scores: np.ndarray, top: int) -> np.ndarray:
    """Positions of the highest positive scores. Ties, and differences that are mere rounding, go to the earlier."""
    rounded = scores.astype(np.float32)
    lowest = np.partition(rounded, -top)[-top] if top < len(rounded) else 0
    chosen = np.flatnonzero((rounded > 0) & (rounded >= lowest))
    return chosen[np.argsort(-rounded[chosen], kind="stable")[:top]]


def merge_rankings(rankings: Iterable[tuple[int, Ranking]], top: int) -> pd.DataFrame:
    """`window, id, keyword, score, rank`, from each slot's window and ranking. A word keeps its highest score."""
    windows, parts = zip((0, NO_RANKING), *rankings, strict=True)
    ids, words, scores = map(np.concatenate, zip(*parts, strict=True))
    window = np.repeat(windows, [len(part.ids) for part in parts])
    merged = pd.DataFrame({"window": window, "id": ids, "keyword": pd.array(words, dtype="str"), "score": scores})
    merged = merged.iloc[np.lexsort((ids, -scores.astype(np.float32), window))].drop_duplicates(["window", "id"])
    merged["rank"] = merged.groupby("window").cumcount() + 1
    return merged[merged["rank"] <= top].reset_index(drop=True)
