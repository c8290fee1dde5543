"""The NMI that Peng et al. (2021) report in Tables III to VI, on their private Weibo posts."""

import pandas as pd

# Each entry is (event detection, event evolution).
TABLES: dict[str, dict[str, tuple[float | None, float | None]]] = {
    "IV": {
        "TF-IDF": (0.7002, 0.6890),
        "LDA": (0.7195, 0.7300),
        "mSDA": (0.7658, 0.7538),
        "CCG": (0.8172, 0.8304),
        "WMD": (0.8583, 0.8326),
        "KnowSim": (0.8531, 0.8324),
        "KIES": (0.9337, 0.9421),
    },
    "V": {
        "TF-IDF": (0.6536, 0.6445),
        "LDA": (0.6679, 0.6488),
        "mSDA": (0.7020, 0.6837),
        "CCG": (0.7307, 0.7071),
        "WMD": (0.7866, 0.7628),
        "KnowSim": (0.8079, 0.7801),
        "KIES": (0.8412, 0.8211),
    },
    "VI": {
        "HPA-ED": (0.4196, None),
        "CSCB-ED": (0.5580, None),
        "SBAS-ED": (0.7121, None),
        "IIC-ED": (0.4218, None),
        "SIDF": (0.4079, 0.5325),
        "eTrack": (0.6408, 0.6783),
        "SKCG": (0.6509, 0.6917),
        "CSTP-EE": (None, 0.4551),
        "WLSH-EE": (None, 0.6935),
        "H-DBSCAN": (0.9337, 0.9421),
    },
}
STANDS_FOR = {"relaxed WMD": "WMD"}  # our name -> the paper's
TABLE_III = pd.DataFrame(
    {
        "event": [0.9365, 0.9394, 0.9432, 0.9413, 0.9337, 0.9375, 0.9479, 0.9413, 0.9344, 0.9394],
        "story": [0.9467, 0.9402, 0.9515, 0.9411, 0.9421, 0.9345, 0.9449, 0.9440, 0.9364, 0.9355],
    },
    index=pd.RangeIndex(10_000, 100_001, 10_000, name="posts"),
)


def with_published(scores: pd.DataFrame, table: str) -> pd.DataFrame:
    """The scores with "paper's NMI" before ours: by `level` and `method`, or for Table III by H-DBSCAN's `posts`."""
    if table == "III":
        figures, keys = TABLE_III, scores["posts"].where(scores["method"] == "H-DBSCAN")
    else:
        figures = pd.DataFrame(TABLES[table], index=["event", "story"], dtype=float).T
        keys = scores["method"].replace(STANDS_FOR)
    published = keys.map(figures["event"]).where(scores["level"] == "event", keys.map(figures["story"]))
    scores = scores.copy()
    scores.insert(list(scores).index("NMI"), "paper's NMI", published)
    return scores
