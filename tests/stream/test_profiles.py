"""The default's live profiles and its search for pairs, beside plain sums."""

import numpy as np
import pandas as pd
import pytest

from helpers import EventDetector
from helpers.events.default.merge_queue import Rule
from helpers.events.default.step import ROUNDING, _alike
from helpers.events.live.state import LiveState
from helpers.similarity.weighted import Profiles
from helpers.text.tokenizer import tokenize


def step_after(*parts):
    """A step that has read these posts part by part, the first as at a renewal, each in a group of its own."""
    pipeline = EventDetector().pipeline()
    step = pipeline.method.stream_step(pipeline, LiveState())
    for part in parts:
        step.read(part, tokenize(part["text"]))
    step.live.arrive(len(step.live.ids), 1)
    return step


@pytest.fixture(scope="module")
def pooled(posts):
    """A step, and a sample of threads of which some are larger than their sample."""
    step = step_after(posts[:200], posts[200:])
    live, random = step.live, np.random.default_rng(0)
    live.join(live.threads, np.arange(300), random.integers(0, 300, 300))
    return step, live.sample(live.threads, np.arange(100, len(live)), 8)


def test_a_groups_profile_is_the_weighted_sum_of_its_sample(pooled):
    step, sample = pooled
    profiles, rows, times = step.for_threads, sample.rows, step.live.times[sample.rows]
    terms, used = profiles.terms.take(rows)
    single = Profiles(terms, profiles.vectors.values[rows], np.ones(len(rows)), times, times, times)
    expected, found = single.pool(sample.group, sample.weight), profiles.of(sample)
    assert sample.weight.max() > 1
    np.testing.assert_allclose(found.terms.toarray()[:, used], expected.terms.toarray(), atol=1e-4)
    np.testing.assert_allclose(found.vectors, expected.vectors, atol=1e-4)
    np.testing.assert_allclose(found.time, expected.time, rtol=1e-12)


def test_alike_pairs_share_a_term_and_reach_the_threshold(pooled):
    groups, last, least = pooled[0].for_threads.of(pooled[1]), 50, 0.2
    by_terms = (groups.terms @ groups.terms.T).toarray()
    mean = (by_terms + groups.vectors @ groups.vectors.T) / np.outer(groups.size, groups.size)
    expected = np.triu((by_terms > 0) & (mean >= ROUNDING * least), 1)
    expected[:, :-last] = False
    assert expected.sum() > 10
    np.testing.assert_array_equal(_alike(groups, last, Rule(), least), np.nonzero(expected))


def test_a_word_that_breaks_out_after_a_renewal_stops_counting_as_rare(posts):
    later = pd.DataFrame({"text": [f"Velmora word{n}" for n in range(200)], "time": posts["time"].max(), "user": None})
    terms = step_after(posts, later.set_axis(later.index + len(posts))).for_threads.terms
    rows, used = terms.take(len(terms.indptr.values) - 1 - np.array([200, 1]))
    first, last = rows.toarray()[:, used.tolist().index(terms.columns["K velmora"])]
    assert last < 0.5 * first
