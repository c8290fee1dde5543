"""What an experiment can change, and the way from what a user typed to a checked list of runs."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from difflib import get_close_matches
from itertools import product
from os.path import exists, expanduser
from pathlib import Path
from typing import Any, NamedTuple

from helpers.core.errors import InputError
from helpers.core.estimator import METHODS
from helpers.core.spans import format_span, span_seconds
from helpers.experiments.data import CORPORA, DEVELOPMENT, SIMULATED
from helpers.heartbeat.paper.presets import SCORES
from helpers.posts.shapes import NAMES
from helpers.posts.times import find_zone

Settings = dict[str, Any]  # of one run: what is absent is as the detector ships it

UNCHANGED = "default"
MOST_RUNS = 1000


def hint(word: str, choices: Collection[str]) -> str:
    """
    >>> hint("treshold", ["event_threshold", "story_threshold", "seed"])
    'did you mean event_threshold or story_threshold?'
    """
    lower = {choice.lower(): choice for choice in choices}
    close = sorted(lower[match] for match in get_close_matches(word.lower(), lower, n=2))
    return f"did you mean {' or '.join(close)}?" if close else f"choose from {', '.join(choices)}"


def _choice(*choices: str, files: bool = False) -> Callable[[str], str | Path]:
    def read(text: str) -> str | Path:
        if named := [choice for choice in choices if choice.lower() == text.lower()]:
            return named[0]
        if not files:
            raise InputError(f"no such value; {hint(text, choices)}")
        path = Path(text).expanduser()
        if not path.exists():
            near = [str(other) for other in path.parent.glob("*")]
            known = [*choices, *get_close_matches(str(path), near)]
            raise InputError("no such file or folder" + (f"; {hint(text, known)}" if known else ""))
        return path.resolve()

    return read


def _number(least: float, most: float, kind: type = float) -> Callable[[str], float]:
    def read(text: str) -> float:
        try:
            if least <= (value := kind(text)) <= most:
                return value
        except ValueError:
            pass
        raise InputError(f"give a {'whole ' * (kind is int)}number from {least:,} to {most:,}")

    return read


def _span(text: str) -> str:
    return format_span(span_seconds(text))


def _zone(text: str) -> str:
    find_zone(text)
    return text


def _entities(text: str) -> str:
    if not re.fullmatch(r"rules|spacy:.+", text):
        raise InputError("choose rules or spacy:MODEL")
    if text != "rules":
        from helpers.text.names import find_names_with_spacy

        find_names_with_spacy([""], text.removeprefix("spacy:"))  # refuses a model that is not installed
    return text


def path_weights(text: str) -> dict[str, float]:
    """
    >>> path_weights("K:3+kek")
    {'K': 3.0, 'KEK': 1.0}
    """
    terms = [re.fullmatch(r"\s*([A-Z]+)(?::(\d*\.?\d+))?\s*", term) for term in text.upper().split("+")]
    weights = {term[1]: float(term[2] or 1) for term in terms if term}
    if len(weights) < len(terms) or not all(0 < weight < math.inf for weight in weights.values()):
        raise InputError("write distinct meta-paths like K+E+KEK, or with weights above 0 like K:0.7+E:0.3")
    return weights


def _paths(text: str) -> str:
    path_weights(text)
    return "".join(text.upper().split())


class Setting(NamedTuple):
    help: str
    read: Callable[[str], Any]
    task: str = ""  # if it belongs to one
    paper: bool = False  # whether only the paper's method has it


_DATA = _choice(SIMULATED, *CORPORA, files=True)
SETTINGS = {
    "task": Setting("events or trends", _choice("events", "trends")),
    "data": Setting(f"a file or folder of posts, {SIMULATED}, {', '.join(CORPORA)}", _DATA),
    "size": Setting("the number of posts to simulate, or to sample", _number(100, 10**7, int)),
    "method": Setting("default or paper", _choice(*METHODS)),
    "seed": Setting("of the simulator, the topic model and training", _number(0, 2**31 - 2, int)),
    "knowledge": Setting(
        "none, public, simulated or a folder of tables", _choice("none", "public", SIMULATED, files=True), "events"
    ),
    "entities": Setting("rules or spacy:MODEL", _entities, "events"),
    "model": Setting("a file from `eventbook fit`", _choice(files=True), "events"),
    "paths": Setting("meta-paths, like K+E+KEK or K:0.7+V:0.3", _paths, "events"),
    "train": Setting("labelled data on which weights and thresholds are learned", _DATA, "events"),
    "head": Setting("of the GCN: popularity or angle", _choice("popularity", "angle"), "events", True),
    "epochs": Setting("of the GCN", _number(1, 100_000, int), "events", True),
    "event_threshold": Setting("the least similarity that joins posts", _number(0.01, 1), "events"),
    "story_threshold": Setting("the least similarity that joins events", _number(0.01, 1), "events"),
    "detail": Setting("2 gives finer events, 0.5 coarser ones", _number(0.05, 20), "events"),
    "event_horizon": Setting("the longest silence within an event, like 7d", _span, "events"),
    "story_horizon": Setting("the longest silence within a story, like 60d", _span, "events"),
    "min_points": Setting("H-DBSCAN's minPts", _number(1, 1000, int), "events", True),
    "slot": Setting("time that is scored as one, like 10s", _span, "trends"),
    "window": Setting("time that gets one list of keywords, like 1min", _span, "trends"),
    "omega": Setting("deviations above the mean that make a slot Strong", _number(-10, 10), "trends", True),
    "score": Setting(f"what the heartbeat measures: {', '.join(SCORES)}", _choice(*SCORES), "trends", True),
    "timezone": Setting("of a file's times that have none", _zone),
    "dates": Setting("day-first or month-first, for a file's 01/02", _choice("day-first", "month-first")),
    **{f"{role}_column": Setting(f"the file's column for `{role}`", str) for role in NAMES},
}
READING = ("timezone", "dates", *(f"{role}_column" for role in NAMES))


def expand(given: Mapping[str, Any]) -> list[Settings]:
    """Every distinct combination of the values given. A run is without the settings that its method does not have."""
    grid = {key: _values(key, value) for key, value in given.items()}
    known = [SETTINGS[key] for key in grid]
    implied: dict[str, list[Any]] = {
        "task": ["trends" if any(setting.task == "trends" for setting in known) else "events"],
        "data": [SIMULATED],
        "method": ["paper" if any(setting.paper for setting in known) else None if "model" in grid else "default"],
        "seed": [0],
    }
    for key in implied.keys() & grid.keys():
        grid[key] = [implied[key][0] if value is None else value for value in grid[key]]
    grid = implied | grid
    if (count := math.prod(map(len, grid.values()))) > MOST_RUNS:
        raise InputError(f"this grid has {count:,} runs, and the limit is {MOST_RUNS:,}")
    combinations = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    for key in given:
        if all(reasons := [_misplaced(key, run) for run in combinations]):
            raise InputError(f"{key} would change nothing: it belongs to {reasons[0]}")
    runs = [
        _with_training({key: value for key, value in run.items() if value is not None and not _misplaced(key, run)})
        for run in combinations
    ]
    return list({repr(run): run for run in runs}.values())


def describe(settings: Mapping[str, Any]) -> str:
    return " ".join(f"{key}={value}" for key, value in settings.items())


def reworded(message: str) -> str:
    """A message about the options of `eventbook`, in terms of an experiment's settings.

    >>> reworded("use --column text=NAME, --day-first or a longer --slot")
    'use text_column=NAME, dates=day-first or a longer slot=...'
    """
    message = re.sub(r"--column (\w+)=", r"\1_column=", re.sub(r"--(day|month)-first", r"dates=\1-first", message))
    return re.sub(r"--(timezone|knowledge|slot|window)\b(?: [A-Z]{4,})?", r"\1=...", message)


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
                raise InputError(f"a value is missing ({SETTINGS[key].help})")
            values.append(None if text == UNCHANGED and key != "method" else SETTINGS[key].read(text))
        except InputError as error:
            raise InputError(f"{key}={text}: {error}") from None
    return values


def _misplaced(key: str, run: Settings) -> str:
    """What the run would need for this setting to have an effect; nothing if it has one."""
    setting = SETTINGS[key]
    if setting.task not in ("", run["task"]):
        return f"task={setting.task}"
    if setting.paper and run["method"] != "paper":
        return "method=paper"
    if key in READING and not any(isinstance(run.get(source), Path) for source in ("data", "train")):
        return "data=FILE"
    return ""


def _with_training(run: Settings) -> Settings:
    if "train" in run or not run.keys() & {"head", "epochs"}:
        return run
    if run["data"] not in DEVELOPMENT:
        raise InputError(f"the GCN needs labelled posts other than {run['data']}: add train=FILE, or train=trec-dev")
    return run | {"train": DEVELOPMENT[run["data"]]}
