"""Hands an element's id, and with it people's decisions, on to the one that replaces it."""

import math
from collections.abc import Iterable

import shapely

from ..geometry.earth import Plane
from ..types import Element, Shape
from .matching import LEAST_RATIO, names_differ, same_mapped_sign

_LINE_REACH_M = 1.5
_OTHER_NAME_COST = 0.5
_OTHER_STYLE_COST = 0.3
_SAME_BOXES_RATIO = 1e6
_LEAST_VARIANCE_M2 = 0.1
_CLICK_SIGMA_M = 1.5  # It is the error of a sign that a person put on the map.


def predecessor(element: Element, former: Iterable[Element]) -> Element | None:
    """Returns the former element, seen at the same time, that this one most plainly replaces."""
    costs = {old: _cost(element, old) for old in former}
    return min((old for old in costs if costs[old] < 1), key=costs.__getitem__, default=None)


def is_seen_again(new: Element, old: Element) -> bool:
    """Whether two signs of different drives are one, and under one name."""
    if new.label != old.label or new.lon_lat is None or old.lon_lat is None:
        return False
    variance = sum((sign.sigma_m or _CLICK_SIGMA_M) ** 2 for sign in (new, old)) / 2
    return same_mapped_sign(new, old, variance) > LEAST_RATIO


def _cost(new: Element, old: Element) -> float:
    """It is under 1 where the two can be the same thing."""
    shared_s = min(new.last_s, old.last_s) - max(new.first_s, old.first_s)
    if (new.kind, new.layer) != (old.kind, old.layer) or shared_s < 0:
        return math.inf
    unshared = 1 - shared_s / max(max(new.last_s, old.last_s) - min(new.first_s, old.first_s), 1e-3)
    if new.lon_lat is None or old.lon_lat is None:
        return _OTHER_NAME_COST * names_differ(new.label, old.label) + unshared
    if new.shape is Shape.POINT:
        # The two share their GPS error. A corrected clock moves a sign far, but keeps its boxes.
        variance = sum((sign.sigma_geometry_m or 0) ** 2 for sign in (new, old)) / 2
        ratio = same_mapped_sign(new, old, variance + _LEAST_VARIANCE_M2)
        ratio += _SAME_BOXES_RATIO * (2 * len({*new.boxes} & {*old.boxes}) > len(old.boxes))
        return LEAST_RATIO / ratio if ratio else math.inf
    plane = Plane(new.lon_lat[0])
    lines = [shapely.LineString(plane.metres(line)) for line in (new.lon_lat, old.lon_lat)]
    shorter, longer = sorted(lines, key=lambda line: line.length)
    apart_m = float(longer.distance(shorter.interpolate(0.5, normalized=True)))
    if new.aside_m is not None and old.aside_m is not None:
        # Another GPS log may move a line onto its neighbour, but not as the camera saw it.
        moved_m = abs(new.aside_m - old.aside_m)
        apart_m = moved_m if unshared < 0.2 else min(apart_m, moved_m)
    return apart_m / _LINE_REACH_M + _OTHER_STYLE_COST * (new.style != old.style)
