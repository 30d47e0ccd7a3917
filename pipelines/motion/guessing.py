"""Rough answers, for the solvers to start from and to set their trust by."""

import math

import numpy as np

from ..geometry.smoothing import smoothed
from ..types import Array, runs

_FREE_RAD_S, _STOPPED_MPS, _FASTEST_BACKWARDS_MPS = 0.2, 0.6, 3.5
_SENSE_STEPS, _WANDER_STEPS, _STEADY_RAD = 7, 9, math.radians(0.4)


def guessed_headings(
    times_s: Array,
    steps: Array,
    velocity: Array,
    sigma_mps: float,
    first: tuple[float, float] | None,
) -> Array:
    """The flow's turns, laid onto the direction of travel wherever that is clear.

    `first` is the heading at the first time and its deviation, where they are known.
    """
    speeds, turned = np.abs(velocity), np.append(0, np.cumsum(steps["turn"][:, 2]))
    senses = _senses(steps, velocity, first)
    pointers = senses * velocity / (speeds + 1e-9) * np.exp(-1j * turned)
    weights = np.maximum(speeds - sigma_mps, 1e-3) ** 2 / sigma_mps**2 * np.gradient(times_s)
    if first:
        pointers[0], weights[0] = np.exp(1j * first[0]), 1 / first[1] ** 2
    free = (_FREE_RAD_S * np.minimum(speeds[1:], 1) + 0.01) ** 2 * np.diff(times_s)
    measured = steps["turn_variance"][:, 2] + (0.2 * steps["turn"][:, 2]) ** 2 + 1e-5
    variances = np.minimum(measured, free)
    offsets = smoothed(pointers, weights, 1 / variances, order=1)
    return np.asarray(turned + np.unwrap(np.angle(offsets)))


def wander_rad(misses_rad: Array, variances: Array) -> float:
    """The RMS of what lasts for several steps, beyond what a rigid mount shows."""
    if len(misses_rad) < _WANDER_STEPS:
        return 0.0
    lasting = running_median(misses_rad, _WANDER_STEPS)
    noise = 3 * np.mean(variances) / _WANDER_STEPS
    return math.sqrt(max(np.mean(lasting**2) - noise - _STEADY_RAD**2, 0))


def running_mean(values: Array, count: int) -> Array:
    padded = np.pad(values, count // 2, "edge") if len(values) else np.zeros(count)
    return np.convolve(padded, np.full(count, 1 / count), "valid")[: len(values)]


def running_median(values: Array, count: int) -> Array:
    """Along the first axis."""
    near = np.add.outer(np.arange(len(values)), np.arange(count) - count // 2)
    return np.asarray(np.median(values[np.clip(near, 0, len(values) - 1)], axis=1))


def _senses(steps: Array, velocity: Array, first: tuple[float, float] | None) -> Array:
    """1 forwards and -1 backwards: by the flow, or else where a slow run doubles back."""
    senses, speeds = np.ones(len(velocity)), np.abs(velocity)
    moving = runs(speeds > _STOPPED_MPS)
    facing = np.exp(1j * first[0]) if first else None
    for number, (start, end) in enumerate(moving):
        if speeds[start:end].max() < _FASTEST_BACKWARDS_MPS:
            if facing is not None:
                senses[start:end] = _sense(velocity[start] / facing)
            elif number + 1 < len(moving):
                senses[start:end] = _sense(velocity[end - 1] / velocity[moving[number + 1][0]])
        facing = velocity[end - 1] * senses[start]
    shown = running_mean(np.append(steps["sense"][:1], steps["sense"]), _SENSE_STEPS)
    is_shown = (np.abs(shown) > 0.3) & (speeds < 2 * _FASTEST_BACKWARDS_MPS)
    return np.where(is_shown, np.sign(shown), senses)


def _sense(turn: complex) -> int:
    return -1 if turn.real < -0.7 * abs(turn) else 1
