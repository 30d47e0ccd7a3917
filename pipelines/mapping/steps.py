"""Where each drive went, as even steps along its tracks."""

from collections.abc import Sequence

import numpy as np

from ..geometry.earth import Plane
from ..geometry.vectors import pairs_within, places, sampled, tangents
from ..types import Array, Element
from .altitudes import along_profile

STEP_M = 5.0
USUAL_GPS_M = 3.0
STEP = np.dtype(
    [
        ("place", complex),
        ("heading", complex),  # zero for one that stands in for a missing track
        ("drive", int),
        ("time_s", float),
        ("sigma_m", float),  # of the receiver, radial
        ("altitude_m", float),  # NaN where it isn't known
        ("is_blind", bool),
        ("leg", int),  # an unbroken stretch that doesn't turn back
        ("knot", float),  # In merging, the error is linear between whole numbers of this.
    ]
)
_GAP_SLACK_S = 60.0
_APART_M = 1e8


def steps_of(plane: Plane, elements: Sequence[tuple[int, Element]]) -> Array:
    """Takes tracks and gaps, each with its drive's number. The steps have no legs or knots yet.

    They are in order. A track has no times but at its ends, so those between are rough.
    """
    steps, gaps = (
        _along(plane, [pair for pair in elements if pair[1].layer == layer])
        for layer in ("tracks", "gaps")
    )
    at, gap = pairs_within(apart(steps), apart(gaps), STEP_M * 0.6)
    steps["is_blind"][at[np.abs(steps["time_s"][at] - gaps["time_s"][gap]) < _GAP_SLACK_S]] = True
    return steps[np.lexsort((steps["time_s"], steps["drive"]))]


def apart(rows: Array) -> Array:
    """Places with each drive far from the others, so that a search stays within one."""
    return np.asarray(rows["place"] + _APART_M * rows["drive"])


def _along(plane: Plane, lines: Sequence[tuple[int, Element]]) -> Array:
    line, number, share, lon_lat = sampled([one.points for _, one in lines], STEP_M)
    facts = [(drive, one.first_s, one.last_s, one.sigma_gps_m) for drive, one in lines]
    drive, first_s, last_s, sigma_m = np.array(facts, float).reshape(-1, 4)[line].T
    steps = np.zeros(len(line), STEP)
    steps["place"], steps["drive"] = places(plane, lon_lat), drive
    steps["sigma_m"] = np.nan_to_num(sigma_m, nan=USUAL_GPS_M)
    steps["heading"] = tangents(steps["place"], line)
    steps["time_s"] = first_s + share * (last_s - first_s)
    shares = np.split(share, np.flatnonzero(number == 0)[1:])
    profiles = (
        along_profile(one.profile, own) for (_, one), own in zip(lines, shares, strict=False)
    )
    steps["altitude_m"] = np.concatenate([[], *profiles])
    return steps
