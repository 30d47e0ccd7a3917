"""The receiver's altitude. Nothing is placed by it, but it tells a road from one above it."""

import math
from array import array
from bisect import bisect_left
from dataclasses import replace
from statistics import median

import numpy as np

from ..types import REVIEWED, Array, Element, Fix

PROFILE_STEP_M = 25.0
_KEPT_EVERY_S = 0.9
_WITHIN_S = 3.0
_VERTICAL_ERROR = 1.5  # It is a multiple of the receiver's radial error.
_LEVEL_SIGMAS = 3.0
_LEAST_LEVEL_M = 4.0  # No vehicle passes under a lower deck.
_MOST_LEVEL_M = 20.0  # More is taken for two datums: the sea's level, and the ellipsoid.


class Altitudes:
    """`start_s` is the UTC time of the camera clock's zero."""

    def __init__(self, start_s: float) -> None:
        self._start_s = start_s
        self._times_s, self._altitudes_m = array("d"), array("d")

    def add(self, fix: Fix) -> None:
        """Some cameras write zero where they have none."""
        time_s = fix.time_s - self._start_s
        is_due = not self._times_s or time_s - self._times_s[-1] > _KEPT_EVERY_S
        if is_due and fix.altitude_m and math.isfinite(fix.altitude_m):
            self._times_s.append(time_s)
            self._altitudes_m.append(fix.altitude_m)

    def at(self, time_s: float) -> float | None:
        first, last = (bisect_left(self._times_s, time_s + s) for s in (-_WITHIN_S, _WITHIN_S))
        return median(self._altitudes_m[first:last]) if last > first else None

    def stamped(self, element: Element) -> Element:
        """A sign gets that of the vehicle as it passed, and a marking that at its middle."""
        if element.layer not in REVIEWED:
            return element
        middle_s = (element.first_s + element.last_s) / 2
        altitude_m = self.at(element.last_s if element.layer == "signs" else middle_s)
        return element if altitude_m is None else replace(element, altitude_m=round(altitude_m, 1))

    def profile(self, travelled_m: Array, times_s: Array) -> str | None:
        """Returns those at even steps from end to end of a track, unless any is missing."""
        count = math.ceil((travelled_m[-1] - travelled_m[0]) / PROFILE_STEP_M) + 1
        even_m = np.linspace(travelled_m[0], travelled_m[-1], count)
        altitudes_m = [self.at(time_s) for time_s in np.interp(even_m, travelled_m, times_s)]
        return None if None in altitudes_m else " ".join(f"{m:.0f}" for m in altitudes_m)


def along_profile(profile: str | None, shares: Array) -> Array:
    """Returns the altitudes at shares of a track's length. They are NaN if it has none."""
    try:
        altitudes_m = np.array((profile or "nan").split(), float)
        return np.asarray(np.interp(shares, np.linspace(0, 1, len(altitudes_m)), altitudes_m))
    except ValueError:  # It was edited in a GIS.
        return np.full(len(shares), np.nan)


def can_tell_levels(steps: Array) -> Array:
    is_precise = _LEVEL_SIGMAS * _VERTICAL_ERROR * steps["sigma_m"] < _MOST_LEVEL_M
    return np.asarray(is_precise & np.isfinite(steps["altitude_m"]))


def on_other_levels(ours: Array, theirs: Array) -> Array:
    """Takes pairs of steps. It is true only where both receivers are good enough to tell."""
    apart_m = np.abs(ours["altitude_m"] - theirs["altitude_m"])
    sigma_m = _VERTICAL_ERROR * np.hypot(ours["sigma_m"], theirs["sigma_m"])
    least_m = np.maximum(_LEVEL_SIGMAS * sigma_m, _LEAST_LEVEL_M)
    return np.asarray((apart_m > least_m) & (apart_m < _MOST_LEVEL_M))
