"""An earlier detection, as the folder of its results records it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson
import pandas as pd

from helpers.core.errors import InputError
from helpers.events.edits.record import EDITS_FILE, Edit, read_edits, read_versioned
from helpers.events.grouping import Grouping, labels_of
from helpers.posts import read_results

FORMAT = 1
NUMBERS_FILE = "numbers.json"


@dataclass(frozen=True, eq=False)
class Previous:
    """What a later detection takes over."""

    ids: pd.Series
    event: np.ndarray  # of each post
    story: np.ndarray
    titles: pd.Series  # by event, best first
    highest_event: int  # of all numbers that were ever given out
    highest_story: int
    edits: tuple[Edit, ...]


def read_previous(folder: Path) -> Previous:
    posts = read_result_table(folder / "posts.csv", ["id", "event", "story"])
    events = read_result_table(folder / "events.csv", ["event", "title"])
    event, story = labels_of(posts["event"]), labels_of(posts["story"])
    highest = {"event": int(event.max(initial=0)), "story": int(story.max(initial=0))}
    if (path := folder / NUMBERS_FILE).exists():
        numbers = read_versioned(path, "eventbook_numbers", FORMAT, "a record of event numbers")
        if not all(isinstance(numbers.get(f"highest_{level}"), int) for level in highest):
            raise InputError(f"{path}: must give highest_event and highest_story as whole numbers")
        highest = {level: max(number, numbers[f"highest_{level}"]) for level, number in highest.items()}
    titles = events[events["title"] != ""].dropna().drop_duplicates("event").set_index("event")["title"]
    return Previous(posts["id"], event, story, titles, highest["event"], highest["story"], read_saved_edits(folder))


def read_saved_edits(folder: Path) -> tuple[Edit, ...]:
    return read_edits(folder / EDITS_FILE) if (folder / EDITS_FILE).exists() else ()


def numbers_text(grouping: Grouping) -> str:
    """The file that keeps the numbers of events that are gone from being given out again."""
    numbers = {"highest_event": grouping.highest_event, "highest_story": grouping.highest_story}
    return orjson.dumps({"eventbook_numbers": FORMAT, **numbers}).decode() + "\n"


def read_result_table(path: Path, columns: list[str]) -> pd.DataFrame:
    """These columns of a table that `detect` wrote, with event and story numbers as nullable integers."""
    if not path.is_file():
        raise InputError(f"{path.parent}: holds no {path.name}; name a folder that `eventbook detect` wrote")
    try:
        table = read_results(path)
    except ValueError as error:
        raise InputError(f"{path}: is not as `eventbook detect` wrote it ({str(error).strip()})") from error
    if missing := [name for name in columns if name not in table]:
        raise InputError(f"{path}: has no column {missing[0]!r}, so it is not as `eventbook detect` wrote it")
    table = table[columns]
    for name in {"event", "story"}.intersection(columns):
        numbers = pd.to_numeric(table[name], errors="coerce")
        if (wrong := table[name].notna() & ~(numbers.between(0, 2**31) & (numbers % 1 == 0)).fillna(False)).any():
            raise InputError(f"{path}, row {wrong.argmax() + 2}: the {name} is not a whole number")
        table[name] = numbers.astype("Int64")
    if "time" in table:
        table["time"] = pd.to_datetime(table["time"], utc=True, format="ISO8601", errors="coerce").dt.as_unit("us")
        if (wrong := table["time"].isna()).any():
            raise InputError(f"{path}, row {wrong.argmax() + 2}: the time is not as `eventbook detect` wrote it")
    if "id" in table and (repeated := table["id"].duplicated()).any():
        raise InputError(f"{path}, row {repeated.argmax() + 2}: repeats an id; a spreadsheet may have rounded the ids")
    return table
