"""Check a grid, run it, and leave its record and notebook."""

import json
import logging
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from helpers import __version__
from helpers.core.errors import InputError
from helpers.core.search import Settings
from helpers.experiments.grid import describe, expand
from helpers.experiments.results import CACHE, FORMAT, Experiment, content_hash
from helpers.experiments.settings import reworded
from helpers.experiments.steps import StepCache
from helpers.posts.output import write_results
from helpers.workbook.code import versions
from helpers.workbook.run import RECORD, find_root

log = logging.getLogger(__name__)


def run_experiment(name: str, /, *, root: Path | None = None, **settings: Any) -> Experiment:
    """Run every combination of these settings, and keep the results in output/experiments/NAME.

    Parameters
    ----------
    name : str
        Letters, digits, - and _. An earlier experiment of this name is replaced once all runs have finished.
    root : Path, optional
        The workbook's folder, by default the one around the working directory.
    **settings
        Those of docs/experiments.md. A list, or text with commas, gives several values, as in
        `event_threshold=[0.2, 0.3], seed="0,1"`.
    """
    experiment = run_grid(name, settings, root or find_root())
    execute_notebook("experiment", experiment.notebook, experiment.root, name=name)
    return experiment


def run_grid(name: str, given: dict[str, Any], root: Path) -> Experiment:
    """`run_experiment` without the notebook."""
    if not re.fullmatch(r"\w[\w-]{0,79}", name):
        raise InputError(f"{name!r} cannot name an experiment: start with a name of letters, digits, - and _")
    grid = expand(given)
    from helpers.experiments.trials import make_trial  # after the checks that need no compiler

    experiment, store = Experiment(name, root.resolve(), []), StepCache(root / CACHE)
    for settings in grid:
        with _blaming(settings, given):
            make_trial(settings, store)
            for path in _files(settings).values():
                if path.is_relative_to(experiment.folder) or experiment.folder.is_relative_to(path):
                    raise InputError(f"the results in {experiment.folder} would replace or join the input {path}")
    for settings in grid:  # a file that cannot be read is better named now than after an hour of other runs
        with _blaming(settings, given):
            make_trial(settings, store).read_inputs()

    stage, old = (experiment.folder.with_name(f".{name}.{suffix}") for suffix in ("new", "old"))
    stage.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(stage.with_suffix(".lock")):
        for leftover in filter(Path.exists, (stage, old)):
            shutil.rmtree(leftover)
        for number, settings in enumerate(grid, 1):
            shown = settings | {key: _short(path, experiment.root) for key, path in _files(settings).items()}
            log.info("Run %d of %d: %s", number, len(grid), describe(shown))
            store.computed.clear()
            with _blaming(settings, given):
                files = {key: content_hash(path) for key, path in _files(settings).items()}
                trial = make_trial(settings, store)
                trial.write(stage / str(number))
            scores, notes = trial.scores(), list(trial.notes())
            for note in notes:
                log.info(note)
            shown.setdefault("method", trial.method)
            facts = {"files": files, "scores": scores, "notes": notes, "computed": list(store.computed)}
            experiment.runs.append({"settings": shown, **facts})
        record = {"version": FORMAT, "versions": {"eventbook": __version__, **versions()}, "runs": experiment.runs}
        text = json.dumps(record, indent=1, ensure_ascii=False)
        write_results(stage, {"scores.csv": experiment.scores.reset_index(), RECORD: text}, command="experiment")
        if experiment.folder.exists():
            experiment.folder.rename(old)
        stage.rename(experiment.folder)
        shutil.rmtree(old, ignore_errors=True)
    return experiment


def execute_notebook(template: str, target: Path, root: Path, **parameters: Any) -> None:
    """Run notebooks/experiments/TEMPLATE.ipynb with this Python's kernel, whatever kernels the user has."""
    source = root / "notebooks" / "experiments" / f"{template}.ipynb"
    target.parent.mkdir(parents=True, exist_ok=True)
    values = json.dumps(parameters, ensure_ascii=False)
    command = [sys.executable, "-m", "papermill", str(source), str(target), "-y", values]
    env = os.environ | {"JUPYTER_PATH": str(Path(sys.prefix, "share", "jupyter")), "TQDM_DISABLE": "1"}
    env.pop("MPLBACKEND", None)  # the kernel must choose the one that shows figures
    log.info("Writing the notebook")
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True, errors="replace")
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise InputError(f"{source} stopped ({cause}). The scores are kept in {target.parent}")


@contextmanager
def _blaming(settings: Settings, given: dict[str, Any]) -> Iterator[None]:
    """Say which run an error belongs to."""
    try:
        yield
    except InputError as error:
        run = describe({key: value for key, value in settings.items() if key in given})
        raise type(error)(reworded(f"{run}: {error}" if run else str(error))) from None


def _files(settings: Settings) -> dict[str, Path]:
    return {key: value for key, value in settings.items() if isinstance(value, Path)}


def _short(path: Path, root: Path) -> str:
    return f"./{path.relative_to(root).as_posix()}" if path.is_relative_to(root) else str(path)
