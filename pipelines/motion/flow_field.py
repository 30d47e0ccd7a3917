"""The optical flow of many frames, as arrays that are padded to one length."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.camera import Camera
from ..types import Array, Observation, on_paint

_WORKING_PIXELS, _SIGMA_PX = 120_000, 0.16  # the flow's own resolution, and its error there
_SIGMA_SHARE = 0.008  # of a vector's length: a patch changes shape as it comes nearer
_STILL, _MOVING = 1.5, 8.0  # in deviations
_BELOW_RAD, _BORDER = 0.1, 0.12


@dataclass(frozen=True, eq=False)
class FlowField:
    times_s: Array  # F
    pixels: Array  # F x N x (before, now) x (x, y)
    present: Array  # F x N
    painted: Array  # a point on a line can slide along it, and fake a turn

    @classmethod
    def of(cls, observations: Sequence[Observation]) -> "FlowField":
        shape = (len(observations), max((len(seen.flow) for seen in observations), default=0) or 1)
        pixels, (present, painted) = np.ones((*shape, 4), np.float32), np.zeros((2, *shape), bool)
        for at, seen in enumerate(observations):
            own = np.s_[at, : len(seen.flow)]
            pixels[own], present[own] = seen.flow, True
            painted[own] = len(seen.paint) and on_paint(seen.flow[:, 2:], seen.paint)
        times_s = np.array([seen.time_s for seen in observations])
        return cls(times_s, pixels.reshape(*shape, 2, 2), present, painted)

    def rays(self, camera: Camera, shift_px: tuple[float, float] = (0, 0)) -> Array:
        """Of unit length, in the vehicle's frame: (before, now) x F x N x 3."""
        rays = camera.lens.rays(self.pixels.astype(float) + shift_px)
        rays = rays @ camera.mount.vehicle_from_camera.T
        rays /= np.sqrt(np.einsum("ij,ij->i", rays, rays))[:, None]
        return np.moveaxis(rays.reshape(*self.present.shape, 2, 3), 2, 0)

    def sigmas_px(self, camera: Camera) -> Array:
        """Infinite for padding, and for what stands still on the bonnet or in burnt-in text."""
        lens = camera.lens
        least_px = _SIGMA_PX * max(math.sqrt(lens.width * lens.height / _WORKING_PIXELS), 1)
        lengths = np.linalg.norm(np.diff(self.pixels, axis=2)[:, :, 0], axis=2)
        moves = (lengths > _MOVING * least_px).sum(axis=1) > self.present.sum(axis=1) / 3
        rows = self.pixels[..., 1, 1]
        horizon = lens.cy + lens.fy * math.tan(camera.mount.pitch_rad + _BELOW_RAD)
        carried = (rows > horizon) | (rows < _BORDER * lens.height)
        carried &= moves[:, None] & (lengths < _STILL * least_px)
        return np.where(self.present & ~carried, np.hypot(least_px, _SIGMA_SHARE * lengths), np.inf)
