"""One profile's results on disk, and whether each is current.

A finished task is sealed with a record of what went in and what came out. It is current while both still match.
Only the build seals, so whatever was interrupted, failed or run by hand is not current.
"""

import json
import re
import shutil
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from filelock import BaseFileLock, FileLock

from helpers.errors import InputError
from helpers.workbook.code import Package, digest, file_digest, versions

PROFILES = ("quick", "paper")
REPORT = "99_report"
NOTEBOOK = "notebook.ipynb"
RECORD = "record.json"
MISSING = "missing.txt"
FINDINGS = "findings.md"
FIGURES = "figures"
BUILDING = "EVENTBOOK_BUILDING"  # set in the kernels that the build starts
_RECORD_VERSION = 1


def find_root() -> Path:
    """The nearest folder with a pipeline.yaml, above the working directory or else above this package."""
    for folder in (Path.cwd(), *Path.cwd().parents, *Path(__file__).parents):
        if (folder / "pipeline.yaml").is_file():
            return folder
    raise InputError(f"{Path.cwd()} is not inside a workbook: no pipeline.yaml is in it or above it")


class Run:
    """The folder output/PROFILE, judged against the sources as they are when first asked for."""

    def __init__(self, profile: str, root: Path | None = None) -> None:
        if profile not in PROFILES:
            raise InputError(f"there is no profile {profile!r}; choose {' or '.join(PROFILES)}")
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

    def matching(self, pattern: str) -> list[str]:
        """The tasks that an item of a notebook's `upstream` stands for."""
        return [name for name in self.entries if fnmatchcase(name, pattern)] if "*" in pattern else [pattern]

    def cells(self, name: str) -> list[tuple[str, str]]:
        """Type and text of each cell of a task's source."""
        notebook = json.loads((self.root / self.entries[name]["source"]).read_bytes())
        return [(cell["cell_type"], "".join(cell["source"])) for cell in notebook["cells"]]

    def sources(self, name: str) -> str:
        """A hash of the task's notebook, settings, input files, helper code and libraries."""
        if name not in self._sources:
            from IPython.core.inputtransformer2 import TransformerManager

            cells, entry = self.cells(name), self.entries[name]
            code = "\n".join(TransformerManager().transform_cell(text) for kind, text in cells if kind == "code")
            inputs = [self.root / path for path in entry.get("params", {}).get("resources_", {}).values()]
            hashes = [path.is_file() and file_digest(path) for path in inputs]
            self._sources[name] = digest(cells, entry, hashes, self.package.reach(code), versions())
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

    def seal(self, name: str, *, upstream: dict[str, str], **facts: Any) -> None:
        """Record a finished task. `upstream` is what `seals` gave before it started."""
        record = {"version": _RECORD_VERSION, "sources": self.sources(name), "upstream": upstream, **facts}
        partial = self.folder / name / ".record.part"
        partial.write_text(json.dumps(record | {"files": self._files(name)}, indent=1), encoding="utf-8")
        partial.replace(self.folder / name / RECORD)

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
        """Leave the task an empty folder, and withdraw the report, which shows what was in it."""
        (self.folder / name / RECORD).unlink(missing_ok=True)
        self.index.unlink(missing_ok=True)
        for folder in (self.folder / REPORT, self.folder / name):
            if folder.exists():
                shutil.rmtree(folder)
        (self.folder / name).mkdir(parents=True)

    def lock(self, name: str = "build") -> BaseFileLock:
        """The lock of the whole build or of one task. The system frees it when its holder dies."""
        (self.folder / ".locks").mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / ".locks" / name, is_singleton=True)

    def _files(self, name: str) -> dict[str, str]:
        folder = self.folder / name
        files = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
        return {key: file_digest(path) for key, path in files.items() if key != RECORD and "/." not in f"/{key}"}
