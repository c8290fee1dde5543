"""The choice of posts by time and by words."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.errors import InputError
from helpers.posts.cells import TEXT, as_text, flags
from helpers.posts.table import ReadOptions
from helpers.posts.times import MISSING, TimeReader, find_zone

# Words of the Latin, Greek and Cyrillic scripts must start a word. Other scripts put no space, or a prefix, before one.
_SPACED, _WORD_START = re.compile(r"(?=\w)[\0-\u052f]"), r"(^|[^\p{Latin}\p{Greek}\p{Cyrillic}\d])"


class Selection:
    """What `since`, `until` and `match` ask for. Its `words` say so, and are empty if all posts are wanted."""

    def __init__(self, options: ReadOptions) -> None:
        self.since, self.until = (_instant(name, getattr(options, name), options) for name in ("since", "until"))
        if self.since is not None and self.until is not None and self.since >= self.until:
            raise InputError(f"--since {options.since} is not before --until {options.until}")
        self.choices = [words.split() for words in (options.match or "").split(",") if words.strip()]
        bounds = {"from": self.since, "before": self.until}
        parts = [f"{word} {np.datetime64(at, 'us').item()} UTC" for word, at in bounds.items() if at is not None]
        if self.choices:
            parts.append("with " + " or ".join(" and ".join(f'"{word}"' for word in words) for words in self.choices))
        self.words = "posts " + ", ".join(parts) if parts else ""

    def mask(self, posts: pa.Table) -> np.ndarray:
        times, chosen = posts["time"].cast(pa.int64()).to_numpy(), np.full(len(posts), not self.choices)
        for words in self.choices:
            patterns = [_WORD_START * bool(_SPACED.match(word)) + re.escape(word) for word in words]
            hits = [pc.match_substring_regex(as_text(posts["text"]), pattern, ignore_case=True) for pattern in patterns]
            chosen |= np.logical_and.reduce(list(map(flags, hits)))
        if self.since is not None:
            chosen &= times >= self.since
        return chosen if self.until is None else chosen & (times < self.until)


def _instant(name: str, value: object, options: ReadOptions) -> int | None:
    if value is None:
        return None
    reader = TimeReader(find_zone(options.timezone) if options.timezone else None, options.dayfirst)
    (time,) = reader.read(pa.array([str(value).strip()], TEXT))
    if time == MISSING or re.fullmatch(r"\d{1,7}", str(value).strip()):
        raise InputError(f"--{name}: {value!r} is not a clear time; write it like 2024-03-14 or 2024-03-14T09:00Z")
    return int(time)
