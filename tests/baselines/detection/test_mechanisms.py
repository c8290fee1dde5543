"""What makes each detection method the method that it is named after."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfTransformer

from helpers.baselines.corpus import Corpus, recent_pairs
from helpers.baselines.detection import cscb, cstp, etrack, hpa, iic, minilm, sbas, sidf, skcg, wlsh
from helpers.baselines.detection.chains import gathered
from helpers.baselines.detection.first_story import first_stories
from helpers.baselines.detection.keyword_graph import windows
from helpers.core.arrays import renumber
from helpers.core.errors import InputError
from helpers.datasets import simulate


@pytest.fixture(scope="module")
def feed():
    return Corpus(simulate(600, seed=3).posts)  # more than one block of rows


def groups(labels):
    """The groups of two or more, as lists of positions."""
    found = [np.flatnonzero(labels == label).tolist() for label in np.unique(labels[labels >= 0])]
    return sorted(group for group in found if len(group) > 1)


def random_graph(seed):
    graph = nx.gnm_random_graph(25, 70, seed=seed)
    return graph, *np.sort(np.array(graph.edges), axis=1).T


def test_tfidf_and_recent_pairs_match_the_dense_computation(feed):
    vectors = TfidfTransformer().fit_transform(feed.keywords).toarray()
    cosines = vectors @ vectors.T
    expected = np.tril(cosines * (cosines > 0.2) * (feed.hours[:, None] - feed.hours <= 30), -1)
    later, earlier, cosine = gathered(recent_pairs(feed.tfidf, feed.hours, window=30, floor=0.2))
    assert csr_array((cosine, (later, earlier)), shape=expected.shape).toarray() == pytest.approx(expected, abs=1e-5)


def test_first_story_follows_the_nearest_recent_post(feed):
    cosines, labels = (feed.tfidf @ feed.tfidf.T).toarray(), []
    for post, hour in enumerate(feed.hours):
        best, nearest = max([(0, 0)] + [(cosines[post, i], i) for i in np.flatnonzero(hour - feed.hours[:post] <= 24)])
        labels.append(labels[nearest] if best >= 0.3 else post)
    assert np.array_equal(first_stories(feed, threshold=0.3, window=24), renumber(np.array(labels)))


def test_minilm_is_average_linkage_and_encodes_once(feed, monkeypatch, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(len(feed), 6))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    calls = []
    monkeypatch.setenv("EVENTBOOK_CACHE", str(tmp_path))
    monkeypatch.setattr(minilm, "_encode", lambda texts, model: calls.append(model) or (vectors, 50.0))
    expected = AgglomerativeClustering(None, metric="cosine", linkage="average", distance_threshold=0.4)
    for corpus in (Corpus(feed.posts), Corpus(feed.posts)):
        labels = minilm.average_linkage(corpus, threshold=0.6)
        assert np.array_equal(renumber(labels), renumber(expected.fit_predict(vectors)))
        assert 45 < corpus.saved_seconds <= 50
    minilm.sentence_vectors(feed.posts["text"].tolist(), model="another")
    assert calls == [minilm.MODEL, "another"]


@pytest.mark.parametrize("method", [minilm.MINILM, cstp.CSTP], ids=lambda method: method.name)
def test_a_quadratic_method_refuses_too_many_posts(method, feed):
    with pytest.raises(InputError, match="at most 16,000 posts, not 16,200"):
        method.labels(Corpus(feed.posts.loc[feed.posts.index.repeat(27)]), "event", {})


def test_hpa_finds_peaks_and_not_a_steady_level():
    counts = np.array([5, 5, 5, 5, 20, 40, 12, 5, 5, 5, 6, 5, 60, 30, 90, 5])
    assert hpa.peak_windows(counts, 2.0).tolist() == [-1] * 4 + [0] * 3 + [-1] * 5 + [1, 1, 2, -1]


def test_hpa_gives_each_peak_of_a_hashtag_an_event(corpus_of):
    corpus = corpus_of((0, "#dam gone"), (0, "#Dam"), (0, "the dam"), (0, "gone"), (90, "#dam"), (90, "a #dam"))
    assert groups(hpa.hashtag_peaks(corpus, bin_hours=1, tau=2, bare=False)) == [[0, 1], [4, 5]]
    assert groups(hpa.hashtag_peaks(corpus, bin_hours=1, tau=2, bare=True)) == [[0, 1, 2], [4, 5]]


def test_cscb_joins_half_alike_posts_only_between_users_who_forward_each_other(corpus_of):
    corpus = corpus_of(
        (0, "dam flood valley", "ana"),
        (0, "dam road closed", "bo"),
        (0, "dam bridge lost", "cy"),
        (0, "RT @ana: cake", "bo"),
    )
    settings = {"threshold": 0.5, "window": 24, "min_points": 2}
    assert groups(cscb.spreading_content(corpus, social=0, **settings)) == []
    assert groups(cscb.spreading_content(corpus, social=0.2, **settings)) == [[0, 1]]


@pytest.mark.parametrize("seed", range(4))
def test_sbas_percolates_cliques_as_networkx_does(seed):
    graph, left, right = random_graph(seed)
    found = sorted(np.flatnonzero(row).tolist() for row in sbas.percolate(left, right, 25).toarray())
    assert found == sorted(map(sorted, nx.community.k_clique_communities(graph, 3)))


@pytest.fixture
def burst(corpus_of):
    """Four posts of the same chatter each day, and on the third day four about a dam: rows 12 to 15."""
    return corpus_of(
        *[(hour, "coffee cake morning") for hour in np.repeat([0, 24, 48], 4)], *[(49, "dam burst valley")] * 4
    )


def test_sbas_takes_trending_keywords_only(burst):
    labels = sbas.bursting_subgraphs(burst, window=24, trend=2, strength=0.3, threshold=0.2)
    assert groups(labels) == [[0, 1, 2, 3], [12, 13, 14, 15]]  # on the first day, everything is new


def test_sidf_reports_the_terms_whose_idf_drops(burst):
    graph = windows(burst, 24)
    shifts = dict(zip(np.array(burst.words)[graph.keyword], sidf.idf_shifts(graph), strict=True))  # the last day's
    assert shifts["dam"] == pytest.approx(np.log(8 / 1) - np.log(8 / 4))
    assert shifts["cake"] < 0
    labels = sidf.shifting_terms(burst, window=24, shift=1, context=2, threshold=0.5)
    assert groups(labels) == [[0, 1, 2, 3], [12, 13, 14, 15]]


def test_iic_merges_fragments_and_lets_clusters_expire(corpus_of):
    texts = ["dam flood valley"] * 2 + ["dam flood rescue boat"] * 2 + ["dam flood valley rescue boat"] * 3
    corpus = corpus_of(*[(0, text) for text in texts], (50, texts[0]), (50, texts[0]), (50, "cake"))
    settings = {"novelty": 0.3, "threshold": 0.5, "lifetime": 24}
    assert groups(iic.incremental(corpus, margin=0.05, **settings)) == [[0, 1, 2, 3, 4, 5, 6], [7, 8]]
    assert groups(iic.incremental(corpus, margin=0.39, **settings)) == [[0, 1], [2, 3, 4, 5, 6], [7, 8]]


def test_iic_forgets_all_but_the_newest_posts_of_a_term(corpus_of):
    def nearest(between):
        texts = ["dam", *[f"dam word{n}" for n in range(between)], "dam"]
        return iic.search_module(corpus_of(*[(0, text) for text in texts]))[1][-1]

    assert nearest(iic.QUEUE - 1) == 0
    assert nearest(iic.QUEUE) > 0


@pytest.mark.parametrize(("k", "d", "oracle"), [(4, 0, nx.k_core), (1, 1, lambda graph, k: nx.k_truss(graph, 3))])
@pytest.mark.parametrize("seed", range(3))
def test_etrack_cores_match_networkx(k, d, oracle, seed):
    graph, left, right = random_graph(seed)
    kept = etrack.core_edges(left, right, 25, k=k, d=d)
    assert set(map(frozenset, zip(left[kept], right[kept], strict=True))) == set(map(frozenset, oracle(graph, k).edges))


def test_etrack_fades_edges_and_tracks_across_windows(corpus_of):
    corpus = corpus_of(*[(hour, "dam flood valley") for hour in (0, 1, 2, 25, 26, 27, 500, 501, 502)])
    settings = {"threshold": 0.3, "fade": 48, "k": 2, "d": 1}
    events = etrack.snapshots(corpus, window=24, **settings)
    assert events.tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert etrack.track(corpus, events, **settings).tolist() == [0] * 6 + [1] * 3


def test_skcg_cuts_the_bridge_between_two_communities():
    left, right = np.array([*combinations(range(4), 2), (3, 4), *combinations(range(4, 8), 2)]).T
    assert groups(skcg.betweenness_communities(left, right, 9, largest=5)) == [[0, 1, 2, 3], [4, 5, 6, 7]]
    assert groups(skcg.betweenness_communities(left, right, 9, largest=8)) == [list(range(8))]


def test_skcg_betweenness_is_in_the_order_of_the_edges():
    graph, left, right = random_graph(0)
    expected = nx.edge_betweenness_centrality(graph, normalized=False)
    assert skcg._betweenness(left, right) == pytest.approx([expected[edge] for edge in graph.edges], abs=1e-5)


def test_cstp_is_average_linkage_with_time_decay(feed):
    similarity = (feed.tfidf @ feed.tfidf.T).toarray() * np.exp(-np.abs(feed.hours[:, None] - feed.hours) / 48)
    expected = AgglomerativeClustering(None, metric="precomputed", linkage="average", distance_threshold=0.8)
    labels = cstp.decayed_clusters(feed, threshold=0.2, decay=48)
    assert np.array_equal(renumber(labels), renumber(expected.fit_predict(1 - similarity)))


def test_cstp_gives_an_event_one_parent_or_all(corpus_of):
    corpus = corpus_of((0, "dam flood"), (1, "vote count"), (2, "dam flood vote"))
    assert cstp.thread(corpus, np.arange(3), threshold=0.2, parents="best").tolist() == [0, 1, 0]
    assert cstp.thread(corpus, np.arange(3), threshold=0.2, parents="all").tolist() == [0, 0, 0]


def test_wlsh_hashes_estimate_angles():
    angles = np.linspace(0, np.pi, 9)
    codes = wlsh.simhash(csr_array(np.c_[np.cos(angles), np.sin(angles)]), seed=0)
    assert np.bitwise_count(codes ^ codes[0]).sum(axis=1) / wlsh.BITS == pytest.approx(angles / np.pi, abs=0.1)


def test_wlsh_weights_decide_which_event_is_followed(corpus_of):
    corpus = corpus_of((0, "flood in Elmport"), (900, "dam bursts flood warning"), (901, "dam bursts near Elmport"))
    settings = {"threshold": 0.3, "hashed": 0.1, "time": 0.1}
    assert wlsh.evolution_chains(corpus, np.arange(3), entities=0, **settings).tolist() == [0, 1, 1]
    assert wlsh.evolution_chains(corpus, np.arange(3), entities=2, **settings).tolist() == [0, 1, 0]
