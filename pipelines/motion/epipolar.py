"""The camera's motion between two frames, from their optical flow."""

import math
from dataclasses import dataclass

import numpy as np

from ..geometry.camera import Camera
from ..geometry.fitting import robust_fit
from ..records import Array, Observation, on_paint

LEAST_STEP_M = 0.25  # over less, nothing in the picture moves enough
_FLOW_SIGMA = 0.0007  # of the picture's width
_TURN_SIGMA_RAD = 0.05
_SCALES = (30, 12, 5, 2, 1, 0.6, 0.6, 0.6)
_LEAST_VECTORS = 14


@dataclass(frozen=True, eq=False)
class Step:
    forward: Array  # the direction of travel in the camera's frame, with z = 1
    sigma_rad: float
    left_rad: float  # how far the camera turned
    depths: Array  # of each flow point now, in steps; NaN for one that doesn't stand still


def fit_step(seen: Observation, camera: Camera, sigma_mount_rad: float) -> Step | None:
    """None where too few of the vectors agree, as behind a lorry that fills the picture."""
    flow = seen.flow
    firm = ~on_paint(flow[:, 2:], seen.paint)  # a point on a line can slide, and fake a turn
    if firm.sum() < _LEAST_VECTORS:
        return None
    lens, forward = camera.lens, camera.mount.vehicle_from_camera[0]
    before, now = lens.rays(flow[:, :2]), lens.rays(flow[:, 2:])
    sigma, start = (
        _FLOW_SIGMA * lens.width / lens.fx,
        np.array([*(forward[:2] / forward[2]), 0, 0, 0]),
    )
    prior = (start, np.repeat([sigma_mount_rad, _TURN_SIGMA_RAD], [2, 3]))
    fit = robust_fit(
        lambda values: _miss(values, before[firm], now[firm]) / sigma, start, prior, _SCALES
    )
    agree = np.abs(_miss(fit.values[None], before, now)[0]) < 3 * sigma
    if agree[firm].sum() < max(_LEAST_VECTORS, firm.sum() / 2):
        return None
    travel, turn = fit.values[:2], fit.values[2:]
    was = np.linalg.norm(np.column_stack(_turned(before, *-turn)) - travel, axis=1)
    grown = np.linalg.norm(now[:, :2] - travel, axis=1) - was
    depths = was / np.where(agree & (grown > 0), grown, np.nan) * forward[2]
    return Step(np.array([*travel, 1]), math.sqrt(fit.covariance[:2, :2].trace()), -turn[1], depths)


def _miss(values: Array, before: Array, now: Array) -> Array:
    """Sampson's distance for each row of values: travel (x, y, 1), then a small rotation."""
    x, y, *half_turn = (values * (1, 1, 0.5, 0.5, 0.5)).T[..., None]
    ax, ay = _turned(before, *(-angle for angle in half_turn))
    bx, by = _turned(now, *half_turn)
    ax, ay, bx, by = ax - x, ay - y, bx - x, by - y
    return np.asarray((ax * by - ay * bx) / np.sqrt(ax**2 + ay**2 + bx**2 + by**2 + 1e-12))


def _turned(rays: Array, about_x: Array, about_y: Array, about_z: Array) -> tuple[Array, Array]:
    x, y = rays[:, 0], rays[:, 1]
    depth = 1 + about_x * y - about_y * x
    return (x + about_y - about_z * y) / depth, (y + about_z * x - about_x) / depth
