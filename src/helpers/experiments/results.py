"""Finished experiments, as they lie under output/experiments/."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from helpers.core.errors import InputError
from helpers.experiments.settings import SETTINGS, UNCHANGED, Settings, hint
from helpers.experiments.steps import Store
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
        """The stages of one run, to look into. They come from the cache unless the code or an input has changed."""
        from helpers.experiments.trials import make_trial

        if not 1 <= run <= len(self.runs):
            raise InputError(f"{self.name} has the runs 1 to {len(self.runs)}, not {run}")
        settings, files = self.runs[run - 1]["settings"], self.runs[run - 1]["files"]
        return make_trial(settings | {key: self.root / settings[key] for key in files}, Store(self.root / CACHE))

    def __repr__(self) -> str:
        return summary(self.scores).to_string(float_format="{:.3f}".format)

    def _repr_html_(self) -> str:
        return summary(self.scores).to_html(float_format="{:.3f}".format)


def finished(root: Path | None = None) -> list[str]:
    """The names of the workbook's experiments."""
    return sorted(path.parent.name for path in ((root or find_root()) / FOLDER).glob(f"[!.]*/{RECORD}"))


def load_experiment(name: str, root: Path | None = None) -> Experiment:
    root = root or find_root()
    if name not in (names := finished(root)):
        raise InputError(f"there is no experiment {name!r}; {hint(name, names) if names else 'none has finished'}")
    path = root / FOLDER / name / RECORD
    record = json.loads(path.read_bytes())
    if record.get("version") != FORMAT:
        raise InputError(f"{path}: written by another version of eventbook; run the experiment again")
    return Experiment(name, root, record["runs"])


def compare(names: Iterable[str] = (), root: Path | None = None) -> pd.DataFrame:
    """The `scores` of these experiments, or of all, in one table."""
    runs = {
        (name, number): run
        for name in list(names) or finished(root)
        for number, run in enumerate(load_experiment(name, root).runs, 1)
    }
    return score_table(list(runs.values()), pd.MultiIndex.from_tuples(list(runs), names=["experiment", "run"]))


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
