"""A clip, with all that it and its own log say of when and where it was filmed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import pairwise
from pathlib import Path
from typing import Literal

from ...errors import FLAT_VIEW, InputError
from ...files import fingerprint
from ..gps import GpsLog, NoFixError, read_embedded
from ..video.clip import Clip
from ..video.facts import describe
from .card import time_in_name
from .logs import Logs

_TIMED_TRACKS = ("GoPro", "CAMM")
_QUARTER_HOUR_S, _MOST_ZONE_S, _SLACK_S = 900, 14 * 3600, 3.0


@dataclass(frozen=True)
class Stamp:
    """When the camera says that it began. Metadata should be UTC, but is often local time."""

    time_s: float
    source: Literal["zoned metadata", "metadata", "name", "EXIF"]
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
    try:
        embedded = read_embedded(path, zone)
    except NoFixError:
        warning = f"{path.name}: its GPS receiver had no fix."
    except InputError as error:
        warning = str(error)
    clip = clip.sped_up(time_lapse or (embedded.rate if embedded else 1.0))
    stamp = _stamp(clip, facts.created_s, facts.zoned)
    log, start_s = (embedded.log, embedded.start_s) if embedded else logs.of_clip(path)
    its_zone = embedded.zone if embedded else None
    return Footage(clip, fingerprint(path), stamp, log, start_s, warning, its_zone)


def with_ends_undone(ordered: Sequence[Footage]) -> list[Footage]:
    """Some cameras stamp a clip's end. Clips of unequal length show it, by meeting only so."""
    own = [
        (one.stamp.time_s, one.clip.duration_s)
        for one in ordered
        if one.stamp and one.stamp.source != "name" and not one.stamp.was_end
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


def _stamp(clip: Clip, created_s: float | None, zoned: bool) -> Stamp | None:
    named_s = time_in_name(clip.path)
    if created_s is None:
        return None if named_s is None else Stamp(named_s, "name")
    stamp = Stamp(created_s, "zoned metadata" if zoned else "metadata")
    if named_s is None:
        return stamp
    for own in (stamp, _from_end(stamp, clip)):
        if _is_a_zone(own.time_s - named_s):  # if the two differ, the name is the local one
            differ = abs(own.time_s - named_s) > _SLACK_S
            return replace(own, source="zoned metadata") if differ else own
    converted = created_s - named_s > _MOST_ZONE_S + clip.duration_s  # the metadata is the copy's
    return Stamp(named_s, "name") if converted else stamp


def _from_end(stamp: Stamp, clip: Clip) -> Stamp:
    return replace(stamp, time_s=stamp.time_s - clip.duration_s, was_end=True)


def _is_a_zone(apart_s: float) -> bool:
    return abs(apart_s) <= _MOST_ZONE_S and abs(math.remainder(apart_s, _QUARTER_HOUR_S)) < _SLACK_S
