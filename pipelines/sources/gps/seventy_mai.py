"""70mai's GPSData file: a line a second for the whole card, each naming its clip."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from ..tables.rows import bounded_lines
from ..text import number
from . import zones
from .log import GpsLog, as_rows, is_placed

# Seconds, status, latitude, longitude, course and speed in hundredths, accelerations, clip.
_LINE = re.compile(
    r"^(\d{1,10}),([AV]),([-\d.]*),([-\d.]*),([^,\n]*),([^,\n]*),(?:[^,\n]*,){3}([^,\n]*)",
    re.MULTILINE,
)
_CHINA_S = 8 * 3600  # cameras take GPS's UTC for China's time, and so count this much too few
_ZONE_FROM_SUN_S = 3.5 * 3600  # hardly a zone is further from its longitude's own time
_LONGEST_CUT_S = 3


class _Clip(NamedTuple):
    named_s: float  # local time
    first_s: float  # of its first line
    follows: bool  # if the line before that ended another clip, just then


def looks_like(head: str) -> bool:
    found = _LINE.search(head)
    return bool(found and (head.startswith("$V0") or found[7].upper().endswith(".MP4")))


def read(path: Path, file: TextIO, zone: tzinfo | None) -> GpsLog:
    clips, warnings = dict[str, _Clip](), list[str]()
    rows = as_rows(_fixes(path, file, clips))
    shift_s = 0.0
    if (placed := is_placed(rows)).any():
        shift_s = _shift_s(path, list(clips.values()), np.median(rows[placed, 2]), zone, warnings)
    rows[:, 0] += shift_s
    starts = {stem: start_s + shift_s for stem, start_s in _starts(clips)}
    return replace(GpsLog.cleaned(path, rows, warnings, "70mai"), clip_starts=starts)


def _fixes(path: Path, file: TextIO, clips: dict[str, _Clip]) -> Iterator[tuple[float, ...]]:
    last_s, last_name = math.nan, ""
    for line in bounded_lines(path, file):
        if not (found := _LINE.match(line)):
            continue
        time_s, name, valid = float(found[1]), found[7], found[2] == "A"
        if valid and name != last_name and "." in name:
            clip = _Clip(zones.named_s(name), time_s, 0 <= time_s - last_s <= _LONGEST_CUT_S)
            clips.setdefault(name.rpartition(".")[0].strip().lower(), clip)
        if valid:
            last_s, last_name = time_s, name
        place = number(found[3]) if valid else math.nan, number(found[4]), math.nan
        yield time_s, *place, math.nan, number(found[6]) / 100, number(found[5]) / 100


def _starts(clips: dict[str, _Clip]) -> Iterator[tuple[str, float]]:
    """A clip that began before the first fix is placed by its name, and the next cut's clock."""
    ahead_s = math.nan
    for stem, clip in reversed(clips.items()):
        own_s = clip.named_s - clip.first_s
        if clip.follows:
            ahead_s = own_s
        elif not abs(own_s - ahead_s) < 600:
            ahead_s = own_s + (450 - own_s) % 900 - 450  # the nearest whole zone
        named_s = clip.named_s - ahead_s
        yield stem, named_s if named_s < clip.first_s else clip.first_s


def _shift_s(
    path: Path, clips: list[_Clip], lon: float, zone: tzinfo | None, warnings: list[str]
) -> float:
    """What makes its times UTC, told by the local times in the clips' names."""
    named = np.array([clip[:2] for clip in clips if math.isfinite(clip.named_s)]).reshape(-1, 2)
    if zone:
        named[:, 0] = zones.to_utc(path, named[:, 0], zone, [])
    ahead_s = float(np.median(named[:, 0] - named[:, 1])) if len(named) else math.nan
    if zone and (shift_s := zones.whole_offset_s(ahead_s)) is not None:
        return shift_s
    sun_s = lon / 15 * 3600
    if abs(ahead_s - sun_s) <= _ZONE_FROM_SUN_S:
        return 0.0
    fits = abs(ahead_s - _CHINA_S - sun_s) <= _ZONE_FROM_SUN_S
    warnings.append(
        f"{path.name}: moved its times on by 8 hours, which makes a 70mai's UTC."
        + ("" if fits else " They don't fit its clips' names: give the camera's --timezone.")
    )
    return _CHINA_S
