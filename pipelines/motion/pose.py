"""Where the camera was at one moment, how it lay, and how well that is known."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from ..geometry.camera import Camera, Mount, RoadView
from ..types import Array

_NOSE_UP = np.array([[0, 0, -1], [0, 0, 0], [1, 0, 0]])  # times a small angle


@dataclass(frozen=True, eq=False)
class Pose:
    """The vehicle's frame is level, as the map is. Hills show only between nearby poses."""

    position: Array  # ECEF, on the road under the camera
    ecef_from_vehicle: Array
    travelled_m: float
    stretch: int  # poses in different stretches have a gap between them
    sigma_gps_m: float  # radial; it drifts slowly, so nearby poses share it
    sigma_path_m: float  # on one axis, from jitter and from gaps between the fixes
    sigma_heading_rad: float
    swing_rad: float = 0.0  # more error of heading, with the sign of the bend that it comes from
    sigma_timing_m: float = 0.0  # along the way, from the clock and the antenna's place
    speed_mps: float = 0.0  # under 0 when reversing
    ahead_m: float = 0.0  # as travelled, but counting backwards when reversing
    slope_rad: float = 0.0  # the road's gradient, and its height, each from an arbitrary zero
    rise_m: float = 0.0
    bend: float = 0.0  # how the road ahead curves upwards, in 1/m
    sway: Mount = field(default_factory=Mount)  # of the picture, against the vehicle on its road
    by_flow: bool = False  # or else bumps and small swerves went unseen
    sense: float = 0.0  # The flow shows travel forwards with 1, backwards with -1, or neither.
    upright: float = 0.0  # It shows the picture upright with 1, upside down with -1, or neither.
    pace: float = math.nan  # It is the step that the flow shows, over the one that was taken.
    ranges_m: Array = field(default_factory=partial(np.empty, 0))  # of the flow's points, or NaN

    @cached_property
    def ecef_from_picture(self) -> Array:
        """The vehicle's axes, as the picture sways."""
        return np.asarray(self.ecef_from_vehicle @ self.sway.turn)

    def view(self, camera: Camera) -> RoadView:
        """The camera as it lies just now, over the road as it runs ahead."""
        mount = Mount.of(self.sway.turn @ camera.mount.vehicle_from_camera)
        return RoadView(camera.lens, mount, camera.above_road_m, camera.antenna_m, bend=self.bend)

    def towards(self, later: "Pose", share: float) -> "Pose":
        """For a frame between two that were sampled."""
        axes = (1 - share) * self.ecef_from_vehicle + share * later.ecef_from_vehicle
        return replace(
            self if share < 0.5 else later,
            position=self.position + share * (later.position - self.position),
            ecef_from_vehicle=axes / np.linalg.norm(axes, axis=0),
        )


def cameras_from(poses: Sequence[Pose], origin: Pose, camera: Camera) -> tuple[Array, Array]:
    """The camera's places, and vehicle_from_camera for each, in the frame of a nearby pose."""
    axes, rows = origin.ecef_from_vehicle, [(p.rise_m, p.ahead_m, p.slope_rad) for p in poses]
    at_origin = origin.rise_m, origin.ahead_m, origin.slope_rad
    rise_m, ahead_m, slope_rad = (np.array(rows) - at_origin).T
    places = (np.array([pose.position for pose in poses]) - origin.position) @ axes
    places[:, 2] = rise_m - origin.slope_rad * ahead_m + camera.above_road_m
    turns = axes.T @ np.array([pose.ecef_from_picture for pose in poses])
    turns += slope_rad[:, None, None] * (turns @ _NOSE_UP)
    return places, turns @ camera.mount.vehicle_from_camera
