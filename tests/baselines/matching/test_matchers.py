from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array

from helpers.baselines.matching.methods import NETWORKS, matchers
from helpers.baselines.matching.svm import pair_features
from helpers.baselines.matching.words import LENGTH, WordIds
from helpers.gcn.problem import Problem
from helpers.gcn.training import Schedule, repeatable

THEMES = ["flood river dam rain", "vote ballot senate poll", "goal match striker league", "virus vaccine doctor ward"]


def built(name, *texts):
    with repeatable(0):
        return NETWORKS[name](SimpleNamespace(texts=texts)).requires_grad_(False)


def score(model, left, right):
    return model(np.array([left]), np.array([right])).item()


@pytest.mark.parametrize("method", matchers(Schedule(epochs=1, steps=80, batch=16)), ids=lambda method: method.name)
def test_each_beats_chance_on_planted_themes(method):
    rng, labels = np.random.default_rng(0), np.arange(160) % 4
    fillers = ["today", "people", "said", "big", "again", "city"]
    words = [[*rng.choice(THEMES[label].split(), 3, replace=False), *rng.choice(fillers, 2)] for label in labels]
    texts = [" ".join(rng.permutation(own)) for own in words]
    problem = Problem("event", None, None, texts, labels, np.repeat([0, 1, 2], [96, 32, 32]))
    assert problem.test_scores(method(problem, setting=max(method.grid["setting"])).judge)["accuracy"] > 0.7


@pytest.mark.parametrize("name", NETWORKS)
def test_texts_without_words_or_with_many_get_a_score_that_ignores_the_batch(name):
    model = built(name, "", "!!! http://example.org", "dam " * 99, "大坝决堤 dam")
    left, right = np.array([0, 1, 2, 3]), np.array([1, 2, 3, 0])
    np.testing.assert_allclose(
        model(left, right), [score(model, *pair) for pair in zip(left, right, strict=True)], atol=1e-3
    )
    assert model(left, right).isfinite().all()


def test_words_are_lower_case_without_punctuation_and_cut_to_length():
    words = WordIds(["The dam, the #River", "a " * 50])
    assert [words.vocabulary[word] for word in words.ids[0, :5]] == ["the", "dam", "the", "river", ""]
    assert words.clauses[0, :4].tolist() == [0, 0, 1, 1] and (words.ids[1] > 0).sum() == LENGTH


def test_svm_features_show_agreement():
    features = pair_features(csr_array([[0.6, 0.8, 0]]), csr_array([[0, 1.0, 0]]))
    np.testing.assert_allclose(features.toarray(), [[0.6, 0.2, 0, 0, 0.8, 0, 0.8]])


def test_dssm_ignores_word_order_and_sees_spelling():
    model = built("DSSM", "earthquake hits town", "town hits earthquake", "earthquakes hit towns", "lovely cup of tea")
    vectors = model.encode(np.arange(4))
    torch.testing.assert_close(vectors[0], vectors[1])
    assert (vectors[0] - vectors[2]).norm() < 0.8 * (vectors[0] - vectors[3]).norm()


def test_cdssm_sees_order_within_a_window_and_not_where_the_window_stands():
    model = built("C-DSSM", "a a dog bites a a man a a", "a a man a a dog bites a a", "a a bites dog a a man a a")
    vectors = model.encode(model.words.ids)
    torch.testing.assert_close(vectors[0], vectors[1])
    assert not torch.allclose(vectors[0], vectors[2], atol=1e-3)


def test_arc_i_encodes_each_text_alone_and_gates_padding():
    model = built("ARC-I", "dam breaks", "cake for tea", "")
    model.compare = torch.nn.Identity()
    one, other = model(np.array([0, 0]), np.array([1, 2])).unflatten(1, (2, -1))
    torch.testing.assert_close(one[0], other[0])
    assert one[1].any() and not other[1].any()


def test_arc_ii_convolves_every_pair_of_windows():
    model = built("ARC-II", "the dam breaks near the town", "town is under water")
    left, right = model.words.embed(model.words.ids)
    windows = [torch.nn.functional.pad(side.T, (1, 1)).unfold(1, 3, 1).transpose(0, 1) for side in (left, right)]
    kernel = torch.cat([model.first.weight, model.second.weight], dim=1).flatten(1)
    grid = torch.stack([kernel @ torch.cat([a, b]).flatten() for a in windows[0] for b in windows[1]]).relu()
    expected = torch.nn.functional.max_pool2d(grid.T.unflatten(1, (LENGTH, LENGTH)), 2)
    torch.testing.assert_close(model.interactions(left[None], right[None])[0], expected)


def test_duet_adds_a_network_that_sees_only_matches_to_one_that_sees_words():
    model = built("DUET", "dam breaks", "old dam", "cake rises", "nice cake")
    dams, cakes, unmatched = (model.words.ids[list(pair)] for pair in [(0, 1), (2, 3), (0, 3)])
    assert model.local(dams) == model.local(cakes) != model.local(unmatched)
    assert model.distributed(dams) != model.distributed(cakes)
    assert score(model, 0, 1) == pytest.approx((model.local(dams) + model.distributed(dams)).item())


def test_mv_lstm_has_a_bidirectional_state_at_each_word():
    model = built("MV-LSTM", "the dam breaks near town")
    both = torch.nn.LSTM(model.onward.input_size, model.onward.hidden_size, bidirectional=True)
    both.load_state_dict(
        model.onward.state_dict() | {f"{k}_reverse": v for k, v in model.backward.state_dict().items()}
    )
    states = model.positions(model.words.ids)[0]
    torch.testing.assert_close(
        states[:5], torch.nn.functional.normalize(both(model.words.embed(model.words.ids[0, :5]))[0])
    )
    assert not states[5:].any()


def test_se_gcn_gathers_the_clauses_of_both_texts_at_their_concepts():
    model = built("SE-GCN", "dam breaks, town floods, so sad", "old dam. town waits")
    holds, edges = (part[0] for part in model.concept_graph(np.array([0]), np.array([1])))
    words = np.array(model.words.vocabulary)[model.words.ids.flatten()]
    vertices = {" ".join(words[row.numpy()]) for row in holds if row.any()}
    assert vertices == {"dam breaks old dam", "town floods town waits", "so sad"}
    torch.testing.assert_close(edges, torch.diag(holds.any(dim=1).float()))  # these vertices share no word


def test_pp_se_gcn_decides_by_the_ratio_of_lengths():
    model = built("PP-SE-GCN", "dam breaks today", "cake today")
    assert score(model, 0, 0) == pytest.approx(2) and score(model, 0, 1) < 2
    assert score(model, 0, 1) == pytest.approx(score(model, 1, 0), abs=1e-4)
