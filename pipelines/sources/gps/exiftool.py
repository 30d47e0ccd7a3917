"""GPS inside the videos that roadcap can't read itself, by ExifTool where that is installed."""

import json
import math
import os
import shutil
import subprocess
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path
from typing import Any

import numpy as np

from ...types import Fix
from . import zones
from .csv_times import time_of
from .embedded import Embedded, tied
from .log import FIELDS, as_rows, is_placed
from .velocity import KMH_MPS, bears_out

_TAGS = ("GPSDateTime", "GPSLatitude", "GPSLongitude", "GPSAltitude", "GPSSpeed", "GPSTrack")
_OPTIONS = (
    "-ee",
    "-json",
    "-n",
    "-a",
    "-G3",
    "-api",
    "LargeFileSupport=1",
    "-SampleTime",
    "-Warning",
)
_MOST_S = 600


def extract(path: Path, zone: tzinfo | None) -> Embedded | None:
    """Returns None also where ExifTool, or the fixes' own speeds, say that the places are wrong."""
    records = _records(path)
    if any("wrong" in str(record.get("Warning")) for record in records):
        return None
    rows = as_rows((_row(one) for one in records if "GPSDateTime" in one), FIELDS + 1)
    rows = rows[is_placed(rows) & np.isfinite(rows[:, 0])]
    if len(np.unique(rows[:, 0])) < 2 or bears_out(rows) is False:
        return None
    video_s, warnings = rows[:, FIELDS], list[str]()
    is_guessed = any("Approximating" in str(record.get("Warning")) for record in records)
    is_utc = not is_guessed and any(str(one.get("GPSDateTime")).endswith("Z") for one in records)
    if not is_utc:
        rows[:, 0] = zones.to_utc(path, rows[:, 0], zone, warnings)
    if not np.ptp(video_s) > 0:
        video_s = rows[:, 0] - rows[0, 0]
        warnings.append(
            f"{path.name}: its first fix was taken to be at its first frame. If the receiver had"
            " none at first, give --start."
        )
    return replace(tied(path, rows[:, :FIELDS], video_s, warnings, "ExifTool"), has_gps_time=is_utc)


def _records(path: Path) -> list[dict[str, Any]]:
    """ExifTool names each tag after the sample that it is from, as Doc3:GPSLatitude."""
    records: dict[str, dict[str, Any]] = defaultdict(dict)
    if program := shutil.which("exiftool"):
        command = [program, *_OPTIONS, *(f"-{tag}" for tag in _TAGS), str(path.absolute())]
        with suppress(OSError, subprocess.TimeoutExpired, ValueError, IndexError):
            done = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=os.environ | {"TZ": "UTC"},
                timeout=_MOST_S,
                check=False,
            )
            for key, value in json.loads(done.stdout)[0].items():
                sample, _, tag = key.rpartition(":")
                records[sample][tag] = value
    return list(records.values())


def _row(record: dict[str, Any]) -> tuple[float, ...]:
    lat, lon, altitude_m, kmh, course_deg, video_s = (
        value if isinstance(value := record.get(tag), int | float) else math.nan
        for tag in (*_TAGS[1:], "SampleTime")
    )
    time_s = time_of(str(record["GPSDateTime"]))
    return *Fix(time_s, lat, lon, altitude_m, math.nan, kmh * KMH_MPS, course_deg), video_s
