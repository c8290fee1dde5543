from dataclasses import replace

import pandas as pd
import pytest

from helpers.evaluation.pairs import long
from helpers.gcn.training import Schedule

SCHEDULE = Schedule(epochs=5, steps=2, every=2)


def test_a_run_that_was_stopped_ends_as_an_unbroken_one(problem, tmp_path):
    unbroken = list(long.stages([problem], SCHEDULE, tmp_path / "unbroken"))
    assert [curves["epoch"].max() for curves in unbroken] == [2, 4, 5]
    list(long.stages([problem], replace(SCHEDULE, epochs=4), tmp_path / "stopped"))
    next((tmp_path / "stopped").iterdir()).unlink()  # one head is behind the other
    resumed = list(long.stages([problem], SCHEDULE, tmp_path / "stopped"))
    assert len(resumed) == 2
    pd.testing.assert_frame_equal(resumed[-1], unbroken[-1])


def test_the_command_writes_curves_that_name_their_settings(problem, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(long, "public_problem", lambda task: problem)
    monkeypatch.setattr(long, "SCHEDULE", SCHEDULE)
    long.main(["--widths", "8", "4", "--epochs", "2"])
    curves = pd.read_csv(long.CURVES)
    assert curves[["method", "epoch", "widths"]].to_numpy().tolist() == [["PP-GCN", 2, "8 4"], ["PA-GCN", 2, "8 4"]]
    with pytest.raises(SystemExit):
        long.main(["--widths", "8", "4", "--epochs", "1"])
    assert "it holds 2 epochs, more than the 1 asked for" in capsys.readouterr().err
