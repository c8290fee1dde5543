import numpy as np
import pytest

from helpers.core.errors import InputError
from helpers.evaluation.pairs.ablation import ABLATIONS
from helpers.evaluation.pairs.comparison import compare
from helpers.evaluation.pairs.matching import REFERENCES, summarise
from helpers.gcn.methods import Fitted, Method
from helpers.gcn.problem import DEVELOPMENT, TEST, Problem

PROBLEM = Problem("event", None, None, [], np.arange(100) % 5, np.repeat([0, 1, 2], [60, 20, 20]))


def right_on_one_part(problem, part, seed):
    return Fitted(lambda a, b: (problem.labels[a] == problem.labels[b]) & (problem.part[a] == part))


def test_settings_are_chosen_on_the_development_part():
    scores = compare([Method("mine", right_on_one_part, [TEST, DEVELOPMENT])], [PROBLEM], [0, 1]).scores
    assert scores[["seed", "setting", "development", "accuracy"]].to_numpy().tolist() == [
        [0, 1, 1, 0.5],
        [1, 1, 1, 0.5],
    ]


def test_no_method_gets_more_settings():
    with pytest.raises(InputError, match="greedy has 3 settings"):
        compare([Method("greedy", right_on_one_part, [0, 1, 2])], [PROBLEM], [0])


def test_the_table_has_the_papers_figures_beside_ours():
    methods = [Method("SVM", right_on_one_part, [TEST]), REFERENCES[-1]]
    table = summarise(compare(methods, [PROBLEM], [0, 1]).scores).loc["event"]
    assert table.loc["SVM", ["accuracy", "paper's accuracy", "paper's F1"]].tolist() == [1, 0.6477, 0.6368]
    assert table.loc["all singletons", ["accuracy", "F1"]].tolist() == [0.5, 0]


def test_the_folds_of_a_run_average_to_its_score():
    def by_lot(problem, setting, seed):
        return Fitted(lambda a, b: (problem.labels[a] == problem.labels[b]) ^ ((a + b + seed) % 3 == 0))

    results = compare([Method("mine", by_lot)], [PROBLEM], [0, 1])
    runs = results.folds.groupby("seed")["accuracy"]
    assert runs.mean().tolist() == pytest.approx(results.scores["accuracy"].tolist())
    assert runs.size().tolist() == [5, 5] and runs.std().min() > 0


def test_ablations_drop_the_paths_that_they_name():
    dropped = {name: set(ABLATIONS["all paths"]) - set(paths) for name, paths in ABLATIONS.items()}
    assert dropped["no users"] == {"U", "UU", "UUU"}
    assert dropped["no synonyms"] == {"KK", "KKK", "EKKE", "TKKT"}
    assert len(dropped["no knowledge-base relation"]) == 9
