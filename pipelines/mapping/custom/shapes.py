"""Shapely's shapes on the road, each in the frame of some pose's vehicle."""

import math
from typing import Any

import shapely

from ...geometry import outlines
from ...geometry.earth import lon_lat_from_ecef
from ...motion.pose import Pose
from ...types import Array, Element

_SIGMA_M = 0.15
_SIGMA_PER_M = 0.04


def moved(shape: Any, pose: Pose, into: Pose) -> Any:
    axes = into.ecef_from_vehicle[:, :2]
    turn, shift = pose.ecef_from_vehicle[:, :2].T @ axes, (pose.position - into.position) @ axes
    return shapely.transform(shape, lambda points: points @ turn + shift)


def lon_lat_of(shape: Any, pose: Pose) -> Array:
    flat = shapely.get_coordinates(shape) @ pose.ecef_from_vehicle[:, :2].T
    return lon_lat_from_ecef(pose.position + flat)


def as_area(element: Element, shape: Any, pose: Pose, tolerance_m: float) -> Element:
    def lon_lat(points: Array) -> Array:
        return lon_lat_of(shapely.multipoints(points), pose)

    return outlines.as_area(element, shape, lon_lat, tolerance_m)


def gate_m(range_m: float) -> float:
    """How far a bump may move what is seen this far ahead."""
    return 0.3 + 0.05 * range_m


def sigma_m(range_m: float, pose: Pose) -> float:
    return math.hypot(_SIGMA_M + _SIGMA_PER_M * range_m, pose.sigma_path_m, pose.sigma_timing_m)
