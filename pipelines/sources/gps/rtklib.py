"""Position solutions of RTKLIB, and of Emlid's receivers and programs: .pos and .LLH."""

import math
import re
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import TextIO

import numpy as np

from ...errors import InputError
from ...geometry.earth import lon_lat_from_ecef
from ...types import Fix
from ..tables.rows import bounded_lines
from ..text import number
from . import gps_time
from .log import GpsLog, as_rows, hdop_of
from .zones import calendar_s

_ROW = re.compile(
    r"\s*(?:(\d{4})/(\d\d)/(\d\d)[\s,]+(\d\d):(\d\d):([\d.]+)|(\d{3,4})[\s,]+(\d{1,6}\.\d+))[\s,]+(.*)"
)
_TITLES = re.compile(r"%\s+(GPST|UTC|JST)\b[\s,]+(latitude\(deg|latitude\(d'|x-ecef|e-baseline)")
# Emlid's own files have no titles. The quality and the number of satellites follow the height.
_UNTITLED = re.compile(
    r"\s*\d{4}/\d\d/\d\d [\d:.]+(?: +-?\d+\.\d+){3} +[0-7] +\d+(?: +-?\d+\.\d+){3}"
)
_USED_CELLS = 10  # A last line with no more may have been cut off inside one of them.
_JST_S = 9 * 3600
_MEASURED = range(1, 7)  # These qualities run from a fixed solution to a precise point.


def looks_like(head: str) -> bool:
    return bool(_TITLES.search(head) or _UNTITLED.search(head))


def read(path: Path, file: TextIO, _: tzinfo | None) -> GpsLog:
    titles = _TITLES.search(file.read(1 << 16))
    scale, form = titles.groups() if titles else ("GPST", "latitude(deg")
    if form == "e-baseline":
        cause = "its positions are counted from the base station"
        raise InputError(path, cause, "Write the solution as latitude, longitude and height.")
    file.seek(0)
    rows = as_rows(_fixes(bounded_lines(path, file), form))
    is_gps = scale == "GPST"
    rows[:, 0] = gps_time.to_utc(rows[:, 0]) if is_gps else rows[:, 0] - _JST_S * (scale == "JST")
    return GpsLog.cleaned(path, rows, [], "RTKLIB")


def _fixes(lines: Iterator[str], form: str) -> Iterator[Fix]:
    whole = (line for line in lines if line.endswith("\n") or len(_cells(line)) > _USED_CELLS)
    for found in filter(None, map(_ROW.match, whole)):
        *calendar, second, week, of_week, rest = found.groups()
        if week:
            time_s = gps_time.EPOCH_S + int(week) * gps_time.WEEK_S + float(of_week)
        else:
            time_s = calendar_s(*map(int, calendar)) + number(second)
        values = list(map(number, _cells(rest)))
        if form == "latitude(d'":
            values[:6] = _degrees(values[:3]), _degrees(values[3:6])
        values += [math.nan] * _USED_CELLS
        lat, lon, height_m, quality, _, *sigmas_m = values[:8]
        is_measured = quality in _MEASURED or math.isnan(quality)
        if form == "x-ecef":
            (lon, lat), height_m = lon_lat_from_ecef(np.array(values[:3])).tolist(), math.nan
        sigma_m = math.hypot(*sigmas_m[: 3 if form == "x-ecef" else 2])
        yield Fix(time_s, lat if is_measured else math.nan, lon, height_m, hdop_of(sigma_m))


def _cells(text: str) -> list[str]:
    return re.split(r"[\s,]+", text.strip())


def _degrees(parts: list[float]) -> float:
    """The sign is on the whole degrees, even where those are -0."""
    whole, minutes, seconds, *_ = *parts, math.nan, math.nan, math.nan
    return math.copysign(abs(whole) + minutes / 60 + seconds / 3600, whole)
