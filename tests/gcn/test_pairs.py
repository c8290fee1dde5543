from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn.metrics import accuracy_score, f1_score

from helpers.core.errors import InputError
from helpers.gcn.pairs import Sampler
from helpers.gcn.problem import TEST, TRAINING, pair_scores, related_events


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.integers(-1, 2), st.integers(-1, 0), st.booleans(), st.booleans()), min_size=1, max_size=14)
)
def test_the_sampler_draws_every_allowed_pair_and_no_other(nodes):
    labels, groups, anchors, partners = map(np.array, zip(*nodes, strict=True))
    allowed = (anchors & (labels >= 0))[:, None] & partners & (labels >= 0) & (groups[:, None] == groups)
    np.fill_diagonal(allowed, False)
    same = labels[:, None] == labels
    allowed &= ((allowed & same).any(axis=1) & (allowed & ~same).any(axis=1))[:, None]
    sampler = Sampler(labels, anchors=anchors, partners=partners, within=groups)
    if not allowed.any():
        with pytest.raises(InputError, match="no pairs"):
            sampler.draw(np.random.default_rng(0), 5)
        return
    left, right, told = sampler.draw(np.random.default_rng(0), 3000)
    assert set(zip(left, right, strict=True)) == set(zip(*allowed.nonzero(), strict=True))
    assert np.array_equal(told, same[left, right]) and told.mean() == 0.5


def test_training_never_reads_a_held_out_label(problem):
    assert np.allclose(np.bincount(problem.part) / len(problem.part), [0.6, 0.2, 0.2], atol=0.01)
    hidden = replace(problem, labels=np.where(problem.part == TRAINING, problem.labels, -1))
    assert np.array_equal(*(own.sampler().draw(np.random.default_rng(0), 300) for own in (problem, hidden)))
    pairs = problem.pairs(TEST)
    assert {*problem.part[pairs.left]} == {TEST} and {*problem.part[pairs.right]} == {TRAINING}


def test_scores_are_scikit_learns(problem):
    pairs = problem.pairs(TEST)
    said = (pairs.left + pairs.right) % 3 > 0
    expected = {"accuracy": accuracy_score(pairs.same, said), "F1": f1_score(pairs.same, said)}
    assert pair_scores(lambda left, right: (left + right) % 3, pairs) == pytest.approx(expected)


def test_knowing_the_story_is_of_no_use_in_the_harder_task(problem):
    harder = problem.harder()
    assert problem.summary()["story alone"] > 0.8 and harder.summary()["story alone"] == 0.5
    left, right, _ = harder.sampler().draw(np.random.default_rng(0), 200)
    assert np.array_equal(problem.stories[left], problem.stories[right])


def test_a_split_of_pairs_shares_posts_but_no_listed_pair(problem):
    split = problem.split_by_pairs()
    taught, asked = split.sampler().draw(np.random.default_rng(0), 2000), split.pairs(TEST)
    for part, pairs in {TRAINING: taught, TEST: asked}.items():
        assert set(zip(*pairs, strict=True)) == set(zip(*split.listed.take(split.part == part), strict=True))
        assert np.array_equal(pairs.same, problem.labels[pairs.left] == problem.labels[pairs.right])
        assert pairs.same.mean() == 0.5
    assert np.isin(asked.left, taught.left).mean() > 0.8


def test_events_are_related_by_their_known_posts_alone():
    keywords = csr_array([[1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 1], [0, 0, 1, 0], [9, 9, 0, 0], [0, 0, 1, 0]])
    groups = related_events(keywords, np.array([0, 1, 2, 3, 3, -1]), np.array([1, 1, 1, 1, 0, 1], bool))
    assert groups.tolist() == [0, 0, 1, 1, 1, -1]
