"""The camera's pitch and yaw on the vehicle: the picture streams away from where it drives."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from ..geometry.camera import Camera, Mount
from ..geometry.fitting import robust_fit
from ..records import Array
from .trajectory import drift_rad

UNKNOWN_SIGMA_RAD, KNOWN_SIGMA_RAD = math.radians(4.0), math.radians(0.4)
_FLOW_SIGMA = 0.0007  # of the picture's width
_SCALES = (30, 15, 8, 4, 2, 2, 2)
_LEAST_VECTORS = 14
_LEAST_STEP_M = 0.25
_MOST_CURVATURE = 0.012  # 1/m; in a tighter bend, the camera's drift is too uncertain
_MOST_SIGMA_RAD = math.radians(1.5)
_USABLE_SAMPLES, _SETTLED_SAMPLES, _KEPT_SAMPLES = 3, 80, 500
_SETTLED_EVERY = 5  # frames, once the estimate only needs keeping up


class MountEstimator:
    """An angle that the camera file gives is left as it is."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._wanted: list[str] = [name for name in ("pitch", "yaw") if name in camera.assumed]
        self._samples: deque[tuple[float, float, float]] = deque(maxlen=_KEPT_SAMPLES)
        self._frames = 0
        self.mount = camera.mount

    @property
    def estimated(self) -> list[str]:
        return self._wanted if len(self._samples) >= _USABLE_SAMPLES else []

    @property
    def settled(self) -> bool:
        return not self._wanted or len(self._samples) >= _SETTLED_SAMPLES

    @property
    def sigma_rad(self) -> float:
        """Even a known mount leaves the wobble of the vehicle and of its heading."""
        if not self._wanted:
            return KNOWN_SIGMA_RAD
        return math.hypot(KNOWN_SIGMA_RAD, UNKNOWN_SIGMA_RAD / (1 + len(self._samples)))

    def add_flow(self, flow: Array, step_m: float, step_s: float) -> None:
        self._frames += 1
        resting = self.settled and self._frames % _SETTLED_EVERY
        if not self._wanted or resting or step_m < _LEAST_STEP_M or len(flow) < _LEAST_VECTORS:
            return
        lens = self._camera.lens
        before, now = lens.rays(flow[:, :2]), lens.rays(flow[:, 2:])
        sigma, forward = _FLOW_SIGMA * lens.width / lens.fx, self.mount.vehicle_from_camera[0]
        start = np.array([*(forward[:2] / forward[2]), 0, 0, 0])
        prior = (start, np.array([0.5, 0.5, 0.05, 0.05, 0.05]))
        fit = robust_fit(lambda v: _epipolar_miss(v, before, now) / sigma, start, prior, _SCALES)
        agreeing = np.count_nonzero(np.abs(fit.residuals) < 3)
        x, y, _, right_rad, _ = fit.values
        if abs(right_rad / step_m) < _MOST_CURVATURE and agreeing >= max(
            _LEAST_VECTORS, len(flow) / 2
        ):
            x += drift_rad(0, -right_rad / step_m, step_m / step_s)
            self.add_direction(np.array([x, y, 1]), math.sqrt(fit.covariance[:2, :2].trace()))

    def add_direction(self, forward: Array, sigma_rad: float) -> None:
        """One measurement of the direction of travel, in the camera's frame."""
        if not self._wanted or not sigma_rad < _MOST_SIGMA_RAD:
            return
        seen = Mount.travelling(forward, self.mount.roll_rad)
        self._samples.append(
            (seen.pitch_rad, seen.yaw_rad, 1 / math.hypot(sigma_rad, KNOWN_SIGMA_RAD) ** 2)
        )
        pitches, yaws, weights = np.array(self._samples).T
        angles = {"pitch": pitches, "yaw": yaws}
        found = {f"{name}_rad": _weighted_median(angles[name], weights) for name in self.estimated}
        self.mount = replace(self.mount, **found)


def _epipolar_miss(values: Array, before: Array, now: Array) -> Array:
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


def _weighted_median(values: Array, weights: Array) -> float:
    order = np.argsort(values)
    below = np.cumsum(weights[order]) - weights[order] / 2
    return float(np.interp(weights.sum() / 2, below, values[order]))
