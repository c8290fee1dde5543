import json
import os
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

REPOSITORY = Path(__file__).parents[2]


class Workbook:
    """A throw-away workbook with the real one's settings. Its notebooks note in ran.txt that they ran."""

    def __init__(self, root):
        self.root, self.tasks = root, {}
        (root / "notebooks").mkdir(parents=True)
        for name in ("env.yaml", "run.py"):
            shutil.copy(REPOSITORY / name, root)
        self.save()

    def add(self, name, code="", *, upstream=None, **params):
        start = (
            f"from pathlib import Path\nprint({name!r}, file=open({str(self.root / 'ran.txt')!r}, 'a'), flush=True)\n"
            f"folder = Path('output', profile, {name!r})"
        )
        cells = [
            new_markdown_cell(f"# Chapter {name}"),
            new_code_cell(f"profile = 'quick'\nseed = 0\nupstream = {upstream}", metadata={"tags": ["parameters"]}),
            new_code_cell(f"{start}\n{code}"),
        ]
        kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
        nbformat.write(
            new_notebook(cells=cells, metadata={"kernelspec": kernel}), self.root / f"notebooks/{name}.ipynb"
        )
        self.save(name, **params)

    def add_report(self):
        shutil.copy(REPOSITORY / "notebooks/99_report.ipynb", self.root / "notebooks")
        self.save("99_report")

    def save(self, name=None, **params):
        if name:
            self.tasks[name] = {
                "source": f"notebooks/{name}.ipynb",
                "product": f"{{{{root}}}}/output/{{{{profile}}}}/{name}/notebook.ipynb",
                "params": {"profile": "{{profile}}", "seed": "{{seed}}", **params},
            }
        head = (REPOSITORY / "pipeline.yaml").read_text().partition("\ntasks:")[0]
        (self.root / "pipeline.yaml").write_text(f"{head}\ntasks: {json.dumps(list(self.tasks.values()))}")

    def ran(self):
        """The notebooks that have run since the last call."""
        log = self.root / "ran.txt"
        names = sorted(log.read_text().split()) if log.exists() else []
        log.unlink(missing_ok=True)
        return names

    def read(self, path, profile="quick"):
        return (self.root / "output" / profile / path).read_text()


@pytest.fixture
def workbook(tmp_path, monkeypatch):
    made = Workbook(tmp_path / "my workbook")
    monkeypatch.chdir(made.root)
    monkeypatch.setenv("JUPYTER_PATH", os.environ.get("JUPYTER_PATH", ""))  # restored after a build has set it
    return made


@pytest.fixture
def toy(tmp_path):
    """Writes files into a package `toy` and returns its folder."""

    def write(files):
        for name, text in {"__init__.py": None, **files}.items():
            path = tmp_path / "lib" / "toy" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch() if text is None else path.write_text(text)
        return tmp_path / "lib" / "toy"

    return write
