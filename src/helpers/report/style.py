"""One look for every figure, and one colour for each method wherever it appears."""

import re
import zlib
from collections.abc import Iterable

# Okabe and Ito's colours without their faint yellow, then Paul Tol's muted ones: both suit colour-blind readers.
BLUE, VERMILION, GREEN, ORANGE, PINK, SKY = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"
INDIGO, WINE, OLIVE, TEAL, PURPLE, SAND = "#332288", "#882255", "#999933", "#44AA99", "#AA4499", "#DDCC77"
GREY, BLACK = "#8C8C8C", "#222222"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PINK, SKY, INDIGO, WINE, OLIVE, TEAL, PURPLE, SAND)

# The default method is blue, a paper's own is vermilion, and what is there only for reference is grey or black.
# Methods that share a colour are ones that no figure tells apart by colour. The ten other colours each have a topic
# method, a detection method and a matcher, and most have a similarity too.
_METHODS = {
    BLUE: ("default", "eventbook"),
    VERMILION: ("paper", "KIES", "H-DBSCAN", "PP-GCN", "WDHG", "centrality"),
    GREEN: ("LDA", "HPA-ED", "PA-GCN", "growth"),
    ORANGE: ("frequency difference", "CSCB-ED", "SVM", "TF-IDF", "product"),
    PINK: ("Doc-p", "SBAS-ED", "ARC-I", "word2vec"),
    SKY: ("GFeat-p", "IIC-ED", "ARC-II", "WMD", "relaxed WMD"),
    INDIGO: ("SFPM", "SIDF", "DUET", "KnowSim"),
    WINE: ("BNgram", "eTrack", "MV-LSTM", "mSDA"),
    OLIVE: ("SVD-KMeans", "SKCG", "C-DSSM", "CCG"),
    TEAL: ("SNMF-Orig", "CSTP-EE", "DSSM", "TF-IDF first story"),
    PURPLE: ("SNMF-KL", "WLSH-EE", "SE-GCN", "keyword path"),
    SAND: ("Exemplar", "time alone", "PP-SE-GCN", "MiniLM average linkage"),
    GREY: ("all singletons", "singletons", "random", "chance", "frequency", "PP-EW-GCN"),
    BLACK: ("published", "truth", "KIES alone"),
}


def _key(method: str) -> str:
    return re.sub(r"[\W_]", "", method).casefold()


_COLOURS = {_key(method): colour for colour, methods in _METHODS.items() for method in methods}


def colour(method: str) -> str:
    """The method's colour, whatever the case and punctuation of its name. An unlisted name picks one by its hash.

    >>> colour("PP-GCN") == colour("pp_gcn") == VERMILION
    True
    """
    others = PALETTE[2:]
    return _COLOURS.get(_key(method)) or others[zlib.crc32(_key(method).encode()) % len(others)]


def palette(methods: Iterable[str]) -> dict[str, str]:
    """Method -> colour for one figure, as seaborn's `palette` takes it.

    Where two would share a colour, an unlisted or later name moves to a free one, while there is one.

    >>> len(set(palette(["KIES", "PP-GCN", "mine"]).values()))
    3
    """
    wanted = {method: colour(method) for method in methods}
    free = [spare for spare in PALETTE[2:] if spare not in wanted.values()]
    chosen: dict[str, str] = {}
    for method in sorted(wanted, key=lambda method: (_key(method) not in _COLOURS, method)):
        chosen[method] = free.pop(0) if wanted[method] in chosen.values() and free else wanted[method]
    return {method: chosen[method] for method in wanted}


def use_style() -> None:
    """Apply the look to matplotlib, and so to seaborn."""
    import matplotlib as mpl
    from cycler import cycler

    mpl.rcParams.update(
        {
            "axes.axisbelow": True,
            "axes.edgecolor": GREY,
            "axes.grid": True,
            "axes.prop_cycle": cycler(color=PALETTE),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 11,
            "date.converter": "concise",
            "figure.constrained_layout.use": True,
            "figure.figsize": (7.5, 4),
            "figure.titlesize": 12,
            "figure.titleweight": "bold",
            "font.size": 10,
            "grid.color": "#EBEBEB",
            "image.cmap": "cividis",
            "legend.frameon": False,
            "lines.linewidth": 1.8,
        }
    )
