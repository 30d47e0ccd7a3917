"""Google's Camera Motion Metadata track (developers.google.com/streetview/publish/camm-spec)."""

import math
import struct
import time
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from pathlib import Path

import numpy as np

from ..video import tracks
from ..video.atoms import Atom
from ..video.facts import describe
from . import zones
from .embedded import Embedded, tied
from .log import FIELDS, NoFixError, as_rows, is_placed

_PLACE, _FIX, _VELOCITY_AT = 5, 6, 44
_PACKET_BYTES = {0: 16, 1: 12, 2: 16, 3: 16, 4: 16, _PLACE: 28, _FIX: 60, 7: 16}
_GPS_TO_UNIX_S = 315_964_800 - 18  # from 1980, less the leap seconds as they stand since 2017
_EARLIEST_S, _NEAR_S = 1_451_606_400, 2 * 86_400  # the format is younger than 2016


def extract(path: Path, root: Atom, zone: tzinfo | None) -> Embedded | None:
    if not (track := tracks.find_track(root, b"camm")):
        return None
    rows = as_rows(_packets(tracks.samples(root, track, _PACKET_BYTES[_PLACE])), width=FIELDS + 2)
    if not len(rows):
        return None
    rows, warnings = rows[rows[:, -1] == rows[:, -1].max()], list[str]()
    if (placed := is_placed(rows)).any():
        stated_s = rows[placed & np.isfinite(rows[:, 0]), 0]
        if len(stated_s) and stated_s.max() > 0:
            rows[:, 0] += _epoch_s(path, float(stated_s[len(stated_s) // 2]), warnings)
        else:
            rows[:, 0] = _created_s(path, zone, warnings) + rows[:, FIELDS]
    return tied(path, rows[:, :FIELDS], rows[:, FIELDS], warnings, "CAMM")


def _packets(samples: Iterable[tracks.Sample]) -> Iterator[tuple[float, ...]]:
    """A Fix's fields, the time in the video, and the packet's type."""
    for video_s, _, content in samples:
        at = 0
        while size := _PACKET_BYTES.get(kind := int.from_bytes(content[at + 2 : at + 4], "little")):
            if at + size > len(content):
                break
            if kind == _PLACE:
                yield (
                    0.0,
                    *struct.unpack_from("<3d", content, at + 4),
                    *[math.nan] * 3,
                    video_s,
                    kind,
                )
            elif kind == _FIX:
                time_s, lock, lat, *rest = struct.unpack_from("<diddf", content, at + 4)
                east, north = struct.unpack_from("<2f", content, at + _VELOCITY_AT)
                moving = math.hypot(east, north), math.degrees(math.atan2(east, north)) % 360
                yield time_s, lat if lock > 0 else math.nan, *rest, math.nan, *moving, video_s, kind
            at += size


def _epoch_s(path: Path, stated_s: float, warnings: list[str]) -> float:
    """The specification counts from GPS's 1980, but many cameras count from 1970."""
    created_s, epochs = describe(path).created_s or math.nan, (_GPS_TO_UNIX_S, 0)
    fitting = [e for e in epochs if abs(stated_s + e - created_s) < _NEAR_S] or [
        e for e in epochs if _EARLIEST_S < stated_s + e < time.time() + _NEAR_S
    ]
    if len(fitting) != 1:
        warnings.append(
            f"{path.name}: its GPS times may count from 1970 or from 1980. They were read as from "
            "1980, so its dates may be ten years late; places are unaffected."
        )
    return (fitting or epochs)[0]


def _created_s(path: Path, zone: tzinfo | None, warnings: list[str]) -> float:
    facts = describe(path)
    if facts.created_s is None:
        cause = "neither its GPS fixes nor the video have a time"
        raise NoFixError(path, cause, "Set the video's creation time, or give a GPS log.")
    if facts.zoned:
        return facts.created_s
    return float(zones.to_utc(path, np.array([facts.created_s]), zone, warnings)[0])
