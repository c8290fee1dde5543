from itertools import islice

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_blobs
from sklearn.feature_extraction.text import TfidfVectorizer

from helpers.baselines.corpus import Corpus
from helpers.baselines.similarity import ccg, clusterers, knowsim, lda, msda, paths, tfidf, wmd
from helpers.baselines.similarity.catalogue import measures
from helpers.baselines.similarity.measure import Measure
from helpers.core.arrays import renumber
from helpers.core.errors import InputError
from helpers.datasets import simulate
from helpers.evaluation.clustering_measures import compare_measures
from helpers.events.catalogue import shipped_model
from helpers.hin.build import build_network
from helpers.similarity.kies import kies
from helpers.text.vectors import unit_rows, word_vectors


def corpus_of(*texts):
    return Corpus(pd.DataFrame({"time": pd.Timestamp("2024-05-01", tz="UTC"), "text": texts}))


@pytest.fixture(scope="module")
def world():
    return simulate(160, seed=1)


@pytest.mark.parametrize("name", measures())
def test_a_measure_beats_chance_on_planted_events_and_stories(name, world):
    development, test = (posts.dropna(subset="event") for posts in (simulate(160, seed=2).posts, world.posts))
    scores = compare_measures([measures(world.knowledge)[name]], development, test, budget=1, seeds=[0])
    ami = scores[scores["method"] == name].groupby("level")["AMI"].max()
    assert ami.min() > 0.25
    assert (scores.loc[scores["method"] == "all singletons", "AMI"].abs() < 1e-9).sum() == 4


@pytest.mark.parametrize("name", measures())
def test_a_post_without_keywords_is_like_no_other(name):
    measure = measures()[name]
    corpus = corpus_of("dam flood", "the", "dam flood", "!", "cake tea", "cake tea")
    matrix = measure.matrix(corpus, {setting: values[0] for setting, values in measure.grid.items()})
    assert matrix[1, 3] < matrix[0, 2]


def test_tfidf_is_scikit_learns():
    texts = ["dam flood", "dam road", "road cake tea", "flood road dam"]
    vectors = TfidfVectorizer().fit_transform(texts).toarray()
    assert tfidf.cosines(corpus_of(*texts)) == pytest.approx(vectors @ vectors.T, abs=1e-6)


@pytest.fixture(scope="module")
def themes():
    """Posts 0 and 1 share a theme and no word; post 2 has the other theme."""
    rng, words = np.random.default_rng(0), [["dam", "flood", "river", "rain"], ["vote", "poll", "seat", "mayor"]]
    return corpus_of(
        "dam flood", "river rain", "vote poll", *[" ".join(rng.permutation(words[n % 2])[:3]) for n in range(80)]
    )


@pytest.mark.parametrize(
    ("measure", "settings"),
    [(lda.LDA, {"topics": 2}), (msda.MSDA, {"noise": 0.8, "layers": 2}), (ccg.CCG, {"extent": 4, "window": 3})],
)
def test_a_learned_measure_relates_posts_that_share_no_word(measure, settings, themes):
    matrix = measure.matrix(themes, settings)
    assert matrix[0, 1] > matrix[0, 2] + 0.1
    assert np.array_equal(matrix, measure.matrix(themes, settings))


def test_msda_is_the_limit_of_training_on_corrupted_copies():
    rng = np.random.default_rng(0)
    inputs = rng.random((30, 4))
    copies = np.tile(inputs, (3000, 1))
    corrupted = np.c_[copies * (rng.random(copies.shape) > 0.6), np.ones(len(copies))]
    assert msda.denoising_map(inputs, 0.6) == pytest.approx(np.linalg.lstsq(corrupted, copies)[0], abs=0.015)


def test_ccg_windows_overlap_on_a_torus_and_em_raises_the_likelihood(world):
    windows = ccg.window_matrix(4, 2)
    assert windows[[15]].indices.tolist() == [0, 3, 12, 15] and windows.sum(axis=1) == pytest.approx(1)
    counts = Corpus(world.posts).keywords
    steps = islice(ccg.em_steps(counts, windows, seed=0), 12)
    likelihoods = [np.log(theta @ (windows @ pi))[counts.nonzero()].sum() for theta, pi in steps]
    assert (np.diff(likelihoods) > 0).all()


def test_wmd_of_equally_long_posts_is_the_best_matching_of_their_words():
    texts = ["president speaks press", "leader talks media", "cake needs sugar"]
    matrix = wmd.movers_similarity(corpus_of(*texts))
    cost = cdist(*(unit_rows(word_vectors(text.split())) for text in texts[:2]))
    assert matrix[0, 1] == pytest.approx(1 - cost[linear_sum_assignment(cost)].mean() ** 2 / 2, abs=1e-5)
    assert matrix[0, 1] > matrix[0, 2] + 0.1


