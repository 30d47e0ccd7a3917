"""How far the road departs from a plane, told by how fast its paint slides by.

A line on a crowned road's far side is further off than the plane puts it, by a tenth or more.
A wrong camera height shows in the same way, and is mended with it.
"""

import numpy as np

from ..geometry.camera import Camera
from ..motion.epipolar import LEAST_STEP_M, fit_step
from ..records import Observation, on_paint

_SIGMA_MOUNT_RAD = 0.01
_FARTHEST_M, _MOST_STRETCH = 20.0, 1.4
_REMEMBERED_M, _ALIKE_M = 50.0, 0.8  # along the road, and across it
_PRIOR_SAMPLES = 4  # with this many, a measurement is half believed


class Camber:
    def __init__(self) -> None:
        self._samples = np.empty((0, 3))  # travelled, offset on the plane, true range / plane's

    def add(self, seen: Observation, camera: Camera, travelled_m: float, step_m: float) -> None:
        self._samples = self._samples[self._samples[:, 0] > travelled_m - _REMEMBERED_M]
        painted = on_paint(seen.flow[:, 2:], seen.paint)  # the rest may be on a car or a hedge
        if step_m < LEAST_STEP_M or not painted.any():
            return
        if step := fit_step(seen, camera, _SIGMA_MOUNT_RAD):
            pixels = seen.flow[painted, 2:]
            flat = camera.on_road(pixels)
            flat_m = np.hypot(np.linalg.norm(flat, axis=1), camera.above_road_m)
            true_m = (
                step.depths[painted] * step_m * np.linalg.norm(camera.lens.rays(pixels), axis=1)
            )
            usable = (flat_m < _FARTHEST_M) & (
                np.abs(np.log(true_m / flat_m)) < np.log(_MOST_STRETCH)
            )
            new = np.column_stack([np.full(len(flat), travelled_m), flat[:, 1], true_m / flat_m])
            self._samples = np.vstack([self._samples, new[usable]])

    def corrected(self, offset_m: float) -> float:
        """The true offset of what the plane puts at this one."""
        _, offsets_m, stretches = self._samples.T
        if not len(alike := stretches[np.abs(offsets_m - offset_m) < _ALIKE_M]):
            return offset_m
        believed = len(alike) / (len(alike) + _PRIOR_SAMPLES)
        return offset_m * (1 + believed * (float(np.median(alike)) - 1))
