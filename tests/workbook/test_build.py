"""Each way in which Ploomber alone keeps a stale result, on real kernels."""

import json
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from ploomber.exceptions import DAGBuildError, DAGRenderError
from ploomber.spec import DAGSpec

from helpers.core.errors import InputError
from helpers.workbook import Task
from helpers.workbook.build import build
from helpers.workbook.code import Package
from helpers.workbook.run import Run

COMMAND = [sys.executable, "-m", "helpers.workbook.build", "quick"]
WAIT_FOR_GO = """
import os, time
(folder / "n").write_text("half")
Path("pid.part").write_text(str(os.getpid()))
Path("pid.part").rename("pid")
for _ in range(3000):
    if Path("go").exists():
        break
    time.sleep(0.1)
(folder / "n").write_text("whole")
"""


def dag(**env):
    return DAGSpec("pipeline.yaml", env=env).to_dag()


def wait_until(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_only_what_an_edit_reaches_is_rerun(workbook, toy, monkeypatch):
    package = toy({"used.py": "N = 1", "unused.py": ""})
    monkeypatch.setattr("helpers.workbook.run.Package", lambda: Package(package))
    monkeypatch.setenv("PYTHONPATH", str(package.parent))
    (workbook.root / "input.txt").write_text("10")
    workbook.add("10_code", "from toy.used import N\n(folder / 'n').write_text(str(N))")
    copy = "(folder / 'n').write_text(Path(resources_['n']).read_text())"
    workbook.add("11_input", copy, resources_={"n": "input.txt"})
    total = "sum(int(Path(path).with_name('n').read_text()) for path in upstream['1*'].values())"
    workbook.add("20_sum", f"(folder / 'n').write_text(str({total}))", upstream=["1*"])

    def rebuild(*names):
        assert build("quick", names) == 0
        return workbook.ran(), workbook.read("20_sum/n")

    assert rebuild() == (["10_code", "11_input", "20_sum"], "11")
    toy({"used.py": "N = 1  # a comment", "unused.py": "M = 5"})
    assert rebuild() == ([], "11")

    toy({"used.py": "N = 2"})
    assert rebuild("10") == (["10_code"], "11")
    assert list(Run("quick").stale()) == ["20_sum"]
    (workbook.root / "input.txt").write_text("30")
    assert rebuild("20_sum") == (["11_input", "20_sum"], "32")

    del workbook.tasks["11_input"]  # the set that a task collects shrinks
    workbook.save()
    assert rebuild() == (["20_sum"], "2")


def test_a_failed_override_a_changed_result_and_a_run_by_hand_are_not_current(workbook):
    workbook.add(
        "10_a", "(folder / 'n').write_text(f'half {seed}')\nassert seed != 1\n(folder / 'n').write_text('whole')"
    )
    result = workbook.root / "output/quick/10_a/n"

    def fail():
        with pytest.raises(DAGBuildError):
            dag(seed=1).build()
        assert result.read_text() == "half 1"

    def by_hand():
        (Task("10_a", "quick").folder / "n").write_text("whole")

    assert build("quick") == 0
    for spoil in (fail, result.unlink, by_hand):
        assert dag().status()["Outdated?"] == [False]
        spoil()
        assert dag().status()["Outdated?"] != [False]
        workbook.ran()
        assert build("quick") == 0
        assert (workbook.ran(), result.read_text()) == (["10_a"], "whole")
    assert dag(seed=2).status()["Outdated?"] != [False]


def test_a_killed_build_ends_its_kernel_and_is_redone(workbook):
    workbook.add("10_a", WAIT_FOR_GO)
    go, pid = workbook.root / "go", workbook.root / "pid"
    go.touch()
    assert build("quick") == 0
    go.unlink()
    pid.unlink()
    with subprocess.Popen([Path(sys.executable).with_name("ploomber"), "build", "--env--seed", "1"]) as process:
        try:
            wait_until(lambda: pid.exists() or process.poll() is not None)
            kernel = psutil.Process(int(pid.read_text()))
        finally:
            process.kill()
    wait_until(lambda: not kernel.is_running() or kernel.status() == psutil.STATUS_ZOMBIE)
    assert workbook.read("10_a/n") == "half"
    go.touch()
    assert build("quick") == 0
    assert workbook.read("10_a/n") == "whole"


def test_a_second_build_waits_and_a_run_by_hand_is_refused(workbook):
    workbook.add("10_a", WAIT_FOR_GO)
    with subprocess.Popen(COMMAND) as first, subprocess.Popen(COMMAND, stdout=subprocess.PIPE, text=True) as second:
        try:
            said = second.stdout.readline()
            wait_until((workbook.root / "pid").exists)
            with pytest.raises(InputError, match="is building 10_a now"):
                Task("10_a", "quick")
        finally:
            (workbook.root / "go").touch()
        said += second.stdout.read()
    assert (first.returncode, second.returncode, workbook.ran()) == (0, 0, ["10_a"])
    assert "Waiting for another build" in said or "1 of 1 tasks" in said


def test_tasks_run_side_by_side_unless_one_asks_to_be_alone(workbook, monkeypatch):
    monkeypatch.setattr("helpers.workbook.build.JOBS", 2)
    monkeypatch.setattr("helpers.workbook.build.CORES", 2)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    note = "import os\n(folder / 'threads').write_text(os.environ['OMP_NUM_THREADS'])\n"
    meet = (
        "import time\nfor _ in range(1200):\n"
        "    if len(open('ran.txt').readlines()) > 1: break\n    time.sleep(.1)\nelse: 1 / 0"
    )
    workbook.add("10_a", note + meet)
    workbook.add("11_timed", note + "assert len(list(folder.parent.glob('*/record.json'))) == 2", alone=True)
    workbook.add("12_b", note + meet)
    assert build("quick") == 0
    assert [workbook.read(f"{name}/threads") for name in workbook.tasks] == ["1", "2", "1"]


def test_an_edit_during_the_build_is_noticed_and_the_users_own_kernel_is_not_used(workbook, monkeypatch, capsys):
    spec = workbook.root / "user/kernels/python3/kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(json.dumps({"argv": ["no-such-python"], "language": "python", "display_name": "Mine"}))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(workbook.root / "user"))
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "0")
    monkeypatch.delenv("JUPYTER_PATH")
    (workbook.root / "input.txt").write_text("before")
    code = "import sys\n(folder / 'prefix').write_text(sys.prefix)\nPath('input.txt').write_text('after')"
    workbook.add("10_a", code, resources_={"n": "input.txt"})
    assert build("quick") == 1
    assert workbook.read("10_a/prefix") == sys.prefix
    assert "Out of date: 10_a" in capsys.readouterr().out
    (workbook.root / "input.txt").write_text("before")
    assert "10_a" in Run("quick").stale()


def test_mistakes_are_refused_before_anything_runs(workbook):
    workbook.add("10_a")
    with pytest.raises(InputError, match=r"no task '12'; pipeline\.yaml has 10_a"):
        build("quick", ["12"])
    entry = workbook.tasks["10_a"]
    for mistake in ({"product": entry["product"].replace("10_a", "10_b")}, {"name": "x", "grid": {"k": [1, 2]}}):
        workbook.tasks["10_a"] = entry | mistake
        workbook.save()
        with pytest.raises(DAGRenderError, match="each notebook is one task"):
            build("quick")
    assert workbook.ran() == []


def test_ploomber_plots_without_the_network(workbook):
    workbook.add("10_a")
    workbook.add("11_b", upstream=["10_a"])
    dag().plot("dag.png")
    assert (workbook.root / "dag.png").read_bytes().startswith(b"\x89PNG")
