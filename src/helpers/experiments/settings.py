"""What an experiment can change: the detectors' own options, and a few that choose the data and the training."""

import math
import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from helpers.core.errors import InputError
from helpers.core.options import Option, options_of
from helpers.core.spans import format_span, span_seconds
from helpers.events.options import EventOptions
from helpers.experiments.data import CORPORA, SIMULATED
from helpers.heartbeat.options import TrendOptions
from helpers.posts.shapes import NAMES
from helpers.posts.times import find_zone

UNCHANGED = "default"  # the value that leaves a setting as it is shipped
NO_KNOWLEDGE = "none"
TASKS = ("events", "trends")


class Setting(NamedTuple):
    """An option, and the tasks that have it."""

    option: Option
    tasks: tuple[str, ...]

    @property
    def methods(self) -> tuple[str, ...]:
        """The methods to which it is limited, if any."""
        return ("paper",) if self.option.paper else ()


def path_weights(text: str) -> dict[str, float]:
    """The weight of each meta-path in a value of `paths`.

    >>> path_weights("K:3+kek")
    {'K': 3.0, 'KEK': 1.0}
    """
    terms = [re.fullmatch(r"\s*([A-Z]+)(?::(\d*\.?\d+))?\s*", term) for term in text.upper().split("+")]
    weights = {term[1]: float(term[2] or 1) for term in terms if term}
    if len(weights) < len(terms) or not all(0 < weight < math.inf for weight in weights.values()):
        raise InputError("write distinct meta-paths like K+E+KEK, or with weights above 0 like K:0.7+E:0.3")
    return weights


READING = {
    "timezone": Option(None, "of a file's times that have none", verify=find_zone),
    "dates": Option(None, "day-first or month-first, for a file's 01/02", choices=("day-first", "month-first")),
    **{f"{role}_column": Option(None, f"the file's column for `{role}`") for role in NAMES},
}
_DATA = {
    "task": Option(None, "events or trends", choices=TASKS),
    "data": Option(None, f"a file or folder of posts, {SIMULATED}, {', '.join(CORPORA)}"),
    "size": Option(None, "the number of posts to simulate, or to sample", kind=int, least=100, most=10**7),
    "seed": options_of(EventOptions)["seed"],
}
_MODEL = {
    "paths": Option(None, "meta-paths, like K+E+KEK or K:0.7+V:0.3", verify=path_weights),
    "train": Option(None, "labelled data on which weights and thresholds are learned"),
    "head": Option(None, "of the GCN: popularity or angle", choices=("popularity", "angle"), paper=True),
    "epochs": Option(None, "of the GCN", kind=int, least=1, most=100_000, paper=True),
    "event_threshold": Option(None, "the model's threshold for joining posts", kind=float, least=0.01, most=1),
    "story_threshold": Option(None, "the model's threshold for joining events", kind=float, least=0.01, most=1),
}
DETECTOR_OPTIONS = {
    "events": {name: option for name, option in options_of(EventOptions).items() if name != "scheduler"},
    "trends": options_of(TrendOptions),
}
_BY_TASK = {
    "events": _DATA | DETECTOR_OPTIONS["events"] | _MODEL | READING,
    "trends": _DATA | DETECTOR_OPTIONS["trends"] | READING,
}
SETTINGS = {
    key: Setting(option, tuple(task for task in TASKS if key in _BY_TASK[task]))
    for key, option in (_BY_TASK["events"] | _BY_TASK["trends"]).items()
}
# The settings whose value is a file or folder, unless it is one of these names.
_FILE_OR = {
    "data": (SIMULATED, *CORPORA),
    "train": (SIMULATED, *CORPORA),
    "knowledge": (NO_KNOWLEDGE, "public", SIMULATED),
    "model": (),
    "stop_words": (),
}


def read_value(key: str, text: str) -> Any:
    """The checked value of a setting, in one spelling. A file becomes a `Path`, so that its content is hashed."""
    option = SETTINGS[key].option
    names = _FILE_OR.get(key, option.choices or ())
    if named := [name for name in names if name.lower() == text.lower()]:
        return named[0]
    path = Path(text).expanduser()
    if (key in _FILE_OR or "FILE" in (option.metavar or "")) and path.exists():
        return path.resolve()
    if key in _FILE_OR:
        known = [*names, *get_close_matches(str(path), [str(other) for other in path.parent.glob("*")])]
        raise InputError("no such file or folder" + (f"; {hint(text, known)}" if known else ""))
    if names:
        raise InputError(f"no such value; {hint(text, names)}")
    value = option.read(key, text)
    if key == "entities":
        _check_extractor(text)
    if key == "paths":
        return "".join(text.upper().split())
    return format_span(span_seconds(value)) if option.metavar == "SPAN" else value


def hint(word: str, choices: Collection[str]) -> str:
    """The choices that are nearest to a misspelt word, or else all of them.

    >>> hint("treshold", ["event_threshold", "story_threshold", "seed"])
    'did you mean event_threshold or story_threshold?'
    """
    lower = {choice.lower(): choice for choice in choices}
    close = sorted(lower[match] for match in get_close_matches(word.lower(), lower, n=2))
    return f"did you mean {' or '.join(close)}?" if close else f"choose from {', '.join(choices)}"


def reworded(message: str) -> str:
    """A message about the options of `eventbook`, in terms of an experiment's settings.

    >>> reworded("use --column text=NAME, --day-first or a longer --slot")
    'use text_column=NAME, dates=day-first or a longer slot=...'
    """
    message = re.sub(r"--column (\w+)=", r"\1_column=", re.sub(r"--(day|month)-first", r"dates=\1-first", message))
    return re.sub(r"--(timezone|knowledge|language|slot|window)\b(?: [A-Z]{4,})?", r"\1=...", message)


def _check_extractor(name: str) -> None:
    """Refuse now what the network would refuse only when its run has come."""
    if name != "rules":
        from helpers.text.names import find_names_with_spacy

        if not name.startswith("spacy:"):
            raise InputError("choose rules or spacy:MODEL")
        find_names_with_spacy([""], name.removeprefix("spacy:"))
