"""Joins a sign to itself when the drive passes it again."""

import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.earth import ecef_from_lon_lat, lon_lat_from_ecef
from ...motion.pose import Pose
from ...types import UNKNOWN, Array, Element
from ..matching import LEAST_RATIO, measure_ratio, names_differ, same_mapped_sign

_MOST_KEPT = 5000
_REACH_M = 40.0
_GPS_LASTS_S = 120.0  # After this long, a receiver's error is independent of what it was.
_ASIDE_SIGMA_M = 1.8
_DETOUR_M = 8.0


@dataclass(frozen=True, eq=False)
class _Known:
    element: Element  # without its crop and its sightings
    place: Array
    aside_m: float  # from the vehicle, which GPS error doesn't change
    travelled_m: float
    viewpoint: Array
    stretch: int
    crop_px: float


class Revisits:
    """It remembers the latest few thousand signs."""

    def __init__(self) -> None:
        self._known: deque[_Known] = deque(maxlen=_MOST_KEPT)
        self._places = np.empty((0, 3))

    def joined(self, sign: Element, last: Pose, crop_px: float) -> Element:
        """As it is, or as one that replaces an earlier element. `last` is its last pose."""
        if sign.doubt or sign.lon_lat is None:
            return sign
        place = ecef_from_lon_lat(sign.lon_lat)
        aside_m = float((place - last.position) @ last.ecef_from_vehicle[:, 1])
        new = _Known(sign, place, aside_m, last.travelled_m, last.position, last.stretch, crop_px)
        near = np.flatnonzero(np.abs(self._places - place).max(axis=1) < _REACH_M).tolist()
        ratio, at = max(((_same_sign(self._known[at], new), at) for at in near), default=(0, 0))
        if ratio > LEAST_RATIO:
            new = _fused(self._known[at], new)
            del self._known[at]
            self._places = np.delete(self._places, at, axis=0)
        light = replace(new.element, crop=None, boxes=new.element.boxes[:1])
        self._known.append(replace(new, element=light))
        self._places = np.vstack([self._places, new.place])[-_MOST_KEPT:]
        return new.element


def _same_sign(old: _Known, new: _Known) -> float:
    """The vehicle must have come back, and not merely driven on. No sign changes its name."""
    first, second = old.element, new.element
    detour_m = new.travelled_m - old.travelled_m - 1.5 * math.dist(old.viewpoint, new.viewpoint)
    came_back = detour_m > _DETOUR_M or old.stretch != new.stretch
    if not came_back or second.first_s <= first.last_s or names_differ(first.label, second.label):
        return 0.0
    variance = sum(
        (sign.sigma_geometry_m or 0) ** 2 + (sign.sigma_gps_m or 0) ** 2 * _renewed(first, second)
        for sign in (first, second)
    )
    aside = measure_ratio(old.aside_m - new.aside_m, _ASIDE_SIGMA_M)
    return same_mapped_sign(first, second, variance / 2) * float(aside)


def _renewed(first: Element, second: Element) -> float:
    """The share of the GPS error's variance that the two passes don't have in common."""
    return 1 - math.exp(-(second.last_s - first.last_s) / _GPS_LASTS_S)


def _fused(old: _Known, new: _Known) -> _Known:
    """Calibration is the same in both passes, so the geometry's error doesn't average out."""
    first, second = old.element, new.element
    weights = np.array([(e.sigma_m or 1) ** -2 for e in (first, second)])
    weights /= weights.sum()

    def mean(name: str) -> float:
        return float(weights @ [getattr(e, name) or 0 for e in (first, second)])

    place, sharper = weights @ [old.place, new.place], new.crop_px > old.crop_px
    is_better = (sharper or first.label == UNKNOWN) and second.label != UNKNOWN
    named, other = (second, first) if is_better else (first, second)
    said = {name: getattr(named, name) for name in ("label", "design", "category")}
    read = named if named.text or named.label != other.label else other
    said |= {name: getattr(read, name) for name in ("text", "value", "unit")}
    kept = 1 - 2 * weights.prod() * _renewed(first, second)
    element = replace(
        second,
        first_s=first.first_s,
        lon_lat=lon_lat_from_ecef(place),
        confidence=max(first.confidence or 0, second.confidence or 0),
        sigma_m=None,
        sigma_gps_m=mean("sigma_gps_m") * math.sqrt(kept),
        sigma_geometry_m=mean("sigma_geometry_m"),
        height_m=mean("height_m"),
        size_m=mean("size_m"),
        face_width_m=mean("face_width_m"),
        face_height_m=mean("face_height_m"),
        best=second.best if sharper else first.best,
        crop=second.crop if sharper else None,
        replaces=first.boxes[0],
        **said,
    )
    return replace(new, element=element, place=place, crop_px=max(old.crop_px, new.crop_px))
