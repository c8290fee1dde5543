"""The relation between users: friendship and shared community."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array

from helpers.core.arrays import firsts, membership, renumber, undirected, without_loops
from helpers.text.tokens import MENTION, Tokens

LARGEST_COMMUNITY = 100  # a larger one is an audience, whose members have no tie to each other
_ROUNDS = 10


def handles(users: pd.Series) -> pd.Series:
    """User names as mentions spell them; blank ones are missing."""
    return users.astype("str").str.strip().str.lstrip("@").str.lower().replace("", None)


def mention_ties(tokens: Tokens, authors: pd.Series) -> pd.DataFrame:
    """`user` and `follows`: whom each author mentions or retweets."""
    at = np.flatnonzero(tokens.kinds[tokens.ids] == MENTION)
    mentioned = pd.array(tokens.words.take(tokens.ids[at]), dtype="str")
    return pd.DataFrame({"user": authors.array.take(tokens.posts[at]), "follows": mentioned}).dropna()


def user_relation(ties: pd.DataFrame, users: pd.Index) -> csr_array:
    """Users x users: one where two are friends or in one community. Ties to anyone else are ignored."""
    friends = undirected(users.get_indexer(ties["user"]), users.get_indexer(ties["follows"]), len(users))
    members = membership(communities(friends))
    members = members[np.diff(members.indptr) <= LARGEST_COMMUNITY]
    return without_loops(friends + members.T @ members)


def communities(friends: csr_array) -> np.ndarray:
    """Label propagation: each user takes the commonest label among friends and self, the lowest on a tie."""
    labels = np.arange(friends.shape[0])
    circle = friends + eye_array(len(labels), format="csr")
    for _ in range(_ROUNDS):
        votes = (circle @ membership(labels).T).tocoo()
        order = np.lexsort((votes.col, -votes.data, votes.row))
        labels = votes.col[order][firsts(votes.row[order])]
    return renumber(labels)
