"""A column of times in any spelling -> instants, whatever the machine's own zone."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from helpers.core.errors import InputError
from helpers.posts.cells import flags, join, matches
from helpers.posts.columns import MONTH
from helpers.posts.shapes import ZONE_OFFSETS

MISSING = np.iinfo(np.int64).min  # NumPy's NaT
EARLIEST, LATEST = np.array(["1700", "2200"], "datetime64[us]").astype(np.int64)
TWITTER = "%a %b %d %H:%M:%S %z %Y"
ZONED, LOCAL, UNCLEAR = range(3)  # a time is written with its offset, with no zone, or with a name of several meanings
SPREADSHEET_1970 = 25569  # the number that spreadsheets give to the first day of 1970
SETTLED = 10  # the order of day and month is settled if this many times more dates show it than show the other
LONGEST_DATE = 80  # characters

_NUMBER = r"^\d{1,19}([.,]\d+)?([eE]\+?\d\d?)?$"
_COMPACT = r"^(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d([0-2]\d[0-5]\d([0-5]\d)?)?$"
_COMPACT_CLOCK = r"^(\d{4}-?\d\d-?\d\d)[T ]?(\d\d)(\d\d)(\d\d)?"
_CLOCK = (
    r"(?i)^(?P<before>|.*?[^\d+])(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]?\d)"
    r"(?::(?P<second>[0-5]?\d)?(?:[.,](?P<fraction>\d{1,6})\d*)?)?"
    r"(?:\pZ*(?P<half>[ap])\.?m\b\.?)?[\pZ(]*(?P<after>.*)"
)
_CLOCK_PLACE = "|"  # stands where the time of day was taken out
_OFFSET = r"([+-])(1[0-4]|0?\d):?([0-5]\d)?"
# A zone, and a remark on it. dateutil knows few names of zones, and takes GMT+2 to lie west of Greenwich.
_ZONE = re.compile(
    rf"(?:(?:GMT ?|UTC ?|(?<=\|))(?P<offset>{_OFFSET})|\b(?P<name>(?i:{'|'.join(ZONE_OFFSETS)})))\b"
    r"(?: [A-Z]{3,5}$| \([\w ]+\)$|\[[\w/]+\]$)?"
    r"|(?<=\|)(?:[A-Z]{1,4}T\b|\w[\w .]+ Time\)?$)"
)
_YEAR_LAST = r"(?:^|[\s,|'\"])(?P<first>\d\d?)[./-] ?(?P<second>\d\d?)(?:[./-] ?\d{4}|[./]\d\d)\b"
# The year comes first or the month has a name. Given less, dateutil would guess.
_CLEAR_DAY = re.compile(rf"(?i)\D*(\d{{8}}|\d{{4}}\D+\d\d?\D+\d)|(?=.*{MONTH})\D*\d+\D+\d")


class _DateWords(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, *"|@·()年月日"]  # noqa: RUF012 - signs that only separate the parts

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        """Years of two digits run from 1970, where dateutil would go by today's date."""
        return year if century_specified or year > 99 else 1970 + (year - 70) % 100


_DATES = parser.parser(_DateWords())


