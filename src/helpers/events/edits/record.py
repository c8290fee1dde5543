"""Edits as data, and their file. An edit names posts, because event numbers differ from one detection to the next."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import orjson
import pandas as pd

from helpers.core.errors import InputError
from helpers.events.frames import TextFrame

FORMAT = 1
EDITS_FILE = "edits.json"
APPLIED, IN_PART, NOT_APPLIED = "applied", "applied in part", "not applied"
GROUPS = {"merge": (2, 2), "split": (2, None), "move": (1, 2), "rename": (1, 1), "drop": (1, 1)}  # least and most


@dataclass(frozen=True)
class Edit:
    """One correction. docs/corrections.md says what the groups of each action are."""

    action: str
    groups: tuple[tuple[str, ...], ...]  # of post ids
    events: tuple[int, ...] = ()  # their numbers when the edit was made, for people to read
    until: pd.Timestamp | None = None  # the time of the last post that the result held then
    title: str = ""

    def __str__(self) -> str:
        return " ".join([self.action, " and ".join(map(str, self.events))]).strip()


class Outcome(NamedTuple):
    """What came of an edit in one detection."""

    status: str = APPLIED
    note: str = ""


@dataclass(frozen=True, repr=False)
class Edits:
    """The edits of a result in the order made, each with its outcome."""

    made: tuple[Edit, ...] = ()
    outcomes: tuple[Outcome, ...] = ()

    def __len__(self) -> int:
        return len(self.made)

    def __iter__(self) -> Iterator[tuple[Edit, Outcome]]:
        return zip(self.made, self.outcomes, strict=True)

    def __repr__(self) -> str:
        return self.table().to_string(index=False) if self.made else "No edits."

    def _repr_html_(self) -> str | None:
        return self.table()._repr_html_() if self.made else None

    def table(self) -> TextFrame:
        """A row for each edit: `edit, action, events, posts, title, status, note`."""
        rows = [
            (number, edit.action, " ".join(map(str, edit.events)), sum(map(len, edit.groups)), edit.title, *outcome)
            for number, (edit, outcome) in enumerate(self, 1)
        ]
        return TextFrame(rows, columns=["edit", "action", "events", "posts", "title", "status", "note"])

    def as_data(self) -> dict[str, Any]:
        """The content of an edits file."""
        return {"eventbook_edits": FORMAT, "edits": [_entry(edit, outcome) for edit, outcome in self]}

    def text(self) -> str:
        """The edits file, with one edit on each line."""
        lines = ",\n".join(orjson.dumps(entry).decode() for entry in self.as_data()["edits"])
        return f'{{"eventbook_edits": {FORMAT}, "edits": [\n{lines}\n]}}\n'


def read_edits(path: Path) -> tuple[Edit, ...]:
    content = read_versioned(path, "eventbook_edits", FORMAT, "an edits file")
    if not isinstance(content.get("edits"), list):
        raise InputError(f"{path}: has no list of edits")
    edits = []
    for number, entry in enumerate(content["edits"], 1):
        try:
            edits.append(_edit(entry))
        except ValueError as error:
            raise InputError(f"{path}, edit {number}: {error}") from error
    return tuple(edits)


def read_versioned(path: Path, key: str, version: int, what: str) -> dict[str, Any]:
    """The JSON object in a file of ours, which gives its format's version under `key`."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    try:
        content = orjson.loads(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: is not {what} ({error.msg})") from error
    if not isinstance(content, dict) or key not in content:
        raise InputError(f"{path}: is not {what}")
    if content[key] != version:
        raise InputError(f"{path}: has format {content[key]!r}, and this version of eventbook reads format {version}")
    return content


def _entry(edit: Edit, outcome: Outcome) -> dict[str, Any]:
    return {
        "action": edit.action,
        "events": list(edit.events),
        **({"title": edit.title} if edit.title else {}),
        "status": outcome.status,
        **({"note": outcome.note} if outcome.note else {}),
        **({"until": edit.until.isoformat()} if edit.until else {}),
        "groups": [list(group) for group in edit.groups],
    }


def _edit(entry: object) -> Edit:
    if not isinstance(entry, dict) or not isinstance(action := entry.get("action"), str) or action not in GROUPS:
        raise ValueError(f"its action must be one of {', '.join(GROUPS)}")
    groups, events, title, until = (entry.get(name) for name in ("groups", "events", "title", "until"))
    least, most = GROUPS[action]
    if not (_is_list_of(groups, list) and groups and least <= len(groups) <= (most or len(groups))):
        raise ValueError(f"it has the wrong number of groups of posts for a {action}")
    if not all(_is_list_of(group, str) for group in groups):
        raise ValueError("post ids must stand in quotes")
    if action == "rename" and not (isinstance(title, str) and title.strip()):
        raise ValueError("a rename needs a title")
    if not (_is_list_of(events or [], int) and isinstance(until, str | None)):
        raise ValueError("`events` must be a list of numbers, and `until` a time in quotes")
    return Edit(
        action,
        tuple(map(tuple, groups)),
        tuple(events or ()),
        pd.to_datetime(until, utc=True, format="ISO8601") if until else None,
        str(title) if action == "rename" else "",
    )


def _is_list_of(value: object, kind: type) -> bool:
    return isinstance(value, list) and all(type(item) is kind for item in value)
