"""Splits the camera's pitching and rolling into what the road does and what the body does on it."""

import math

import numpy as np

from ..geometry.chain import Chain, Terms, at_start
from ..types import Array
from .guessing import wander_rad

# A knot's state: the road's angle, how fast that changes along it, and the body's angle on top.
ROAD, BEND, BODY = range(3)

_BEND_RAD_M, _BEND_M, _KINK_RAD = 0.0016, 25.0, 0.0004  # the last is in a metre
_BODY_RAD, _BODY_S = math.radians(0.35), 0.8
_FLOOR_RAD, _AIM_FLOOR_RAD, _LEAK = math.radians(0.01), math.radians(0.35), 0.02


def pitching(steps: Array, spans_s: Array, driven_m: Array) -> Array:
    """Nose up is positive. The direction of travel in the picture shows the body's part."""
    aimed = np.isfinite(steps["aim_variance"][:, 1])
    sigmas = np.sqrt(steps["aim_variance"][:, 1] + _AIM_FLOOR_RAD**2)
    body = -steps["aim"][:, 1]
    wander = wander_rad(body[aimed], steps["aim_variance"][aimed, 1])
    return _split(steps, 1, spans_s, driven_m, body, sigmas, wander)


def rolling(steps: Array, spans_s: Array, driven_m: Array) -> Array:
    """Clockwise is positive. Only its brevity tells the body's part from the road's."""
    return _split(steps, 0, spans_s, driven_m, 0 * spans_s, np.full(len(steps), np.inf), 0.0)


def _split(
    steps: Array,
    axis: int,
    spans_s: Array,
    driven_m: Array,
    body_rad: Array,
    body_sigmas: Array,
    wander: float,
) -> Array:
    turns, states = steps["turn"][:, axis] * (-1) ** axis, np.zeros((len(steps) + 1, 3))
    leak = _LEAK * steps["turn"][:, 2]  # a turn shows in the other axes, by the mount's error
    sigmas = np.sqrt(steps["turn_variance"][:, axis] + _FLOOR_RAD**2 + leak**2)
    if not np.isfinite(sigmas).any():
        return states
    lengths_m = np.abs(driven_m) + 0.01
    kept, bend_kept = np.exp(-spans_s / _BODY_S), np.exp(-lengths_m / _BEND_M)

    def residuals(a: Array, b: Array, _: Array) -> list[Array]:
        mean, change = (a + b) / 2, b - a
        return [
            (change[ROAD] - driven_m * mean[BEND]) / (_KINK_RAD * np.sqrt(lengths_m)),
            (b[BEND] - bend_kept * a[BEND]) / (_BEND_RAD_M * np.sqrt(1 - bend_kept**2)),
            (b[BODY] - kept * a[BODY]) / ((_BODY_RAD + wander) * np.sqrt(1 - kept**2)),
            (change[ROAD] + change[BODY] - turns) / sigmas,
            (mean[BODY] - body_rad) / body_sigmas,
        ]

    first = at_start(
        lambda a: [a[BEND] / _BEND_RAD_M, a[BODY] / (_BODY_RAD + wander)], (math.inf,) * 2
    )
    for scale in (math.inf, 3.0):
        terms = Terms(np.arange(len(steps)), residuals, (*[math.inf] * 3, 2 * scale, scale))
        states += Chain(states, np.empty(0), [], [terms, first]).step(np.empty(0))
    return states
