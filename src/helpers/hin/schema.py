"""Node types, the relations between them, and the meta-paths that those allow (Peng et al., Fig. 2).

A type is one letter. A meta-path is written as the letters between its two posts: "KEK" is
post - keyword - entity - keyword - post.
"""

from collections.abc import Iterable
from itertools import pairwise

from helpers.core.errors import InputError

NODE_TYPES = {"I": "post", "K": "keyword", "E": "entity", "T": "topic", "U": "user", "S": "time slot"}

# Relations are symmetric: "EK" is "KE" transposed.
RELATIONS = {
    "IK": "contains",
    "IE": "names",
    "IT": "is about",
    "IU": "posted by",
    "IS": "posted in",
    "KK": "synonym",
    "KE": "describes",
    "KT": "top word of",
    "EE": "related in the knowledge base",
    "ET": "top word of",
    "TT": "parent or child",
    "UU": "friend or same community",
    "SS": "next to",
}

# The paper counts 22 symmetric meta-paths without listing them, and leaves time out. This is our reconstruction.
PAPER_PATHS = (
    *("K", "E", "T", "U"),
    *("KK", "EE", "TT", "UU"),
    *("KKK", "EEE", "TTT", "UUU"),
    *("KEK", "EKE", "KTK", "TKT", "ETE", "TET"),
    *("KEEK", "EKKE", "KTTK", "TKKT"),
)


def relation_name(step: str) -> str:
    """The key in RELATIONS of a step taken in either direction."""
    return step if step in RELATIONS else step[::-1]


def steps(path: str) -> list[str]:
    """The steps of a meta-path from one post to the other, checked against the schema.

    >>> steps("KEK")
    ['IK', 'KE', 'EK', 'KI']
    """
    taken = [a + b for a, b in pairwise(f"I{path}I")]
    if "I" in path or any(relation_name(step) not in RELATIONS for step in taken):
        raise InputError(f"the meta-path {path!r} is not in the schema, whose relations are {', '.join(RELATIONS)}")
    if path != path[::-1]:
        raise InputError(f"the meta-path {path!r} must read the same in both directions")
    return taken


def relations_of(paths: Iterable[str]) -> set[str]:
    """The relations that these meta-paths run over."""
    return {relation_name(step) for path in paths for step in steps(path)}


def spell(path: str) -> str:
    """
    >>> spell("KEK")
    'post - keyword - entity - keyword - post'
    """
    return " - ".join(NODE_TYPES[letter] for letter in f"I{path}I")
