"""Novatek's freeGPS boxes, one for each second of video, as Viofo and many others write them."""

import math
import re
import struct
from dataclasses import replace
from datetime import timedelta, timezone, tzinfo
from pathlib import Path

import numpy as np

from ...types import Array
from ..video.atoms import Atom, Header
from . import nmea, zones
from .embedded import LEAST_LAPSE, Embedded, tied
from .log import FIELDS, NoFixError, as_rows, is_placed
from .velocity import KNOT_MPS

_MARKS = (b"GPS ", b"freeGPS ")
_READ_BYTES, _MOST_RECORDS = 256, 200_000
# Hour, minute, second, year, month and day, then status, hemispheres, place, knots and course.
# Its place in the box differs from one firmware to the next.
_RECORD = re.compile(rb"(?:[\0-\x63]\0\0\0){6}(?:A[NS][EW]|V..).{17}", re.DOTALL)
_LAYOUT = struct.Struct("<6I3sx4f")
_NO_RECORD = (math.nan,) * FIELDS
_CLOCKS_AGREE_S, _MOST_MISSING_S = 120, 5


def extract(path: Path, root: Atom, zone: tzinfo | None) -> Embedded | None:
    contents = _indexed(root) or [box.read(_READ_BYTES) for box in root.all(b"free")]
    if not any(content.startswith(_MARKS) for content in contents):
        return None
    if not root.find(b"moov", b"gps "):
        contents = [content for content in contents if content.startswith(_MARKS)]
    rows, warnings = as_rows(map(_fix, contents)), list[str]()
    if np.isnan(rows[:, 0]).all():
        cause = "its GPS has no fix, or is scrambled in a way that can't be read"
        raise NoFixError(path, cause, "Export a GPX file with the camera's own player.")
    video_s, placed = _video_times_s(path, root, len(rows), warnings), is_placed(rows)
    shown = _zone_at_first_fix(rows, placed)
    if shown or not _differs_from_name(path, rows[placed, 0] - video_s[placed]):
        rows[placed, 0] = zones.to_utc(path, rows[placed, 0], shown or zone, warnings)
    return replace(tied(path, rows, video_s, warnings, "Novatek"), zone=shown)


def _indexed(root: Atom) -> list[bytes]:
    """The boxes lie among the pictures, and the movie lists each one's offset and size."""
    index = root.find(b"moov", b"gps ").read(8 * _MOST_RECORDS, skip=8)
    entries = struct.iter_unpack(">II", index[: len(index) // 8 * 8])
    return [root.read(min(size, _READ_BYTES), offset + 8) for offset, size in entries]


def _fix(content: bytes) -> tuple[float, ...]:
    if not content.startswith(_MARKS) or not (found := _RECORD.search(content)):
        return _NO_RECORD
    hour, minute, second, year, month, day, flags, lat, lon, knots, course_deg = _LAYOUT.unpack(
        found[0]
    )
    time_s = zones.calendar_s(2000 + year, month, day, hour, minute, second)
    status, north, east = flags.decode("latin-1")
    if status != "A":
        return time_s, *_NO_RECORD[1:]
    place = nmea.degrees(lat, north), nmea.degrees(lon, east), math.nan
    return time_s, *place, math.nan, knots * KNOT_MPS, course_deg


def _video_times_s(path: Path, root: Atom, count: int, warnings: list[str]) -> Array:
    duration_s = Header.of(root.find(b"moov", b"mvhd")).duration_s
    if duration_s >= 1 and count > LEAST_LAPSE * duration_s + _MOST_MISSING_S:
        return np.arange(count) * duration_s / count
    if count < duration_s - _MOST_MISSING_S:
        warnings.append(
            f"{path.name}: it has GPS for {count} of its {duration_s:.0f} seconds, taken to be the "
            "first. If they aren't, give --start."
        )
    return np.arange(count, dtype=float)


def _zone_at_first_fix(rows: Array, placed: Array) -> tzinfo | None:
    """A Viofo writes UTC until it has a fix and local time from then on: the jump is its zone."""
    if not (first := int(placed.argmax())):
        return None
    offset_s = zones.whole_offset_s(rows[first, 0] - rows[first - 1, 0] - 1, within_s=3)
    return timezone(timedelta(seconds=offset_s)) if offset_s else None


def _differs_from_name(path: Path, starts_s: Array) -> bool:
    """A clip is named in local time, so GPS times a whole zone away from that are UTC."""
    ahead_s = zones.named_s(path.stem) - starts_s[0] if len(starts_s) else math.nan
    return bool(zones.whole_offset_s(ahead_s, _CLOCKS_AGREE_S))
