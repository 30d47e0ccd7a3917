"""When a drive began in UTC: from its GPS, from the camera's clock, or as the user says."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timezone, tzinfo

import numpy as np

from ...errors import InputError
from ...geometry.earth import ecef_from_lon_lat
from ..gps import GpsLog, zones
from ..times import EXAMPLE, iso, seconds
from .drives import Drive
from .footage import Stamp
from .logs import covered_share
from .recording import Clock

LONGEST_S = 86400  # taken for a clip that states no length
_ORIGINS = {"name": "the file's name", "zoned name": "the file's name", "EXIF": "EXIF"}
_ODD_ZONE_H, _ZONE_H = 1.5, 3.6  # how far from the sun's time such a zone may be; and any other
_LEAST_SHARE, _AS_GOOD = 0.5, 0.9
_ANCHOR_REACH_M, _SAME_PLACE_M, _PASSING_S = 50.0, 5.0, 8.0


@dataclass(frozen=True)
class Corrections:
    """What the user says of the time. At most one of the first two is given."""

    start_s: float | None = None
    anchor: tuple[float, float, float] | None = None  # seconds into the first drive, lat, lon
    offset_s: float = 0.0
    zone: tzinfo | None = None
    time_lapse: float | None = None

    @property
    def moves_first(self) -> bool:
        return self.start_s is not None or self.anchor is not None


class NoOverlapError(InputError):
    def __init__(self, what: str, start_s: float, end_s: float, gps: GpsLog, remedy: str) -> None:
        theirs, ours = (
            f"{iso(first_s, 'seconds')} to {iso(last_s, 'seconds')}"
            for first_s, last_s in ((gps.start_s, gps.end_s), (start_s, end_s))
        )
        cause = f"the GPS log ({theirs}) has no fix, or too few, during {what} ({ours})"
        super().__init__(gps.path, cause, remedy)


def tied_start_s(drive: Drive) -> float | None:
    starts = [one.gps_start_s - at_s for one, at_s in drive.timed if one.gps_start_s is not None]
    return statistics.median(starts) if starts else None


def stamp_of(drive: Drive) -> Stamp | None:
    """Each clip's is cut to the second, so the latest start that they imply is the truest."""
    stamped = [(one.stamp, at_s) for one, at_s in drive.timed if one.stamp]
    if not stamped:
        return None
    first = stamped[0][0]
    starts = (stamp.time_s - at_s for stamp, at_s in stamped if stamp.source == first.source)
    return Stamp(max(starts), first.source, first.was_end)


def readings(
    stamp: Stamp, zone: tzinfo | None, gps: GpsLog | None, first_clip_s: float
) -> list[Clock]:
    """What the stamp may mean, the likeliest first."""
    origin = _ORIGINS.get(stamp.source, "the metadata") + ", which marks the end" * stamp.was_end
    if stamp.source.startswith("zoned"):
        return [Clock(stamp.time_s, f"from {origin}")]
    may_be_utc = stamp.source.endswith("metadata")
    found = [Clock(stamp.time_s, f"from {origin}, read as UTC", is_plain=True)] * may_be_utc
    may_be_local = stamp.source != "UTC metadata"
    if may_be_local and zone:
        local_s = seconds(datetime.fromtimestamp(stamp.time_s, timezone.utc).replace(tzinfo=zone))
        # The zone may have been given for the log's sake, so UTC is still tried.
        found = [Clock(local_s, f"from {origin}, read in {zone}", is_plain=True)] + [
            clock for clock in found if clock.start_s != local_s
        ]
    elif may_be_local and gps:
        sun_h = float(np.median(gps.columns[2])) / 15
        for hours in sorted(zones.USED_H, key=lambda hours: abs(hours - sun_h)):
            near = abs(math.remainder(hours - sun_h, 24)) < (_ODD_ZONE_H if hours % 1 else _ZONE_H)
            if near and (hours or not may_be_utc):
                how = f"from {origin}, read as local time at UTC{f'{hours:+g}' if hours else ''}"
                found.append(Clock(stamp.time_s - 3600 * hours, how))
    if may_be_utc and not stamp.was_end and first_clip_s < LONGEST_S:
        ends = (
            Clock((c.start_s or 0) - first_clip_s, f"{c.how}, as the clip's end") for c in found
        )
        found += list(ends)
    return found


