"""What is known of the camera, its mount and its clock, and how well."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..types import Array
from .bending import straightness_of
from .camera import EXACT_LENS, Camera

# The deviation of each quantity where nothing is known of it. The focal length's and the height's
# are of their logarithms; the distortion's is of a lens's straightness; the antenna's is forwards.
UNKNOWN = {
    "pitch": math.radians(6),
    "yaw": math.radians(6),
    "roll": math.radians(3),
    "height": 0.25,
    "focal length": 0.35,
    "distortion": 0.6,
    "clock": 1.0,
    "antenna": 0.7,
}
_GIVEN = {"pitch": math.radians(0.2), "yaw": math.radians(0.2), "roll": math.radians(0.2)}
_GIVEN |= {
    "height": 0.02,
    "focal length": 0.005,
    "distortion": 0.01,
    "clock": 0.02,
    "antenna": 0.05,
}
_AIMED_RAD = math.radians(0.5)  # more than this in an angle comes from the lens
_ANTENNA_ASIDE = 0.5  # of its deviation forwards
_APPROXIMATE_FOCAL = 0.1
_UNSAID_DISTORTION = 0.15
USUAL_LEVER_M = 1.3
USUAL_SLIP = 0.006
AGREES = 2.0  # An estimate within so many deviations of a default leaves the default in use.


@dataclass(frozen=True)
class Rig:
    height_m: float
    antenna_left_m: float
    lever_m: float  # of the camera, ahead of the rear axle, which alone moves as the car points
    slip: float  # rad per m/s2 sideways: a car points into a bend

    def sideways_mps(self, speed_mps: Array, rate_rad_s: Array) -> Array:
        return np.asarray(rate_rad_s * (self.lever_m - self.slip * speed_mps**2))


@dataclass(frozen=True)
class Calibration:
    camera: Camera  # to map with
    sigmas: Mapping[str, float]  # of each of UNKNOWN's quantities
    estimated: tuple[str, ...] = ()  # those that the drive determined
    clock_offset_s: float = 0.0  # to add to the camera's start
    clock_tie: float = 0.0  # the covariance of the clock and the antenna's place
    lever_m: float = USUAL_LEVER_M
    slip: float = USUAL_SLIP
    moved_deg: float = 0.0  # how far it looks from where the camera file says, if it plainly does
    unused_offset_s: float = 0.0  # that the drive shows, of a clock that the user vouched for
    outdated: tuple[str, ...] = ()  # saved values that the drive contradicts

    @classmethod
    def given(cls, camera: Camera, clock_is_exact: bool = True) -> "Calibration":
        """Before the drive has shown anything."""
        unknown = {*camera.assumed, *([] if clock_is_exact else ["clock"])}
        sigmas = {name: UNKNOWN[name] if name in unknown else _GIVEN[name] for name in UNKNOWN}
        if "focal length" not in unknown and EXACT_LENS in unknown:
            sigmas["focal length"] = _APPROXIMATE_FOCAL
        elif {"focal length", "distortion"} & unknown == {"distortion"}:
            sigmas["distortion"] = _UNSAID_DISTORTION
        return cls(camera, sigmas | dict(camera.sigmas))

    @property
    def aim_sigma_rad(self) -> float:
        """Of the place in the picture that the vehicle drives towards."""
        unknown = {"pitch", "yaw"} & {*self.camera.assumed} - {*self.estimated}
        known_rad = min(max(self.sigmas["yaw"], _GIVEN["yaw"]), _AIMED_RAD)
        return UNKNOWN["yaw"] if unknown else known_rad

    def doubting(self, names: Sequence[str]) -> "Calibration":
        """These saved values become mere defaults."""
        kept = tuple(pair for pair in self.camera.sigmas if pair[0] not in names)
        camera = replace(self.camera, assumed=(*self.camera.assumed, *names), sigmas=kept)
        sigmas = {**self.sigmas, **{name: UNKNOWN[name] for name in names}}
        return replace(self, camera=camera, sigmas=sigmas, outdated=(*self.outdated, *names))

    def knows(self, name: str) -> bool:
        return self.sigmas[name] < UNKNOWN[name]

    def improves_on(self, earlier: "Calibration") -> bool:
        """By enough to be worth mapping again for."""
        now, before = self.values, earlier.values
        if not now["clock"]:  # It stands for any offset that is too small to be believed.
            before["clock"] = max(abs(before["clock"]) - AGREES * self.sigmas["clock"], 0)
        return not {*self.estimated} <= {*earlier.estimated} or any(
            abs(now[name] - before[name]) > 1.5 * self.sigmas[name]
            or self.sigmas[name] < earlier.sigmas[name] / 2
            for name in self.estimated
        )

    @property
    def values(self) -> dict[str, float]:
        """In the units of their deviations."""
        camera = self.camera
        return {
            **{name: getattr(camera.mount, f"{name}_rad") for name in ("pitch", "yaw", "roll")},
            "height": math.log(camera.above_road_m),
            "focal length": math.log(camera.lens.fx),
            "distortion": straightness_of(camera.lens),
            "clock": self.clock_offset_s,
        }

    def across_sigma_m(self, aside_m: float) -> float:
        """Of what is seen on the road, this far to the side."""
        tilt = self.sigmas["roll"] * aside_m / self.camera.above_road_m
        scale = math.hypot(self.sigmas["height"], self.sigmas["focal length"] / 2, tilt)
        return math.hypot(scale * aside_m, self.sigmas["antenna"] * _ANTENNA_ASIDE)

    def along_sigma_m(self, speed_mps: float) -> float:
        """A late clock and an antenna further back look alike, and their errors partly cancel."""
        clock_m, antenna_m = speed_mps * self.sigmas["clock"], self.sigmas["antenna"]
        return math.sqrt(max(clock_m**2 + antenna_m**2 - 2 * speed_mps * self.clock_tie, 0))

    @property
    def rig(self) -> Rig:
        return Rig(self.camera.above_road_m, self.camera.antenna_m[1], self.lever_m, self.slip)
