"""KIES, its join and H-DBSCAN, held against Eq. 1 in dense matrices and against scikit-learn."""

from functools import cache, reduce
from itertools import pairwise

import numpy as np
import pytest
from sklearn.cluster import DBSCAN

from helpers.datasets import simulate
from helpers.events.paper.dbscan import cut, h_dbscan, noise_alone, spanning_forest
from helpers.hin.build import build_network
from helpers.hin.schema import PAPER_PATHS
from helpers.similarity.explain import explain_pair, path_instances
from helpers.similarity.join import TOLERANCE, concatenate, nearest_neighbours, similar_pairs
from helpers.similarity.kies import kies


@cache
def network():
    simulation = simulate(700, seed=1)
    return build_network(simulation.posts, knowledge=simulation.knowledge)


def dense_counts(graph, path):
    def adjacency(a, b):
        matrix = graph.relations[a + b].toarray() if a + b in graph.relations else graph.relations[b + a].toarray().T
        return matrix.astype(float) + (np.eye(len(matrix)) if a == b else 0)

    return reduce(np.matmul, [adjacency(a, b) for a, b in pairwise(f"I{path}I")])


@cache
def dense_terms(pooled):
    graph = network().pool(np.arange(len(network())) // 4) if pooled else network()
    terms = {}
    for path in (*PAPER_PATHS, "S", "SS"):
        counts = dense_counts(graph, path)
        with np.errstate(invalid="ignore"):
            terms[path] = np.minimum(np.nan_to_num(2 * counts / np.add.outer(counts.diagonal(), counts.diagonal())), 1)
    return graph, terms


def case(seed, pooled=False):
    """A measure with random weights, and the same as a dense matrix."""
    graph, terms = dense_terms(pooled)
    weights = dict(zip(terms, np.random.default_rng(seed).dirichlet(np.full(len(terms), 0.5)), strict=True))
    return kies(graph, weights), sum(weight * terms[path] for path, weight in weights.items())


def as_matrix(edges, size):
    matrix = np.zeros((size, size))
    matrix[edges.left, edges.right] = edges.score
    return matrix


@pytest.mark.parametrize("pooled", [False, True], ids=["posts", "events"])
@pytest.mark.parametrize(("seed", "floor"), [(0, 0.01), (1, 0.3), (2, 0.55)])
def test_the_join_is_equation_1(seed, floor, pooled):
    measure, dense = case(seed, pooled)
    expected = np.triu(dense * (dense >= floor - TOLERANCE), 1)
    assert expected.any()
    found = as_matrix(concatenate(list(similar_pairs(measure, floor))), len(dense))
    np.testing.assert_allclose(found, expected, atol=2e-6)
    left, right = np.random.default_rng(seed).integers(len(dense), size=(2, 500))
    np.testing.assert_allclose(measure(left, right), dense[left, right], atol=2e-6)


def test_a_score_exactly_on_the_threshold_counts():
    graph, terms = dense_terms(False)
    third = np.triu(np.isclose(terms["K"], 1 / 3), 1)
    found = as_matrix(concatenate(list(similar_pairs(kies(graph, {"K": 1}), 1 / 3))), len(graph))
    assert third.any()
    assert (found[third] > 0).all()


def test_paths_over_missing_relations_are_dropped_and_the_rest_renormalised():
    measure = kies(build_network(simulate(200).posts.drop(columns="user")), {"K": 0.1, "E": 0.3, "U": 0.2, "KK": 0.4})
    assert dict(zip(measure.names, measure.weights, strict=True)) == pytest.approx({"K": 0.25, "E": 0.75})


def test_nearest_neighbours():
    measure, dense = case(3)
    np.fill_diagonal(dense, 0)
    found = as_matrix(nearest_neighbours(measure, 7), len(dense))
    np.testing.assert_allclose(np.sort(found)[:, -8:], np.c_[np.zeros(len(dense)), np.sort(dense)[:, -7:]], atol=2e-6)


@pytest.mark.parametrize("min_points", [1, 2, 4, 9])
@pytest.mark.parametrize(("seed", "horizon"), [(4, np.inf), (5, 86_400.0)])
def test_h_dbscan_is_scikit_learns_dbscan(seed, horizon, min_points):
    measure, dense = case(seed)
    threshold = np.quantile(dense, 0.99)
    distance = np.clip(1 - dense, 0, 1)
    distance[np.abs(np.subtract.outer(network().start, network().start)) > horizon] = 1
    np.fill_diagonal(distance, 0)
    oracle = DBSCAN(eps=1 - threshold + TOLERANCE, min_samples=min_points, metric="precomputed").fit_predict(distance)
    assert oracle.max() > 3
    assert h_dbscan(measure, threshold, min_points=min_points, horizon=horizon).tolist() == oracle.tolist()


def test_one_forest_serves_every_threshold_and_threads_change_nothing(monkeypatch):
    measure, _ = case(6)
    forest = spanning_forest(measure, 0.2)
    assert len(forest.left) < len(measure)
    for threshold, threads in [(0.2, "1"), (0.5, "3"), (0.7, "1")]:
        monkeypatch.setenv("EVENTBOOK_THREADS", threads)
        assert cut(forest, threshold, len(measure)).tolist() == h_dbscan(measure, threshold).tolist()


def test_noise_points_stand_alone():
    assert noise_alone(np.array([-1, 0, -1, 0])).tolist() == [0, 1, 2, 1]


def test_an_explanation_sums_to_the_similarity_and_lists_the_instances_counted():
    measure, dense = case(7)
    left, right = np.unravel_index(np.argmax(np.triu(dense * (dense < 0.7), 1)), dense.shape)
    assert explain_pair(measure, left, right)["share"].sum() == pytest.approx(dense[left, right], abs=1e-5)
    for path in measure.paths:
        walks = path_instances(network(), path, left, right, 10**6)
        assert len(walks) == dense_counts(network(), path.name)[left, right]
        assert all(len(walk) == len(path.name) for walk in walks)
