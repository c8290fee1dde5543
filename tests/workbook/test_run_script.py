"""run.py's set-up, with pip stood in for."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def script(workbook, monkeypatch):
    for name in ("pyproject.toml", "constraints.txt"):
        (workbook.root / name).touch()
    (workbook.root / "src/helpers/workbook").mkdir(parents=True)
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


def steps(script, **options):
    script.calls.clear()
    script.set_up(**options)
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


def test_only_the_paper_profile_installs_its_extra_and_a_failure_there_spares_the_rest(script):
    assert "sentence-transformers" not in steps(script)
    script.failing = "sentence-transformers"
    with pytest.raises(SystemExit, match="extra failed"):
        script.set_up(paper=True)
    assert steps(script) == []
    script.failing = None
    assert steps(script, paper=True) == ["sentence-transformers"]
    assert steps(script, paper=True) == []


def test_a_copy_uses_the_installed_helpers_and_sets_up_only_without_them(script, monkeypatch):
    shutil.rmtree(script.ROOT / "src")
    assert script.choose_python(paper=True) == Path(sys.executable)
    installed = sys.executable
    monkeypatch.setattr(sys, "executable", "without/eventbook")
    (script.ROOT / "requirements.txt").touch()
    (script.ROOT / ".python").write_text(f"{installed}\n")
    assert script.choose_python(paper=True) == Path(installed) and not script.calls
    (script.ROOT / ".python").write_text("on/another/machine")
    assert script.choose_python(paper=False) == script.VENV_PYTHON
    assert script.calls == ["venv", "torch==2.13.0", "requirements.txt"]


def test_a_copy_sets_up_when_the_installed_helpers_lack_the_workbook_extra(script, monkeypatch):
    shutil.rmtree(script.ROOT / "src")
    monkeypatch.setattr(script, "WORKBOOK", ("eventbook", "not-installed"))
    (script.ROOT / "requirements.txt").touch()
    (script.ROOT / ".python").write_text(f"{sys.executable}\n")
    assert script.choose_python(paper=False) == script.VENV_PYTHON and script.calls[-1] == "requirements.txt"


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
    with pytest.raises(SystemExit, match=r"'papr' is neither a command nor a task\. Did you mean paper"):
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
    assert len(script.calls) == 6


def test_the_book_opens_in_the_browser_once_it_is_built(script, monkeypatch):
    monkeypatch.setattr("webbrowser.open", script.calls.append)
    with pytest.raises(SystemExit, match=r"`python run\.py paper` builds it"):
        script.main(["book", "paper"])
    (script.ROOT / "output/paper").mkdir(parents=True)
    (index := script.ROOT / "output/paper/index.html").touch()
    assert script.main(["book", "paper"]) == 0 and script.calls == [index.as_uri()]


def test_telemetry_is_off(script, monkeypatch):
    from ploomber_core.telemetry.telemetry import check_telemetry_enabled

    for name in ("PLOOMBER_STATS_ENABLED", "PLOOMBER_VERSION_CHECK_DISABLED"):
        monkeypatch.delenv(name)
    monkeypatch.setattr(os, "environ", script.environment(Path("python")))
    assert not check_telemetry_enabled() and os.environ["PLOOMBER_VERSION_CHECK_DISABLED"]
