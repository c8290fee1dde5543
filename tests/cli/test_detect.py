import os
import subprocess
import sys

import pandas as pd
import pytest

from helpers import EventDetector
from helpers.cli import main
from helpers.datasets import simulate
from helpers.events.catalogue import load_model
from helpers.events.result import FILES

SIMULATION = simulate(400)


@pytest.fixture
def posts(tmp_path):
    SIMULATION.posts.to_csv(tmp_path / "posts.csv", index=False)
    return str(tmp_path / "posts.csv")


def test_help_loads_no_numerical_library():
    code = "import sys, helpers.cli; sys.exit(bool({'numpy', 'pandas', 'numba', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_detect_writes_every_file_with_the_python_result_and_the_same_bytes_twice(posts, tmp_path):
    for out in ("a", "b"):
        assert main(["detect", posts, "--out", str(tmp_path / out)]) == 0
    assert all((tmp_path / "a" / name).read_bytes() == (tmp_path / "b" / name).read_bytes() for name in FILES)
    written = pd.read_csv(tmp_path / "a" / "posts.csv", dtype={"id": str})
    assert written.columns[:8].tolist() == ["id", "time", "text", "event", "story", "user", "file", "row"]
    assert written["id"].tolist() == SIMULATION.posts["id"].tolist()
    assert written["event"].tolist() == EventDetector().fit_predict(SIMULATION.posts).tolist()
    columns = pd.read_csv(tmp_path / "a" / "events.csv").columns[:7].tolist()
    assert columns == ["event", "story", "start", "peak", "end", "posts", "keywords"]


@pytest.mark.parametrize("method", [["--method", "default"], ["--method", "paper", "--epochs", "1"]])
def test_fit_then_detect_with_a_users_knowledge_base(method, posts, tmp_path, capsys):
    model, base, out = (str(tmp_path / name) for name in ("model.json", "base", "out"))
    SIMULATION.knowledge.write(base)
    assert main(["fit", posts, "--out", model, "--knowledge", base, *method]) == 0
    assert (load_model(model).name, load_model(model).knowledge) == (method[1], "base")
    assert main(["detect", posts, "--out", out, "--model", model]) == 1
    assert "name it with --knowledge" in capsys.readouterr().err
    assert main(["detect", posts, "--out", out, "--model", model, "--knowledge", base]) == 0


def test_faults_take_one_line_and_write_nothing(posts, tmp_path, capsys):
    out = str(tmp_path / "out")
    for arguments, cause in [
        (["detect", posts, "--out", str(tmp_path)], "would be overwritten"),
        (["detect", str(tmp_path / "absent.csv"), "--out", out], "absent.csv"),
        (["detect", posts, "--out", out, "--model", posts], "not a model"),
        (["fit", posts, "--out", posts], "would be overwritten"),
    ]:
        assert main(arguments) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert cause in line
    assert [path.name for path in tmp_path.iterdir()] == ["posts.csv"]


def test_the_process_ends_with_all_that_it_printed_and_its_status(tmp_path):
    (tmp_path / "posts.csv").write_text("time,text\n2024-05-01 12:00,Dam breaks\n")
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    for name, status, printed in [("posts.csv", 0, "report.html"), ("absent.csv", 1, "absent.csv")]:
        command = [sys.executable, "-m", "helpers", "detect", name, "--out", "out"]
        done = subprocess.run(command, cwd=tmp_path, env=buffered, capture_output=True, text=True)
        assert done.returncode == status and printed in (done.stderr if status else done.stdout)