def fitting(
    clocks: Sequence[Clock], gps: GpsLog, duration_s: float, gap_s: float
) -> dict[Clock, bool]:
    """Each under which the log covers the drive, and whether about as well as under any.

    The first counts even if it covers little, as after a cold start.
    """
    duration_s = min(duration_s, LONGEST_S)
    shares = {c: covered_share(gps, c.start_s or 0, duration_s, gap_s) for c in clocks}
    least = max(_AS_GOOD * max(shares.values(), default=0), _LEAST_SHARE)
    return {c: s >= least for c, s in shares.items() if s >= least or (s and c is clocks[0])}


def chosen(
    name: str, fits: dict[Clock, bool], by_motion: Callable[[Sequence[Clock]], Clock | None] | None
) -> Clock:
    """If the motion can't tell, the only good fit or the plain reading is taken, with a warning."""
    clocks, good = list(fits), [clock for clock in fits if fits[clock]]
    if len(clocks) == 1:
        return clocks[0]
    if by_motion is None:
        return replace(good[0], how=f"{good[0].how}; the run will try the other readings too")
    if clock := by_motion(clocks):
        return clock
    starts = ", ".join(iso(clock.start_s or 0, "seconds") for clock in clocks[:4])
    cause, remedy = f"its time fits the GPS log in several ways ({starts})", "--timezone or --start"
    if len(good) == 1 or good[0].is_plain:
        said = f"{name}: {cause}, and was taken {good[0].how}. If that is wrong, give {remedy}."
        return replace(good[0], warning=said)
    raise InputError(name, cause, f"Give {remedy}.")


def given(said: Corrections, gps: GpsLog | None, own_s: float | None) -> Clock:
    """Of the first drive, as the user says."""
    if said.anchor:
        return Clock(_anchored_s(said.anchor, gps, own_s) + said.offset_s, "from --anchor", True)
    return Clock((said.start_s or 0) + said.offset_s, "from --start", exact=True)


def _anchored_s(
    anchor: tuple[float, float, float], gps: GpsLog | None, near_s: float | None
) -> float:
    """The start under which the vehicle is at that place at that time in the drive."""
    if gps is None:
        raise InputError("--anchor", "there is no GPS log to find the place in", "Add --gps FILE.")
    at_s, lat, lon = anchor
    track = ecef_from_lon_lat(gps.columns[[2, 1]].T) - ecef_from_lon_lat(np.array([lon, lat]))
    steps = np.diff(track, axis=0)
    shares = np.clip(-(track[:-1] * steps).sum(axis=1) / ((steps**2).sum(axis=1) + 1e-9), 0, 1)
    apart_m = np.linalg.norm(track[:-1] + shares[:, None] * steps, axis=1)
    starts_s = gps.columns[0, :-1] + shares * np.diff(gps.columns[0]) - at_s
    if apart_m.min() > _ANCHOR_REACH_M:
        cause = f"the GPS log comes no nearer to it than {apart_m.min():.0f} m"
        raise InputError("--anchor", cause, "Give the latitude first, and a place on the road.")
    close = apart_m < apart_m.min() + _SAME_PLACE_M
    if near_s is not None and (plausible := close & (abs(starts_s - near_s) < 300)).any():
        close = plausible
    if np.ptp(starts_s[close]) > _PASSING_S:
        cause = "the vehicle stood there, or passed there more than once"
        raise InputError("--anchor", cause, f"Choose another place, or give --start {EXAMPLE}.")
    return float(starts_s[close][np.argmin(apart_m[close])])
