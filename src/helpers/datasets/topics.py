"""True keyword topics, in the notation of Aiello et al. 2013."""

import re
from pathlib import Path

import pandas as pd

from helpers.core.errors import check_choice
from helpers.datasets.football import MATCHES

Terms = tuple[tuple[str, ...], ...]

_FACUP = "FACup2012"


def parse_terms(text: str) -> Terms:
    """Terms in lower case, each a tuple of its alternatives: `;` separates terms and `[a b]` lists alternatives.

    >>> parse_terms("Robben;[goal scores]")
    (('robben',), ('goal', 'scores'))
    """
    terms = (tuple(re.findall(r"[^\s\[\]]+", term)) for term in text.lower().split(";"))
    return tuple(term for term in terms if term)


def load_truth(name: str) -> pd.DataFrame:
    """The topics of one of MATCHES or of "FACup2012" (also "facup"), a row each.

    `slot` is the start of the topic's minute in UTC; `mandatory` and `optional` are as `parse_terms` gives them.
    """
    name = _FACUP if name == "facup" else name
    check_choice("list of true topics", name, (*MATCHES, _FACUP))
    file = Path(__file__).with_name("truth") / f"{name}.tsv"
    truth = pd.read_csv(file, sep="\t", converters={"mandatory": parse_terms, "optional": parse_terms})
    return truth.assign(slot=pd.to_datetime(truth["slot"], utc=True))
