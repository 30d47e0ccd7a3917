"""Where a track's rays meet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.camera import Camera
from ..geometry.fitting import robust_fit
from ..motion.trajectory import Pose
from ..records import Array
from .tracks import Forecast, Seen

USUAL_SIZE_M, _USUAL_SIZE_SIGMA = 0.7, 0.7  # the deviation is of the logarithm
_RANGE_FACTORS = np.exp(np.linspace(-1.6, 2.0, 73))  # times the range that the usual size implies
_BOX_SIGMA_PX, _BOX_SIGMA = 1.0, 0.03  # the second is a share of the box
_WOBBLE_RAD = np.radians([0.15, 0.35])  # of the camera's heading and pitch, from frame to frame
_SIZE_SIGMA = 0.06
_INDEPENDENT_STEP_M = 1.5  # sightings closer than this share their errors
_NEAREST_M = 0.5
_SCALES = (10, 5, 3, 2, 2, 2)


@dataclass(frozen=True, eq=False)
class Placement:
    position: Array  # ECEF
    covariance: Array  # 3x3
    height_m: float
    size_m: float
    misfit: float  # the median residual, in standard deviations
    forward: Array  # the direction of travel in the camera's frame, as this sign has it
    sigma_forward_rad: float


class Rays:
    """A track's sightings, in the frame of the vehicle at the last of them."""

    def __init__(self, seen: Sequence[Seen], camera: Camera) -> None:
        poses = [one.pose for one in seen if one.pose]
        self._origin, self._camera = poses[-1], camera
        self._places, self._turns = map(np.array, zip(*map(self._camera_at, poses), strict=True))
        self._centres = np.array([one.centre for one in seen])
        self._sizes = np.array([one.size for one in seen])
        cut = np.array([one.cut for one in seen])[:, None]
        wobble = _WOBBLE_RAD**2 + np.outer(
            [min(p.sigma_heading_rad, 0.1) ** 2 for p in poses], (0.25, 0)
        )
        pixel = _BOX_SIGMA_PX / camera.lens.fx
        centre = np.sqrt(pixel**2 + (np.where(cut, 0.3, _BOX_SIGMA) * self._sizes) ** 2 + wobble)
        size = np.where(cut, 1, _SIZE_SIGMA) + 1.5 * pixel / self._sizes[:, 1:]
        steps_m = np.diff([pose.travelled_m for pose in poses], prepend=-np.inf)
        self._weights = np.sqrt(np.clip(steps_m / _INDEPENDENT_STEP_M, 0.02, 1))[:, None]
        self._sigmas = np.hstack([centre, size])

    def forecast(self, pose: Pose) -> Forecast:
        guesses, costs = self._loose_guesses
        place, turn = self._camera_at(pose)
        points, depths = (guesses[:, :3] - place) @ turn, np.exp(guesses[:, 3]) / self._sizes[-1, 1]
        ahead = points[:, 2] > _NEAREST_M
        points, depths = points[ahead], depths[ahead]
        turned = np.linalg.norm(pose.ecef_from_vehicle[:, 0] - self._origin.ecef_from_vehicle[:, 0])
        step_m = pose.travelled_m - self._origin.travelled_m
        sigma = 0.008 + 0.2 * turned + 0.001 * step_m + 0.3 * min(pose.sigma_heading_rad, 0.05)
        sizes = np.outer(depths / points[:, 2], self._sizes[-1])
        return Forecast(points[:, :2] / points[:, 2:], sizes, costs[ahead], float(sigma))

    def placement(self, sigma_mount_rad: float) -> Placement:
        """Solves for the point, the face's height, and a turn of the camera common to all rays."""
        guesses, costs = self._guesses(trust=1.0)
        start = guesses[np.argmin(costs)]
        mean = np.array([*start[:3], math.log(USUAL_SIZE_M), 0, 0])
        pitch_sigma = math.hypot(sigma_mount_rad, math.radians(0.7))  # the road's slope changes
        sigmas = np.array([300, 300, 300, _USUAL_SIZE_SIGMA, sigma_mount_rad, pitch_sigma])
        fit = robust_fit(self._residuals, start, (mean, sigmas), _SCALES)
        misses = fit.residuals.reshape(-1, 3) / self._weights
        axes, forward = self._origin.ecef_from_vehicle, self._camera.mount.vehicle_from_camera[0]
        clearest = np.argsort(self._sigmas[:, 2])[:3]
        aspect = float(np.median(self._sizes[clearest, 0] / self._sizes[clearest, 1]))
        return Placement(
            self._origin.position + axes @ fit.values[:3],
            axes @ fit.covariance[:3, :3] @ axes.T,
            float(fit.values[2]),
            math.exp(min(fit.values[3], 10)) * max(aspect, 1),
            float(np.median(np.linalg.norm(misses, axis=1))),
            np.array([*(forward[:2] / forward[2] + fit.values[4:]), 1]),
            math.sqrt(fit.covariance[4:, 4:].trace()),
        )

    def _camera_at(self, pose: Pose) -> tuple[Array, Array]:
        axes = self._origin.ecef_from_vehicle
        place = (pose.position - self._origin.position) @ axes + (0, 0, self._camera.above_road_m)
        return place, axes.T @ pose.ecef_from_vehicle @ self._camera.mount.vehicle_from_camera

    @cached_property
    def _loose_guesses(self) -> tuple[Array, Array]:
        """For tracking, where a wrong clock or mount shouldn't lose the sign."""
        return self._guesses(trust=0.1)

    def _guesses(self, trust: float) -> tuple[Array, Array]:
        """Points along the last ray, and how badly each suits the other rays and the usual size."""
        depths = USUAL_SIZE_M / self._sizes[-1].max() * _RANGE_FACTORS
        guesses = np.zeros((len(depths), 6))
        guesses[:, :3] = self._places[-1] + np.outer(
            depths, self._turns[-1] @ (*self._centres[-1], 1)
        )
        guesses[:, 3] = np.log(depths * self._sizes[-1, 1])
        costs = trust * 4 * np.log1p(self._residuals(guesses) ** 2 / 4).sum(axis=1)
        costs += (np.log(_RANGE_FACTORS) / _USUAL_SIZE_SIGMA) ** 2
        return guesses, costs - costs.min()

    def _residuals(self, values: Array) -> Array:
        points = ((values[:, :3] - self._places[:, None]) @ self._turns).swapaxes(0, 1)
        depths = np.maximum(points[..., 2:], _NEAREST_M)
        flat, turn = points[..., :2] / depths, values[:, None, 4:]
        along = (self._centres * turn).sum(axis=2, keepdims=True)
        centre = flat + turn + self._centres * along - self._centres
        size = values[:, None, 3:4] - np.log(depths * self._sizes[:, 1:]) + along
        misses = np.concatenate([centre, size], axis=2) / self._sigmas * self._weights
        return np.asarray(misses.reshape(len(values), -1))
