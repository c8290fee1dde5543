import numpy as np
import pytest
import torch
from torch_geometric.nn import GCNConv

from helpers.core.arrays import owners
from helpers.core.errors import InputError
from helpers.gcn import dense
from helpers.gcn.features import doc2vec
from helpers.gcn.graph import build_graph
from helpers.gcn.heads import angle, popularity, vote
from helpers.gcn.model import PairwiseGCN
from helpers.gcn.training import repeatable
from helpers.similarity.kies import kies


def uneven(model):
    with torch.no_grad():
        model.log_weights += torch.linspace(-1, 2, len(model.log_weights))
    return model


@pytest.mark.parametrize("widths", [(8,), (8, 6), (8, 6, 4)])
def test_a_batch_has_the_values_and_gradients_of_gcnconv_on_the_whole_graph(problem, widths):
    graph, nodes = build_graph(problem.network, neighbours=2, features=problem.graph.features), np.array([40, 3, 3, 77])
    with repeatable(0):
        model = uneven(PairwiseGCN(graph, widths=widths))
    left, right = owners(graph.indptr).astype(int), graph.indices
    left, right = left[left != right], right[left != right]
    terms = kies(problem.network, dict.fromkeys(graph.paths, 1)).terms(left, right)
    edges, weight = torch.tensor(np.stack([left, right])), torch.tensor(terms) @ model.log_weights.exp()
    hidden = torch.tensor(graph.features)
    for depth, layer in enumerate(model.layers):
        plain = GCNConv(layer.linear.in_features, layer.linear.out_features, bias=False)
        plain.lin.weight = layer.linear.weight
        hidden = plain(hidden.relu() if depth else hidden, edges, weight)

    ours, theirs = model.embed(nodes), hidden[nodes]
    torch.testing.assert_close(ours, theirs)
    gradients = [
        torch.autograd.grad(1000 * result.square().sum(), list(model.parameters())) for result in (ours, theirs)
    ]
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-4)
    assert gradients[0][0].abs().max() > 0.01  # that of the paths' weights


def test_the_dense_model_is_the_sparse_one_with_every_neighbour(problem):
    network, nodes = problem.network.take(np.arange(60)), np.arange(60)
    graph = build_graph(network, neighbours=60, features=problem.graph.features[:60])
    with repeatable(0):
        sparse = uneven(PairwiseGCN(graph))
    with repeatable(0):
        full = uneven(dense.DenseGCN(network, graph))
    torch.testing.assert_close(full.embed(nodes), sparse.embed(nodes))


def test_the_dense_model_states_its_limit(problem, monkeypatch):
    monkeypatch.setattr(dense, "MOST_TERMS", 22 * 100**2)
    with pytest.raises(InputError, match="at most 100 nodes"):
        dense.DenseGCN(problem.network, problem.graph)


def test_networks_of_one_graph_are_not_joined(problem):
    first, second = problem.network.take(np.arange(50)), problem.network.take(np.arange(50, 90))
    graph = build_graph(first, second, paths=["K", "T"])
    assert len(graph) == 90
    assert np.array_equal(owners(graph.indptr) < 50, graph.indices < 50)


def test_doc2vec_repeats_and_puts_posts_of_one_event_near(problem):
    features, pairs = doc2vec([problem.network]), problem.sampler().draw(np.random.default_rng(0), 200)
    assert np.array_equal(features, problem.graph.features)
    cosines = (features[pairs.left] * features[pairs.right]).sum(axis=1)
    assert cosines[pairs.same].mean() > cosines[~pairs.same].mean() + 0.1


def test_popularity_reads_lengths_and_angle_reads_directions():
    unit, others = torch.tensor([1.0, 0]), torch.tensor([[0, 1.0], [1.99, 0], [0, 10.99], [1 / 1.99, 0], [3, 3]])
    np.testing.assert_allclose(popularity(unit, others[:4]), [2, 0, -1, 0], atol=1e-4)
    np.testing.assert_allclose(angle(unit, others[[0, 1, 4]]), [-7.0711, 2.9289, 0], atol=1e-4)


def test_the_vote_goes_by_share_and_then_by_log_odds():
    known, labels = torch.tensor([1.0, 1.0, 9.0, 1.5, 30.0, 40.0])[:, None], np.array([7, 7, 7, 2, 4, 5])
    asked = torch.tensor([1.0, 9.0, 31.0, 39.0])[:, None]
    assert vote(popularity, asked, known, labels).tolist() == [2, 7, 4, 5]
