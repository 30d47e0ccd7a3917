"""A camera on a vehicle. Points are undistorted; pictures never are."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ..types import Array
from .distortion import WIDEST_RAD, Distortion, LensModel

_VEHICLE_FROM_LEVEL_CAMERA = np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]])
_NEAR_VIEW = 0.6  # of the picture's size, from its middle
EXACT_LENS = "exact lens"  # assumed of one that is known only by a preset or a field of view

Polygon = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Lens:
    """One of OpenCV's models. `cx` and `cy` count from the first pixel's centre, as it does."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()
    model: LensModel = "pinhole"

    def rays(self, pixels: Array) -> Array:
        """Nx2 pixels as Nx3 directions in the camera's frame, with z = 1."""
        flat: Array = (np.reshape(pixels, (-1, 2)) - self._centre) / (self.fx, self.fy)
        if self._bending:
            flat = self._bending.straightened(flat)
        return np.column_stack([flat, np.ones(len(flat))])

    def pixels(self, points: Array) -> Array:
        """Nx3 points in the camera's frame, in front of it, as Nx2 pixels."""
        flat = self._bending.bent(points) if self._bending else points[:, :2] / points[:, 2:]
        return np.asarray(flat * (self.fx, self.fy) + self._centre)

    def sees(self, points: Array) -> Array:
        """Which Nx3 points are in front, and in or near the view."""
        seen: Array = np.hypot(points[:, 0], points[:, 1]) < math.tan(WIDEST_RAD) * points[:, 2]
        shares = self.pixels(points[seen]) / (self.width, self.height)
        seen[seen.copy()] = (np.abs(shares - 0.5) < _NEAR_VIEW).all(axis=1)
        return seen

    @cached_property
    def _bending(self) -> Distortion | None:
        bends = self.model == "fisheye" or any(self.distortion)
        return Distortion(self.model, self.distortion) if bends else None

    @property
    def _centre(self) -> tuple[float, float]:
        return (self.cx + 0.5, self.cy + 0.5)


@dataclass(frozen=True)
class Mount:
    """How the camera is turned on the vehicle: up, left and clockwise are positive."""

    pitch_rad: float = 0.0
    yaw_rad: float = 0.0
    roll_rad: float = 0.0

    @cached_property
    def turn(self) -> Array:
        """Of the vehicle's own axes."""
        angles = (self.pitch_rad, self.yaw_rad, self.roll_rad)
        (cos_p, cos_y, cos_r), (sin_p, sin_y, sin_r) = map(math.cos, angles), map(math.sin, angles)
        yaw = np.array([[cos_y, -sin_y, 0], [sin_y, cos_y, 0], [0, 0, 1]])
        pitch = np.array([[cos_p, 0, -sin_p], [0, 1, 0], [sin_p, 0, cos_p]])
        return np.asarray(yaw @ pitch @ [[1, 0, 0], [0, cos_r, -sin_r], [0, sin_r, cos_r]])

    @cached_property
    def vehicle_from_camera(self) -> Array:
        return np.asarray(self.turn @ _VEHICLE_FROM_LEVEL_CAMERA)

    @classmethod
    def of(cls, vehicle_from_camera: Array) -> "Mount":
        turn = vehicle_from_camera @ _VEHICLE_FROM_LEVEL_CAMERA.T
        pitch_rad = math.asin(min(max(turn[2, 0], -1), 1))
        return cls(pitch_rad, math.atan2(turn[1, 0], turn[0, 0]), math.atan2(*turn[2, 1:]))

    @classmethod
    def travelling(cls, forward: Array, roll_rad: float) -> "Mount":
        """The mount under which the vehicle drives along `forward`, in the camera's frame."""
        x, y, z = Mount(roll_rad=roll_rad).vehicle_from_camera @ forward
        return cls(math.atan2(-z, x), math.atan2(-y, math.hypot(x, z)), roll_rad)


@dataclass(frozen=True)
class Camera:
    lens: Lens
    mount: Mount
    above_road_m: float
    antenna_m: tuple[float, float, float]  # forward, left and up from the camera
    assumed: tuple[str, ...] = ()  # what the camera file didn't give
    mask: tuple[Polygon, ...] = ()  # in pixels: the bonnet, burnt-in text
    sigmas: tuple[tuple[str, float], ...] = ()  # of what an earlier drive estimated

    def on_road(self, pixels: Array) -> Array:
        """Where pixels fall on a flat road, in the vehicle's frame. NaN above the horizon."""
        rays = self.lens.rays(pixels) @ self.mount.vehicle_from_camera.T
        down = np.where(rays[:, 2:] < -1e-6, -rays[:, 2:], np.nan)
        return np.asarray(rays[:, :2] * self.above_road_m / down)


@dataclass(frozen=True)
class RoadView(Camera):
    """A camera at one moment, over a road that curves upwards by `bend`, in 1/m."""

    bend: float = 0.0

    def on_road(self, pixels: Array) -> Array:
        flat = super().on_road(pixels)
        rise = 1 + 2 * self.bend * flat[:, :1] ** 2 / self.above_road_m  # under 0 past a brow
        return np.asarray(flat * 2 / (1 + np.sqrt(np.where(rise > 0, rise, np.nan))))


def rotation(axis_angle: Array) -> Array:
    return np.asarray(cv2.Rodrigues(np.asarray(axis_angle, float))[0])
