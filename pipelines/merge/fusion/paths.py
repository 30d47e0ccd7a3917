"""Where each drive went in a tile, as steps. Its GPS error is a function of them."""

from collections.abc import Sequence

import numpy as np

from ...geometry.earth import Plane
from ...geometry.vectors import as_pairs, pairs_within, places, sampled, tangents, tree
from ...types import Array
from .records import Estimate

STEP_M = 5.0
DRIFT_S = 30.0  # the time constant of a receiver's error, between a phone's and a good one's
STEP = np.dtype(
    [
        ("place", complex),
        ("heading", complex),  # zero for one that stands in for a missing track
        ("drive", int),
        ("time_s", float),
        ("sigma_m", float),  # of the receiver, radial
        ("is_blind", bool),
        ("leg", int),  # an unbroken stretch that doesn't turn back
        ("knot", float),  # the error is linear between whole numbers of this
    ]
)
_KNOTS_A_STEP = 0.25
_BREAK_M = 3 * STEP_M
_TURNED_BACK_RAD = np.radians(150)
_MOST_ASIDE_M = 60.0
_METRES_A_SECOND = 0.2  # This weighs time against distance.
_GAP_SLACK_S = 60.0
_APART = 1e5


def steps_of(plane: Plane, estimates: Sequence[Estimate]) -> Array:
    """In order, with no legs or knots yet. A track has no times but at its ends."""
    steps, gaps = (
        _along(plane, [one for one in estimates if one.element.layer == layer])
        for layer in ("tracks", "gaps")
    )
    at, gap = pairs_within(apart(steps), apart(gaps), STEP_M * 0.6)
    steps["is_blind"][at[np.abs(steps["time_s"][at] - gaps["time_s"][gap]) < _GAP_SLACK_S]] = True
    return steps[np.lexsort((steps["time_s"], steps["drive"]))]


def apart(rows: Array) -> Array:
    """Places with each drive far from the others, so that a search stays within one."""
    return np.asarray(rows["place"] + _APART * rows["drive"])


def tied(steps: Array, seen: Array) -> tuple[Array, Array]:
    """The whole way, and the step at which each of `seen` was passed.

    `seen` has the fields of a step. One that is far from its drive's track becomes a step itself.
    """

    def searched(rows: Array) -> Array:
        return np.column_stack([as_pairs(apart(rows)), rows["time_s"] * _METRES_A_SECOND])

    timed, at = np.isfinite(seen["time_s"]), np.full(len(seen), len(steps))
    at[timed] = tree(searched(steps)).query(searched(seen[timed]), 1, 0, 2, _MOST_ASIDE_M)[1]
    seen["time_s"][~timed] = 0
    strays = np.flatnonzero(at == len(steps))
    strays = strays[np.lexsort((seen["time_s"][strays], seen["drive"][strays]))]
    at[strays] = len(steps) + np.arange(len(strays))
    way = np.concatenate([steps, seen[strays]])
    _number(way)
    return way, at


def _along(plane: Plane, lines: Sequence[Estimate]) -> Array:
    line, _, share, lon_lat = sampled([one.element.points for one in lines], STEP_M)
    facts = [(one.drive, one.element.first_s, one.element.last_s, one.sigma_gps_m) for one in lines]
    drive, first_s, last_s, sigma_m = np.reshape(facts, (-1, 4))[line].T
    steps = np.zeros(len(line), STEP)
    steps["place"], steps["drive"], steps["sigma_m"] = places(plane, lon_lat), drive, sigma_m
    steps["heading"] = tangents(steps["place"], line)
    steps["time_s"] = first_s + share * (last_s - first_s)
    return steps


def _number(way: Array) -> None:
    if not len(way):
        return
    is_stray = way["heading"] == 0
    jumps = (np.abs(np.diff(way["place"])) > _BREAK_M) & ~is_stray[1:]
    breaks = np.flatnonzero(jumps | (np.diff(way["drive"]) != 0) | np.diff(is_stray)) + 1
    turned, leg, knot = np.unwrap(np.angle(way["heading"])), 0, 0.0
    for start, end in zip([0, *breaks], [*breaks, len(way)], strict=True):
        while start < end:
            back = np.abs(turned[start:end] - turned[start]) > _TURNED_BACK_RAD
            own = way[start : start + (int(back.argmax()) or end - start)]
            own["leg"] = leg
            own["knot"] = knot + np.arange(len(own)) * (1 if is_stray[start] else _KNOTS_A_STEP)
            start, leg, knot = start + len(own), leg + 1, np.floor(own["knot"][-1]) + 2  # noqa: PLW2901
