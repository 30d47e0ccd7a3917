"""How far the road departs from a plane across its width, told by how fast it slides by.

A line on a crowned road's far side is further off than the plane puts it, by a tenth or more.
"""

import math
from typing import NamedTuple

import numpy as np
import scipy  # It loads each of its parts at first use.

from ...geometry.calibration import Calibration
from ...geometry.camera import Camera
from ...motion.pose import Pose
from ...types import Array, Observation, on_paint

LAG_M = 36.0  # The estimate describes the road this far behind the vehicle.
_FARTHEST_M = 20.0
_MOST_STRETCH = 1.4
_REMEMBERED_M = 70.0
_ALIKE_M = 0.8
_OWN_LANE_M = 1.8
_WIDEST_M = 10.0
_PROFILE_STEP_M = 0.8
_SMOOTHING_M = 1.25
_PRIOR_SAMPLES = 3  # with this many, a measurement is half believed


class Profile(NamedTuple):
    offsets_m: Array  # They count to the left.
    stretches: Array  # Each is the ground's depth below the camera, over the camera's height.


class Camber:
    def __init__(self, calibration: Calibration) -> None:
        # A stretch of the vehicle's own lane comes from a wrong height, or from a wrong lens.
        focal, height = (calibration.sigmas[name] ** 2 for name in ("focal length", "height"))
        self._by_lens = focal / (focal + height)
        self._samples = np.empty((0, 3))  # travelled, offset on the plane, true range / plane's

    def add(self, seen: Observation, pose: Pose, camera: Camera) -> None:
        self._samples = self._samples[self._samples[:, 0] > pose.travelled_m - _REMEMBERED_M]
        if not (len(seen.flow) and len(pose.ranges_m)):
            return
        pixels = seen.flow[:, 2:]
        low = on_paint(pixels, seen.paint) | _between(pixels, seen.edges)  # not on a car or a hedge
        flat = camera.on_road(pixels[low])
        flat_m = np.hypot(np.linalg.norm(flat, axis=1), camera.above_road_m)
        stretches = pose.ranges_m[low] / flat_m
        usable = (flat_m < _FARTHEST_M) & (np.abs(np.log(stretches)) < np.log(_MOST_STRETCH))
        new = np.column_stack([np.full(len(flat), pose.travelled_m), flat[:, 1], stretches])
        self._samples = np.vstack([self._samples, new[usable]])

    def profile(self) -> Profile:
        """Returns the stretch at true offsets across the road, smoothed."""
        flat_m = np.arange(-_WIDEST_M, _WIDEST_M, _PROFILE_STEP_M) + _PROFILE_STEP_M / 2
        stretches = np.array([self._stretch(offset_m, _ALIKE_M) for offset_m in flat_m])
        stretches = scipy.ndimage.gaussian_filter1d(
            stretches, _SMOOTHING_M / _PROFILE_STEP_M, mode="nearest"
        )
        stretches /= math.pow(self._stretch(0, _OWN_LANE_M), self._by_lens)
        return Profile(flat_m * stretches, stretches)

    def _stretch(self, offset_m: float, within_m: float) -> float:
        _, offsets_m, stretches = self._samples.T
        if not (count := len(alike := np.sort(stretches[np.abs(offsets_m - offset_m) < within_m]))):
            return 1.0
        return 1 + count / (count + _PRIOR_SAMPLES) * (
            float(alike[count // 2] + alike[~(count // 2)]) / 2 - 1
        )


def _between(pixels: Array, edges: Array) -> Array:
    """Which pixels lie within the road's ends in their rows. One with none runs out of view."""
    x, y, side, row = edges.T
    beyond = (np.abs(pixels[:, 1:] - y) < 1.5 * row) & (side * (pixels[:, :1] - x) > -row)
    return np.asarray(~beyond.any(axis=1) & (pixels[:, 1] > y.min(initial=np.inf)))
