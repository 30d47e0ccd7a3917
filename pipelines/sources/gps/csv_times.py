"""A column of times, however they are spelt. The whole column settles what one cell can't."""

import math
import re
from array import array
from datetime import datetime, tzinfo
from functools import lru_cache
from pathlib import Path

import numpy as np
from dateutil import parser

from ...errors import InputError
from ...types import Array
from .. import times
from ..text import number
from . import gps_time, zones

_CLOCK = re.compile(
    r"(?<![\d:+])(\d\d?):([0-5]\d)(?::([0-6]\d(?:[.,]\d+)?))?\s*(?:([AP])\.?M\b\.?)?"
    r"\s*(Z|(?:UTC|GMT)?\s*[+-]\d\d?(?::?\d\d)?|[A-Z]{3,4}\b)?"
)
_DATE = re.compile(r"(\d{1,4})([-/.:])\s?(\d\d?)\2\s?(\d{1,4})\.?")
_SHORT_YEAR = re.compile(r"\d\d[-/]\d\d[-/]\d\d\b")
_COMPACT = re.compile(r"((?:19|20)\d{6})[T _-]?(\d\d)(\d\d)(\d\d(?:[.,]\d+)?)(Z|[+-][\d:]+)?")
_UNIX_S = (631_152_000, 4_102_444_800)  # 1990 to 2100
_SERIAL_DAYS, _SERIAL_1970 = (32_874, 73_051), 25_569  # the same years, as spreadsheets count
_DAY_S = 86_400
_UNREAD = (math.nan, math.nan, False)


class TimeColumn:
    def __init__(self, path: Path, title: str) -> None:
        self._path, self._title = path, title.upper()
        self._values = array("d")  # read day first, read month first, and whether it has no zone
        self._doubted: tuple[int, str] | None = None
        self._short_year = ""

    def add(self, text: str, line: int) -> bool:
        """False if it is no time."""
        if not self._values and _SHORT_YEAR.match(text):
            self._short_year = text
        day_first_s, month_first_s, _ = reading = _read(text[:100].strip().upper())
        self._values.extend(reading)
        if not self._doubted and abs(day_first_s - month_first_s) > 0:
            self._doubted = line, text
        return day_first_s > 0 or month_first_s > 0

    def seconds(self, zone: tzinfo | None, warnings: list[str]) -> Array:
        day_first_s, month_first_s, zoneless = np.array(self._values).reshape(-1, 3).T
        times_s, local = self._chosen(day_first_s, month_first_s), zoneless == 1
        if self._short_year:
            warnings.append(
                f"{self._path.name}: {self._short_year[:8]!r} was read with its year last. "
                "If that is wrong, write years with four digits."
            )
        if re.search(r"GPST(?![A-Z])", self._title):
            return gps_time.to_utc(times_s)
        if named := re.search(r"(UTC|GMT)(\s*[+-][\d:]+)?|[+-]\d\d:\d\d", self._title):
            zone = _zone(named[0]) or zone
        times_s[local] = zones.to_utc(self._path, times_s[local], zone, warnings)
        return times_s

    def _chosen(self, *readings: Array) -> Array:
        """The order that reads more dates, that the title names, or that runs on over midnight."""
        counts = [np.isfinite(reading).sum() for reading in readings]
        if counts[0] != counts[1] or not self._doubted:
            return readings[int(np.argmax(counts))]
        if named := re.search(r"(DD?|TT)\W?MM|MM?\W?DD", self._title):
            return readings[0 if named[1] else 1]
        steps_s = [np.abs(np.diff(r[np.isfinite(r)])).max(initial=0) for r in readings]
        if min(steps_s) < _DAY_S < max(steps_s):
            return readings[int(np.argmin(steps_s))]
        line, text = self._doubted
        cause = f"{text[:40]!r} may have its day or its month first"
        remedy = (
            "Write dates as 2024-05-17, or add (DD/MM/YYYY) or (MM/DD/YYYY) to the column's name."
        )
        raise InputError(self._path, cause, remedy, line)


def time_of(text: str) -> float:
    """Reads one with its year first, as UTC unless it states a zone. Returns NaN otherwise."""
    return _read(text[:100].strip().upper())[0]


def _read(text: str) -> tuple[float, float, bool]:
    if compact := _COMPACT.fullmatch(text):
        text = "{} {}:{}:{}{}".format(*compact.groups(""))
    if ":" not in text:
        return _counted(number(text))
    if not (clock := _CLOCK.search(text, 10 if text[4:8:3] == "::" else 0)):  # past 2024:05:17
        return _UNREAD
    hour, minute, second, half, suffix = clock.groups()
    hours = int(hour) % 12 + 12 * (half == "P") if half else int(hour)
    dates_s = _dates_s(text[: clock.start()] + text[clock.end() :])
    offset_s = _offset_s(suffix) if suffix else 0.0
    of_day_s = hours * 3600 + int(minute) * 60 + (number(second) if second else 0)
    if hours > 23:
        return _UNREAD
    of_day_s -= offset_s or 0.0
    return dates_s[0] + of_day_s, dates_s[1] + of_day_s, not suffix or offset_s is None


def _counted(value: float) -> tuple[float, float, bool]:
    for per_second in (1, 1e3, 1e6, 1e9):
        if _UNIX_S[0] < (time_s := value / per_second) < _UNIX_S[1]:
            return time_s, time_s, False
    if _SERIAL_DAYS[0] < value < _SERIAL_DAYS[1]:
        time_s = round((value - _SERIAL_1970) * _DAY_S, 3)
        return time_s, time_s, True
    return _UNREAD


@lru_cache(maxsize=256)
def _dates_s(text: str) -> tuple[float, float]:
    """Read day first, and month first."""
    text = re.sub(r"(?<=\d)T$", "", text.strip(" ,_-"))
    if found := _DATE.fullmatch(text):
        first, middle, last = int(found[1]), int(found[3]), int(found[4])
        if len(found[1]) == 4:
            return (zones.calendar_s(first, middle, last),) * 2
        year = last + 2000 if last < 100 else last
        day_first_s = zones.calendar_s(year, middle, first)
        dotted = found[2] == "." and middle <= 12  # no country puts the month first with dots
        return day_first_s, day_first_s if dotted else zones.calendar_s(year, first, middle)
    if not re.search(r"[A-Z]{3}|^\d{8}$", text):
        return math.nan, math.nan
    try:  # with two defaults, a part that is missing shows
        one, other = (
            parser.parse(text, default=datetime(n + 2000, n, n), ignoretz=True)  # noqa: DTZ001
            for n in (1, 3)
        )
    except (ValueError, ArithmeticError):
        return math.nan, math.nan
    return (zones.calendar_s(one.year, one.month, one.day) if one == other else math.nan,) * 2


@lru_cache(maxsize=64)
def _offset_s(suffix: str) -> float | None:
    """None for a name such as CST, which stands for several zones."""
    zone = _zone(suffix)
    offset = zone.utcoffset(None) if zone else None
    return None if offset is None else offset.total_seconds()


def _zone(text: str) -> tzinfo | None:
    try:
        return times.parse_zone(text)
    except ValueError:
        return None
