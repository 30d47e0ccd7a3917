"""Where one track's rays meet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...geometry.camera import Camera
from ...geometry.fitting import robust_fit
from ...motion.pose import Pose, cameras_from
from ...types import Array
from .sights import NEAREST_M, Sights, misses
from .sizes import ANY_SIZE
from .tracks import Forecast, Seen

_RANGE_FACTORS = np.exp(np.linspace(-1.6, 2.0, 73))  # times the range that the usual size implies
_SCALES = (10, 5, 3, 2, 2, 2)
_SLOPE_RAD = math.radians(0.7)  # how the road's slope may change unseen


@dataclass(frozen=True, eq=False)
class Placement:
    position: Array  # ECEF
    covariance: Array  # 3x3
    height_m: float
    tall_m: float
    aspect: float  # width over height
    misfit: float  # the median residual, in standard deviations

    @property
    def size_m(self) -> float:
        return self.tall_m * max(self.aspect, 1)


class Rays:
    """A track's sightings, in the frame of the vehicle at the last of them."""

    def __init__(self, seen: Sequence[Seen], camera: Camera) -> None:
        assert seen[-1].pose
        self._origin, self._camera = seen[-1].pose, camera
        self._sights = Sights.of(seen, self._origin, camera)

    def forecast(self, pose: Pose) -> Forecast:
        (guesses, costs), size = self._loose_guesses, self._sights.sizes[-1]
        place, turn, sigma = _camera_from(pose, self._origin, self._camera)
        points, depths = (guesses[:, :3] - place) @ turn, np.exp(guesses[:, 3]) / size[1]
        if not (ahead := points[:, 2] > NEAREST_M).all():
            points, depths, costs = points[ahead], depths[ahead], costs[ahead]
        sizes = (depths / points[:, 2])[:, None] * size
        return Forecast(points[:, :2] / points[:, 2:], sizes, costs, sigma)

    def placement(self, sigma_mount_rad: float) -> Placement:
        """Solves for the point, the face's height, and a turn of the camera common to all rays."""
        sights, (guesses, costs) = self._sights, self._guesses(trust=1.0)
        start = guesses[np.argmin(costs)]
        mean = np.array([*start[:3], math.log(ANY_SIZE[0]), 0, 0])
        turn_rad = math.hypot(sigma_mount_rad, min(self._origin.sigma_heading_rad, 0.05))
        pitch_rad = math.hypot(sigma_mount_rad, _SLOPE_RAD)
        sigmas = np.array([300, 300, 300, ANY_SIZE[1], turn_rad, pitch_rad])
        fit = robust_fit(lambda v: self._misses(v[0])[None], start[None], (mean, sigmas), _SCALES)
        values, axes = fit.values[0], self._origin.ecef_from_vehicle
        clearest = sights.sizes[np.argsort(sights.sigmas[:, 2])[:3]]
        return Placement(
            self._origin.position + axes @ values[:3],
            axes @ fit.covariance[0, :3, :3] @ axes.T,
            float(values[2]),
            math.exp(min(values[3], 10)),
            float(np.median(clearest[:, 0] / clearest[:, 1])),
            float(np.median(np.linalg.norm(fit.residuals.reshape(-1, 3) / sights.weights, axis=1))),
        )

    @cached_property
    def _loose_guesses(self) -> tuple[Array, Array]:
        """For tracking, where a wrong clock or mount shouldn't lose the sign."""
        return self._guesses(trust=0.1)

    def _guesses(self, trust: float) -> tuple[Array, Array]:
        """Points along the last ray, and how badly each suits the other rays and the usual size."""
        sights = self._sights
        depths = ANY_SIZE[0] / sights.sizes[-1].max() * _RANGE_FACTORS
        guesses = np.zeros((len(depths), 6))
        ray = sights.turns[-1] @ (*sights.centres[-1], 1)
        guesses[:, :3] = sights.places[-1] + np.outer(depths, ray)
        guesses[:, 3] = np.log(depths * sights.sizes[-1, 1])
        costs = trust * 4 * np.log1p(self._misses(guesses) ** 2 / 4).sum(axis=1)
        costs += (np.log(_RANGE_FACTORS) / ANY_SIZE[1]) ** 2
        return guesses, costs - costs.min()

    def _misses(self, values: Array) -> Array:
        return misses(self._sights, values[:, None]).reshape(len(values), -1)


@lru_cache(maxsize=32)  # Many tracks were last seen from the same pose.
def _camera_from(pose: Pose, origin: Pose, camera: Camera) -> tuple[Array, Array, float]:
    """Returns its place and its turn, and the error that the step adds to a box's forecast."""
    (place,), (turn,) = cameras_from([pose], origin, camera)
    turned = math.dist(pose.ecef_from_vehicle[:, 0], origin.ecef_from_vehicle[:, 0])
    step_m = pose.travelled_m - origin.travelled_m
    heading_rad = min(pose.sigma_heading_rad + abs(pose.swing_rad), 0.05)
    return place, turn, float(0.008 + 0.2 * turned + 0.001 * step_m + 0.3 * heading_rad)
