import pickle
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from safetensors.torch import save_file

from helpers.core.arrays import adjacency
from helpers.core.errors import InputError
from helpers.gcn.graph import Graph, build_graph
from helpers.gcn.model import PairwiseGCN
from helpers.gcn.pairs import Sampler
from helpers.gcn.training import Schedule, repeatable, train
from helpers.hin.network import Network

CLASSES = np.arange(240) % 30
SHORT = Schedule(epochs=4, steps=3)


def planted(informative, noise):
    """One path joins the posts of a class, and the other as many posts at random. The features are noise."""
    rng, posts = np.random.default_rng(0), np.arange(len(CLASSES))
    columns = {informative: CLASSES, noise: rng.permutation(CLASSES)}
    relations = {f"I{letter}": adjacency(posts, nodes, (240, 30)) for letter, nodes in columns.items()}
    network = Network(posts * 1.0, posts * 1.0, {}, relations)
    return build_graph(network, neighbours=14, features=rng.normal(size=(240, 16)) / 4)


def ring():
    """Each node and the next of its class. Its numbers are exact, so its hash is the same on every machine."""
    nodes = np.arange(240)
    terms = np.tile(np.float32([[0, 0], [0.5, 0.25]]), (240, 1))
    features = (nodes[:, None] % [2, 3, 5, 7] / 8).astype(np.float32)
    return Graph(("K", "U"), np.arange(241) * 2, np.c_[nodes, (nodes + 30) % 240].ravel(), terms, features)


def run(schedule, *, graph=None, scores=None, labels=CLASSES, checkpoint=None, **options):
    with repeatable(0):
        model = PairwiseGCN(graph or planted("K", "U"), **options)

    def evaluate():
        return {"development": scores.pop(0) if scores else model.weights()["K"], **model.weights()}

    return model, train(model, Sampler(labels), schedule, evaluate, checkpoint=checkpoint)


@pytest.mark.parametrize("head", ["popularity", "angle"])
@pytest.mark.parametrize(("informative", "noise"), ["KU", "UK"])
def test_weight_moves_onto_a_planted_path_and_off_a_noise_path(head, informative, noise):
    last = run(Schedule(epochs=1, steps=100), graph=planted(informative, noise), head=head)[1].iloc[-1]
    assert last[informative] > 0.7 and last[noise] == pytest.approx(1 - last[informative])


def test_equal_weights_stay_equal():
    assert run(SHORT, equal_weights=True)[0].weights() == {"K": 0.5, "U": 0.5}


def test_the_best_development_epoch_is_kept():
    model, history = run(SHORT, scores=[0.1, 0.9, 0.9, 0.3])
    assert model.weights()["K"] == history["K"][1] != history["K"][3]


def test_a_resumed_run_ends_as_an_unbroken_one(tmp_path):
    file = tmp_path / "run.safetensors"
    whole, expected = run(SHORT, scores=[0.1, 0.9, 0.2, 0.3])
    run(replace(SHORT, epochs=2), scores=[0.1, 0.9], checkpoint=file)
    resumed, history = run(SHORT, scores=[0.2, 0.3], checkpoint=file)
    pd.testing.assert_frame_equal(history, expected, check_exact=True)
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=0)


def test_a_checkpoint_of_0_1_0_resumes(tmp_path):
    file = shutil.copy(Path(__file__).with_name("written_by_0_1_0.safetensors"), tmp_path)
    resumed, history = run(SHORT, graph=ring(), checkpoint=file, widths=(4, 2), scores=[0.2, 0.3])
    whole, expected = run(SHORT, graph=ring(), widths=(4, 2), scores=[0.1, 0.9, 0.2, 0.3])
    pd.testing.assert_frame_equal(history, expected, atol=1e-3)
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), atol=1e-3, rtol=0)


def test_a_foreign_checkpoint_is_refused_and_left_alone(tmp_path):
    file = tmp_path / "run.safetensors"
    run(SHORT, checkpoint=file)
    saved = file.read_bytes()
    changes = [{"labels": CLASSES // 2}, {"graph": planted("U", "K")}, {"widths": (8, 8)}, {"head": "angle"}]
    for change in [*changes, {"equal_weights": True}]:
        with pytest.raises(InputError, match="other data or settings"):
            run(SHORT, checkpoint=file, **change)
    with pytest.raises(InputError, match="holds 4 epochs"):
        run(replace(SHORT, epochs=2), checkpoint=file)
    assert file.read_bytes() == saved

    save_file({"x": torch.zeros(1)}, file)
    for content in (file.read_bytes(), pickle.dumps({"epoch": 1}), saved[:-9], b""):
        file.write_bytes(content)
        with pytest.raises(InputError, match=r"run\.safetensors: not an eventbook checkpoint"):
            run(SHORT, checkpoint=file)
        assert file.read_bytes() == content


def test_a_schedule_without_epochs_is_refused():
    with pytest.raises(InputError, match="epochs must be above 0"):
        Schedule(epochs=0)
