"""The CSV of Columbus's loggers, whose dates and times are each six digits."""

import math
import re
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import TextIO

from ...types import Fix
from ..tables.rows import bounded_lines, column_names, find_header, rows_under
from ..text import number
from . import zones
from .csv_rows import degrees_in
from .log import GpsLog, as_rows
from .nmea import time_of_day_s

_NAMES = ("index", "tag", "date", "time", "latitudens", "longitudeew")


def looks_like(head: str) -> bool:
    return not find_header(head.splitlines(), _missing_from).missing


def read(path: Path, file: TextIO, zone: tzinfo | None) -> GpsLog:
    """Its times are UTC unless its owner has set a zone, which the file doesn't tell."""
    lines, warnings = bounded_lines(path, file), list[str]()
    header = find_header(lines, _missing_from)
    names = column_names(header.titles)
    cells = (dict(zip(names, row, strict=False)) for _, row in rows_under(path, header, lines))
    rows = as_rows(_fixes(cells))
    rows[:, 0] = zones.to_utc(path, rows[:, 0], zone, warnings)
    return GpsLog.cleaned(path, rows, warnings, "Columbus")


def _missing_from(titles: list[str]) -> list[str]:
    return sorted(set(_NAMES).difference(column_names(titles)))


def _fixes(rows: Iterator[dict[str, str]]) -> Iterator[Fix]:
    for row in rows:
        date, time, north, east = (row.get(name, "") for name in _NAMES[2:])
        day = re.fullmatch(r"(\d\d)(\d\d)(\d\d)", date.zfill(6))  # A spreadsheet drops its zeros.
        day_s = zones.calendar_s(2000 + int(day[1]), int(day[2]), int(day[3])) if day else math.nan
        lat, lon = degrees_in(north), degrees_in(east)
        if north[-1:].isalpha() != east[-1:].isalpha():  # The line was cut off.
            continue
        rest = (number(row.get(name, "")) for name in ("height", "hdop", "speed", "heading"))
        yield Fix(day_s + time_of_day_s(number(time)), lat, lon, *rest)
