"""BlackVue's GPS, beside the video or inside it: NMEA, each line led by the camera's clock."""

import io
import math
import re
from dataclasses import replace
from datetime import tzinfo
from pathlib import Path
from typing import TextIO

import numpy as np

from ..video.atoms import Atom, Header
from . import nmea
from .embedded import LEAST_LAPSE, Embedded
from .log import GpsLog

_STAMP = re.compile(r"\[(\d{12,13})\]")  # local time, in milliseconds since 1970
_STAMPED_FIX = re.compile(r"\[(\d{12,13})\]\$[A-Z]{2}RMC,(\d{6}(?:\.\d{1,3})?),A")
_MOST_CLIP_BYTES, _LONGEST_CLIP_S = 1 << 23, 600
_MOST_LAG_S, _DAY_S = 5, 86_400


def looks_like(head: str) -> bool:
    return bool(re.search(r"^\[\d{12,13}\]\$G", head, re.MULTILINE))


def read(path: Path, file: TextIO, _: tzinfo | None) -> GpsLog:
    head = file.read(_MOST_CLIP_BYTES)
    file.seek(0)
    first_s = _first_stamp_s(head)
    log = nmea.parse(path, file, "BlackVue", first_s, lax=True)
    if log.end_s - log.start_s > _LONGEST_CLIP_S:  # several clips' logs, run together
        return log
    return replace(log, clip_starts={"": _start_s(head, log, first_s)})


def extract(path: Path, root: Atom, _: tzinfo | None) -> Embedded | None:
    text = root.find(b"free", b"gps ").read(_MOST_CLIP_BYTES).decode("ascii", "replace")
    if math.isnan(first_s := _first_stamp_s(text)):
        return None
    log = nmea.parse(path, io.StringIO(text), "BlackVue", first_s, lax=True)
    stated_s = int.from_bytes(root.find(b"free", b"sttm").read(8), "big") / 1000
    began_s = stated_s if abs(stated_s - first_s) < _LONGEST_CLIP_S else first_s
    last_s = int(_STAMP.findall(text)[-1]) / 1000
    start_s = _start_s(text, log, began_s)
    return Embedded(log, start_s, _rate(root, last_s - _clock_ahead_s(text, log) - start_s))


def _start_s(text: str, log: GpsLog, began_s: float) -> float:
    start_s = began_s - _clock_ahead_s(text, log)
    if -_MOST_LAG_S < log.start_s - start_s < _LONGEST_CLIP_S:
        return start_s
    log.warnings.append(
        f"{log.path.name}: the camera's clock was set during the clip, which is taken to begin at "
        "its first fix. If it doesn't, give --start."
    )
    return log.start_s


def _first_stamp_s(text: str) -> float:
    found = _STAMP.search(text)
    return int(found[1]) / 1000 if found else math.nan


def _clock_ahead_s(text: str, log: GpsLog) -> float:
    """How far the camera's clock is ahead of GPS. RMC opens each second's lines, and its stamp."""
    rough_s = int(_STAMP.findall(text)[-1]) / 1000 - log.end_s
    pairs = [(int(ms) / 1000, nmea.time_of_day_s(float(t))) for ms, t in _STAMPED_FIX.findall(text)]
    ahead_s = np.array([stamp_s - of_day_s for stamp_s, of_day_s in pairs if of_day_s >= 0])
    if not len(ahead_s):
        return rough_s
    return rough_s + float(np.median((ahead_s - rough_s + _DAY_S / 2) % _DAY_S - _DAY_S / 2))


def _rate(root: Atom, recorded_s: float) -> float:
    duration_s = Header.of(root.find(b"moov", b"mvhd")).duration_s
    lapse = duration_s >= 1 and recorded_s > LEAST_LAPSE * duration_s + 5
    return recorded_s / duration_s if lapse else 1.0
