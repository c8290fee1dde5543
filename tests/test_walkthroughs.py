"""Each walkthrough runs in a kernel, with its sliders at both ends and then its exercises' solutions."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

FOLDER = Path(__file__).parents[1] / "notebooks/walkthroughs"
each = pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)

# The real `interact` shows an error in its widget and goes on, so no test would see it.
STRICT_SLIDERS = """
import ipywidgets

def interact(function, **sliders):
    for name, slider in sliders.items():
        values = getattr(slider, "options", None) or (slider.min, slider.max)
        for value in (values[0], values[-1]):
            display(function(**{other: sliders[other].value for other in sliders} | {name: value}))

ipywidgets.interact = interact
"""


def solutions(notebook):
    folded = [cell.source for cell in notebook.cells if "<details>" in cell.source]
    return [re.search(r"(?s)```python\n(.*?)```", source)[1] for source in folded]


def test_the_index_lists_all_seven():
    listed = re.findall(r"\((\w+\.ipynb)\)", (FOLDER / "README.md").read_text(encoding="utf-8"))
    assert listed == sorted(path.name for path in FOLDER.glob("*.ipynb")) and len(listed) == 7


@each
def test_it_runs_with_its_sliders_and_solutions(path, tmp_path):
    notebook = nbformat.read(path, 4)
    answers = solutions(notebook)
    assert answers and all("assert" in answer for answer in answers)
    notebook.cells = [new_code_cell(STRICT_SLIDERS), *notebook.cells, *map(new_code_cell, answers)]
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert not list(tmp_path.iterdir()), "it left files beside the notebook"


@each
def test_what_is_stored_reads_on_github(path):
    notebook = nbformat.read(path, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        live = "live" in cell.metadata.get("tags", ())
        assert (cell.execution_count is None) == live and "execution" not in cell.metadata, "run refresh.py"
    outputs = [output for cell in code for output in cell.outputs]
    assert any("image/png" in output.get("data", ()) for output in outputs)
    assert not any(output.output_type == "error" or output.get("name") == "stderr" for output in outputs)
    shown = "".join(output.get("text") or output.data["text/plain"] for output in outputs)
    assert not re.search(r"(?<![\w/])/\w+/|[A-Z]:\\| at 0x", shown), "a path or an address of one machine"
    assert path.stat().st_size < 400_000
    for link in re.findall(r"\]\(([^)#]+)", "".join(cell.source for cell in notebook.cells if cell not in code)):
        assert (FOLDER / link).exists(), link
