"""Which column is which: the user's word first, then the platform's shape, then names and content together."""

import re
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from helpers.posts.cells import TEXT, as_arrow, as_text, blank_to_null, join
from helpers.posts.shapes import ELSEWHERE, HINTS, HOUR_HINTS, NAMES, SURE_NAMES, WEAK_NAMES
from helpers.posts.table import ReadOptions, Table, plain
from helpers.posts.texts import ungarbled

SAMPLE = 200  # rows from a table's start, and as many spread over it, by which a column is judged
PROSE_BYTES = 20  # the shortest value that counts as a post's text in a column whose name says nothing
_CLOCK = r"\d\d?:\d\d[\d:.]* ?([ap]m)?"
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_DAY = rf"\d{{1,4}}[-/.年] ?\d\d?[-/.月] ?\d{{1,4}}|(\d\d?\w{{0,2}}[- ]?{MONTH}|{MONTH}\.? \d\d?).{{0,17}}\d\d"
DATE = re.compile(
    rf"""(?i)["']?(\w{{3,9}},? |{_CLOCK}.{{0,3}})?({_DAY})([\dT\s:.,+\-Z"'日]|at|[ap]m)*([a-z]+[TC]\b.*|[\w ]+ Time)?"""
)
_STAMP = re.compile(r"1\d{9}(\d{3}){0,3}(\.\d+)?|20\d{6}(T?\d{4,6}Z?)?|[345]\d{4}\.\d+")
_HOUR = re.compile(rf"(?i){_CLOCK}( ?[z+-][\d:]*| [a-z]+)?")
_PAST_MIDNIGHT = re.compile(r"(?<![:\d+-])(?!0?0:00)\d\d?:\d\d")
_NO_TEXT = re.compile(
    r"""(?i)true|false|[\d\s.,:+-]*|https?://\S+|[\w-]+(\.[\w-]+)*\.[a-z]{2,}|\[?\{["'](?s:.*)|\[["'].*\]"""
)


@lru_cache(maxsize=4096)
def suggests(name: str, role: str) -> int:
    """1 if a name suggests a role, -1 if it says that the column is about something else, and 0 otherwise."""
    return -1 if re.search(ELSEWHERE[role], plain(name)) else bool(re.search(HINTS[role], plain(name)))


def is_prose(value: Any, name: str) -> bool:
    """Whether a value under a name reads like a post: several words, or a script that needs no spaces."""
    if type(value) is not str or (value.isascii() and " " not in value):
        return False
    long = suggests(name, "text") > 0 or len(value[:PROSE_BYTES].encode(errors="replace")) >= PROSE_BYTES
    return long and not _NO_TEXT.fullmatch(value[:200]) and not DATE.fullmatch(value[:80])


