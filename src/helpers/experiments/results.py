"""Finished experiments, as they lie under output/experiments/."""

import hashlib
import json
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.core.errors import InputError
from helpers.core.hashes import file_digest
from helpers.core.search import Settings
from helpers.experiments.settings import SETTINGS, UNCHANGED, hint
from helpers.experiments.steps import StepCache
from helpers.workbook.run import NOTEBOOK, RECORD, find_root

if TYPE_CHECKING:
    from helpers.experiments.trials import Trial

FORMAT = 1
FOLDER = Path("output", "experiments")
CACHE = Path("output", ".cache")
CONTENT = "content"  # a column that tells the versions of a user's files apart


@dataclass(frozen=True, repr=False)
class Experiment:
    """`runs` holds each run's `settings`, `scores` and `notes`, and the stages that were `computed` for it."""

    name: str
    root: Path
    runs: list[dict[str, Any]]

    @property
    def folder(self) -> Path:
        return self.root / FOLDER / self.name

    @property
    def notebook(self) -> Path:
        return self.folder / NOTEBOOK

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each run, numbered from 1: its settings, then its scores."""
        return score_table(self.runs, pd.RangeIndex(1, len(self.runs) + 1, name="run"))

    def trial(self, run: int = 1) -> "Trial":
        """The stages of one run, numbered from 1, to look into. They come from the cache, or are computed again.

        If an input file has changed since, the run cannot be repeated, and this raises an InputError. If the code has
        changed so that the scores differ, it warns. The run's own tables and report stay in its folder.
        """
        from helpers.experiments.trials import make_trial

        if not 1 <= run <= len(self.runs):
            raise InputError(f"{self.name} has the runs 1 to {len(self.runs)}, not {run}")
        record = self.runs[run - 1]
        advice = f"What run {run} found is in {self.folder / str(run)}; run the experiment again for new scores"
        files = {key: self.root / record["settings"][key] for key in record["files"]}
        for key, path in files.items():
            if not path.exists() or content_hash(path) != record["files"][key]:
                raise InputError(f"{path} has changed or gone since the experiment {self.name} read it. {advice}")
        trial = make_trial(record["settings"] | files, StepCache(self.root / CACHE))
        both = pd.DataFrame({"then": record["scores"], "now": trial.scores()}).dropna()
        for name, then, now in both[~np.isclose(both["then"], both["now"])].head(1).itertuples():
            message = f"the code has changed: this result's {name} is {now:.4g}, and {self.name} recorded {then:.4g}"
            warnings.warn(f"{message}. {advice}", stacklevel=2)
        return trial

    def __repr__(self) -> str:
        return summary(self.scores).to_string(float_format="{:.3f}".format)

    def _repr_html_(self) -> str:
        return summary(self.scores).to_html(float_format="{:.3f}".format)


def finished(root: Path | None = None) -> list[str]:
    """The names of the workbook's experiments."""
    return sorted(path.parent.name for path in ((root or find_root()) / FOLDER).glob(f"[!.]*/{RECORD}"))


def load_experiment(name: str, root: Path | None = None) -> Experiment:
    """A finished experiment. `root` is as for `compare`."""
    root = root or find_root()
    if name not in (names := finished(root)):
        raise InputError(f"there is no experiment {name!r}; {hint(name, names) if names else 'none has finished'}")
    path = root / FOLDER / name / RECORD
    record = json.loads(path.read_bytes())
    if record.get("version") != FORMAT:
        raise InputError(f"{path}: written by another version of eventbook; run the experiment again")
    return Experiment(name, root, record["runs"])


def compare(names: str | Iterable[str] = (), root: Path | None = None) -> pd.DataFrame:
    """The `scores` of several experiments in one table.

    Parameters
    ----------
    names : str or iterable of str, default ()
        One name or several. None named means all that have finished.
    root : Path, optional
        The workbook's folder, by default the one around the working directory.
    """
    names = [names] if isinstance(names, str) else names
    runs = {
        (name, number): run
        for name in list(names) or finished(root)
        for number, run in enumerate(load_experiment(name, root).runs, 1)
    }
    return score_table(list(runs.values()), pd.MultiIndex.from_tuples(list(runs), names=["experiment", "run"]))


def content_hash(path: Path) -> str:
    """The SHA-256 of an input file, or one of the names and hashes of a folder's files. Records hold these."""
    if path.is_file():
        return file_digest(path)
    files = {file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()}
    hashes = {
        name: file_digest(files[name]) for name in files if name not in (NOTEBOOK, RECORD) and "/." not in f"/{name}"
    }
    return hashlib.sha256(json.dumps([hashes], sort_keys=True).encode()).hexdigest()


def score_table(runs: list[dict[str, Any]], index: pd.Index) -> pd.DataFrame:
    rows: list[Settings] = [
        run["settings"] | ({CONTENT: " ".join(sha[:7] for sha in run["files"].values())} if run["files"] else {})
        for run in runs
    ]
    keys = [key for key in (*SETTINGS, CONTENT) if any(key in row for row in rows)]
    cells = [[row.get(key, "" if key == CONTENT else UNCHANGED) for key in keys] for row in rows]
    scores = pd.DataFrame([run["scores"] for run in runs], index)
    return pd.DataFrame(cells, index, keys).join(scores)


def varied(table: pd.DataFrame) -> list[str]:
    """The settings in which the table's runs differ."""
    return [key for key in table if key in (*SETTINGS, CONTENT) and table[key].nunique() > 1]


def measures(table: pd.DataFrame) -> list[str]:
    """The table's main scores: against the truth where it is known, or else the shape of the results."""
    true = ["event AMI", "event ARI", "story AMI", "story ARI", "T-Recall@4", "T-Recall@10", "K-Precision@2"]
    shape = ["events", "stories", "share in largest event", "share flagged"]
    all_scored = table.filter(true).notna().any(axis=1).all()
    return table.filter(true if all_scored else true + shape).dropna(axis=1, how="all").columns.tolist()


def summary(table: pd.DataFrame) -> pd.DataFrame:
    """The data set, the settings that differ, and the main scores."""
    return table[list(dict.fromkeys(["data", *varied(table), *measures(table)]))]
