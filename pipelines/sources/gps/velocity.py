"""A receiver's own speed and course, which are kept only where its positions bear them out.

Logs seldom say the speed's unit, and many write 0, or a compass's reading, for what they lack.
"""

import numpy as np

from ...geometry.earth import ecef_from_lon_lat
from ...types import Array

KMH_MPS = 1 / 3.6
KNOT_MPS = 1852 / 3600
MPH_MPS = 1609.344 / 3600
_UNITS_MPS = np.array([1, KMH_MPS, KNOT_MPS, MPH_MPS])
_SPAN_S, _MOVING_MPS, _LEAST_PAIRS, _MOST_PAIRS = 2.0, 1.0, 3, 2000
_MOST_SPEED_ERROR, _MOST_COURSE_ERROR_DEG = 0.12, 15.0
_FASTEST_MPS = 150.0
_CLEARLY_MOVING_MPS = 1.0
_MOST_RATIO = 4.0  # It allows for km/h in place of m/s.


def with_checked_velocity(rows: Array) -> Array:
    """`rows` are fixes in order, and are changed in place. Speeds come back in m/s."""
    times_s, speeds, courses = rows[:, 0], rows[:, 5], rows[:, 6]
    first = np.arange(0, len(rows), -(-len(rows) // _MOST_PAIRS))
    last = np.minimum(np.searchsorted(times_s, times_s[first] + _SPAN_S), len(rows) - 1)
    start, end = (ecef_from_lon_lat(rows[at][:, [2, 1]]) for at in (first, last))
    span_s, middle = times_s[last] - times_s[first], (first + last) // 2
    driven = np.linalg.norm(end - start, axis=1) / np.maximum(span_s, 1e-3)
    moving = (driven > _MOVING_MPS) & (span_s < 3 * _SPAN_S)

    ratios = _known(speeds[middle[moving]] / driven[moving])
    errors = np.median(np.abs(np.outer(_UNITS_MPS, ratios) - 1), axis=1)
    speeds *= _UNITS_MPS[np.argmin(errors)] if errors.min() < _MOST_SPEED_ERROR else np.nan
    speeds[(speeds < 0) | (speeds > _FASTEST_MPS)] = np.nan

    north, east = ((rows[last, 1:3] - rows[first, 1:3] + 180) % 360 - 180).T
    tracks_deg = np.degrees(np.arctan2(east * np.cos(np.radians(rows[first, 1])), north))
    misses_deg = _known(((courses[middle] - tracks_deg + 180) % 360 - 180)[moving])
    is_sound = np.median(np.abs(misses_deg)) < _MOST_COURSE_ERROR_DEG
    courses[(courses < 0) | (courses > 360) | (not is_sound)] = np.nan
    return rows


def bears_out(rows: Array) -> bool | None:
    """Says whether fixes move about as fast as their speeds say, in any unit, or None if unclear.

    Places that were read by the wrong layout are plausible one by one, but fail this.
    """
    places = ecef_from_lon_lat(rows[:, [2, 1]])
    spans_s, stated = np.diff(rows[:, 0]), (rows[1:, 5] + rows[:-1, 5]) / 2
    driven = np.linalg.norm(np.diff(places, axis=0), axis=1) / np.maximum(spans_s, 1e-3)
    near = (spans_s > 0) & (spans_s < 3 * _SPAN_S)
    if near.sum() >= _LEAST_PAIRS and np.median(driven[near]) > _FASTEST_MPS:
        return False
    if (moving := near & (stated > _CLEARLY_MOVING_MPS)).sum() < _LEAST_PAIRS:
        return None
    return bool(1 / _MOST_RATIO < driven[moving].sum() / stated[moving].sum() < _MOST_RATIO)


def _known(values: Array) -> Array:
    """Too few to judge by count as one that is far out."""
    known = values[np.isfinite(values)]
    return known if len(known) >= _LEAST_PAIRS else np.array([np.inf])
