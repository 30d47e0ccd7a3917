"""The GPS box in the clips of 70mai's first cameras: a record a second, with no date."""

import math
import struct
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path

import numpy as np

from ...types import Fix
from ..video.atoms import Atom
from . import nmea, zones
from .embedded import Embedded, tied
from .log import UnreadableError, as_rows, is_placed
from .velocity import bears_out

# It has the second of the clip, metres an hour, and degrees and thousandths of minutes.
_RECORD = struct.Struct("<8xIIcIcI10x")
_MOST_RECORDS = 200_000


def extract(path: Path, root: Atom, zone: tzinfo | None) -> Embedded | None:
    content = root.find(b"GPS ").read(_RECORD.size * _MOST_RECORDS)
    if not content or len(content) % _RECORD.size:
        return None
    rows, warnings = as_rows(_fix(*record) for record in _RECORD.iter_unpack(content)), list[str]()
    video_s = rows[:, 0].copy()
    if math.isnan(named_s := zones.named_s(path.stem)) or bears_out(rows[is_placed(rows)]) is False:
        raise UnreadableError(path)
    rows[:, 0] += zones.to_utc(path, np.array([named_s]), zone, warnings)
    return replace(tied(path, rows, video_s, warnings, "70mai"), has_gps_time=False)


def _fix(second: int, speed: int, north: bytes, lat: int, east: bytes, lon: int) -> Fix:
    if north not in b"NS" or east not in b"EW":
        return Fix(second, math.nan, math.nan)
    place = nmea.degrees(lat / 1000, north.decode()), nmea.degrees(lon / 1000, east.decode())
    return Fix(second, *place, speed_mps=speed / 3600)