def find_zone(name: str | tzinfo) -> tzinfo:
    """A zone from its name in any letter case, or from an offset like +08:00."""
    if isinstance(name, tzinfo):
        return name
    if offset := re.fullmatch(f"(?:UTC|GMT)?{_OFFSET}", name.strip(), re.IGNORECASE):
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
        numbers = _counts(texts)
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

    def _dates(self, texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        """Without its time of day a date has few distinct values, so that dateutil can read each of them."""
        texts = pc.replace_substring_regex(texts, _COMPACT_CLOCK, r"\1 \2:\3:\4")
        before, hour, minute, second, fraction, half, after = pc.extract_regex(texts, _CLOCK).flatten()
        hours = _counts(hour)
        hours = np.select([matches(half, "[pP]"), matches(half, "[aA]")], [hours % 12 + 12, hours % 12], hours)
        seconds = hours * 3600 + _counts(minute) * 60 + _counts(join(second, ".", fraction))
        clocks = np.rint(seconds * 1e6).astype(np.int64)

        coded = pc.coalesce(join(before, _CLOCK_PLACE, after), texts).dictionary_encode()
        places, parts = coded.indices.to_numpy(), pc.extract_regex(coded.dictionary, _YEAR_LAST)
        numbers = [_counts(part)[places] for part in parts.flatten()]
        dayfirst, unreadable = self._order(numbers[0], numbers[1], texts)
        orders = [dayfirst if year_last else None for year_last in flags(parts.is_valid())]
        days, kinds = np.array(list(map(_read_day, coded.dictionary.to_pylist(), orders)))[places].T
        return np.where(unreadable | (days == MISSING), MISSING, days + clocks), kinds

    def _order(self, first: np.ndarray, second: np.ndarray, texts: pa.Array) -> tuple[bool, np.ndarray]:
        """Whether the column has the day first in dates like 18/06/2014, and those that this leaves unreadable."""
        days, months = (first > 12) & (first <= 31) & (second <= 12), (second > 12) & (second <= 31) & (first <= 12)
        dayfirst = bool(days.any() and days.sum() >= months.sum()) if self.dayfirst is None else self.dayfirst
        most, fewest = (days, months) if dayfirst else (months, days)
        unsettled = self.dayfirst is None and most.sum() <= SETTLED * fewest.sum()
        doubtful = (first != second) & (first <= 12) & (second <= 12) & unsettled
        if unsettled and fewest.any():
            one, other = (texts.filter(mask)[0].as_py() for mask in (days, months))
            self.doubts[other] = f"{other!r} has the month first, but {one!r} has the day first"
        elif doubtful.any():
            value = texts.filter(doubtful)[0].as_py()
            self.doubts[value] = (
                f"no date in the column tells whether {value!r} has the day or the month first; "
                "say which with --day-first or --month-first (in Python, dayfirst=True or False)"
            )
        elif most.any():
            self.dayfirst = dayfirst  # which then holds for the file's later batches
        if first.any():
            self.notes.append(f"dates have the {'day' if dayfirst else 'month'} first")
        return dayfirst, doubtful | fewest | (first > 31) | (second > 31)


def _read_day(text: str, dayfirst: bool | None) -> tuple[int, int]:
    """When a day starts, and how its zone is given. `dayfirst` is None unless it is written like 18/06/2014."""
    text = text.strip("'\"")
    day = _ZONE.sub(" ", text, count=1)
    if len(text) > LONGEST_DATE or (dayfirst is None and not _CLEAR_DAY.match(day)):
        return MISSING, ZONED
    zone = _ZONE.search(text)
    known = zone and (zone["offset"] or ZONE_OFFSETS.get((zone["name"] or "").upper()))
    try:
        # A missing year gives a time before `EARLIEST`. A zone that only dateutil finds is marked, to be refused.
        start = _DATES.parse(day, datetime.min, dayfirst=bool(dayfirst), tzinfos=lambda *z: UTC if any(z) else None)
    except (ValueError, OverflowError):
        return MISSING, ZONED
    if start.tzinfo or (_CLOCK_PLACE in text and start.time() != time.min):
        return MISSING, ZONED
    micros = round(start.replace(tzinfo=find_zone(known) if known else UTC).timestamp() * 1e6)
    return micros, ZONED if known else UNCLEAR if zone else LOCAL


def _counts(digits: pa.Array) -> np.ndarray:
    """Texts of digits, perhaps with a decimal comma, as numbers. An empty or missing one is 0."""
    return join("0", pc.replace_substring(digits, ",", ".")).cast(pa.float64()).fill_null(0).to_numpy()


def _stamps(stamps: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    times = stamps.cast(pa.timestamp("us", stamps.type.tz), safe=False).cast(pa.int64()).fill_null(MISSING).to_numpy()
    return times, np.full(len(times), ZONED if stamps.type.tz else LOCAL)


def _localize(times: np.ndarray, zone: tzinfo) -> np.ndarray:
    """Wall-clock times -> UTC. An hour that the clocks repeat is the first, so the order of rows does not matter."""
    wall = pd.DatetimeIndex(times.view("datetime64[us]"))
    return wall.tz_localize(zone, ambiguous=np.ones(len(wall), bool), nonexistent=timedelta(hours=1)).asi8
