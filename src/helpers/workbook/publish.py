"""Copies a complete run's figures and tables to figures/, with a record of what made them."""

import json
import shutil
from importlib import resources
from pathlib import Path

from helpers import __version__
from helpers.core.errors import InputError
from helpers.core.hashes import file_digest
from helpers.datasets.files import corpus_hash
from helpers.workbook.code import versions
from helpers.workbook.run import FIGURES, RECORD, Run


def publish(run: Run) -> Path:
    """Replace what the last run published. Any other file in figures/ stays."""
    if lacking := [*run.stale(), *filter(run.missing, run.entries)]:
        raise InputError(f"figures/ is left as it was, because {lacking[0]} is incomplete or out of date")
    target = run.root / FIGURES
    files = {
        f"{name}/{path.name}": path for name in run.entries for path in sorted((run.folder / name).glob(f"{FIGURES}/*"))
    }
    listing = resources.files("helpers.datasets").joinpath("sources.tsv").read_text(encoding="utf-8").splitlines()[1:]
    record = {
        "version": 1,
        "profile": run.profile,
        "versions": {"eventbook": __version__, **versions()},
        "corpora": {name: corpus_hash(name) for name in sorted({line.split("\t")[0] for line in listing})},
        "tasks": {
            name: {"sources": run.sources(name), "settings": run.defaults(name) | run.record(name)["settings"]}
            for name in run.entries
        },
        "files": {name: file_digest(path) for name, path in files.items()},
    }
    earlier = json.loads((target / RECORD).read_bytes())["files"] if (target / RECORD).exists() else {}
    for path in list(target.glob("*/*")):
        if path.relative_to(target).as_posix() in earlier:
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
    target.mkdir(exist_ok=True)
    (target / RECORD).write_text(json.dumps(record, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    for name, path in files.items():
        (target / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, target / name)
    return target
