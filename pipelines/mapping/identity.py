"""Hands an element's id, and with it people's decisions, on to the one that replaces it."""

import math
from collections.abc import Mapping

import shapely

from ..geometry.earth import Plane
from ..types import Element
from .signs.tracks import names_differ

_REACH_M, _REACH_SIGMAS = 1.5, 3.0
_OTHER_NAME_COST, _OTHER_STYLE_COST = 0.5, 0.3
_OTHER_DRIVE_SIGMAS, _OTHER_DRIVE_MOST_M, _SAME_FACING_DEG, _SAME_HEIGHT_M = 2.0, 15.0, 60.0, 1.0


def predecessor(element: Element, former: Mapping[str, Element]) -> str | None:
    """The id of the former element, seen at the same time, that this one most plainly replaces."""
    costs = {key: _cost(element, other) for key, other in former.items()}
    return min((key for key in costs if costs[key] < 1), key=costs.__getitem__, default=None)


def is_same_sign(new: Element, old: Element) -> bool:
    """Of two that weren't mapped from the same pictures."""
    if (new.kind, new.label) != (old.kind, old.label) or new.lon_lat is None or old.lon_lat is None:
        return False
    turned_deg, above_m = (
        0.0 if first is None or second is None else first - second
        for first, second in ((new.facing_deg, old.facing_deg), (new.height_m, old.height_m))
    )
    reach_m = _REACH_M + _OTHER_DRIVE_SIGMAS * math.hypot(new.sigma_m or 0, old.sigma_m or 0)
    return (
        math.hypot(*Plane(new.lon_lat).metres(old.lon_lat)) < min(reach_m, _OTHER_DRIVE_MOST_M)
        and abs(math.remainder(turned_deg, 360)) < _SAME_FACING_DEG
        and abs(above_m) < _SAME_HEIGHT_M
    )


def _cost(new: Element, old: Element) -> float:
    """Under 1 where the two can be the same thing."""
    shared_s = min(new.last_s, old.last_s) - max(new.first_s, old.first_s)
    if new.kind != old.kind or shared_s < 0:
        return math.inf
    named = _OTHER_NAME_COST * names_differ(new.label or "", old.label or "")
    unshared = 1 - shared_s / max(max(new.last_s, old.last_s) - min(new.first_s, old.first_s), 1e-3)
    if new.lon_lat is None or old.lon_lat is None:
        return named + unshared
    plane = Plane(new.lon_lat.reshape(-1, 2)[0])
    if new.lon_lat.ndim == 2:
        lines = [shapely.LineString(plane.metres(line)) for line in (new.lon_lat, old.lon_lat)]
        shorter, longer = sorted(lines, key=lambda line: line.length)
        apart_m = float(longer.distance(shorter.interpolate(0.5, normalized=True)))
        if new.aside_m is not None and old.aside_m is not None:
            # Another GPS log may move a line onto its neighbour, but not as the camera saw it.
            moved_m = abs(new.aside_m - old.aside_m)
            apart_m = moved_m if unshared < 0.2 else min(apart_m, moved_m)
        return apart_m / _REACH_M + _OTHER_STYLE_COST * (new.style != old.style)
    reach_m = _REACH_M + _REACH_SIGMAS * max(new.sigma_geometry_m or 0, old.sigma_geometry_m or 0)
    apart_m = math.hypot(*plane.metres(old.lon_lat), (new.height_m or 0) - (old.height_m or 0))
    # A corrected clock moves a sign far, but it is still made of the same boxes.
    same = sum((time_s, box) in new.sightings for time_s, box in old.sightings)
    return named + min(apart_m / reach_m, 0.6 if 2 * same > len(old.sightings) else math.inf)
