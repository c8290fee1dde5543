import pytest

from helpers.core.errors import InputError
from helpers.experiments.__main__ import read_words
from helpers.experiments.grid import expand
from helpers.experiments.runner import run_grid


def test_typed_words_and_python_values_give_the_same_grid():
    typed = expand(read_words(["event-threshold=0.2,", "0.30", "--seed=0,1", "event_horizon=48h"]))
    assert typed == expand({"event_threshold": [0.2, 0.3], "seed": range(2), "event_horizon": "2d"})
    assert len(typed) == 4


def test_a_setting_implies_its_task_and_method_and_multiplies_only_the_runs_that_have_it():
    assert expand({"omega": 0.6}) == [
        {"task": "trends", "data": "simulated", "method": "paper", "seed": 0, "omega": 0.6}
    ]
    runs = expand({"method": "default,paper", "min_points": "2,3"})
    assert [(run["method"], run.get("min_points")) for run in runs] == [("default", None), ("paper", 2), ("paper", 3)]
    assert [run.get("paths") for run in expand({"paths": "default,k + e"})] == [None, "K+E"]
    assert expand({"data": "trec", "head": "angle"})[0]["train"] == "trec-dev"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"treshold": 0.3}, "did you mean event_threshold or story_threshold"),
        ({"minPts": 2}, "did you mean min_points"),
        ({"data": "simulated,crisislx"}, "data=crisislx: no such file or folder; did you mean crisislex"),
        ({"data": "post.csv"}, "did you mean posts.csv"),
        ({"head": "popularity,angel"}, "did you mean angle"),
        ({"event_threshold": "0.2,1.5"}, "event_threshold=1.5: .* a number between 0.01 and 1"),
        ({"detail": "1,nan"}, "between 0.05 and 20"),
        ({"epochs": 2.5}, "whole number"),
        ({"entities": "rules,spacy:no_such_model"}, "needs spaCy"),
        ({"seed": "0,"}, "a value is missing"),
        ({"seed": []}, "a value is missing"),
        ({"seed": range(100), "size": range(100, 200)}, "10,000 runs"),
        ({"story_horizon": "7d,7"}, "write it like"),
        ({"paths": "K,KX"}, "not in the schema"),
        ({"paths": "K,K+K"}, "distinct meta-paths"),
        ({"paths": "K,KK"}, "paths=KK: method=default needs paths with a middle node"),
        ({"paths": "K+V", "method": "default,paper"}, "belongs to method=default"),
        ({"slot": "10s,7s", "window": "1min"}, "slot=7s window=1min: "),
        ({"slot": "10s", "detail": 2}, "detail would change nothing: it belongs to task=events"),
        ({"method": "default", "head": "angle"}, "belongs to method=paper"),
        ({"timezone": "Europe/Paris"}, "belongs to data=FILE"),
        ({"data": "simulated,weibo", "knowledge": "simulated"}, "simulated posts only"),
        ({"data": "posts.csv", "epochs": 3}, "add train=FILE"),
        ({"model": "posts.csv"}, "not a model"),
        ({"data": "."}, "would replace or join the input"),
    ],
)
def test_a_mistake_anywhere_in_a_grid_is_refused_before_anything_runs(settings, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "posts.csv").touch()
    with pytest.raises(InputError, match=message):
        run_grid("mine", settings, tmp_path)
    assert not (tmp_path / "output").exists()


@pytest.mark.parametrize("name", ["seed=1", "../quick", "", ".cache", "a b"])
def test_a_name_is_one_plain_folder(name, tmp_path):
    with pytest.raises(InputError, match="cannot name an experiment"):
        run_grid(name, {}, tmp_path)


@pytest.mark.parametrize(("words", "message"), [(["seed", "1"], "KEY=VALUE"), (["seed=1", "seed=2"], "seed=1,2")])
def test_malformed_words(words, message):
    with pytest.raises(InputError, match=message):
        read_words(words)
