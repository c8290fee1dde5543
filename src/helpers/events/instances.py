"""What gets clustered: each distinct text once, as in the paper, whose instances are non-repeating messages."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.core.arrays import firsts, renumber
from helpers.core.instants import unix_seconds
from helpers.hin.build import build_network
from helpers.hin.knowledge import KnowledgeBase
from helpers.hin.network import Network
from helpers.hin.schema import RELATIONS
from helpers.hin.topics import Topics
from helpers.text.copies import copy_keys, fold_copies
from helpers.text.rules import DEFAULT_RULES, TextRules
from helpers.text.style import Style, read_style
from helpers.text.templates import is_template
from helpers.text.tokenizer import tokenize


@dataclass(frozen=True, eq=False)
class Instances:
    """The network of the distinct posts, and the way between it and the posts table."""

    network: Network
    rows: np.ndarray  # instance -> the row of its earliest post
    of_post: np.ndarray  # row -> its instance, or -1 for a post without a keyword
    style: Style  # of each instance
    templated: np.ndarray  # instance -> whether it fills in a template
    languages: np.ndarray  # row -> the code of its language

    def spread(self, labels: np.ndarray) -> np.ndarray:
        """Labels of instances -> labels of posts, from 0. A post without a keyword gets a label of its own."""
        spread = -1 - np.arange(len(self.of_post))
        spread[self.of_post >= 0] = labels[self.of_post[self.of_post >= 0]]
        return renumber(spread)


def find_instances(
    posts: pd.DataFrame,
    *,
    horizon: float = np.inf,
    knowledge: KnowledgeBase | None = None,
    relations: Collection[str] = RELATIONS,
    entities: str = "rules",
    topics: Topics | None = None,
    seed: int = 0,
    rules: TextRules = DEFAULT_RULES,
) -> Instances:
    """Fold the copies in a posts table into their earliest post, and build the network of what remains.

    The same words after a silence of more than `horizon` seconds are a new instance, unless they are a retweet.
    """
    tokens = tokenize(posts["text"], rules)
    keys = copy_keys(tokens)
    of_post = fold_copies(keys, unix_seconds(posts["time"]), horizon)
    worded = np.flatnonzero(of_post >= 0)
    rows = worded[firsts(of_post[worded])]
    network = build_network(
        posts,
        knowledge=knowledge,
        relations=relations,
        entities=entities,
        topics=topics,
        tokens=tokens,
        rows=rows,
        seed=seed,
    )
    templated = is_template(keys.opening[rows], np.bincount(of_post[worded]))
    return Instances(network, rows, of_post, read_style(tokens.take(rows)), templated, tokens.languages)
