"""A road, a car that keeps right on it, its camera and its receiver."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..geometry.camera import Camera, Lens, Mount
from ..types import Array, Fix
from .receiver import Receiver
from .road import Road
from .vehicle import Course, Driving, course

CAMERA = Camera(
    Lens(960, 540, 680.0, 680.0, 479.5, 269.5),
    Mount(math.radians(-2.0), math.radians(1.5)),
    above_road_m=1.4,
    antenna_m=(-0.4, 0.0, 0.2),
)
_MOMENT_S = 0.02


@dataclass(frozen=True)
class World(Road):
    speed_mps: float = 11.0
    driving: Driving = field(default_factory=Driving)
    camera: Camera = CAMERA
    readout_s: float = 0.0  # of a rolling shutter, from the top row to the bottom one
    receiver: Receiver = field(default_factory=Receiver)
    start_s: float = 1_700_000_000.0

    @cached_property
    def duration_s(self) -> float:
        return float(self._course.times_s[np.argmax(self._course.along_m >= self.length_m)])

    def along_m(self, time_s: float) -> float:
        return float(self._course.at(self._course.along_m, time_s))

    def vehicle_at(self, time_s: float) -> tuple[Array, Array]:
        """The camera's position, and world_from_vehicle."""
        turn = Mount(*self._course.at(self._course.body_rad, time_s)).turn
        ground = self._course.at(self._course.ground, time_s)
        return ground + turn[:, 2] * self.camera.above_road_m, turn

    def camera_at(self, time_s: float) -> tuple[Array, Array]:
        """Its position, and world_from_camera, as the picture's middle row is taken."""
        turn = Mount(*self._course.at(self._course.picture_rad, time_s)).turn
        return self.vehicle_at(time_s)[0], turn @ self.camera.mount.vehicle_from_camera

    def in_camera(self, points: Array, time_s: float) -> Array:
        """Each as it is when its own row is taken."""
        position, turn = self.camera_at(time_s)
        seen, lens = np.asarray((points - position) @ turn), self.camera.lens
        if self.readout_s and (visible := lens.sees(seen)).any():
            position, turn = self.camera_at(time_s + _MOMENT_S)
            late_s = self.readout_s * (lens.pixels(seen[visible])[:, 1:] / lens.height - 0.5)
            seen[visible] += ((points - position) @ turn - seen)[visible] * late_s / _MOMENT_S
        return seen

    def fixes(self) -> list[Fix]:
        rng, receiver, fixes = self.random("gps"), self.receiver, []
        times_s = np.arange(-2, self.duration_s + 3, receiver.every_s).round(3).tolist()
        for time_s, error in zip(times_s, receiver.errors(rng, len(times_s)), strict=True):
            before, now, after = (self._antenna(time_s + n * _MOMENT_S) for n in (-1, 0, 1))
            lon, lat = self.plane.lon_lat(now + error).tolist()
            fix = Fix(self.start_s + time_s, lat, lon)
            if receiver.doppler_mps is not None:
                east, north = rng.normal((after - before) / (2 * _MOMENT_S), receiver.doppler_mps)
                course_deg = math.degrees(math.atan2(east, north)) % 360
                fix = fix._replace(speed_mps=math.hypot(east, north), course_deg=course_deg)
            if not any(start_s < time_s < end_s for start_s, end_s in receiver.gaps_s):
                fixes.append(fix)
        return fixes

    def _antenna(self, time_s: float) -> Array:
        position, turn = self.vehicle_at(time_s)
        return np.asarray(position + turn @ self.camera.antenna_m)[:2]

    @cached_property
    def _course(self) -> Course:
        return course(self, self.speed_mps, self.driving)
