"""Templates: many posts that open alike and each end differently, as a bot makes its copies differ."""

import numpy as np

from helpers.core.arrays import renumber

FEWEST_VARIANTS = 25


def is_template(openings: np.ndarray, posts: np.ndarray) -> np.ndarray:
    """For each distinct text, whether it fills in a template, given the key of its opening and its number of posts.

    People who pass a post on mostly leave it as it is, so an opening is a template's only if most of its posts differ.

    >>> is_template(np.repeat([7, 8], 30), np.repeat([1, 5], 30))[[0, -1]].tolist()
    [True, False]
    """
    family = renumber(openings)
    return are_variants(np.bincount(family), np.bincount(family, posts))[family]


def are_variants(distinct: np.ndarray, posts: np.ndarray) -> np.ndarray:
    """Whether a set of like posts has many distinct texts, and few plain copies."""
    return (distinct >= FEWEST_VARIANTS) & (2 * distinct > posts)
