"""NMEA 0183, as receivers, phone apps and MiVue dashcams log it."""

import math
import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from ...errors import InputError
from ...types import Array, Fix
from ..text import number
from . import rollover
from .log import FIELDS, GpsLog, as_rows, is_placed
from .sentences import Sentences
from .velocity import KNOT_MPS
from .zones import calendar_s

_DAY_S = 86_400
_MEASURED_QUALITIES = ("1", "2", "3", "4", "5", "9")  # not estimated, typed in or simulated
_MEASURED_MODES = frozenset("ADFPR")
_WITHIN = re.compile(rb"[A-Z]{2}(?:RMC|GGA),[\w.,-]{0,160}")
_SIGNS = {"N": 1, "E": 1, "S": -1, "W": -1}


class _Layout(NamedTuple):
    """The fields that hold a sentence's time and start its place, and how many it must have."""

    time: int
    place: int
    least: int


_LAYOUTS = {
    "RMC": _Layout(1, 3, 10),
    "GGA": _Layout(1, 2, 10),
    "GNS": _Layout(1, 2, 10),
    "GLL": _Layout(5, 1, 7),
    "ZDA": _Layout(1, 0, 5),
}


def looks_like(head: str) -> bool:
    return len(re.findall(r"\$[A-Z]{2}(?:RMC|GGA|GNS|GLL|GS[AV]),[\d,AM]", head)) >= 2


def read(path: Path, file: TextIO, _: tzinfo | None = None) -> GpsLog:
    name = "MiVue" if "$GSENSORD" in file.read(4096) else "NMEA"
    file.seek(0)
    return parse(path, file, name, path.stat().st_mtime)


def parse(path: Path, file: TextIO, name: str, written_s: float, lax: bool = False) -> GpsLog:
    """`written_s` is by some other clock, and rough. `lax` allows for checksums all wrong."""
    sentences, warnings = Sentences(file), list[str]()
    rows = as_rows(reports(sentences), width=FIELDS + 1)
    if sentences.damaged and not len(rows):
        if not lax:
            cause = "every sentence that could give a fix has a wrong checksum"
            raise InputError(path, cause, "Give the log as the receiver wrote it.")
        file.seek(0)
        rows = as_rows(reports(Sentences(file, trusted=True)), width=FIELDS + 1)
        warnings.append(f"{path.name}: none of its checksums is right, so they were ignored.")
    elif sentences.damaged:
        warnings.append(f"{path.name}: skipped {sentences.damaged} sentences with bad checksums.")
    timed = is_placed(rows) & np.isfinite(rows[:, 0])
    if timed.any():
        if np.isnan(rows[timed, FIELDS]).all():
            remedy = "Have the receiver send RMC or ZDA sentences too."
            raise InputError(path, "its fixes have a time of day but no date", remedy)
        dated_s = _dated(rows[timed, 0], rows[timed, FIELDS])
        rows[timed, 0] = rollover.undone(path, dated_s, written_s, warnings)
    return GpsLog.cleaned(path, rows[:, :FIELDS], warnings, name)


def reports(sentences: Iterable[list[str]]) -> Iterator[tuple[float, ...]]:
    """What each moment's sentences say: a Fix's fields with the time of day, and the date."""
    whole = (fields for fields in sentences if len(fields) >= _LAYOUTS[fields[0][2:]].least)
    for clock, group in groupby(whole, lambda fields: number(fields[_LAYOUTS[fields[0][2:]].time])):
        lat = lon = altitude_m = hdop = knots = course_deg = date_s = math.nan
        measured = True
        for fields in group:
            if (kind := fields[0][2:]) == "ZDA":
                date_s = _date_s(fields[2].zfill(2) + fields[3].zfill(2) + fields[4])
                continue
            measured = measured and _is_measured(kind, fields)
            if math.isnan(lat + lon):
                at = _LAYOUTS[kind].place
                lat, lon = _degrees(*fields[at : at + 2]), _degrees(*fields[at + 2 : at + 4])
            if kind == "RMC":
                knots, course_deg, date_s = number(fields[7]), number(fields[8]), _date_s(fields[9])
            elif kind != "GLL":
                hdop, altitude_m = number(fields[8]), number(fields[9])
        place = lat if measured else math.nan, lon, altitude_m
        yield time_of_day_s(clock), *place, hdop, knots * KNOT_MPS, course_deg, date_s


def fix_within(content: bytes) -> Fix:
    """Reads the RMC sentence, and any GGA, among a camera's other data, which may lack the `$`."""
    sentences = (found.decode().split(",") for found in _WITHIN.findall(content))
    for of_day_s, *rest, date_s in reports(sentences):
        if math.isfinite(date_s):
            return Fix(date_s + of_day_s, *rest)
    return Fix(math.nan, math.nan, math.nan)


def clock_of(fields: list[str]) -> float:
    """A sentence's time of day; NaN if it has none, or is cut short."""
    layout = _LAYOUTS[fields[0][2:]]
    return time_of_day_s(number(fields[layout.time])) if len(fields) >= layout.least else math.nan


def _is_measured(kind: str, fields: list[str]) -> bool:
    if kind == "GGA":
        return fields[6] in _MEASURED_QUALITIES
    if kind == "GNS":
        return not _MEASURED_MODES.isdisjoint(fields[6])
    status, mode = (fields[2], fields[12:13]) if kind == "RMC" else (fields[6], fields[7:8])
    return status == "A" and mode not in (["N"], ["E"], ["M"], ["S"])


def _degrees(text: str, hemisphere: str) -> float:
    return degrees(number(text), hemisphere)


def degrees(packed: float, hemisphere: str) -> float:
    """From degrees and minutes run together, as 4807.038."""
    whole, minutes = divmod(packed, 100)
    sound = whole >= 0 and minutes <= 60
    return (whole + minutes / 60) * _SIGNS.get(hemisphere, math.nan) if sound else math.nan


def time_of_day_s(clock: float) -> float:
    """From hours, minutes and seconds run together, as 123519.5."""
    hours, minutes, seconds = clock // 10_000, clock // 100 % 100, clock % 100
    sound = 0 <= hours < 24 and minutes < 60 and seconds < 61
    return hours * 3600 + minutes * 60 + seconds if sound else math.nan


@lru_cache(maxsize=16)
def _date_s(text: str) -> float:
    if not re.fullmatch(r"\d{6}(\d\d)?", text):
        return math.nan
    year = int(text[4:])
    century = 0 if year >= 100 else 1900 if year >= 80 else 2000
    return calendar_s(century + year, int(text[2:4]), int(text[:2]))


def _dated(of_day_s: Array, dates_s: Array) -> Array:
    """A fix with no date counts on from the nearest that has one, across midnight too."""
    elapsed_s, dated = np.unwrap(of_day_s, period=_DAY_S), np.flatnonzero(np.isfinite(dates_s))
    nearest = dated[np.searchsorted((dated[1:] + dated[:-1]) / 2, np.arange(len(dates_s)))]
    times_s: Array = (dates_s + of_day_s - elapsed_s)[nearest] + elapsed_s
    return times_s.round(3)
