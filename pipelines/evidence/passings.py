"""When the passes went by a place."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from ..geometry.earth import Plane
from ..store.selection import Selection
from ..types import TRACK, Array, Element, Span
from .films import Film, Films

_REACH_M = 40.0
_APPROACH_M = 55.0
_LONGEST_APPROACH_S = 40.0
_USUAL_APPROACH_S = 6.0
_AFTER_S = 1.5
_ANOTHER_ROAD_M = 15.0


class Passing(NamedTuple):
    fid: int  # of its pass
    film: Film
    span_s: Span  # It runs from well before the place to just beyond it.


def passings(films: Films, lon_lat: Array, facing_deg: float | None = None) -> Iterator[Passing]:
    """Those that faced the place come first, and of those the nearest road's latest."""
    plane, ranked = Plane(lon_lat), []
    west, south, east, north = plane.lon_lat(_REACH_M * np.array([(-1, -1), (1, 1)])).ravel()
    near = Selection((TRACK,), bbox=(west, south, east, north))
    for track in films.survey.layers.select(near, ["tracks"]):
        way, place = shapely.LineString(plane.metres(track.points)), shapely.Point(0, 0)
        along_m = way.project(place)
        before, after = (way.interpolate(max(along_m + step_m, 0)) for step_m in (-15, 1))
        heading_rad = math.atan2(after.x - before.x, after.y - before.y)
        is_behind = facing_deg is not None and math.cos(heading_rad - math.radians(facing_deg)) > 0
        rank = not along_m, is_behind, way.distance(place) // _ANOTHER_ROAD_M
        ranked.append((rank, track, along_m / (way.length or 1)))
    ranked.sort(key=lambda one: one[1].time or "", reverse=True)
    ranked.sort(key=lambda one: one[0])
    taken = set()
    for _, track, share in ranked:
        fid = track.pass_fid or 0
        if fid not in taken and (film := films.of_pass(fid)):
            taken.add(fid)
            yield Passing(fid, film, _approach_s(film, track, plane, share))


def _approach_s(film: Film, track: Element, plane: Plane, share: float) -> Span:
    """The fixes tell when the vehicle waited. With none, it is taken to have kept its speed."""
    start_s = film.mapped.true_start_s or 0
    utc_s = start_s + track.first_s - _LONGEST_APPROACH_S, start_s + track.last_s
    if not (fixes := list(film.survey.log.fixes(film.mapped.fid, utc_s))):
        passed_s = track.first_s + share * (track.last_s - track.first_s)
        return passed_s - _USUAL_APPROACH_S, passed_s + _AFTER_S
    times_s = np.array([fix.time_s for fix in fixes]) - start_s
    apart_m = np.linalg.norm(plane.metres(np.array([(fix.lon, fix.lat) for fix in fixes])), axis=1)
    passed_s = float(times_s[np.argmin(np.where(times_s < track.first_s - 1, np.inf, apart_m))])
    far_s = times_s[(times_s < passed_s) & (apart_m > _APPROACH_M)]
    return float(far_s.max(initial=passed_s - _LONGEST_APPROACH_S)), passed_s + _AFTER_S
