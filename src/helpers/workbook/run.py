"""One profile's results on disk, and whether each is current.

A finished task is sealed with a record of what went in and what came out. It is current while both still match.
Only the build seals, so whatever was interrupted, failed or run by hand is not current.
"""

import ast
import json
import re
import shutil
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import yaml
from filelock import BaseFileLock, FileLock

from helpers.core.errors import InputError, check_choice
from helpers.core.hashes import file_digest
from helpers.workbook.code import PACKAGE, Package, digest, versions

PROFILES = ("quick", "paper")
REPORT = "99_report"
NOTEBOOK = "notebook.ipynb"
RECORD = "record.json"
MISSING = "missing.txt"
FAILURE = "failure.txt"
FINDINGS = "findings.md"
FIGURES = "figures"
BUILDING = "EVENTBOOK_BUILDING"  # set in the kernels that the build starts
_RECORD_VERSION = 1


def find_root() -> Path:
    """The nearest folder with a pipeline.yaml, above the working directory or else above this package."""
    for folder in (Path.cwd(), *Path.cwd().parents, *PACKAGE.parents):
        if (folder / "pipeline.yaml").is_file():
            return folder
    raise InputError(f"{Path.cwd()} is not inside a workbook: no pipeline.yaml is in it or above it")


def result_hashes(folder: Path) -> dict[str, str]:
    """The hash of each file under a folder, but for hidden ones and the two that differ whenever a task runs."""
    files = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
    kept = [name for name in files if name not in (NOTEBOOK, RECORD) and "/." not in f"/{name}"]
    return {name: file_digest(files[name]) for name in kept}


