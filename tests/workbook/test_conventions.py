"""The rules that the real workbook keeps."""

import re
from pathlib import Path

import nbformat
import pytest
from ploomber.spec import DAGSpec

from helpers.workbook.run import REPORT, Run

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(ROOT.glob("notebooks/[0-9]*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_pipeline_notebook(path):
    run, cells = Run("quick", ROOT), nbformat.read(path, 4).cells
    assert path.stem in run.entries, "add it to pipeline.yaml"
    assert cells[0].source.startswith("# ")
    assert not any(cell.get("outputs") or "injected-parameters" in cell.metadata.get("tags", ()) for cell in cells)
    defaults = run.defaults(path.stem)
    assert (defaults["profile"], defaults["seed"]) == ("quick", 0) and "upstream" in defaults
    assert any(re.search(rf'Task\(\s*"{path.stem}",\s*profile,\s*upstream', cell.source) for cell in cells)


def test_the_report_reads_every_task():
    dag = DAGSpec(ROOT / "pipeline.yaml").to_dag()
    assert set(dag[REPORT].upstream) == set(dag) - {REPORT}


def test_only_notebooks_and_experiments_import_the_workbook_and_only_its_build_imports_ploomber():
    package = ROOT / "src/helpers"
    for path in package.rglob("*.py"):
        imports = re.findall(r"(?m)^\s*(?:from|import) .*", path.read_text(encoding="utf-8"))
        name = path.relative_to(package).as_posix()
        assert name.startswith(("workbook/", "experiments/")) or not any(
            "helpers.workbook" in line for line in imports
        ), name
        assert name == "workbook/build.py" or not any("ploomber" in line for line in imports), name


# Lowest first. A package may import only those on an earlier line.
LAYERS = """
    core
    posts text
    hin heartbeat
    similarity datasets
    events
    gcn stream
    report baselines
    evaluation workbook
    experiments cli
"""


def test_every_module_lies_in_a_layer():
    package = ROOT / "src/helpers"
    assert {path.relative_to(package).parts[0] for path in package.rglob("*.py")} == {
        *LAYERS.split(),
        "__init__.py",
        "__main__.py",
    }


def test_imports_point_one_way_except_where_a_result_shows_itself_or_a_method_is_fitted():
    layer = {name: level for level, line in enumerate(LAYERS.splitlines()) for name in line.split()}
    package = ROOT / "src/helpers"
    for path in package.glob("*/**/*.py"):
        home = path.relative_to(package).parts[0]
        for indent, used in re.findall(r"(?m)^( *)from helpers\.(\w+)", path.read_text(encoding="utf-8")):
            shows_itself = indent and used == "report" and path.name in ("result.py", "explanation.py", "sheet.py")
            is_fitted = indent and used == "gcn" and path.match("events/paper/method.py")
            assert used == home or layer[used] < layer[home] or shows_itself or is_fitted, f"{path} imports {used}"


def test_constraints_are_plain_pins():
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", line) for line in (ROOT / "constraints.txt").read_text().splitlines())


def test_editing_a_baseline_or_a_score_reruns_no_detection():
    reached = Run("quick", ROOT).package.reach("from helpers import EventDetector, TrendDetector")
    assert "events/default/linkage.py" in reached
    assert not [path for path in reached if path.startswith(("baselines/", "evaluation/", "experiments/"))]
