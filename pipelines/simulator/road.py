"""A winding two-lane road, with its paint and its signs."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..geometry.earth import Plane
from ..types import Array

LANE_M = 3.5
SHOULDER_M = 0.6
PAINT_M = 0.15
DASH_M = 3.0
STYLE_EVERY_M = 117.0
CAR_M = (4.3, 1.8, 1.45)  # its length, width and height
PARKED_M = -3.75  # It is the offset of a parked car's left side.
HYDRANT_M = (0.55, 0.9)  # its width and height
HYDRANT_LEFT_M = -5.0
RUN_OUT_M = 90.0  # of road beyond the drive's end
CORNER_M = 22.0  # along which a corner turns
_STEP_M = 0.25
_HILL_M = 140.0
LABELS = (
    "regulatory--maximum-speed-limit-50",
    "warning--other-danger",
    "regulatory--no-entry",
    "regulatory--yield",
    "regulatory--keep-right",
    "regulatory--priority-road",
    "regulatory--maximum-speed-limit-80",
    "regulatory--stop",
)


@dataclass(frozen=True)
class Sign:
    along_m: float
    left_m: float  # of the road's middle
    height_m: float
    size_m: float
    label: str


@dataclass(frozen=True)
class Marking:
    kind: str
    style: str | None
    left_m: float
    from_m: float
    to_m: float
    colour: str = "white"
    double: str | None = None

    @property
    def strokes(self) -> list["Marking"]:
        if not self.double:
            return [self]
        sides = zip((PAINT_M, -PAINT_M), self.double.split("_"), strict=True)
        return [replace(self, left_m=self.left_m + m, style=own, double=None) for m, own in sides]


@dataclass(frozen=True)
class Road:
    """Its frame is east, north and up, in metres from the origin."""

    seed: int = 0
    length_m: float = 230.0
    origin_lon_lat: tuple[float, float] = (7.5, 47.0)
    sign_m: float = 0.8
    sign_every_m: float = 30.0
    crosswalks_m: tuple[float, ...] = ()  # where each begins, after arrows and a stop line
    junctions_m: tuple[float, ...] = ()  # the middle of each crossroads
    side_roads: tuple[tuple[float, int], ...] = ()  # the middle of each, and 1 for the left or -1
    roundabouts_m: tuple[float, ...] = ()  # the middle of each
    gores_m: tuple[float, ...] = ()  # the tip of each, where a slip road leaves on the right
    parked_m: tuple[float, ...] = ()  # the back of each car, half on the right kerb or verge
    hydrants_m: tuple[float, ...] = ()  # on the right verge; no shipped model finds them
    has_kerbs: bool = False
    dash_period_m: float = 9.0
    wear: float = 0.0  # the share of the paint that has gone
    solid_colour: str = "white"  # of the middle line, where it isn't dashed
    solid_double: str | None = None
    winding: float = 1.0  # 0 is straight
    corners: tuple[tuple[float, float], ...] = ()  # the middle of each, and its degrees to the left
    steepest: float = 0.0  # of its hills, as a gradient
    crossfall: float = 0.0  # from its middle down to each side, likewise

    @cached_property
    def plane(self) -> Plane:
        return Plane(np.array(self.origin_lon_lat))

    @cached_property
    def signs(self) -> list[Sign]:
        """Every fourth stands on the left, and every fifth has another under it."""
        rng, signs = self.random("signs"), list[Sign]()
        for number, along_m in enumerate(np.arange(35.0, self.length_m - 5, self.sign_every_m)):
            left_m = (1 if number % 4 == 2 else -1) * (LANE_M + rng.uniform(1.4, 2.4))
            along_m += rng.uniform(-4, 4)  # noqa: PLW2901
            if any(abs(along_m - middle_m) < CORNER_M / 2 for middle_m, _ in self.corners):
                continue  # it would never be in view
            for height_m in (2.9, 2.05) if number % 5 == 1 else (rng.uniform(2.1, 2.7),):
                label = LABELS[len(signs) % len(LABELS)]
                signs.append(Sign(float(along_m), left_m, height_m, self.sign_m, label))
        return signs

    @cached_property
    def markings(self) -> list[Marking]:
        """They run on through junctions. `layout.py` cuts them there."""
        end_m = self.length_m + RUN_OUT_M
        sides = [("lane_line", "solid", LANE_M), ("road_edge", None, LANE_M + SHOULDER_M)]
        whole = [
            Marking(kind, style, side * m, -20, end_m)
            for kind, style, m in sides
            for side in (1, -1)
        ]
        middle = [
            Marking(
                "lane_line",
                "solid" if number % 2 else "dashed",
                0,
                m,
                min(m + STYLE_EVERY_M, end_m),
            )
            for number, m in enumerate(np.arange(0, end_m, STYLE_EVERY_M).tolist())
        ]
        middle[1::2] = (
            replace(m, colour=self.solid_colour, double=self.solid_double) for m in middle[1::2]
        )
        return whole + middle

    def painted(self, marking: Marking, along_m: Array) -> Array:
        inside = (marking.from_m <= along_m) & (along_m < marking.to_m)
        return inside & ((marking.style != "dashed") | (along_m % self.dash_period_m < DASH_M))

    def random(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, *purpose.encode()])

    def heading_rad(self, along_m: Array | float) -> Array:
        """Anticlockwise from east."""
        phase = np.asarray(along_m) / 50 + self.seed
        heading = self.winding * (0.42 * np.cos(phase) - 0.05 * np.sin(2.3 * phase))
        for middle_m, left_deg in self.corners:
            heading = heading + math.radians(left_deg) * eased((along_m - middle_m) / CORNER_M)
        return np.asarray(heading)

    def place(self, along_m: Array | float, left_m: Array | float = 0.0) -> Array:
        stations, middle = self._middle
        heading = self.heading_rad(along_m)
        x, y = (np.interp(along_m, stations, middle[:, axis]) for axis in (0, 1))
        return np.stack([x - left_m * np.sin(heading), y + left_m * np.cos(heading)], axis=-1)

    def surface(self, along_m: Array, left_m: Array | float = 0.0) -> Array:
        """Places on the road, with their heights."""
        hill_m = self.steepest * _HILL_M / math.tau * np.sin(math.tau * along_m / _HILL_M)
        height_m = hill_m - self.crossfall * np.abs(left_m)
        return np.column_stack([self.place(along_m, left_m), height_m])

    def board(
        self, along_m: float, left_m: float, height_m: float, size_m: tuple[float, float]
    ) -> Array:
        """The corners of an upright board that faces the traffic, clockwise from its top left."""
        across, up = np.transpose(np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)]) * size_m / 2)
        foot_m = self.surface(np.array([along_m]), left_m)[0, 2]
        ground = self.place(np.full(4, along_m), left_m + across)
        return np.column_stack([ground, foot_m + height_m + up])

    @cached_property
    def _middle(self) -> tuple[Array, Array]:
        stations = np.arange(-100, self.length_m + 2 * RUN_OUT_M, _STEP_M)
        heading = self.heading_rad(stations - _STEP_M / 2)
        middle = np.cumsum(_STEP_M * np.column_stack([np.cos(heading), np.sin(heading)]), axis=0)
        return stations, middle - middle[np.searchsorted(stations, 0)]


def eased(share: Array | float) -> Array:
    """Smoothly from 0 at a share of -0.5, to 1 at 0.5."""
    inside = np.clip(share, -0.5, 0.5)
    return np.asarray(inside + 0.5 + np.sin(math.tau * inside) / math.tau)
