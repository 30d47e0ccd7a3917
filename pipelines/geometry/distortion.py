"""How a lens bends rays: OpenCV's two models, made safe to invert anywhere in the picture.

A fitted polynomial folds back beyond the corners that it was fitted to, and there OpenCV's own
inverses return nonsense. So the radial part is a table that always rises, read both ways.
"""

import math
from typing import Literal

import cv2
import numpy as np

from ..types import Array

LensModel = Literal["pinhole", "fisheye"]
WIDEST_RAD = math.radians(88)  # from the axis. A ray with z = 1 can't reach a right angle
_ANGLES_RAD = np.linspace(0, WIDEST_RAD, 4096)
_LEAST_SLOPE = 0.15  # focal lengths per radian; flatter than this, a fit is about to fold
_RADIAL_TERMS = (0, 1, 4, 5, 6, 7)  # of the pinhole model's; the others are small and lopsided
_MOST_ROUNDS = 20
_SETTLED = 1e-6


class Distortion:
    """Between directions and the picture's plane, in focal lengths from the principal point."""

    def __init__(self, model: LensModel, terms: tuple[float, ...]) -> None:
        self._terms = np.array(terms or (0, 0, 0, 0), float)
        flat = np.outer(np.tan(_ANGLES_RAD), (1, 0))
        if model == "fisheye":
            radii = cv2.fisheye.distortPoints(flat[:, None], np.eye(3), self._terms)[:, 0, 0]
            self._lopsided = False
        else:
            radial = np.isin(np.arange(len(self._terms)), _RADIAL_TERMS)
            radii = _projected(flat, self._terms * radial)[:, 0]
            self._lopsided = bool(self._terms[~radial].any())
        rising = np.diff(radii) > _LEAST_SLOPE * _ANGLES_RAD[1]
        last = len(rising) if rising.all() else int(np.argmin(rising))
        self.sound_rad = float(_ANGLES_RAD[last])  # further out, it goes on as a plain fisheye
        slope = radii[last] / self.sound_rad if last else 1.0
        self._radii = np.where(self.sound_rad >= _ANGLES_RAD, radii, slope * _ANGLES_RAD)

    def bent(self, points: Array) -> Array:
        """Nx3 points in the camera's frame, as Nx2 on the picture's plane."""
        angles = np.arctan2(np.hypot(points[:, 0], points[:, 1]), points[:, 2])
        around = _unit(points[:, :2])
        return np.asarray(around * self._radius(angles) + self._shift(around, angles))

    def straightened(self, bent: Array) -> Array:
        """Nx2 on the picture's plane, as x and y at z = 1."""
        shift = np.zeros_like(bent)
        for _ in range(_MOST_ROUNDS if self._lopsided else 0):
            even = bent - shift
            before, shift = shift, self._shift(_unit(even), self._angles(_lengths(even)))
            if np.abs(shift - before).max(initial=0) < _SETTLED:
                break
        radii = _lengths(even := bent - shift)
        return np.asarray(even * (np.tan(self._angles(radii)) / radii)[:, None])

    def _angles(self, radii: Array) -> Array:
        return np.asarray(np.interp(radii, self._radii, _ANGLES_RAD))

    def _radius(self, angles: Array) -> Array:
        return np.asarray(np.interp(angles, _ANGLES_RAD, self._radii))[:, None]

    def _shift(self, around: Array, angles: Array) -> Array:
        """What the terms that aren't radial add."""
        if not (self._lopsided and len(angles)):
            return np.zeros_like(around)
        angles = np.minimum(angles, self.sound_rad)
        whole = _projected(around * np.tan(angles)[:, None], self._terms)
        return np.asarray(whole - around * self._radius(angles))


def _lengths(flat: Array) -> Array:
    """They are never quite zero."""
    return np.asarray(np.sqrt(flat[:, 0] ** 2 + flat[:, 1] ** 2 + 1e-24), float)


def _unit(flat: Array) -> Array:
    return np.asarray(flat / _lengths(flat)[:, None])


def _projected(flat: Array, terms: Array) -> Array:
    points, still = np.column_stack([flat, np.ones(len(flat))]), np.zeros(3)
    return np.asarray(cv2.projectPoints(points, still, still, np.eye(3), terms)[0]).reshape(-1, 2)
