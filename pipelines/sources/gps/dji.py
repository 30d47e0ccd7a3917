"""The subtitles that DJI's cameras write beside a clip, with a time and a place in each."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path
from typing import TextIO

import numpy as np

from ...types import Fix
from ..tables.rows import bounded_lines
from . import zones
from .embedded import tied
from .log import FIELDS, GpsLog, NoFixError, as_rows

_NUMBER = r"\s*(-?\d{1,5}(?:\.\d{1,20})?)"
_CUE = re.compile(r"(\d\d):(\d\d):(\d\d)[,.](\d{3}) *-->")
_TIME = re.compile(r"(20\d\d)[-.](\d\d?)[-.](\d\d?) (\d\d?):(\d\d):(\d\d)(?:[,.](\d{3}))?")
# Some firmware spells it longtitude. The older form is GPS(longitude, latitude, satellites),
# but a Matrice writes GPS(latitude, longitude, metres).
_PLACES = (
    re.compile(rf"latitude ?:(?P<lat>{_NUMBER})\] ?\[longt?itude ?:(?P<lon>{_NUMBER})\]"),
    re.compile(rf"GPS ?\((?P<lat>{_NUMBER}),(?P<lon>{_NUMBER}),{_NUMBER}M\)"),
    re.compile(rf"GPS ?\((?P<lon>{_NUMBER}),(?P<lat>{_NUMBER}),"),
)
_ALTITUDE = re.compile(rf"(?:\[altitude|abs_alt) ?:{_NUMBER}")


def looks_like(head: str) -> bool:
    return bool(_CUE.search(head)) and any(place.search(head) for place in _PLACES)


def read(path: Path, file: TextIO, zone: tzinfo | None) -> GpsLog:
    """It has a cue for each frame, of which only those with a new place are fixes."""
    rows, warnings = as_rows(_fixes(bounded_lines(path, file)), FIELDS + 1), list[str]()
    if np.isnan(rows[:, 0]).all():
        remedy = "Give the flight's or the drive's own log, as GPX or CSV."
        raise NoFixError(path, "its subtitles have places but no dates", remedy)
    rows[:, 0] = zones.to_utc(path, rows[:, 0], zone, warnings)
    found = tied(path, rows[:, :FIELDS], rows[:, FIELDS], warnings, "DJI")
    return replace(found.log, clip_starts={"": found.start_s})


def _fixes(lines: Iterator[str]) -> Iterator[tuple[float, ...]]:
    """Yields each one's fields, and its time in the video."""
    video_s, time_s, last = math.nan, math.nan, Fix(-math.inf, math.nan, math.nan)
    for line in lines:
        if cue := _CUE.match(line):
            hours, minutes, seconds, ms = map(int, cue.groups())
            video_s, time_s = 3600 * hours + 60 * minutes + seconds + ms / 1000, math.nan
        if found := _TIME.search(line):
            *calendar, ms = map(int, found.groups("0"))
            time_s = zones.calendar_s(*calendar) + ms / 1000
        if place := next(filter(None, (form.search(line) for form in _PLACES)), None):
            height = _ALTITUDE.search(line)
            fix = Fix(
                time_s,
                float(place["lat"]),
                float(place["lon"]),
                float(height[1]) if height else math.nan,
            )
            if fix[1:3] != last[1:3] or time_s - last.time_s >= 1:
                yield *(last := fix), video_s
