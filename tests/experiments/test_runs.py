import json
import shutil
import warnings
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score

from helpers import EventDetector, TrendDetector
from helpers.core.errors import InputError
from helpers.datasets import simulate, simulate_live
from helpers.evaluation.topics.benchmarks import TopicBenchmark
from helpers.evaluation.topics.experiments import score_wdhg
from helpers.evaluation.topics.scores import headline
from helpers.events.catalogue import shipped_model
from helpers.events.fitting import fit_model
from helpers.experiments import compare, finished, load_experiment, run_experiment
from helpers.experiments.runner import execute_notebook, run_grid
from helpers.gcn.training import train

ROOT = Path(__file__).parents[2]


@pytest.fixture
def root(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "notebooks/experiments", tmp_path / "notebooks/experiments")
    (tmp_path / "pipeline.yaml").touch()
    monkeypatch.chdir(tmp_path)
    return tmp_path


def computed(root, **settings):
    return [run["computed"] for run in run_grid("mine", settings, root).runs]


def shown(notebook):
    return json.dumps([cell.get("outputs") for cell in json.loads(notebook.read_bytes())["cells"]])


@pytest.mark.parametrize(
    "options", [{"detail": 2, "event_horizon": "2h"}, {"method": "paper", "min_points": 3, "story_horizon": "1d"}]
)
def test_a_run_is_the_detectors_result(root, options):
    experiment = run_grid("mine", {"size": 300, "seed": 1, "knowledge": "simulated", **options}, root)
    posts, knowledge, _ = simulate(300, seed=1)
    expected = EventDetector(knowledge=knowledge, seed=1, **options).detect(posts).posts
    written = pd.read_csv(experiment.folder / "1/posts.csv")
    assert written[["event", "story"]].values.tolist() == expected[["event", "story"]].values.tolist()
    known = posts["event"].notna()
    ami = adjusted_mutual_info_score(posts["event"][known], expected["event"][known])
    assert experiment.scores["event AMI"][1] == pytest.approx(ami)


def test_omega_and_the_score_reuse_the_slots_scores(root):
    runs = run_grid("mine", {"size": 4100, "slot": "10s,20s", "omega": "0.6,1", "score": "growth"}, root).runs
    both = ["slots' scores", "trends"]
    assert [run["computed"] for run in runs] == [both, ["trends"], both, ["trends"]]


def test_trends_are_the_detectors_and_score_as_in_the_benchmark(root):
    options = {"slot": "10s", "omega": 0.6, "score": "growth"}
    experiment = run_grid("mine", {"size": 4000, **options}, root)
    posts, _, truth = simulate_live(4000)
    expected = TrendDetector(method="paper", window="1min", **options).detect(posts)
    pd.testing.assert_frame_equal(experiment.trial().result.keywords, expected.keywords)
    scores = headline(score_wdhg(TopicBenchmark("live", posts, truth, common=1), [options]), ["stream"]).iloc[0]
    assert experiment.scores[scores.index].iloc[0].tolist() == scores.tolist() and scores.max() > 0


def test_only_what_depends_on_a_change_is_computed(root):
    everything = ["network", "events", "stories", "tables"]
    posts = simulate(200).posts.drop(columns=["event", "story"]).rename(columns={"text": "Was gesagt wurde"})
    posts.to_csv("a, b.csv")
    given = {"data": "a, b.csv", "text_column": "Was gesagt wurde"}
    assert computed(root, **given, story_threshold="0.1,0.3") == [everything, everything[2:]]
    assert computed(root, **given, event_threshold=0.4, seed="0,1") == [everything[1:], []]
    assert computed(root, **given, paths="K") == [everything[1:]]
    assert "event AMI" not in load_experiment("mine").scores and not (root / "output/experiments/mine/2").exists()
    posts[1:].to_csv("a, b.csv")
    assert computed(root, **given, paths="K") == [everything]
    assert {path.name for path in (root / "output").iterdir()} == {".cache", "experiments"}


def test_a_head_retrains_and_a_threshold_does_not(root):
    given = {"size": 300, "epochs": 1, "paths": "K+E"}
    runs = run_grid("mine", {**given, "head": "popularity,angle", "event_threshold": "0.3,0.5"}, root).runs
    assert ["model" in run["computed"] for run in runs] == [True, False, True, False]
    assert ["network" in run["computed"] for run in runs] == [True, False, False, False]
    first, third = (load_experiment("mine").trial(run) for run in (1, 3))
    assert first.model.event.weights != third.model.event.weights and set(first.model.event.weights) == {"K", "E"}
    assert set(first.training.value.posts["id"]).isdisjoint(first.data.value.posts["id"])


def test_the_head_shows_in_the_weights_and_the_epochs_reach_the_training(root, monkeypatch):
    monkeypatch.setattr("helpers.gcn.fit.train", spy := Mock(wraps=train))
    experiment = run_grid("mine", {"size": 150, "head": "popularity,angle", "epochs": 2}, root)
    assert len({experiment.trial(run).model.event.weights["K"] for run in (1, 2)}) == 2
    assert {call.args[2].epochs for call in spy.call_args_list} == {2}


