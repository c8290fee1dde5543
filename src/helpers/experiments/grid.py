"""From the values that a user gave to a checked list of runs. A run lacks the settings that are left as shipped."""

import math
from collections.abc import Iterable, Mapping
from os.path import exists, expanduser
from pathlib import Path
from typing import Any

from helpers.core.errors import InputError
from helpers.core.search import Settings, combinations
from helpers.experiments.data import DEVELOPMENT, SIMULATED
from helpers.experiments.settings import READING, SETTINGS, UNCHANGED, hint, read_value

MOST_RUNS = 1000


def expand(given: Mapping[str, Any]) -> list[Settings]:
    """Every distinct combination of the values given. A run is without the settings that its method does not have."""
    grid = {key: _values(key, value) for key, value in given.items()}
    methods = [method for key in grid for method in SETTINGS[key].methods]
    implied = {
        "task": "trends" if any(SETTINGS[key].tasks == ("trends",) for key in grid) else "events",
        "data": SIMULATED,
        "method": methods[0] if methods else None if "model" in grid else "default",
        "seed": 0,
    }
    grid = {key: [None] for key in implied} | grid
    if (count := math.prod(map(len, grid.values()))) > MOST_RUNS:
        raise InputError(f"this grid has {count:,} runs, and the limit is {MOST_RUNS:,}")
    points = [run | {key: implied[key] for key in implied if run[key] is None} for run in combinations(grid)]
    for key in given:
        if all(reasons := [_needs(key, run) for run in points]):
            raise InputError(f"{key} would change nothing: it belongs to {reasons[0]}")
    runs = [{key: value for key, value in run.items() if value is not None and not _needs(key, run)} for run in points]
    return list({repr(run): _with_training(run) for run in runs}.values())


def describe(settings: Settings) -> str:
    """The settings as they are typed."""
    return " ".join(f"{key}={value}" for key, value in settings.items())


def _values(key: str, given: Any) -> list[Any]:
    if key not in SETTINGS:
        raise InputError(f"there is no setting {key!r}; {hint(key, SETTINGS)}")
    if isinstance(given, str):
        given = [given] if "," in given and exists(expanduser(given)) else given.split(",")  # noqa: PTH110, PTH111
    elif not isinstance(given, Iterable):
        given = [given]
    values = []
    for text in [UNCHANGED if value is None else str(value).strip() for value in given] or [""]:
        try:
            if not text:
                raise InputError(f"a value is missing ({SETTINGS[key].option.help})")
            values.append(None if text == UNCHANGED and key != "method" else read_value(key, text))
        except InputError as error:
            raise InputError(f"{key}={text}: {error}") from None
    return values


def _needs(key: str, run: Settings) -> str:
    """What the run lacks for this setting to have an effect, or "" if it has one."""
    setting = SETTINGS[key]
    if run["task"] not in setting.tasks:
        return f"task={setting.tasks[0]}"
    if setting.methods and run["method"] not in setting.methods:
        return f"method={setting.methods[0]}"
    if key in READING and not any(isinstance(run.get(source), Path) for source in ("data", "train")):
        return "data=FILE"
    return ""


def _with_training(run: Settings) -> Settings:
    if "train" in run or not run.keys() & {"head", "epochs"}:
        return run
    if run["data"] not in DEVELOPMENT:
        raise InputError(f"the GCN needs labelled posts other than {run['data']}: add train=FILE, or train=trec-dev")
    return run | {"train": DEVELOPMENT[run["data"]]}