@cache
def _as_python(cell: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    # IPython would fold the code of a cell such as `%%time` into a string.
    return TransformerManager().transform_cell(re.sub(r"(?m)^%%time\b.*", "", cell))


class Run:
    """The folder output/PROFILE, judged against the sources as they are when first asked for."""

    def __init__(self, profile: str, root: Path | None = None) -> None:
        check_choice("profile", profile, PROFILES)
        self.profile = profile
        self.root = root or find_root()
        self.folder = self.root / "output" / profile
        self.index = self.folder / "index.html"
        self._sources: dict[str, str] = {}

    @cached_property
    def package(self) -> Package:
        return Package()

    @cached_property
    def entries(self) -> dict[str, dict[str, Any]]:
        """pipeline.yaml's tasks by name, in order of name, with env.yaml's values filled in."""
        env = yaml.safe_load((self.root / "env.yaml").read_bytes()) | {"profile": self.profile, "root": "."}
        text = (self.root / "pipeline.yaml").read_text(encoding="utf-8")
        tasks = yaml.safe_load(re.sub(r"{{\s*(\w+)\s*}}", lambda name: str(env.get(name[1], name[0])), text))["tasks"]
        return dict(sorted({Path(task["source"]).stem: task for task in tasks}.items()))

    @property
    def published_verdicts(self) -> Path | None:
        """The scorecard of the last complete paper run, with which the quick profile's report begins."""
        path = self.root / FIGURES / "70_scorecard" / "scorecard.csv"
        return path if self.profile == "quick" and path.is_file() else None

    def matching(self, pattern: str) -> list[str]:
        """The tasks that an item of a notebook's `upstream` stands for."""
        return [name for name in self.entries if fnmatchcase(name, pattern)] if "*" in pattern else [pattern]

    def cells(self, name: str) -> list[tuple[str, str]]:
        """The kind ("markdown", "code" or "parameters") and text of each cell of a task's source."""
        cells = json.loads((self.root / self.entries[name]["source"]).read_bytes())["cells"]
        return [
            ("parameters" if "parameters" in tags else cell["cell_type"], "".join(cell["source"]))
            for cell in cells
            if "injected-parameters" not in (tags := cell["metadata"].get("tags", ()))
        ]

    def defaults(self, name: str) -> dict[str, Any]:
        """What a task's parameters cell assigns. A value that JSON cannot hold is given as its code."""
        values = {}
        for node in ast.parse("\n".join(text for kind, text in self.cells(name) if kind == "parameters")).body:
            match node:
                case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                    try:
                        values[ast.unparse(target)] = json.loads(json.dumps(ast.literal_eval(value)))
                    except (TypeError, ValueError):
                        values[ast.unparse(target)] = ast.unparse(value)
        return values

    def upstream(self, name: str) -> list[str]:
        return [task for pattern in self.defaults(name).get("upstream") or () for task in self.matching(pattern)]

    def sources(self, name: str) -> str:
        """A hash of the task's notebook, settings, input files, helper code and libraries."""
        if name not in self._sources:
            cells, entry = self.cells(name), self.entries[name]
            code = "\n".join(_as_python(text) for kind, text in cells if kind in ("code", "parameters"))
            inputs = [self.root / path for path in entry.get("params", {}).get("resources_", {}).values()]
            if name == REPORT and self.published_verdicts:
                inputs.append(self.published_verdicts)
            hashes = [path.is_file() and file_digest(path) for path in inputs]
            self._sources[name] = digest(
                cells, entry, self.upstream(name), hashes, self.package.reach(code), versions()
            )
        return self._sources[name]

    def record(self, name: str) -> dict[str, Any]:
        """The task's seal; empty if it has none."""
        path = self.folder / name / RECORD
        record = json.loads(path.read_bytes()) if path.exists() else {}
        return record if record.get("version") == _RECORD_VERSION else {}

    def missing(self, name: str) -> list[str]:
        """One line for each corpus that the task's last run could not get."""
        path = self.folder / name / MISSING
        return list(dict.fromkeys(path.read_text(encoding="utf-8").splitlines())) if path.exists() else []

    def seal(self, name: str, *, sources: str, upstream: dict[str, str], **facts: Any) -> None:
        """Record a finished task, given what `sources` and `seals` said before it started."""
        record = {"version": _RECORD_VERSION, "sources": sources, "upstream": upstream, **facts}
        partial = self.folder / name / ".record.part"
        partial.write_text(json.dumps(record | {"files": self._files(name)}, indent=1), encoding="utf-8")
        partial.replace(self.folder / name / RECORD)

    def failure(self, name: str) -> str:
        """The error that ended the task's last run, if one did."""
        path = self.folder / name / FAILURE
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def seals(self, names: list[str]) -> dict[str, str]:
        return {name: digest(self.record(name)) for name in names}

    def stale(self) -> dict[str, str]:
        """Why each task that is not current is not."""
        reasons: dict[str, str | None] = {}

        def reason(name: str) -> str | None:
            if name not in reasons:
                record = self.record(name)
                if name not in self.entries or not record:
                    reasons[name] = "the pipeline has not finished it"
                elif record["sources"] != self.sources(name):
                    reasons[name] = "its code, settings or input files have changed"
                elif record["files"] != self._files(name) or (name == REPORT and not self.index.exists()):
                    reasons[name] = "its results were changed or deleted"
                elif record["upstream"] != self.seals(list(record["upstream"])) or any(map(reason, record["upstream"])):
                    reasons[name] = "a task that it reads is not as it was"
                else:
                    reasons[name] = None
            return reasons[name]

        return {name: why for name in self.entries if (why := reason(name))}

    def clear(self, name: str) -> None:
        """Leave the task an empty folder. Its seal goes first, so that a half-emptied folder is not current."""
        folder = self.folder / name
        (folder / RECORD).unlink(missing_ok=True)
        if name == REPORT:
            self.index.unlink(missing_ok=True)
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)

    def lock(self, name: str = "build") -> BaseFileLock:
        """The lock of the whole build, or of one task. The system frees it when its holder dies."""
        (self.folder / ".locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / ".locks" / name, is_singleton=True)

    def _files(self, name: str) -> dict[str, str]:
        notebook = self.folder / name / NOTEBOOK
        return result_hashes(notebook.parent) | ({NOTEBOOK: file_digest(notebook)} if notebook.exists() else {})
