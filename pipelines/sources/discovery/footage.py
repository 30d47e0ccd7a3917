"""A clip, with all that it and its own log say of when and where it was filmed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import pairwise
from pathlib import Path
from typing import Literal

import numpy as np

from ...errors import FLAT_VIEW, InputError
from ...files import fingerprint
from ...geometry.earth import ecef_from_lon_lat
from ..gps import GpsLog, NoFixError, read_embedded, zones
from ..video.clip import Clip
from ..video.facts import Facts, describe
from .card import time_in_name
from .logs import Logs

_TIMED_TRACKS = ("GoPro", "CAMM")
_ANDROID_NAMES = ("VID_", "PXL_")
_SAME_DRIVE_M = 500.0
_HOUR_S = 3600
_MOST_ZONE_S = 14 * _HOUR_S
_SLACK_S = 3.0


@dataclass(frozen=True)
class Stamp:
    """When the camera says that it began. Metadata should be UTC, but is often local time."""

    time_s: float
    source: Literal["zoned metadata", "UTC metadata", "metadata", "zoned name", "name", "EXIF"]
    was_end: bool = False  # the file gave its end, and this is worked back from that


@dataclass(frozen=True, eq=False)
class Footage:
    clip: Clip
    fingerprint: str
    stamp: Stamp | None
    log: GpsLog | None = None  # inside it, or its sidecar
    gps_start_s: float | None = None  # where a log is tied to the clip's own clock
    warning: str | None = None
    zone: tzinfo | None = None  # the camera's, where its GPS shows it
    after_unreadable: bool = False  # so it may not follow the clip before

    @property
    def is_tied_closely(self) -> bool:
        """Dashcams' records are tied to the video only to about a second."""
        return self.log is not None and self.log.format in _TIMED_TRACKS


def read_footage(path: Path, logs: Logs, zone: tzinfo | None, time_lapse: float | None) -> Footage:
    if (facts := describe(path)).spherical:
        raise InputError(path, "this is 360-degree video", FLAT_VIEW)
    clip, embedded, warning = Clip.probe(path), None, None
    beside, tied_s = logs.of_clip(path)
    try:
        embedded = read_embedded(path, zone, logs.is_wanted and not beside)
    except NoFixError:
        warning = f"{path.name}: its GPS receiver had no fix."
    except InputError as error:
        warning = str(error)
    if embedded and logs.given and not embedded.has_gps_time:
        embedded = None  # Its times are only the camera's clock, which may be read in other ways.
    if embedded and beside and (apart_m := _apart_m(embedded.log, beside)) > _SAME_DRIVE_M:
        embedded = None
        logs.warnings.append(
            f"{path.name}: the GPS inside it lies {apart_m / 1000:.1f} km from {beside.path.name},"
            " which was used instead. If that is another drive's, move it away."
        )
    clip = clip.sped_up(time_lapse or (embedded.rate if embedded else 1.0))
    stamp = _stamp(clip, facts)
    log, start_s = (embedded.log, embedded.start_s) if embedded else (beside, tied_s)
    its_zone = embedded.zone if embedded else None
    return Footage(clip, fingerprint(path), stamp, log, start_s, warning, its_zone)


def _apart_m(inside: GpsLog, beside: GpsLog) -> float:
    """Returns how far the one's middle fix is from the other's track, whatever their clocks say."""
    middle = ecef_from_lon_lat(inside.columns[[2, 1], inside.columns.shape[1] // 2])
    return float(np.linalg.norm(ecef_from_lon_lat(beside.columns[[2, 1]].T) - middle, axis=1).min())


def with_ends_undone(ordered: Sequence[Footage]) -> list[Footage]:
    """Some cameras stamp a clip's end. Clips of unequal length show it, by meeting only so."""
    own = [
        (one.stamp.time_s, one.clip.duration_s)
        for one in ordered
        if one.stamp and "name" not in one.stamp.source and not one.stamp.was_end
    ]
    pairs = list(pairwise(own))
    as_starts = sum(abs(b[0] - a[0] - a[1]) < _SLACK_S for a, b in pairs)
    as_ends = sum(abs(b[0] - a[0] - b[1]) < _SLACK_S for a, b in pairs)
    if len(own) < len(ordered) or as_ends <= as_starts:
        return list(ordered)
    return [replace(one, stamp=_from_end(one.stamp, one.clip)) for one in ordered if one.stamp]


def with_lost_chapters_untimed(by_name: Sequence[Footage]) -> list[Footage]:
    """Chapters that share a stamp are timed by those before, so a bad one loses the rest."""
    found, stamp, lost = [], None, False
    for one in by_name:
        lost = stamp is not None and one.stamp == stamp and (lost or one.after_unreadable)
        found.append(replace(one, stamp=None, after_unreadable=True) if lost else one)
        stamp = one.stamp
    return found


def _stamp(clip: Clip, facts: Facts) -> Stamp | None:
    named_s, created_s = time_in_name(clip.path), facts.created_s
    name = clip.path.name.upper()
    is_pixel = name.startswith("PXL_")  # Unlike other phones, it names its files in UTC.
    named = None if named_s is None else Stamp(named_s, "zoned name" if is_pixel else "name")
    if created_s is None:
        return named
    stamp = Stamp(created_s, "UTC metadata" if facts.is_utc or is_pixel else "metadata")
    stamp = replace(stamp, source="zoned metadata") if facts.zoned else stamp
    if named_s is None:
        return stamp

    def unlikeliness(own: Stamp) -> tuple[bool, ...]:
        """A clip that lasts some quarters of an hour differs from its name by a zone either way."""
        apart_s = own.time_s - named_s
        is_odd_zone = abs(math.remainder(apart_s, _HOUR_S)) > _SLACK_S
        is_start, differs = not own.was_end, abs(apart_s) > _SLACK_S
        is_named_so = name.startswith(_ANDROID_NAMES)
        return facts.is_android and is_start, differs, is_named_so and is_start, is_odd_zone

    if fits := [own for own in (stamp, _from_end(stamp, clip)) if _is_a_zone(own.time_s - named_s)]:
        own = min(fits, key=unlikeliness)
        # If the two differ, the name is the local one.
        is_utc = abs(own.time_s - named_s) > _SLACK_S or own.source == "UTC metadata"
        return replace(own, source="zoned metadata") if is_utc else own
    converted = created_s - named_s > _MOST_ZONE_S + clip.duration_s  # the metadata is the copy's
    return named if converted else stamp


def _from_end(stamp: Stamp, clip: Clip) -> Stamp:
    return replace(stamp, time_s=stamp.time_s - clip.duration_s, was_end=True)


def _is_a_zone(behind_s: float) -> bool:
    return any(abs(behind_s + _HOUR_S * hours) < _SLACK_S for hours in zones.USED_H)
