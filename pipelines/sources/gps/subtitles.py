"""GPS in a text track: NMEA from Thinkware, Nextbase and others, and Garmin's binary records."""

import math
import struct
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path

import numpy as np

from ...types import Fix
from ..video import tracks
from ..video.atoms import Atom
from ..video.facts import describe
from . import nmea, zones
from .embedded import Embedded, tied
from .log import FIELDS, as_rows
from .velocity import MPH_MPS

_KINDS = (b"tx3g", b"text")
_GARMIN = struct.Struct(">8xH2xii")  # It has miles an hour, and a place in semicircles.
_DEGREES_PER_SEMICIRCLE = 180 / 2**31


def extract(path: Path, root: Atom, zone: tzinfo | None) -> Embedded | None:
    for track in root.all(b"moov", b"trak"):
        if (entry := tracks.description(track)) and entry.kind in _KINDS:
            samples = list(tracks.samples(root, track, _GARMIN.size))
            if own := [one for one in samples if b"RMC," in one.content]:
                rows = as_rows(((*nmea.fix_within(s.content), s.time_s) for s in own), FIELDS + 1)
                return tied(path, rows[:, :FIELDS], rows[:, FIELDS], [], "NMEA in subtitles")
            if own := [one for one in samples if b"PNDM" in one.content[:8]]:
                created_s, warnings = describe(path).created_s or math.nan, list[str]()
                (start_s,) = zones.to_utc(path, np.array([created_s]), zone, warnings)
                rows = as_rows(_garmin(one.content, start_s + one.time_s) for one in own)
                found = tied(path, rows, rows[:, 0] - start_s, warnings, "Garmin")
                return replace(found, has_gps_time=False)
    return None


def _garmin(content: bytes, time_s: float) -> Fix:
    record = content[content.index(b"PNDM") :].ljust(_GARMIN.size, b"\0")
    mph, north, east = _GARMIN.unpack_from(record)
    place = north * _DEGREES_PER_SEMICIRCLE, east * _DEGREES_PER_SEMICIRCLE
    return Fix(time_s, *place, speed_mps=mph * MPH_MPS)
