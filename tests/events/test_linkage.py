import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform
from sklearn import metrics

from helpers.core.arrays import renumber
from helpers.datasets import simulate
from helpers.events.default.bursts import split_bursts
from helpers.events.default.linkage import link_groups
from helpers.events.default.merge_queue import Rule, merge, pair_scores
from helpers.events.instances import find_instances
from helpers.events.scores import cluster_scores
from helpers.events.timing import peaks
from helpers.similarity.top import top_columns
from helpers.similarity.weighted import weighted_kies


def measure_and_matrix(posts, seed, **options):
    network = find_instances(simulate(posts, seed=seed).posts, relations=()).network
    measure = weighted_kies(network, {"K": 0.5, "E": 0.2, "V": 0.3}, rarity=0.5, **options)
    left, right = np.indices((len(measure), len(measure))).reshape(2, -1)
    return measure, measure(left, right).reshape(len(measure), -1)


def dense_average_linkage(matrix, threshold):
    tree = linkage(squareform(2 - matrix, checks=False), "average")
    return renumber(fcluster(tree, 2 - threshold, "distance"))


def test_a_weighted_path_is_the_cosine_of_rarity_weighted_keywords():
    measure, _ = measure_and_matrix(150, 0)
    counts = measure.network.relations["IK"].toarray()
    posts, frequency = len(counts) + 10, counts.sum(axis=0)
    cosine = metrics.pairwise.cosine_similarity(
        counts * np.log(posts / (frequency + 0.5)) ** 0.5 * (1 - frequency / posts)
    )
    left, right = np.triu_indices(len(counts))
    np.testing.assert_allclose(measure.terms(left, right)[:, 0], cosine[left, right], atol=1e-5)


def test_a_score_between_groups_is_the_mean_over_their_pairs_times_closeness():
    measure, matrix = measure_and_matrix(150, 1)
    labels = np.arange(len(matrix)) % 7
    groups = measure.profiles().pool(labels)
    left, right = np.triu_indices(7, 1)
    means = [matrix[labels == a][:, labels == b].mean() for a, b in zip(left, right, strict=True)]
    times = np.array([measure.network.start[labels == group].mean() for group in range(7)])
    closeness = (1 + np.abs(times[left] - times[right]) / 3600) ** -0.25
    np.testing.assert_allclose(pair_scores(groups, left, right, Rule(0.25, 3600.0)), means * closeness, atol=1e-6)


@pytest.mark.parametrize(("seed", "threshold"), [(2, 0.25), (3, 0.08)])
def test_merging_over_all_pairs_is_scipys_average_linkage(seed, threshold):
    measure, matrix = measure_and_matrix(200, seed)
    left, right = (side.astype(np.int32) for side in np.triu_indices(len(matrix), 1))
    found = renumber(merge(measure.profiles(), left, right, Rule(), threshold, step=1e-5))
    assert found.tolist() == dense_average_linkage(matrix, threshold).tolist()


def test_the_sparse_graph_gives_nearly_the_dense_result():
    measure, matrix = measure_and_matrix(700, 4)
    found = link_groups(measure.profiles(), 0.15, Rule())
    assert cluster_scores(dense_average_linkage(matrix, 0.15), found)["AMI"] > 0.93


def test_top_columns():
    dense = np.random.default_rng(0).integers(0, 4, (30, 12))
    top = top_columns(csr_array(dense), 3)
    for row, columns in zip(dense, np.split(top.indices, top.indptr[1:-1]), strict=True):
        assert columns.tolist() == [column for column in np.argsort(-row, kind="stable")[:3] if row[column]]


@pytest.mark.parametrize("unit", [1.0, 86_400.0])
def test_two_bursts_are_split_and_a_steady_group_is_not_at_any_time_scale(unit):
    random = np.random.default_rng(0)
    times = np.r_[random.uniform(0, 100, 2000), random.normal(20, 1, 100), random.normal(70, 1, 100)] * unit
    truth, order = np.repeat([0, 1, 2], [2000, 100, 100]), np.argsort(times)
    pieces = split_bursts(np.minimum(truth, 1)[order], times[order])
    assert cluster_scores(truth[order], pieces)["ARI"] == 1
    found = peaks(pieces, times[order])
    assert times[order][found.item[1:]] / unit == pytest.approx([20, 70], abs=1.5)
    assert found.width[0] > 5 * found.width[1:].max()


def test_times_rounded_to_days_are_no_bursts():
    times = np.repeat(np.arange(10) * 86_400.0, 30)
    assert split_bursts(np.zeros(300, int), times).max() == 0


@pytest.mark.parametrize(("classes", "clusters"), [(3, 5), (60, 90), (2, 1), (40, 10**6)])
def test_scores_are_scikit_learns(classes, clusters):
    random = np.random.default_rng(classes)
    truth = random.integers(classes, size=200)
    found = np.where(random.random(200) < 0.5, truth % clusters, random.integers(clusters, size=200))
    oracles = (metrics.normalized_mutual_info_score, metrics.adjusted_mutual_info_score, metrics.adjusted_rand_score)
    assert list(cluster_scores(truth, found).values()) == pytest.approx([f(truth, found) for f in oracles], abs=1e-9)
