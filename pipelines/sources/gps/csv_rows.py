"""A CSV log's rows as fixes."""

import math
import re
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from .. import times
from ..tables.rows import QUOTE_CELLS, TOO_MANY_CELLS, column_names, require_unique
from ..text import number
from . import nmea
from .csv_columns import NAMES, Columns
from .csv_times import TimeColumn

_PART = r"(\d+(?:[.,]\d+)?)"
_ANGLE = re.compile(
    rf"([NSEW+-]?)\s*{_PART}(?:[°º\s]+(?:{_PART}(?:['\u2032\s]+(?:{_PART}[\"\u2033']*)?)?)?)?\s*([NSEW]?)"
)
# NMEA runs degrees and minutes together, as in 4900.6000N.
_PACKED = re.compile(r"(\d{2,3}[0-5]\d[.,]\d+) ?([NSEW])")
_HEIGHT = re.compile(r"(-?[\d.,]+) ?(m|ft|feet)(?: above sea level|( below sea level))?")
_FOOT_M = 0.3048
_INVALID = frozenset(["v", "void", "invalid", "no fix", "nofix", "none", "false", "no", "-1"])
_DEGREES = "Give WGS 84 degrees, such as 48.137."
DATE_AND_TIME = f"Give a date and time, such as {times.EXAMPLE}, or seconds since 1970."


class FixTable:
    """Reads rows, and keeps the first fault among them."""

    def __init__(self, path: Path, columns: Columns) -> None:
        self.times = TimeColumn(path, f"{columns.title('date')} {columns.title('time')}")
        self.fault: tuple[str, str, int] | None = None
        self.faults = 0
        self._columns = columns
        is_in_feet = re.search(r"(?<![a-z])(ft|feet)\b", columns.title("altitude").lower())
        self._height_m = _FOOT_M if is_in_feet else 1.0
        titles = [title.lower() for title in columns.header.titles]
        used = [columns.title(role).lower() for role in ("lat", "lon")]
        require_unique(path, columns.header, used, titles)

    def fixes(self, rows: Iterator[tuple[int, list[str]]]) -> Iterator[tuple[float, ...]]:
        pick = itemgetter(*(self._columns.found.get(role, [-1])[0] for role in NAMES))
        width = len(self._columns.header.titles)
        unit = 1e-7 if column_names([self._columns.title("lat")])[0].endswith("e7") else 1
        for line, cells in rows:
            if cells[0].startswith("#"):
                continue
            is_too_wide = any(cells[width:])
            cells.extend([""] * max(width - len(cells), 1))  # The last stands for absent columns.
            north, east, time, date, altitude, hdop, *velocity, valid, status, ns, ew = pick(cells)
            when = f"{date} {time}" if date and not _is_dated(time) else time
            lat, lon = degrees_in(north, ns) * unit, degrees_in(east, ew) * unit
            timed = self.times.add(when, line)
            if is_too_wide:
                lat = self._note(TOO_MANY_CELLS, QUOTE_CELLS, line)
            elif (valid or status) and _is_flagged(valid, status):
                lat = math.nan
            elif not timed and when.strip():
                self._note(f"the time can't be {when.strip()[:40]!r}", DATE_AND_TIME, line)
            elif not abs(lat) <= 90 and north:
                self._note(f"the latitude can't be {north[:40]!r}", _DEGREES, line)
            elif not abs(lon) <= 180 and east:
                self._note(f"the longitude can't be {east[:40]!r}", _DEGREES, line)
            yield math.nan, lat, lon, self._metres(altitude), number(hdop), *map(number, velocity)

    def _metres(self, cell: str) -> float:
        """A unit in the cell outranks one in the title."""
        if not math.isnan(value := number(cell)):
            return value * self._height_m
        if not (found := _HEIGHT.fullmatch(cell[:60].lower())):
            return math.nan
        return number(found[1]) * (1 if found[2][0] == "m" else _FOOT_M) * (-1 if found[3] else 1)

    def _note(self, cause: str, remedy: str, line: int) -> float:
        self.fault, self.faults = self.fault or (cause, remedy, line), self.faults + 1
        return math.nan


def _is_dated(time: str) -> bool:
    return bool(re.search(r"\d[-/.]\d\d?[-/.]\d|(?<![.,\d])\d{9}", time))


def _is_flagged(valid: str, status: str) -> bool:
    return valid == "0" or valid.lower() in _INVALID or status.lower() in _INVALID


def degrees_in(text: str, hemisphere: str = "") -> float:
    """Reads decimal degrees, or degrees, minutes and seconds, with or without a hemisphere."""
    if packed := _PACKED.fullmatch((text[:40] + hemisphere[:1]).strip().upper()):
        return nmea.degrees(number(packed[1]), packed[2])
    if math.isnan(value := number(text)):
        found = _ANGLE.fullmatch(
            text[:40].strip().upper().replace("\N{MINUS SIGN}", "-").replace("DEG", " ")
        )
        if not found:
            return math.nan
        before, *parts, after = found.groups("0")
        value = sum(number(part) / 60**power for power, part in enumerate(parts))
        value = -value if {before, after} & {"-", "S", "W"} else value
    return -abs(value) if hemisphere.upper() in ("S", "W", "SOUTH", "WEST") else value