class Columns:
    """Gives the parts of a table's posts. `chosen` may hold the choices made for the file's earlier rows."""

    def __init__(self, table: Table, options: ReadOptions, chosen: dict[str, list[str]]) -> None:
        self.table, self.options, self.chosen = table, options, chosen
        self.rivals: dict[str, list[str]] = {}  # for a role, the columns that fit it equally
        spread = np.linspace(0, len(table) - 1, min(SAMPLE, len(table)), dtype=int)
        self.sampled = np.union1d(np.arange(min(SAMPLE, len(table))), spread)
        self.samples: dict[str, list[str]] = {}

    def paths(self, role: str) -> list[str]:
        """The columns from which each post takes the first value that it has."""
        if role in self.options.columns:
            paths = self.table.present(self.options.names(role))
        else:
            given = self.table.shape.paths.get(role, "").split()
            paths = [hit for path in given for hit in ([path] if self._joins(path) else self.table.present([path]))]
            paths = paths or self.chosen.get(role) or (self._choose(role) if role in NAMES else [])
            if paths and self.table.ragged and not given and role in HINTS and self._absent(paths[0]):
                paths = list(dict.fromkeys(paths + self._solid(role)))  # as where posts have a text and replies a body
        if paths:
            self.chosen[role] = paths
        return paths

    def column(self, path: str, *, words: bool = False) -> pa.Array:
        """One column as timestamps, or as text that is missing where blank. `words` restores garbled letters."""
        if self._joins(path):
            pieces = re.split("[{}]", path)
            return join(*(self.column(self.table.present([p])[0]) if i % 2 else p for i, p in enumerate(pieces)))
        values = as_arrow(self.table.columns.get(path, pa.nulls(len(self.table))))
        return blank_to_null(ungarbled(values) if words else values) if values.type == TEXT else values

    def text(self, role: str, *, words: bool = False) -> pa.Array:
        columns = [as_text(self.column(path, words=words)) for path in self.paths(role)]
        return reduce(pc.coalesce, columns) if columns else pa.nulls(len(self.table), TEXT)

    def sample(self, name: str) -> list[str]:
        if name not in self.samples:
            values = as_text(self.table.columns[name].take(self.sampled)) if name in self.table.columns else None
            self.samples[name] = [] if values is None else blank_to_null(values).drop_null().to_pylist()
        return self.samples[name]

    def hours(self, dates: str) -> str | None:
        """The column with the time of day that goes with a column of dates."""
        if plain(dates) != "date" and self._mostly(dates, _PAST_MIDNIGHT.search):
            return None
        hinted = [name for name in self.table.columns if re.search(HOUR_HINTS, plain(name))]
        fitting = (name for name in self.table.present(NAMES["time"]) + hinted if self._mostly(name, _HOUR.fullmatch))
        return next(fitting, None) if self._mostly(dates, DATE.fullmatch) else None

    def _joins(self, path: str) -> bool:
        parts = re.findall(r"\{(.+?)\}", path)
        return bool(parts) and all(self.table.present([part]) for part in parts)

    def _absent(self, name: str) -> bool:
        return name not in self.table.columns or self.table.columns[name].null_count > 0

    def _solid(self, role: str) -> list[str]:
        """The columns whose names leave little doubt of their role."""
        named = self.table.present(SURE_NAMES["id"] if role == "id" else NAMES[role])
        unfit = [name for name in named if role == "text" and self._mostly(name, _NO_TEXT.fullmatch)]
        return [name for name in named if name not in unfit + self.table.present(WEAK_NAMES)]

    def _filled(self, name: str) -> bool:
        start = as_text(self.table.columns[name][:1])
        return not blank_to_null(start).null_count or self.column(name).null_count < len(self.table)

    def _mostly(self, name: str, test: Callable[[str], Any]) -> bool:
        values = self.sample(name)[:: max(1, len(self.sample(name)) // 40)]
        return 2 * sum(bool(test(value[:200])) for value in values) > len(values)

    def _choose(self, role: str) -> list[str]:
        named = self.table.present(NAMES[role])
        filled = [name for name in named if self._filled(name)]
        if role not in HINTS or (filled and filled[0] in self.table.present(SURE_NAMES.get(role, []))):
            return (filled or named)[:1]
        others = [name for name in self.table.columns if name not in named and suggests(name, role) >= 0]
        hinted = [name for name in others if suggests(name, role)]
        if role == "user":
            return (filled or [name for name in hinted if self.sample(name)])[:1]
        if role == "id":  # of several, the one that tells most rows apart
            unique = [name for name in hinted if len(set(self.sample(name))) == len(self.sampled)]
            return sorted(filled + unique, key=lambda name: -len(set(self.sample(name))))[:1]
        if role == "time":
            return self._time(filled, hinted, others) or ([] if role in self.rivals else filled or named)[:1]
        empty = [name for name in named if name not in filled]
        return self._text(filled, hinted, others) or ([] if role in self.rivals else empty[:1])

    def _time(self, named: list[str], hinted: list[str], others: list[str]) -> list[str]:
        for name in named:
            if self._mostly(name, lambda value: DATE.fullmatch(value) or _STAMP.fullmatch(value)):
                return [name]
        dated = [name for name in others if self._mostly(name, DATE.fullmatch)]
        stamped = [name for name in hinted if self._mostly(name, _STAMP.fullmatch)]
        return self._best("time", {name: len(set(self.sample(name))) for name in dated + stamped}, [hinted, others])

    def _text(self, named: list[str], hinted: list[str], others: list[str]) -> list[str]:
        fitting = [name for name in named if not self._mostly(name, _NO_TEXT.fullmatch)]
        if fitting and fitting[0] not in self.table.present(WEAK_NAMES):
            return fitting[:1]
        scores = {name: sum(is_prose(value, name) for value in set(self.sample(name))) for name in fitting + others}
        best = self._best("text", scores, [*([name] for name in fitting), hinted, others])
        if best and fitting and best[0] not in fitting + hinted:  # the name speaks for one and the content for another
            self.rivals["text"] = [fitting[0], *best]
        return [] if "text" in self.rivals else best or fitting[:1]

    def _best(self, role: str, scores: dict[str, int], tiers: list[list[str]]) -> list[str]:
        """The one column of the first tier that has any with half the best score; several such are rivals."""
        least = max(1, max(scores.values(), default=0) / 2)
        for tier in tiers:
            close = [name for name in tier if scores.get(name, 0) >= least]
            if len({tuple(self.sample(name)) for name in close}) > 1:
                self.rivals[role] = close
                return []
            if close:
                return close[:1]
        return []

    def lack(self, role: str) -> str:
        """The message for a role that no column has."""
        if rivals := self.rivals.get(role):
            shown = "; ".join(f"--column '{role}={name}' for {self.sample(name)[0][:50]!r}" for name in rivals[:8])
            return f"several columns could hold the {role}; choose one (in Python, with columns=): {shown}"
        names = list(dict.fromkeys([*self.table.columns, *self.table.unread]))
        found = ", ".join(repr(name[:80]) for name in names[:60]) + (", ..." if len(names) > 60 else "")
        if role in self.options.columns or role not in NAMES:
            return f"no column is called {self.options.columns.get(role, role)!r}; the columns are {found}"
        return f"no {role} column among {found}; name it with --column {role}=NAME (in Python, columns=)"
