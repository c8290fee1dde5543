"""A column of times in any spelling -> instants, whatever the machine's own zone."""

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, timedelta, timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.core.errors import InputError
from helpers.posts.table import as_text, flags
from helpers.posts.texts import blank_to_null, join

MISSING = np.iinfo(np.int64).min  # NumPy's NaT
EARLIEST, LATEST = np.array(["1700", "2200"], "datetime64[us]").astype(np.int64)
TWITTER = "%a %b %d %H:%M:%S %z %Y"

# Abbreviations with one meaning. CST, IST and BST have several.
_OFFSETS = {
    "UTC|GMT|UT": "+0000",
    "EDT": "-0400",
    "EST|CDT": "-0500",
    "MDT": "-0600",
    "MST|PDT": "-0700",
    "PST": "-0800",
}
_OFFSETS |= {"CET": "+0100", "CEST|EET": "+0200", "EEST|MSK": "+0300", "JST|KST": "+0900"}
# Spellings that pandas refuses or misreads, and what they mean.
_RESPELLINGS = (
    (r"[\s\x{a0}\x{202f}]+", " "),
    (r"^'| \([\w ]+\)$|\[[\w/]+\]$", ""),
    (r"^(\d{4}) ?[年./] ?(\d\d?) ?[月./] ?(\d\d?)日? ?", r"\1-\2-\3 "),
    (r"^(\d\d?)(\pL{3})(\d{4})", r"\1 \2 \3"),
    (r"(?:GMT|UTC) ?([+-]\d)", r"\1"),  # dateutil takes GMT+2 to lie west of Greenwich
    (r"([+-]\d\d:?\d\d) [A-Z]{3,5}$", r"\1"),
    (r"(:\d\d),(\d{1,9}\b)", r"\1.\2"),
    *((rf"(?i) ?\b({names})\b", f" {offset}") for names, offset in _OFFSETS.items()),
)
# A 12-hour time as the morning's time on a 24-hour clock, which pandas reads fifty times faster.
_MORNINGS = (
    (r"(?i)([^:]|^)\b12(:\d\d[\d:.]*) ?[ap]\.?m\b\.?", r"\100\2"),
    (r"(?i)(:\d\d[\d:.]*) ?[ap]\.?m\b\.?", r"\1"),
)
# From the fastest to the most forgiving, each tried on what the others left.
_LAYOUTS = ("ISO8601", TWITTER, "%a, %d %b %Y %H:%M:%S %z", "%B %d, %Y %H:%M:%S", "%b %d, %Y %H:%M:%S", "mixed")
_NUMBER = r"^\d{1,19}([.,]\d+)?([eE]\+?\d\d?)?$"
_COMPACT = r"^(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d([0-2]\d[0-5]\d([0-5]\d)?)?$"
_YEAR_LAST = (
    r"^(?P<before>|.*[ ,])(?P<first>\d\d?)[./-] ?(?P<second>\d\d?)"
    r"(?:[./-] ?(?P<long>\d{4})|[./](?P<short>\d\d))\b,?(?P<after>.*)"
)
# A year, a month and a day. Given less, or an impossible month, pandas would guess.
_FULL_DATE = (
    r"(^|[ ,])[12]\d{3}(-(0?[1-9]|1[0-2])-\d|(0[1-9]|1[0-2])\d\d|[- ]\pL{3,9}[- ]\d)"
    r"|(\b\d\d?(\pL\pL)?\.?[-/ ]?(of )?\pL{3}|\pL{3}\.?[-/ ]\d\d?(\pL\pL)?\b).*[-/ ,][12]\d{3}\b"
    r"|^\d\d?-\pL{3}-\d\d\b"
)
_ZONED = r"(?i)(:\d\d|T\d{4,6})(\.\d+)?( ?[ap]m)? ?(Z\b|[+-]\d)"
_ABBREVIATION = r"(:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])?) [A-Z]{1,4}T\b"


