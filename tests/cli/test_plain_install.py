"""The commands in a Python that can import only what `pip install eventbook` brings."""

import json
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from helpers.datasets import simulate

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PLAIN_PYTHON = """
import json, shlex, sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

hidden, commands = json.load(sys.stdin)
sys.modules.update(dict.fromkeys(set(hidden) - set(sys.modules)))  # importing one of these now fails

from helpers.cli import main

outcomes = {}
for command in commands:
    with redirect_stdout(said := StringIO()), redirect_stderr(said):
        outcomes[command] = main(shlex.split(command)), said.getvalue()
try:
    import helpers.report.plots
except ImportError as error:
    outcomes["plots"] = 1, str(error)
print(json.dumps(outcomes))
"""
WORKING = [
    "fit posts.csv --out model.json",
    "detect posts.csv --model model.json --out default",
    "detect posts.csv --method paper --out paper",
    "sample default --out sheet.csv --size 20",
    "trends posts.csv --out trends",
    "trends posts.csv --method paper --out graphs",
    "stream posts.csv --store store --slice 7d",
    "export --store store --out export",
    "search --store store the",
    "forget --store store --id sim0-001",
]
NEEDING = {
    "fit posts.csv --method paper --out paper.json": "workbook",
    "init copy": "workbook",
    "detect posts.csv --scheduler nowhere --out spread": "dask",
}


def plain_distributions():
    """The installed distributions that eventbook's plain dependencies bring, by name."""
    found, wanted = {}, [(Requirement(line), "") for line in PROJECT["dependencies"]]
    while wanted:
        requirement, within = wanted.pop()
        name = canonicalize_name(requirement.name)
        if requirement.marker and not requirement.marker.evaluate({"extra": within}):
            continue
        if name not in found or requirement.extras:
            found[name] = metadata.distribution(name)
            extras = ("", *requirement.extras)
            wanted += [(Requirement(line), extra) for line in found[name].requires or () for extra in extras]
    return found


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder, plain = tmp_path_factory.mktemp("plain"), {"eventbook", *plain_distributions()}
    simulate(200).posts.to_csv(folder / "posts.csv", index=False)
    owners = metadata.packages_distributions()
    hidden = [module for module, names in owners.items() if not plain & set(map(canonicalize_name, names))]
    assert {"torch", "IPython", "ploomber"} <= set(hidden)
    given = json.dumps([hidden, [*WORKING, *NEEDING]])
    done = subprocess.run([sys.executable, "-c", PLAIN_PYTHON], input=given, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_the_commands_need_no_extra(outcomes):
    assert {command: outcomes[command][1] for command in WORKING if outcomes[command][0]} == {}


def test_a_command_that_needs_an_extra_names_it(outcomes):
    for command, extra in (NEEDING | {"plots": "plots"}).items():
        assert f'pip install "eventbook[{extra}]"' in outcomes[command][1], command


def test_the_plain_install_is_small():
    files = [Path(file.locate()) for package in plain_distributions().values() for file in package.files or ()]
    assert sum(file.stat().st_size for file in files if file.is_file()) < 1.2e9
