"""Set up, build, test or open the workbook.

  python run.py [TASK...]         build the quick profile: simulated data, no download
  python run.py paper [TASK...]   build on the public corpora, and rewrite figures/
  python run.py long [OPTION...]  train both heads for the paper's 7,000 epochs; it goes on where it was stopped
  python run.py test [OPTION...]  lint, types and tests; the options go to pytest
  python run.py lab [OPTION...]   JupyterLab, on the start page; the options go to it
  python run.py book [paper]      open the built report in your browser

  python run.py experiment NAME KEY=VALUE...   change any setting; KEY=a,b runs both. Alone, it lists the keys
  python run.py compare [NAME...]              finished experiments side by side

A TASK is a notebook's name or number, or a pattern such as '1*'. It is built with the tasks that it reads.
"""

from __future__ import annotations  # an old Python must get as far as the message about its version

import hashlib
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import webbrowser
from contextlib import closing
from difflib import get_close_matches
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
VENV_PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP, EXTRA, UNFINISHED, LOCK = (VENV / f"eventbook.{name}" for name in ("stamp", "extra", "unfinished", "lock"))
COMMANDS = ("quick", "paper", "long", "test", "lab", "book", "experiment", "compare")
SUPPORTED = ((3, 11), (3, 12), (3, 13))
START = "notebooks/README.md"
TORCH = "torch==2.13.0"
WORKBOOK = ("eventbook", "jupyterlab", "ploomber", "torch-geometric")  # the mark of an install with the workbook extra
PIP = [str(VENV_PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "-q", "-c", "constraints.txt"]


def in_checkout() -> bool:
    """Whether the helpers' source is here. A copy from `eventbook init` uses the installed package instead."""
    return (ROOT / "src" / "helpers" / "workbook").is_dir()


def choose_python(*, paper: bool) -> Path:
    """The Python that has the helpers with their workbook extra. Nothing is ever installed outside .venv."""
    if in_checkout():
        return Path(sys.executable) if in_conda_environment() else set_up(paper=paper)
    if Path(sys.prefix) != VENV and has_workbook(Path(sys.executable)):
        return Path(sys.executable)
    named = ROOT / ".python"
    if named.is_file() and has_workbook(python := Path(named.read_text(encoding="utf-8").strip())):
        return python
    return set_up(paper=paper)


def has_workbook(python: Path) -> bool:
    """Whether this Python has eventbook, and more of it than the plain install."""
    probe = f"from importlib.metadata import version; list(map(version, {WORKBOOK}))"
    return python.is_file() and subprocess.run([python, "-c", probe], capture_output=True).returncode == 0


def in_conda_environment() -> bool:
    """Whether this Python is that of an environment made from environment.yml."""
    prefix = Path(sys.prefix)
    installed = (any(prefix.glob(f"{lib}/site-packages/eventbook-*.dist-info")) for lib in ("lib/python*", "Lib"))
    return (prefix / "conda-meta").is_dir() and any(installed)


def set_up(*, paper: bool = False) -> Path:
    """The Python of .venv, installed or brought up to date if need be. One peer of the paper profile needs an extra."""
    project = "pyproject.toml" if in_checkout() else "requirements.txt"
    wanted = b"".join((ROOT / name).read_bytes() for name in (project, "constraints.txt"))
    stamp = hashlib.sha256(bytes(ROOT) + wanted).hexdigest()

    def ready(part: Path) -> bool:
        return VENV_PYTHON.exists() and part.exists() and part.read_text() == stamp

    if ready(STAMP) and (ready(EXTRA) or not paper):
        return VENV_PYTHON
    if sys.version_info[:2] not in SUPPORTED:
        version = sys.version.split()[0]
        sys.exit(f"run.py: eventbook needs Python 3.11, 3.12 or 3.13, and this is {version}. Try `python3.12 run.py`.")
    VENV.mkdir(exist_ok=True)
    # One set-up at a time. SQLite's is the standard library's only file lock that works on every system.
    with closing(sqlite3.connect(LOCK, timeout=7200)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if not ready(STAMP):
            install()
            STAMP.write_text(stamp)
        if paper and not ready(EXTRA):
            step("Installing the paper profile's extra", [*PIP, "sentence-transformers"])
            EXTRA.write_text(stamp)
    return VENV_PYTHON


def install() -> None:
    """Update .venv in place. Start it anew only if it has no Python or its first set-up did not finish."""
    STAMP.unlink(missing_ok=True)
    EXTRA.unlink(missing_ok=True)
    if UNFINISHED.exists() or not VENV_PYTHON.exists():
        print("Setting up .venv, which takes a few minutes. For a smaller PyTorch, see docs/workbook.md.", flush=True)
        UNFINISHED.touch()
        for folder in VENV.iterdir():
            if folder.is_dir() and not folder.is_symlink():
                shutil.rmtree(folder)
        step("Creating the environment", [sys.executable, "-m", "venv", str(VENV)])
    step("Installing PyTorch", [*PIP, TORCH])
    step("Installing the other packages", [*PIP, *(["-e", ".[test]"] if in_checkout() else ["-r", "requirements.txt"])])
    UNFINISHED.unlink(missing_ok=True)


def step(what: str, command: list[str]) -> None:
    print(what, flush=True)
    if subprocess.call(command, cwd=ROOT):
        sys.exit(f"run.py: {what.lower()} failed, for the reason above. The same command tries again.")


def environment(python: Path) -> dict[str, str]:
    prefix = python.parents[1] if python.parent.name in ("bin", "Scripts") else python.parent
    return {
        **os.environ,
        "PATH": os.pathsep.join([str(python.parent), os.environ.get("PATH", "")]),
        # A conda environment may have been made from another checkout.
        **({"PYTHONPATH": str(ROOT / "src")} if in_checkout() else {}),
        "JUPYTER_PATH": str(prefix / "share" / "jupyter"),  # this Python's kernel, not one of the user's own
        "PLOOMBER_STATS_ENABLED": "false",
        "PLOOMBER_VERSION_CHECK_DISABLED": "1",
    }


def test(python: Path, options: list[str]) -> int:
    """Run every check, also after one has failed."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    checks = [
        ["ruff", "check", "."],
        ["ruff", "format", "--check", "."],
        ["oxlint", "--deny-warnings", "src/helpers/report"],
        ["oxfmt", "--check", "src/helpers/report/**/*.js"],
        ["mypy"],
        [
            "pytest",
            "-q",
            f"-n{min(cores, 8)}",
            "--dist=worksteal",
            "--doctest-modules",
            "-otestpaths=tests src",
            *options,
        ],
    ]
    env = {**environment(python), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    failed = []
    for check in checks:
        print("$", *check, flush=True)
        if check[0] in ("oxlint", "oxfmt"):  # programs, not modules
            command = [shutil.which(check[0], path=env["PATH"]) or check[0], *check[1:]]
        else:
            command = [str(python), "-m", *check]
        if subprocess.call(command, cwd=ROOT, env=env):
            failed.append(" ".join(check[:2]))
    if failed:
        print("Failed:", ", ".join(failed))
    return 1 if failed else 0


def lab(python: Path, options: list[str]) -> int:
    """JupyterLab on the start page, and without Ploomber's extensions.

    One of those uploads notebooks to a cloud service. The other injects a cell that overrides the reader's parameters.
    """
    folder = ROOT / "output" / ".jupyter"
    off = {"ploomber": False, "ploomber_extension": False}
    settings = {
        "jupyter_lab_config.json": {
            "LabApp": {"default_url": f"/lab/tree/{START}" if (ROOT / START).exists() else "/lab"}
        },
        "labconfig/default_setting_overrides.json": {
            "@jupyterlab/docmanager-extension:plugin": {"defaultViewers": {"markdown": "Markdown Preview"}}
        },
        "jupyter_server_config.json": {"ServerApp": {"jpserver_extensions": off}},
        "jupyter_notebook_config.json": {"NotebookApp": {"nbserver_extensions": off}},
        "labconfig/page_config.json": {"disabledExtensions": {"ploomber-extension": True}},
    }
    for name, content in settings.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    return hand_over(python, ["jupyterlab", *options], JUPYTER_CONFIG_PATH=str(folder))


def book(options: list[str]) -> int:
    profile = "paper" if "paper" in options else "quick"
    index = ROOT / "output" / profile / "index.html"
    if not index.is_file():
        sys.exit(f"run.py: there is no report of the {profile} profile yet. `python run.py {profile}` builds it.")
    print(f"Report: {index}")
    webbrowser.open(index.as_uri())
    return 0


def hand_over(python: Path, module: list[str], **variables: str) -> int:
    """Become the command where the system allows, so that killing this process kills the command."""
    command, env = [str(python), "-m", *module], {**environment(python), **variables}
    os.chdir(ROOT)
    sys.stdout.flush()
    if os.name == "posix":
        os.execve(python, command, env)
    return subprocess.call(command, env=env)


def main(words: list[str]) -> int:
    command, rest = (words[0], words[1:]) if words and words[0] in COMMANDS else ("quick", words)
    if command in ("quick", "paper"):
        if {"-h", "--help", "help"} & set(rest):
            print(__doc__)
            return 0
        for word in rest:  # before minutes of set-up
            if not (Path(word).stem[:1].isdigit() or "*" in word):
                hint = "".join(f" Did you mean {close}?" for close in get_close_matches(word, COMMANDS, n=1))
                sys.exit(f"run.py: {word!r} is neither a command nor a task.{hint}\n\n{__doc__}")
    if command == "book":
        return book(rest)
    if command == "test" and not in_checkout():
        sys.exit("run.py: the tests are in eventbook's repository, and this is a copy of the workbook alone.")
    python = choose_python(paper=command == "paper")
    if command == "test":
        return test(python, rest)
    if command == "lab":
        return lab(python, rest)
    if command == "long":
        return hand_over(python, ["helpers.evaluation.pairs.long", *rest])
    if command in ("experiment", "compare"):
        return hand_over(python, ["helpers.experiments", str(Path.cwd()), command, *rest])
    return hand_over(python, ["helpers.workbook.build", command, *rest])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