def find_zone(name: str | tzinfo) -> tzinfo:
    """A zone from its name in any letter case, or from an offset like +08:00."""
    if isinstance(name, tzinfo):
        return name
    if offset := re.fullmatch(r"(?:UTC|GMT)?([+-])(1[0-4]|0?\d):?([0-5]\d)?", name.strip(), re.IGNORECASE):
        return timezone(int(f"{offset[1]}1") * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name)
    if known := {zone.casefold(): zone for zone in available_timezones()}.get(name.strip().casefold()):
        return ZoneInfo(known)
    raise InputError(f"{name!r} is not a time zone: write it like Europe/Paris, UTC or +08:00")


@dataclass
class Clock:
    """Reads one column of times. `place` names the file and line where a value stands."""

    zone: tzinfo | None
    dayfirst: bool | None
    place: Callable[[str], str]
    notes: list[str] = field(default_factory=list)

    def read(self, values: Any) -> np.ndarray:
        """Microseconds since 1970 in UTC, `MISSING` where a value is no time."""
        if pa.types.is_timestamp(getattr(values, "type", pa.null())):
            times = self._stamps(values)
        else:
            # Posts share their times, so the distinct values are often far fewer.
            coded = blank_to_null(as_text(values)).dictionary_encode()
            times = np.append(self._texts(coded.dictionary), MISSING)[coded.indices.fill_null(-1).to_numpy()]
        return np.where((times >= EARLIEST) & (times < LATEST), times, MISSING)

    def _stamps(self, stamps: Any) -> np.ndarray:
        times = np.array(
            stamps.cast(pa.timestamp("us", stamps.type.tz), safe=False).cast(pa.int64()).fill_null(MISSING)
        )
        return times if stamps.type.tz else self._localize(times)

    def _texts(self, texts: pa.Array) -> np.ndarray:
        times = np.full(len(texts), MISSING)
        if not len(texts):
            return times
        for zone in ("UTC", None):  # ISO 8601 throughout; trying one value first saves an error for each of the others
            with suppress(pa.ArrowInvalid):
                texts[:1].cast(pa.timestamp("us", zone))
                return self._stamps(texts.cast(pa.timestamp("us", zone)))
        if pc.match_substring_regex(texts, r"^\w{3} \w{3} \d\d [\d:]{8} \+0000 \d{4}$").false_count == 0:
            return self._stamps(pc.strptime(texts, TWITTER, "us", error_is_null=True))
        numeric = flags(pc.match_substring_regex(texts, _NUMBER)) & ~flags(pc.match_substring_regex(texts, _COMPACT))
        if numeric.any():
            times[numeric] = self._numbers(texts.filter(numeric), alone=bool(numeric.all()))
        if not numeric.all():
            times[~numeric] = self._dates(texts.filter(~numeric))
        return times

    def _numbers(self, texts: pa.Array, *, alone: bool) -> np.ndarray:
        """Unix times, whose size tells their unit, or a spreadsheet's count of days."""
        rounded = pc.match_substring_regex(texts, r"^\d([.,]\d{1,5})?[eE]")
        if 2 * rounded.true_count > len(texts):
            value = texts.filter(rounded)[0].as_py()
            raise InputError(
                f"{self.place(value)}: a spreadsheet has rounded the time to {value}; use the original file"
            )
        numbers = pc.replace_substring(texts, ",", ".").cast(pa.float64()).to_numpy()
        if ((numbers > 30_000) & (numbers < 60_000)).all():
            self.notes.append("times are a spreadsheet's day numbers")
            return self._localize(np.rint((numbers - 25569) * 86400).astype(np.int64) * 10**6)
        micros = numbers * np.select([numbers < 1e11, numbers < 1e14, numbers < 1e17], [1e6, 1e3, 1], 1e-3)
        # Beside real times, a small number is a stand-in or a stray count rather than a day in 1970.
        least = 0 if alone and numbers.max() < 1e8 else 1e14
        if not least:
            self.notes.append("times are small numbers, taken as seconds from the start of 1970")
        return np.where(
            (micros >= least) & (micros < LATEST), np.rint(micros.clip(0, LATEST)).astype(np.int64), MISSING
        )

    def _dates(self, given: pa.Array) -> np.ndarray:
        texts = given
        for pattern, meaning in _RESPELLINGS:
            texts = pc.replace_substring_regex(texts, pattern, meaning)
        texts = self._year_first(texts, given)
        unknown = pc.match_substring_regex(texts, _ABBREVIATION)
        if unknown.true_count and self.zone is None:
            value = given.filter(unknown)[0].as_py()
            raise InputError(f"{self.place(value)}: the zone of {value!r} is unclear; name it with --timezone")
        texts = pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, _ABBREVIATION, r"\1"))
        afternoon = flags(pc.match_substring_regex(texts, r"(?i)([^:]|^)\b(0?\d|1[0-2]):[\d:.]+ ?p\.?m\b"))
        for pattern, meaning in _MORNINGS:
            texts = pc.replace_substring_regex(texts, pattern, meaning)
        dated = flags(pc.match_substring_regex(texts, _FULL_DATE)) & flags(pc.less(pc.binary_length(texts), 80))
        zoned = flags(pc.match_substring_regex(texts, _ZONED))
        times = np.full(len(texts), MISSING)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for layout in _LAYOUTS:
                for group in (zoned, ~zoned):
                    if (left := dated & group & (times == MISSING)).any():
                        parsed = pd.to_datetime(
                            texts.filter(left).to_pylist(), format=layout, utc=True, errors="coerce"
                        )
                        times[left] = parsed.as_unit("us").asi8
        times[afternoon & (times != MISSING)] += 12 * 3600 * 10**6
        times[~zoned] = self._localize(times[~zoned])
        return times

    def _year_first(self, texts: pa.Array, given: pa.Array) -> pa.Array:
        """Dates like 18/06/2014 as 2014-06-18, with the order of day and month settled by the whole column."""
        parts = pc.extract_regex(texts, _YEAR_LAST)
        if parts.null_count == len(texts):
            return texts
        before, first, second, long, short, after = parts.flatten()
        a, b = (part.cast(pa.int64()).fill_null(0).to_numpy() for part in (first, second))
        days, months = (a > 12) & (a <= 31) & (b <= 12), (b > 12) & (b <= 31) & (a <= 12)
        dayfirst = bool(days.any()) if self.dayfirst is None else self.dayfirst
        doubtful = (a != b) & (a <= 12) & (b <= 12)
        if self.dayfirst is None and days.any() and months.any():
            one, other = (given.filter(mask)[0].as_py() for mask in (days, months))
            raise InputError(f"{self.place(other)}: {other!r} has the month first, but {one!r} has the day first")
        if self.dayfirst is None and not (days | months).any() and doubtful.any():
            value = given.filter(doubtful)[0].as_py()
            raise InputError(
                f"{self.place(value)}: no date in the column tells whether {value!r} has the day or the month first; "
                "say which with --day-first or --month-first (in Python, dayfirst=True or False)"
            )
        self.notes.append(f"dates have the {'day' if dayfirst else 'month'} first")
        day, month = (pc.utf8_lpad(part, 2, "0") for part in ((first, second) if dayfirst else (second, first)))
        short = pc.if_else(pc.less(short, "70"), join("20", short), join("19", short))
        year = pc.if_else(pc.equal(long, ""), short, long)
        return pc.coalesce(join(before, year, "-", month, "-", day, after), texts)

    def _localize(self, times: np.ndarray) -> np.ndarray:
        """Wall-clock times -> UTC."""
        times = np.where((times >= EARLIEST) & (times < LATEST), times, MISSING)
        if (times == MISSING).all():
            return times
        self.notes.append(f"times without a zone are taken as {self.zone or 'UTC (see --timezone)'}")
        wall = pd.DatetimeIndex(times.view("datetime64[us]"))
        # An hour that the clocks repeat is taken as the first, so that the order of rows does not matter.
        return wall.tz_localize(
            self.zone or UTC, ambiguous=np.ones(len(wall), bool), nonexistent=timedelta(hours=1)
        ).asi8
