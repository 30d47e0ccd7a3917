"""The steps of a tile's drives, in legs. Each drive's GPS error is a function of them."""

import numpy as np

from ...geometry.vectors import as_pairs, tree
from ...mapping.steps import STEP_M, apart
from ...types import Array

DRIFT_S = 30.0  # the time constant of a receiver's error, between a phone's and a good one's
_KNOTS_A_STEP = 0.25
_BREAK_M = 3 * STEP_M
_TURNED_BACK_RAD = np.radians(150)
_MOST_ASIDE_M = 60.0
_METRES_A_SECOND = 0.2  # This weighs time against distance.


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