def test_relaxed_wmd_moves_each_word_to_its_nearest_and_never_costs_more_than_wmd(world):
    corpus = corpus_of("president speaks press", "the", "leader talks", *world.posts["text"][:30])
    relaxed, exact = (measure.matrix(corpus, {}) for measure in (wmd.RELAXED_WMD, wmd.WMD))
    cost = cdist(*(unit_rows(word_vectors(text.split())) for text in corpus.posts["text"][[0, 2]]))
    assert relaxed[0, 2] == pytest.approx(1 - max(cost.min(0).mean(), cost.min(1).mean()) ** 2 / 2, abs=1e-5)
    assert (relaxed >= exact - 1e-4).all() and relaxed[0, 1] == 0


def test_knowsim_keeps_the_paths_that_other_posts_chose(world):
    corpus = Corpus(world.posts)
    given = knowsim.knowsim_measure(weights={"KK": 3, "E": 2, "K": 1}).matrix(corpus, {"paths": 1})
    left, right = np.triu_indices(len(corpus), 1)  # without a knowledge base there is no KK
    assert given[left, right] == pytest.approx(kies(build_network(world.posts), {"E": 1})(left, right), abs=1e-5)


def test_dbscan_under_the_kies_of_evolution_gives_the_papers_stories(world):
    posts, model = world.posts.assign(time=world.posts["time"][0]), shipped_model("paper")
    network, matrix = build_network(posts), paths.kies_measure(evolution=True).matrix(Corpus(posts), {})
    expected = model.find_stories(network, model.find_events(network))
    found = clusterers.dbscan(clusterers.single_linkage(matrix), model.story.threshold - 1e-6)
    assert np.array_equal(renumber(found), renumber(expected)) and 1 < expected.max() < model.find_events(network).max()


def test_the_laplacian_score_prefers_a_feature_that_neighbours_share():
    pairs = csr_array(np.kron(np.eye(2), 1 - np.eye(2)))
    scores = [knowsim.laplacian_score(np.array(f), pairs) for f in ([1.0, 1, 5, 5], [1.0, 5, 1, 5], [3.0, 3, 3, 3])]
    assert scores == pytest.approx([0, 2, 1])


def test_knowsim_is_one_ratio_of_weighted_counts_and_kies_a_sum_of_ratios(world):
    corpus, network = Corpus(world.posts), build_network(world.posts, knowledge=world.knowledge)
    left, right = np.arange(160), np.arange(160)[::-1]
    weights = corpus.once(knowsim.path_weights, world.knowledge)
    assert len(weights) > 10 and not any("U" in path for path in weights)
    best = kies(network, dict(list(weights.items())[:3]))
    shared = np.array([path.counts(left, right) for path in best.paths]).T @ best.weights
    loops = np.array([path.loops for path in best.paths]).T @ best.weights
    expected = np.minimum(2 * shared / np.maximum(loops[left] + loops[right], 1e-30), 1)
    assert knowsim.knowsim(world.knowledge, corpus, paths=3)[left, right] == pytest.approx(expected, abs=1e-5)

    expected = kies(network, shipped_model("paper", knowledge=True).event.weights)(left, right)
    assert paths.kies_matrix(world.knowledge, corpus, weights="event")[left, right] == pytest.approx(expected, abs=1e-5)


def test_the_clusterers_match_scikit_learn():
    points = make_blobs(120, 3, centers=6, cluster_std=2.5, random_state=0)[0]
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    cosines = np.minimum(points @ points.T, 1)
    found = clusterers.dbscan(clusterers.single_linkage(cosines), 0.98)
    assert np.array_equal(renumber(found), DBSCAN(0.02, min_samples=1, metric="cosine").fit_predict(points))

    expected = KMeans(6, init=points[:6], tol=0).fit(points)
    labels, inertia = clusterers.lloyd(cosines, cosines[:6].argmax(axis=0))
    assert np.array_equal(labels, renumber(expected.labels_)) and inertia == pytest.approx(expected.inertia_, rel=1e-4)
    labels = clusterers.kernel_k_means(cosines, 6)
    assert labels.max() == 5
    assert clusterers.lloyd(cosines, labels)[1] < 1.1 * KMeans(6, n_init=3, random_state=0).fit(points).inertia_


@pytest.mark.parametrize(
    ("measure", "message"),
    [
        (Measure("mine", tfidf.cosines, limit=1), "mine is quadratic and takes at most 1 posts, not 2"),
        (Measure("mine", lambda corpus: np.ones(2)), r"mine gave a matrix of shape \(2,\)"),
        (Measure("mine", lambda corpus: [[1, 0], [1, 1]]), "symmetric"),
        (Measure("mine", lambda corpus: [[0, 7], [7, 0]]), "at most 1"),
    ],
)
def test_a_faulty_measure_is_refused(measure, message):
    with pytest.raises(InputError, match=message):
        measure.matrix(corpus_of("dam", "cake"), {})
