"""A column of times in any spelling -> instants, whatever the machine's own zone."""

import re
import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from helpers.core.errors import InputError
from helpers.posts.cells import flags, join, matches
from helpers.posts.shapes import ZONE_OFFSETS

MISSING = np.iinfo(np.int64).min  # NumPy's NaT
EARLIEST, LATEST = np.array(["1700", "2200"], "datetime64[us]").astype(np.int64)
TWITTER = "%a %b %d %H:%M:%S %z %Y"
ZONED, LOCAL, UNCLEAR = range(3)  # a time is written with its offset, with no zone, or with a name of several meanings
SPREADSHEET_1970 = 25569  # the number that spreadsheets give to the first day of 1970
SETTLED = 10  # the order of day and month is settled if this many times more dates show it than show the other

# Spellings that pandas refuses or misreads, and what they mean.
_RESPELLINGS = (
    (r"( - |[\s·\x{a0}\x{202f}])+", " "),
    (r"^['\"]|['\"]$| \([\w ]+\)$|\[[\w/]+\]$", ""),
    (r"^(\d{4}) ?[年./] ?(\d\d?) ?[月./] ?(\d\d?)日? ?", r"\1-\2-\3 "),
    (r"^(\d\d?)(\pL{3})(\d{4})", r"\1 \2 \3"),
    (r"(?:GMT|UTC) ?([+-]\d)", r"\1"),  # dateutil takes GMT+2 to lie west of Greenwich
    (r"([+-]\d\d:?\d\d) [A-Z]{3,5}$", r"\1"),
    (r"(:\d\d),(\d{1,9}\b)", r"\1.\2"),
)
# A 12-hour time as the morning's time on a 24-hour clock, which pandas reads many times faster.
_MORNINGS = (
    (r"(?i)([^:]|^)\b12(:\d\d[\d:.]*) ?[ap]\.?m\b\.?", r"\100\2"),
    (r"(?i)(:\d\d[\d:.]*) ?[ap]\.?m\b\.?", r"\1"),
)
_AFTERNOON = r"(?i)([^:]|^)\b(0?\d|1[0-2]):[\d:.]+ ?p\.?m\b"
# From the fastest to the most forgiving, each tried on what the others left. None is the layout of the first of those.
_LAYOUTS = ("ISO8601", None, None, "mixed")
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
_ABBREVIATION = r"(:\d\d(?:\.\d+)?(?: ?[AaPp][Mm])?) (?:[A-Z]{1,4}T\b|\pL[\pL .]+ Time$)"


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
class TimeReader:
    """Reads one column of times. A value that could mean several instants is missing, and noted in `doubts`."""

    zone: tzinfo | None
    dayfirst: bool | None
    notes: list[str] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)  # a value -> why it and its like cannot be read

    def read(self, values: pa.Array, zones: pa.Array | None = None) -> np.ndarray:
        """Microseconds since 1970 in UTC, or `MISSING`. `zones` may name the zone of each value."""
        if pa.types.is_timestamp(values.type):
            times, kinds = _stamps(values)
        else:  # posts share their times, so the distinct values are often far fewer
            coded = values.dictionary_encode()
            times, kinds = self._texts(coded.dictionary)
            places = coded.indices.fill_null(-1).to_numpy()
            times, kinds = np.append(times, MISSING)[places], np.append(kinds, ZONED)[places]
        times = np.where((times >= EARLIEST) & (times < LATEST), times, MISSING)
        local = (kinds != ZONED) & (times != MISSING)
        for name, zone in self._zones(zones).items() if local.any() else ():
            mask = local & flags(pc.equal(zones, name))
            times[mask], local = _localize(times[mask], zone), local & ~mask
        if self.zone is None and (unclear := local & (kinds == UNCLEAR)).any():
            value = values.filter(unclear)[0].as_py()
            self.doubts[value] = f"the zone of {value!r} is unclear; name it with --timezone"
            times[unclear], local = MISSING, local & ~unclear
        if local.any():
            self.notes.append(f"times without a zone are taken as {self.zone or 'UTC (see --timezone)'}")
            times[local] = _localize(times[local], self.zone or UTC)
        return times

    def _zones(self, zones: pa.Array | None) -> Mapping[str, tzinfo]:
        """A column's zones. One with other values too describes the authors, as Twitter's profiles did."""
        if zones is None or zones.null_count == len(zones):
            return {}
        try:
            found = {name: find_zone(ZONE_OFFSETS.get(name, name)) for name in zones.drop_null().unique().to_pylist()}
        except InputError as error:
            self.notes.append(f"the column of time zones is not used, as {str(error).partition(':')[0]}")
            return {}
        self.notes.append("times without a zone are taken in that of their row")
        return found

    def _texts(self, texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        for zone in ("UTC", None):  # ISO 8601 throughout; trying one value first saves an error for each of the others
            with suppress(pa.ArrowInvalid):
                texts[:1].cast(pa.timestamp("us", zone))
                return _stamps(texts.cast(pa.timestamp("us", zone)))
        if matches(texts, r"^\w{3} \w{3} \d\d [\d:]{8} \+0000 \d{4}$").all():
            return _stamps(pc.strptime(texts, TWITTER, "us", error_is_null=True))
        times, kinds = np.full(len(texts), MISSING), np.full(len(texts), ZONED)
        numeric = matches(texts, _NUMBER) & ~matches(texts, _COMPACT)
        if numeric.any():
            times[numeric], kinds[numeric] = self._numbers(texts.filter(numeric), alone=bool(numeric.all()))
        if not numeric.all():
            times[~numeric], kinds[~numeric] = self._dates(texts.filter(~numeric))
        return times, kinds

    def _numbers(self, texts: pa.Array, *, alone: bool) -> tuple[np.ndarray, int]:
        """Unix times, whose size tells their unit, or a spreadsheet's count of days."""
        numbers = pc.replace_substring(texts, ",", ".").cast(pa.float64()).to_numpy()
        if 2 * (rounded := matches(texts, r"^\d([.,]\d{1,5})?[eE]")).sum() > len(texts):
            value = texts.filter(rounded)[0].as_py()
            self.doubts[value] = f"a spreadsheet has rounded the time to {value}; use the original file"
            numbers = np.where(rounded, -1, numbers)
        if alone and ((numbers > 30_000) & (numbers < 60_000)).all():
            self.notes.append("times are a spreadsheet's day numbers")
            return np.rint((numbers - SPREADSHEET_1970) * 86400).astype(np.int64) * 10**6, LOCAL
        micros = numbers * np.select([numbers < 1e11, numbers < 1e14, numbers < 1e17], [1e6, 1e3, 1], 1e-3)
        # Beside real times, a small number is a stand-in or a stray count rather than a day in 1970.
        least = 0 if alone and numbers.max() < 1e8 else 1e14
        if not least:
            self.notes.append("times are small numbers, taken as seconds from the start of 1970")
        return np.where(micros >= least, np.rint(micros.clip(0, LATEST)).astype(np.int64), MISSING), ZONED

    def _dates(self, given: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        texts = given
        for pattern, meaning in _RESPELLINGS:
            texts = pc.replace_substring_regex(texts, pattern, meaning)
        named = pc.extract_regex(texts, rf"(?i)\b(?P<zone>{'|'.join(ZONE_OFFSETS)})\b").flatten()[0]
        for name in named.drop_null().unique().to_pylist():
            texts = pc.replace_substring_regex(texts, rf" ?\b{name}\b", f" {ZONE_OFFSETS[name.upper()]}")
        texts = self._year_first(texts, given)
        kinds = np.select([matches(texts, _ZONED), matches(texts, _ABBREVIATION)], [ZONED, UNCLEAR], LOCAL)
        texts = pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, _ABBREVIATION, r"\1"))
        afternoon = matches(texts, _AFTERNOON)
        for pattern, meaning in _MORNINGS:
            texts = pc.replace_substring_regex(texts, pattern, meaning)
        dated = matches(texts, _FULL_DATE) & flags(pc.less(pc.binary_length(texts), 80))
        times = np.full(len(texts), MISSING)
        for group in (dated & (kinds == ZONED), dated & (kinds != ZONED)):
            for layout in _LAYOUTS:
                if values := texts.filter(left := group & (times == MISSING)).to_pylist():
                    with warnings.catch_warnings(action="ignore"), suppress(ValueError, OverflowError):
                        layout = layout or guess_datetime_format(values[0]) or "ISO8601"
                        times[left] = (
                            pd.to_datetime(values, format=layout, utc=True, errors="coerce").as_unit("us").asi8
                        )
        times[afternoon & (times != MISSING)] += 12 * 3600 * 10**6
        return times, kinds

    def _year_first(self, texts: pa.Array, given: pa.Array) -> pa.Array:
        """Dates like 18/06/2014 as 2014-06-18, with the order of day and month settled by the whole column."""
        parts = pc.extract_regex(texts, _YEAR_LAST)
        if parts.null_count == len(texts):
            return texts
        before, first, second, long, short, after = parts.flatten()
        a, b = (part.cast(pa.int64()).fill_null(0).to_numpy() for part in (first, second))
        days, months = (a > 12) & (a <= 31) & (b <= 12), (b > 12) & (b <= 31) & (a <= 12)
        dayfirst = bool(days.any() and days.sum() >= months.sum()) if self.dayfirst is None else self.dayfirst
        most, fewest = (days, months) if dayfirst else (months, days)
        unsettled = self.dayfirst is None and most.sum() <= SETTLED * fewest.sum()
        doubtful = (a != b) & (a <= 12) & (b <= 12) & unsettled
        if unsettled and fewest.any():
            one, other = (given.filter(mask)[0].as_py() for mask in (days, months))
            self.doubts[other] = f"{other!r} has the month first, but {one!r} has the day first"
        elif doubtful.any():
            value = given.filter(doubtful)[0].as_py()
            self.doubts[value] = (
                f"no date in the column tells whether {value!r} has the day or the month first; "
                "say which with --day-first or --month-first (in Python, dayfirst=True or False)"
            )
        elif most.any():
            self.dayfirst = dayfirst  # which then holds for the file's later batches
        self.notes.append(f"dates have the {'day' if dayfirst else 'month'} first")
        day, month = (pc.utf8_lpad(part, 2, "0") for part in ((first, second) if dayfirst else (second, first)))
        year = pc.if_else(
            pc.equal(long, ""), pc.if_else(pc.less(short, "70"), join("20", short), join("19", short)), long
        )
        return pc.if_else(doubtful, "", pc.coalesce(join(before, year, "-", month, "-", day, after), texts))


def _stamps(stamps: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    times = stamps.cast(pa.timestamp("us", stamps.type.tz), safe=False).cast(pa.int64()).fill_null(MISSING).to_numpy()
    return times, np.full(len(times), ZONED if stamps.type.tz else LOCAL)


def _localize(times: np.ndarray, zone: tzinfo) -> np.ndarray:
    """Wall-clock times -> UTC. An hour that the clocks repeat is the first, so the order of rows does not matter."""
    wall = pd.DatetimeIndex(times.view("datetime64[us]"))
    return wall.tz_localize(zone, ambiguous=np.ones(len(wall), bool), nonexistent=timedelta(hours=1)).asi8
