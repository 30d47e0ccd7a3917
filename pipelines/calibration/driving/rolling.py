"""Two clues to the error of a mount's roll. Each is what to add to it, and a deviation."""

import math
from collections.abc import Iterable

import numpy as np

from ...geometry.fitting import robust_fit
from ...motion.steps import StepFit
from ...types import Array

Clue = tuple[float, float]
_NONE = (0.0, math.inf)
_OWN_LANE, _MOST_BEND = 1.15, 0.015  # in camera heights, and radians in one
_LEAST_POINTS, _ALIKE_STEPS, _SUMMED_STEPS = 30, 3, 10
_CREST_RAD, _LEAN_RAD = 0.024, 0.015  # of the road in some ten steps; of a car in a corner


def from_turns(fits: Iterable[StepFit]) -> Clue:
    """A car turns about its upright, but for its lean, which left and right turns cancel."""
    parts = (fit.steps["turn"] for fit in fits)
    sums = [np.add.reduceat(turns, np.arange(0, len(turns), _SUMMED_STEPS)) for turns in parts]
    _, down, left = np.vstack(sums).T
    if (power := float(left @ left)) < _CREST_RAD:
        return _NONE
    one_sided = float(left @ np.abs(left)) / power
    return float(left @ down) / power, math.hypot(_CREST_RAD / power**0.5, _LEAN_RAD * one_sided)


def from_road(driven: Iterable[tuple[StepFit, Array]]) -> Clue:
    """A tilted road seems to pass faster on one side. Each fit comes with its true strides."""
    parts = [np.empty((3, 0))]
    for fit, each in driven:
        points, strides = fit.points, each[:, None] + 1e-9
        bends = np.abs(fit.steps["turn"][:, 2:]) / strides
        usable = (np.abs(points.asides) < _OWN_LANE) & (points.strides > 0) & fit.firm
        usable &= (strides > 0.2) & (bends < _MOST_BEND)
        true = np.where(usable, strides, 1)
        table = [points.asides, points.strides / true, np.sqrt(points.variances) / true]
        parts.append(np.array(table)[:, usable])
    asides, ratios, sigmas = np.hstack(parts)
    if min((asides < 0).sum(), (asides > 0).sum()) < _LEAST_POINTS:
        return _NONE
    sigmas, start = np.hypot(sigmas, 0.05 * np.median(ratios)), np.array([[np.median(ratios), 0]])
    found = robust_fit(
        lambda v: (v[..., :1] * (1 - v[..., 1:] * asides) - ratios) / sigmas,
        start,
        (start[0], np.array([1, 0.2])),
        (6, 3, 1.5, 1.5),
    )
    return float(found.values[0, 1]), math.sqrt(found.covariance[0, 1, 1] * _ALIKE_STEPS)


def combined(*clues: Clue) -> Clue:
    values, weights = np.array([(value, sigma**-2) for value, sigma in clues]).T
    return float(values @ weights / weights.sum()), float(weights.sum() ** -0.5)
