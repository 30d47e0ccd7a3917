"""Novatek's freeGPS boxes, one for each second of video, as Viofo and many others write them."""

import math
import struct
from dataclasses import replace
from datetime import timedelta, timezone, tzinfo
from pathlib import Path

import numpy as np

from ...types import Array
from ..video.atoms import Atom, Header
from . import zones
from .embedded import LEAST_LAPSE, Embedded, tied
from .log import NoFixError, UnreadableError, as_rows, is_placed
from .novatek_records import LAYOUTS, Layout, claims_a_fix
from .velocity import bears_out

_MARKS = (b"GPS ", b"freeGPS ")
_READ_BYTES = 320
_MOST_RECORDS = 200_000
_CLOCKS_AGREE_S = 120
_MOST_MISSING_S = 5
_LEAST_READ_SHARE = 0.5


def extract(path: Path, root: Atom, zone: tzinfo | None) -> Embedded | None:
    contents = _indexed(root) or [box.read(_READ_BYTES) for box in root.all(b"free")]
    if not any(content.startswith(_MARKS) for content in contents):
        return None
    if not root.find(b"moov", b"gps "):
        contents = [content for content in contents if content.startswith(_MARKS)]
    contents = [content if content.startswith(_MARKS) else b"" for content in contents]
    return from_records(path, contents, Header.of(root.find(b"moov", b"mvhd")).duration_s, zone)


def from_records(
    path: Path,
    contents: list[bytes],
    duration_s: float,
    zone: tzinfo | None,
    is_certain: bool = True,
) -> Embedded | None:
    """Unless they are certain to be GPS, records that can't be read give None."""
    if not (found := _read(contents)):
        if not is_certain:
            return None
        if any(map(claims_a_fix, contents)):
            raise UnreadableError(path)
        cause = f"its GPS has a fix in 0 of {len(contents)} reports"
        raise NoFixError(path, cause, "Give a log from a receiver that had a lock.")
    (layout, rows), warnings = found, list[str]()
    video_s, placed = _video_times_s(path, duration_s, rows[:, 0], warnings), is_placed(rows)
    shown = _zone_at_first_fix(rows, placed)
    is_utc = layout.is_utc or _differs_from_name(path, rows[placed, 0] - video_s[placed])
    if shown or not is_utc:
        rows[placed, 0] = zones.to_utc(path, rows[placed, 0], shown or zone, warnings)
    return replace(tied(path, rows, video_s, warnings, "Novatek"), zone=shown)


def _read(contents: list[bytes]) -> tuple[Layout, Array] | None:
    """Takes the first layout that the fixes bear out, or else the first that they don't deny."""
    unproven = None
    for layout in LAYOUTS:
        rows = as_rows(map(layout.read, contents))
        placed = is_placed(rows) & np.isfinite(rows[:, 0])
        timed = (contents[at] for at in np.flatnonzero(np.isfinite(rows[:, 0])))
        if placed.sum() > _LEAST_READ_SHARE * sum(map(claims_a_fix, timed)):
            if is_right := bears_out(rows[placed]):
                return layout, rows
            if is_right is None and not layout.needs_proof:
                unproven = unproven or (layout, rows)
    return unproven


def _indexed(root: Atom) -> list[bytes]:
    """The boxes lie among the pictures, and the movie lists each one's offset and size."""
    index = root.find(b"moov", b"gps ").read(8 * _MOST_RECORDS, skip=8)
    entries = struct.iter_unpack(">II", index[: len(index) // 8 * 8])
    return [root.read(min(size, _READ_BYTES), offset + 8) for offset, size in entries]


def _video_times_s(path: Path, duration_s: float, times_s: Array, warnings: list[str]) -> Array:
    count = len(times_s)
    if duration_s >= 1 and count > LEAST_LAPSE * duration_s + _MOST_MISSING_S:
        return np.arange(count) * duration_s / count
    if count < duration_s - _MOST_MISSING_S:
        if abs(times_s[-1] - times_s[0] - duration_s) < _MOST_MISSING_S:
            return np.asarray(times_s - times_s[0])  # The missing ones lie between, as in a tunnel.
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
