"""Whether a group is news, chatter or spam, and how it ranks among its kind."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from helpers.events.describe.groups import Groups
from helpers.events.timing import burstiness
from helpers.similarity.weighted import unit_sparse_rows
from helpers.text.templates import are_variants

KINDS = ("news", "chatter", "spam")  # in order of rank
NEWS, CHATTER, SPAM = range(3)

FEWEST = 10  # distinct posts that it takes to show how a group behaves
TEMPLATE, STEADY_TEMPLATE = 0.85, 0.6  # the likeness of a filled-in template, and of one that never flares up
STEADY_WIDTH = 0.2  # a group is steady if its densest half takes this share of the stream's clock
DOMINANT = 0.1  # the share of all distinct posts from which a group is much of the stream
POSTS_AN_AUTHOR = 5  # a group has few authors if it has this many times fewer than its posts could have
STEADY_TELLING = 0.5  # the least mean probability of being informative for news, at a burstiness of 1
BURST_RELIEF = 1.5  # the exponent of burstiness by which that falls
ORIGIN, MOST_ORIGIN = 0.1, 3  # a later use of its words is worth so many voices, up to so many times its own
REPORTS, BURST_WIDTH = 20, 0.1  # a burst of at most this width is news if it has so many reports
CHATTER_HALF = 10  # the merit at which chatter scores 0.5
FEW_TELLING = 0.25  # the same for a group whose timing shows nothing


class Evidence(NamedTuple):
    """What is known of each group."""

    posts: np.ndarray
    distinct: np.ndarray
    authors: np.ndarray  # a post without an author counts as one
    possible_authors: float  # in the whole input
    width: np.ndarray  # of its densest half, on the stream's clock
    later_uses: np.ndarray  # as `origins.later_uses` gives them
    telling: np.ndarray  # the mean probability of being informative, of the posts early in its burst
    reports: np.ndarray  # its voices that are more likely informative than not
    templated: np.ndarray  # the share of its voices that fill in a template
    likeness: np.ndarray  # as `likeness` gives it


def likeness(groups: Groups) -> np.ndarray:
    """The mean cosine of each group's voices, leaving out the keywords that only one post has.

    Those are how a bot makes its copies differ.
    """
    counts = groups.instances.network.relations["IK"]
    shared = np.bincount(counts.indices, minlength=counts.shape[1]) > 1
    sums = groups.pooled(unit_sparse_rows(groups.words, shared))
    squares = csr_array((sums.data**2, sums.indices, sums.indptr), sums.shape).sum(axis=1)
    return np.clip((squares - groups.distinct) / np.maximum(groups.distinct * (groups.distinct - 1.0), 1), 0, 1)


def kinds(evidence: Evidence) -> np.ndarray:
    """NEWS, CHATTER or SPAM for each group."""
    e = evidence
    alike = e.likeness >= np.where(e.width >= STEADY_WIDTH, STEADY_TEMPLATE, TEMPLATE)
    template = (e.templated >= 0.5) | (alike & are_variants(e.distinct, e.posts))
    few_authors = (e.posts >= FEWEST) & (POSTS_AN_AUTHOR * e.authors <= np.minimum(e.posts, e.possible_authors))
    # A group that is much of the stream cannot stand out from it, and one that is small cannot show that it does.
    timed = (e.distinct >= FEWEST) & (e.distinct < DOMINANT * e.distinct.sum())
    needed = np.where(e.width >= STEADY_WIDTH, 1, STEADY_TELLING / burstiness(e.width, e.distinct) ** BURST_RELIEF)
    reported = (e.reports >= REPORTS) & (
        e.width <= np.where(timed, BURST_WIDTH, STEADY_WIDTH)
    )  # however many cries of joy or anger came with them
    chatter = (e.telling < np.where(timed, needed, FEW_TELLING)) & ~reported
    return np.select([template | few_authors, chatter], [SPAM, CHATTER], NEWS)


def merits(evidence: Evidence) -> np.ndarray:
    """How much each group stands out: by its independent voices, its burst, and how informative it is."""
    e = evidence
    # A text counts for less the more it resembles the others, so a template filled in 500 times counts as a few.
    voices = np.minimum(1 + (e.distinct - 1) * (1 - e.templated) * (1 - e.likeness) ** 2, e.authors)
    voices += np.minimum(ORIGIN * e.later_uses, MOST_ORIGIN * voices)
    return (voices + np.log(e.posts)) * burstiness(e.width, e.distinct) * e.telling


def ranked(kind: pd.Series, merit: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The groups in order of rank, and a score for each that falls with its rank.

    News scores 1 and its merit, chatter between 0 and 1, and spam 0.
    """
    number = pd.Index(KINDS).get_indexer(kind)
    score = np.choose(number, [1 + merit, merit / (merit + CHATTER_HALF), np.zeros(len(merit))])
    return np.lexsort((-merit, number)), score.round(2)
