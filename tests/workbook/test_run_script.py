"""run.py's set-up, with pip stood in for, and its JupyterLab for real."""

import importlib.util
import json
import os
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path

import pytest


@pytest.fixture
def script(workbook, monkeypatch):
    for name in ("pyproject.toml", "constraints.txt"):
        (workbook.root / name).touch()
    spec = importlib.util.spec_from_file_location("script", workbook.root / "run.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.calls, module.failing = [], None

    def call(command, **options):
        module.calls.append("venv" if "venv" in command else command[-1])
        module.VENV_PYTHON.parent.mkdir(exist_ok=True)
        module.VENV_PYTHON.touch()
        return int(module.failing in command)

    monkeypatch.setattr(subprocess, "call", call)
    return module


def steps(script):
    script.calls.clear()
    script.set_up()
    return script.calls


def test_set_up_runs_once_and_again_in_place_after_a_change(script):
    assert steps(script) == ["venv", "torch==2.13.0", ".[test]"]
    assert steps(script) == []
    mine = script.VENV_PYTHON.with_name("mine")
    mine.touch()
    (script.ROOT / "pyproject.toml").write_text("changed")
    script.failing = ".[test]"
    with pytest.raises(SystemExit, match="failed"):
        script.set_up()
    script.failing = None
    assert steps(script) == ["torch==2.13.0", ".[test]"]
    assert mine.exists()


def test_an_unfinished_set_up_starts_anew(script):
    script.failing = ".[test]"
    with pytest.raises(SystemExit):
        script.set_up()
    half = script.VENV_PYTHON.with_name("half-installed")
    half.touch()
    script.failing = None
    assert steps(script) == ["venv", "torch==2.13.0", ".[test]"]
    assert not half.exists()


def test_mistakes_are_named_before_any_set_up(script, monkeypatch):
    with pytest.raises(SystemExit, match="'papr' is neither a command nor a task"):
        script.main(["papr"])
    monkeypatch.setattr(script, "SUPPORTED", ())
    with pytest.raises(SystemExit, match=f"needs Python 3.11, 3.12 or 3.13, and this is {sys.version.split()[0]}"):
        script.set_up()
    assert not script.VENV.exists()


def test_only_a_conda_environment_with_eventbook_is_used(script, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    (tmp_path / "conda-meta").mkdir()
    assert not script.in_conda_environment()
    (tmp_path / "lib/python3.11/site-packages/eventbook-0.1.0.dist-info").mkdir(parents=True)
    assert script.in_conda_environment()


def test_one_failed_check_fails_the_test_command_but_all_run(script):
    script.VENV.mkdir()
    script.failing = "mypy"
    assert script.test(Path("python"), []) == 1
    assert len(script.calls) == 4


def test_telemetry_is_off(script, monkeypatch):
    from ploomber_core.telemetry.telemetry import check_telemetry_enabled

    for name in ("PLOOMBER_STATS_ENABLED", "PLOOMBER_VERSION_CHECK_DISABLED"):
        monkeypatch.delenv(name)
    monkeypatch.setattr(os, "environ", script.environment(Path("python")))
    assert not check_telemetry_enabled() and os.environ["PLOOMBER_VERSION_CHECK_DISABLED"]


def test_lab_serves_a_notebook_as_it_is_without_ploombers_extensions(workbook):
    workbook.add("10_a")
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--IdentityProvider.token=t"]
    code = f"import run, sys; run.lab(run.Path(sys.executable), {options})"
    env = os.environ | {"JUPYTER_RUNTIME_DIR": str(workbook.root / "runtime")}
    with Path("log").open("w") as log, subprocess.Popen([sys.executable, "-c", code], env=env, stderr=log) as server:
        try:
            deadline = time.monotonic() + 240
            while "is running at" not in Path("log").read_text():
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            port = json.loads(next(Path("runtime").glob("jpserver-*.json")).read_text())["port"]

            def get(path):
                connection = HTTPConnection("127.0.0.1", port, timeout=120)
                connection.request("GET", path, headers={"Authorization": "token t"})
                with connection.getresponse() as response:
                    assert response.status == 200
                    return response.read().decode()

            assert len(json.loads(get("/api/contents/notebooks/10_a.ipynb"))["content"]["cells"]) == 3
            assert '"ploomber-extension"' in get("/lab").partition('"disabledExtensions"')[2].partition("]")[0]
        finally:
            server.kill()
    assert "ploomber_extension | extension was successfully loaded" not in Path("log").read_text()