def test_a_sample_of_a_file_keeps_each_posts_other_columns_and_vector(root):
    posts = simulate(150).posts
    posts.assign(tag="of " + posts["id"]).to_csv("a.csv", index=False)
    np.save("vectors.npy", vectors := np.random.default_rng(0).normal(size=(len(posts), 8)))
    (root / "stop.txt").write_text("video\n")
    options = {"encoder": "vectors.npy", "stop_words": "stop.txt", "language": "en"}
    experiment = run_grid("mine", {"data": "a.csv", "size": 100, **options}, root)
    found = experiment.trial().result.posts
    assert len(found) == 100 and (found["tag"] == "of " + found["id"]).all()
    kept = posts["id"].isin(found["id"])
    expected = EventDetector(**options | {"encoder": vectors[kept]}).fit_predict(posts[kept])
    assert found["event"].tolist() == expected.tolist()
    assert set(experiment.runs[0]["files"]) == {"data", "encoder", "stop_words"}
    with pytest.raises(InputError, match="train needs an encoder's name"):
        run_grid("mine", {"data": "a.csv", "train": "simulated", **options}, root)


def test_an_experiment_fits_what_fit_does(root):
    simulate(250, seed=2).posts.to_csv("labelled.csv", index=False)
    shipped_model("paper").save("shipped.json")
    given = {"data": "labelled.csv", "train": "labelled.csv", "model": "shipped.json", "epochs": 1, "seed": 1}
    trial = run_grid("mine", given, root).trial()
    expected = fit_model("labelled.csv", method="paper", epochs=1, seed=1)
    assert (trial.model.event, trial.model.story) == (expected.event, expected.story)
    assert trial.model.event != trial.start.event


@pytest.mark.parametrize("data", ["posts/a.csv", "posts"])
def test_a_run_is_not_shown_on_other_posts_than_it_was_scored_on(root, data):
    (root / "posts").mkdir()
    posts, file = simulate(120).posts, root / "posts/a.csv"
    posts.to_csv(file, index=False)
    scores = run_grid("mine", {"data": data}, root).scores
    for change in (lambda: posts[5:].to_csv(file, index=False), file.unlink):
        change()
        with pytest.raises(InputError, match=r"has changed or gone since the experiment mine read it.*mine.1"):
            load_experiment("mine").trial()
        pd.testing.assert_frame_equal(load_experiment("mine").scores, scores)
    posts.to_csv(file, index=False)
    assert load_experiment("mine").trial().scores()["event AMI"] == scores["event AMI"][1]


def test_a_record_of_0_1_0_opens_and_says_when_todays_code_finds_something_else(root):
    shutil.copytree(Path(__file__).with_name("written_by_0_1_0"), root, dirs_exist_ok=True)
    (root / "output/experiments/old").mkdir(parents=True)
    record = (root / "record.json").rename(root / "output/experiments/old/record.json")
    expected = pd.read_csv(root / "scores.csv", index_col="run")
    experiment = load_experiment("old")
    pd.testing.assert_frame_equal(experiment.scores, expected, check_like=True, check_dtype=False)
    assert compare("old").index.tolist() == [("old", 1), ("old", 2)]
    with warnings.catch_warnings(action="ignore"):
        assert [len(experiment.trial(run).result.posts) for run in (1, 2)] == expected["posts"].tolist()
    record.write_text(record.read_text().replace('"event AMI": ', '"event AMI": -'))
    with pytest.warns(UserWarning, match="the code has changed: this result's event AMI is"):
        load_experiment("old").trial()


def test_an_unreadable_file_stops_the_grid_at_once_and_the_last_results_stay(root, caplog):
    before = run_grid("mine", {"size": 100}, root).scores
    (root / "empty.csv").write_text("time,text\n")
    with caplog.at_level("INFO"), pytest.raises(InputError, match="holds no posts"):
        run_grid("mine", {"data": "simulated,empty.csv", "size": 100}, root)
    assert "Run 1" not in caplog.text
    with pytest.raises(InputError, match="paths=KKK"):  # without a knowledge base, no keyword has a synonym
        run_grid("mine", {"paths": "K,KKK", "size": 100}, root)
    with pytest.raises(InputError, match="would replace"):
        run_grid("mine", {"data": "output/experiments/mine/1/posts.csv"}, root)
    assert finished() == ["mine"]
    pd.testing.assert_frame_equal(load_experiment("mine").scores, before)


def test_the_notebooks_show_an_experiment_a_comparison_and_what_to_do_without_one(root):
    target = root / "comparison.ipynb"
    execute_notebook("compare", target, root)
    assert "No experiment has finished" in shown(target)
    experiment = run_experiment("cuts", size=200, event_threshold=[0.2, 0.3])
    assert "image/png" in shown(experiment.notebook) and f"{experiment.scores['event AMI'][2]:.3f}" in shown(
        experiment.notebook
    )
    run_grid("beat", {"size": 2000, "slot": "1min"}, root)
    execute_notebook("compare", target, root)
    assert shown(target).count("image/png") == 2 and "No experiment" not in shown(target)
    assert compare().index.tolist() == [("beat", 1), ("cuts", 1), ("cuts", 2)]
    assert compare("cuts").index.tolist() == [("cuts", 1), ("cuts", 2)]
    with pytest.raises(InputError, match="did you mean cuts"):
        compare(["cut"])
