"""The invented entities and users of a simulated stream, and what a knowledge base knows of them."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.random import Generator

from helpers.datasets.simulator.language import Synonyms, digits, invent, pick, skewed, strings
from helpers.hin.knowledge import COLUMNS, KnowledgeBase
from helpers.posts.cells import join

KINDS = ("person", "organisation", "place")
PERSON, ORGANISATION, PLACE = range(3)

_AMBIGUOUS = 0.08  # share of entities that take another's short name
_UNKNOWN = 0.25  # share of entities that the knowledge base lacks
_FRIENDS, _MUTUAL = 5, 2  # accounts that a user follows, and how many of them follow back


class Entities:
    """Named things of the given `kinds`, each with a full name, a short name and an unrelated nickname.

    `fields` holds a few words on what each is known for, which go into its description.
    """

    def __init__(self, rng: Generator, kinds: np.ndarray, fields: pa.Array) -> None:
        n = len(kinds)
        self.kinds = kinds
        namesakes = np.where(rng.random(n) < _AMBIGUOUS, rng.integers(n, size=n), np.arange(n))
        self.short = pc.ascii_capitalize(invent(rng, n)).take(namesakes)
        self.nickname = pc.ascii_capitalize(invent(rng, n))
        self.full = pc.choose(
            kinds,
            join(pick(rng, "first_name", n), " ", self.short),
            join(self.short, " ", pick(rng, "organisation_suffix", n)),
            join(self.short, " ", pick(rng, "place_suffix", n)),
        )
        roles = pc.choose(kinds, *(pick(rng, f"{kind}_role", n) for kind in KINDS))
        self.descriptions = join(roles, " known for ", fields)
        self.known = rng.random(n) >= _UNKNOWN
        self._names = pa.concat_arrays([self.full, self.short, self.nickname])

    def say(self, rng: Generator, entities: np.ndarray) -> pa.Array:
        """One of the names of each of `entities`."""
        return self._names.take(rng.choice(3, len(entities), p=[0.45, 0.43, 0.12]) * len(self.kinds) + entities)

    def term(self, entity: int) -> tuple[str, ...]:
        """The single words that name an entity, as a term of a true topic."""
        return self.short[entity].as_py().lower(), self.nickname[entity].as_py().lower()


class Users:
    """Accounts in communities. User u is of community u mod `communities`, and low numbers are busy and popular."""

    def __init__(self, rng: Generator, n_posts: int) -> None:
        self.communities = max(2, round(n_posts**0.4 / 2))
        self._members = round(1.5 * n_posts**0.85 / self.communities)
        everyone = np.arange(self.communities * self._members)
        self.names = join(invent(rng, len(everyone)), "_", digits(everyone))
        followers = np.repeat(everyone, _FRIENDS)
        friends = self.draw(rng, followers, loyalty=0.85)
        friends = np.where(friends == followers, (friends + self.communities) % len(everyone), friends)
        self.friends = friends.reshape(-1, _FRIENDS)

    def draw(self, rng: Generator, homes: np.ndarray, *, loyalty: float) -> np.ndarray:
        """A user for each of `homes`: of that community with chance `loyalty`, else of any."""
        n = len(homes)
        communities = np.where(rng.random(n) < loyalty, homes, rng.integers(self.communities, size=n))
        return skewed(rng, self._members, n) * self.communities + communities % self.communities

    def friend(self, rng: Generator, users: np.ndarray) -> np.ndarray:
        """For each of `users`, one who follows them and is followed by them."""
        return self.friends[users, rng.integers(_MUTUAL, size=len(users))]

    def follows(self) -> tuple[pa.Array, pa.Array]:
        n = len(self.friends)
        users = np.arange(n)[:, None]
        pairs = np.concatenate([users * n + self.friends, self.friends[:, :_MUTUAL] * n + users], axis=1)
        followers, followed = np.divmod(np.unique(pairs), n)
        return self.names.take(followers), self.names.take(followed)


def describe(
    entities: Entities, relations: Iterable[tuple[np.ndarray, str, np.ndarray]], words: Iterable[Synonyms], users: Users
) -> KnowledgeBase:
    """The knowledge base of a world. Each of `relations` is some heads, a relation's name and their tails."""
    ids = join("E", digits(np.arange(len(entities.kinds))))
    known = np.flatnonzero(entities.known)
    links = []
    for heads, relation, tails in relations:
        kept = entities.known[heads] & entities.known[tails] & (heads != tails)
        links.append(
            _table("relations", ids.take(heads[kept]), strings([relation] * kept.sum()), ids.take(tails[kept]))
        )
    groups = dict.fromkeys(group for synonyms in words for group in synonyms.groups)
    pairs = [("/".join(group), word) for group in groups for word in group]
    kinds = strings(KINDS).take(entities.kinds)
    aliases = [_table("aliases", ids.take(known), names.take(known)) for names in (entities.short, entities.nickname)]
    return KnowledgeBase(
        "simulated",
        entities=_table("entities", *(part.take(known) for part in (ids, entities.full, kinds, entities.descriptions))),
        aliases=pd.concat(aliases).drop_duplicates(ignore_index=True),
        relations=pd.concat(links).drop_duplicates(ignore_index=True),
        synonyms=_table("synonyms", *map(strings, zip(*pairs, strict=True))),
        follows=_table("follows", *users.follows()),
    )


def _table(name: str, *columns: pa.Array) -> pd.DataFrame:
    return pa.table(list(columns), names=list(COLUMNS[name])).to_pandas()
