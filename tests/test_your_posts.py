"""The notebook for users' own posts, on thousands of real ones, with a user's clicks between its cells."""

from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from helpers.datasets import load_event_days, on_disk

NOTEBOOK = Path(__file__).parents[1] / "notebooks/your_posts.ipynb"
JUDGE = """
truth = result.posts.set_index("id")["input_story"]
widget = sheet.judge(answers)
for a, b in zip(sheet.questions["id_a"][:60], sheet.questions["id_b"]):
    widget.buttons["yes" if truth[a] == truth[b] else "no"].click()
"""
AFTER = {  # what the user does after the cell that holds these words
    "posts = None": 'posts, compare_by = "export.csv", "group"',
    "result.explore(": 'view.result = view.result.merge(1, 2).rename(1, "Mine").drop(3)',
    "sheet.judge(": JUDGE,
    "result = result.with_stability()": "assert result.events['stability'].count() == 20",
}


@pytest.mark.skipif(not on_disk("events2012"), reason="events2012 is in no mirror and not cached")
def test_it_goes_from_a_file_to_corrected_and_validated_results(tmp_path):
    posts = load_event_days("events2012", "development").iloc[:3000]
    posts.assign(group=["left", "right", None] * 1000).to_csv(tmp_path / "export.csv", index=False)
    notebook, cells = nbformat.read(NOTEBOOK, 4), []
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        assert not cell.outputs, "clear the outputs, which may show real posts"
        cells += [cell, *(new_code_cell(code) for words, code in AFTER.items() if words in cell.source)]
    notebook.cells = cells
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": tmp_path}}).execute()

    out = tmp_path / "results/export"
    titles = pd.read_csv(out / "events.csv", index_col="event")["title"]
    assert titles[1] == "Mine" and not {2, 3} & set(titles.index)
    assert pd.read_csv(out / "posts.csv")["group"].count() == 2000
    assert "sample of 60 pairs" in (out / "methods.txt").read_text(encoding="utf-8")
    assert len(list((out / "figures").iterdir())) == 6
