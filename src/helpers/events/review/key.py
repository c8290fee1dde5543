"""The key of a sheet: what its judges must not see, and its file in the folder of the results."""

import hashlib
from dataclasses import asdict, dataclass
from pathlib import Path

import orjson
import pandas as pd

from helpers.core.errors import InputError
from helpers.events.edits.record import read_versioned
from helpers.events.grouping import labels_of
from helpers.posts.output import write_whole

FORMAT = 1
KEYS_FOLDER = ".samples"


@dataclass(frozen=True)
class Key:
    """How the pairs of a sheet were drawn."""

    level: str  # "event" or "story"
    grouping: str  # the `grouping_digest` of the result
    strata: dict[str, int]  # by the pair's code
    sizes: list[float]  # how many pairs each stratum holds

    def save(self, results: Path) -> None:
        content = orjson.dumps({"eventbook_sample": FORMAT, **asdict(self)})
        write_whole(_path(results, next(iter(self.strata))), content)


def read_key(results: Path, pair: str) -> Key:
    """The key of the sheet that holds the pair with this code."""
    path = _path(results, pair)
    if not (path.stem.isalnum() and path.is_file()):
        raise InputError(f"{results}: no sheet with the pair {pair!r} was drawn from these results")
    content = read_versioned(path, "eventbook_sample", FORMAT, "the key of a sheet")
    try:
        return Key(*(content[name] for name in ("level", "grouping", "strata", "sizes")))
    except KeyError as error:
        raise InputError(f"{path}: the key has no {error}") from error


def grouping_digest(posts: pd.DataFrame, level: str) -> str:
    """The same for two results if they group the same posts alike, under whatever numbers."""
    posts = posts.sort_values("id")
    groups = pd.factorize(labels_of(posts[level]))[0]
    return hashlib.sha256(orjson.dumps([posts["id"].tolist(), groups.tolist()])).hexdigest()


def _path(results: Path, pair: str) -> Path:
    return results / KEYS_FOLDER / f"{pair.partition('-')[0]}.json"
