"""A camera on a vehicle. Points are undistorted; pictures never are."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ..records import Array

_VEHICLE_FROM_LEVEL_CAMERA = np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]])
_UNDISTORT_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 40, 0.01)
_undistort = getattr(cv2, "undistortPointsIter", cv2.undistortPoints)  # one function from OpenCV 5


@dataclass(frozen=True)
class Lens:
    """OpenCV's pinhole model. `cx` and `cy` count from the first pixel's centre, as it does."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...] = ()

    def rays(self, pixels: Array) -> Array:
        """Nx2 pixels as Nx3 directions in the camera's frame, with z = 1."""
        flat: Array = (np.reshape(pixels, (-1, 2)) - self._centre) / (self.fx, self.fy)
        if self.distortion and len(flat):
            flat = _undistort(
                flat[:, None] * self.fx,
                np.diag([self.fx, self.fx, 1.0]),
                np.array(self.distortion),
                R=None,
                P=None,
                criteria=_UNDISTORT_UNTIL,
            )[:, 0]
        return np.column_stack([flat, np.ones(len(flat))])

    def pixels(self, points: Array) -> Array:
        """Nx3 points in the camera's frame, in front of it, as Nx2 pixels."""
        flat: Array = points[:, :2] / points[:, 2:]
        if self.distortion and len(flat):
            still, terms = np.zeros(3), np.array(self.distortion)
            flat = cv2.projectPoints(points.astype(float), still, still, np.eye(3), terms)[0][:, 0]
        return np.asarray(flat * (self.fx, self.fy) + self._centre)

    def sees(self, points: Array) -> Array:
        """Which Nx3 points are in front and near the view. Further out, distortion folds back."""
        reach = 1.2 * np.abs(self.rays(np.array([(0, 0), (self.width, self.height)]))).max(axis=0)
        return np.asarray((np.abs(points[:, :2]) < reach[:2] * points[:, 2:]).all(axis=1))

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
    def vehicle_from_camera(self) -> Array:
        yaw, pitch, roll = (
            rotation(np.eye(3)[axis] * angle)
            for axis, angle in ((2, self.yaw_rad), (1, -self.pitch_rad), (0, self.roll_rad))
        )
        return np.asarray(yaw @ pitch @ roll @ _VEHICLE_FROM_LEVEL_CAMERA)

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

    def on_road(self, pixels: Array) -> Array:
        """Where pixels fall on a flat road, in the vehicle's frame. NaN above the horizon."""
        rays = self.lens.rays(pixels) @ self.mount.vehicle_from_camera.T
        down = np.where(rays[:, 2:] < -1e-6, -rays[:, 2:], np.nan)
        return np.asarray(rays[:, :2] * self.above_road_m / down)


def rotation(axis_angle: Array) -> Array:
    return np.asarray(cv2.Rodrigues(np.asarray(axis_angle, float))[0])
