"""What passes between the stages: fixes and observations go in, elements come out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Corners = tuple[float, float, float, float]  # x1, y1, x2, y2, from the picture's top left corner

UNKNOWN = "unknown"  # a sign that can't be named
NOT_A_SIGN = "not-a-sign"
TRACK, GAP = "track", "gap"  # the kinds that say where the camera went, and where it mapped nothing
ADDED, REMOVED, CHANGED = "added", "removed", "changed"
CONFIRMED, MISSING, NOT_DRIVEN = "confirmed", "missing", "not driven"  # of an inventory's rows
CHANGES = (ADDED, REMOVED, CHANGED, MISSING, CONFIRMED, NOT_DRIVEN)
LEAST_NAME_SHARE = 0.5  # a name with less of the vote than this is only a guess
FEWEST_PICTURES = 3  # of a type, to train the namer on it
LEAST_TINT = 22  # of yellow or blue paint, in hundredths of log(red and green over blue)


def kind_named(text: str) -> str:
    """'Traffic light' is the kind traffic_light. Empty if there is no word in it."""
    return "_".join(re.findall(r"[\w-]+", normalize("NFKC", text).lower()))


class Fix(NamedTuple):
    """A receiver's report. NaN stands for what it didn't give."""

    time_s: float  # UTC, since 1970
    lat: float
    lon: float
    altitude_m: float = float("nan")
    hdop: float = float("nan")
    speed_mps: float = float("nan")
    course_deg: float = float("nan")  # clockwise from north


class Viewpoint(NamedTuple):
    """Where a photo was taken."""

    lat: float
    lon: float
    heading_deg: float  # clockwise from north
    sigma_m: float | None = None


@dataclass(frozen=True)
class Box:
    corners: Corners
    kind: str
    score: float
    names: tuple[tuple[str, float], ...] = ()  # the likeliest labels and their odds, best first
    crop: bytes | None = None  # JPEG
    on_road: Literal["point", "area"] | None = None  # how it is mapped, if it lies flat
    outline: tuple[tuple[float, float], ...] = ()  # of such a one, where more than a box is known

    @property
    def label(self) -> str:
        if self.names and self.names[0][1] >= LEAST_NAME_SHARE:
            return self.names[0][0]
        return UNKNOWN


def no_points(columns: int = 4) -> Array:
    return np.empty((0, columns), np.float32)


def runs(flags: Array) -> list[tuple[int, int]]:
    """The start and the end of each run of True."""
    borders = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(borders[::2], borders[1::2], strict=True))


def on_paint(pixels: Array, paint: Array) -> Array:
    """Which of the Nx2 pixels lie within two rows' height of an observation's paint."""
    x, y, width, row = paint.T[:4]
    beside = np.abs(pixels[:, :1] - x) < width / 2 + 2 * row
    return np.asarray((beside & (np.abs(pixels[:, 1:] - y) < 2.5 * row)).any(axis=1))


@dataclass(frozen=True, eq=False)
class Observation:
    """What was seen in one sampled frame, in raw pixels."""

    time_s: float  # on the camera's clock, from the clip's start
    branches: tuple[str, ...] = ()  # those that ran, as `model.branch`
    boxes: tuple[Box, ...] = ()
    # x, y, width and height of a row's run of paint, and its tint: over 0 yellow, under 0 blue
    paint: Array = field(default_factory=partial(no_points, 5))
    edges: Array = field(default_factory=no_points)  # x, y, side (-1 left, 1 right), row height
    flow: Array = field(default_factory=no_points)  # x, y in the last observation; x, y in this
    traces: Mapping[str, Array] = field(default_factory=dict)  # runs of other kinds of line
    stripes: Array = field(default_factory=no_points)  # bright runs, evenly spaced along a row
    bars: Array = field(default_factory=partial(no_points, 6))  # x, y and height of each end
    viewpoint: Viewpoint | None = None  # where there are no fixes to smooth


class Sighting(NamedTuple):
    """Which of the log's boxes showed an element."""

    time_s: float
    box: int


@dataclass(frozen=True, eq=False)
class Element:
    """A mapped thing: a point, a line, an area, or a sign that was seen but couldn't be placed."""

    kind: str
    first_s: float  # on the camera's clock
    last_s: float
    lon_lat: Array | None = None  # 2 for a point, Nx2 for a line or an area's closed outline
    label: str | None = None
    style: str | None = None
    colour: str | None = None
    double: str | None = None  # the styles of its left and right strokes, as solid_dashed
    confidence: float | None = None
    doubt: str | None = None  # why it is left out of exports
    sigma_gps_m: float | None = None
    sigma_geometry_m: float | None = None
    height_m: float | None = None  # of the centre, above the road
    size_m: float | None = None
    facing_deg: float | None = None
    length_m: float | None = None
    aside_m: float | None = None  # how far a line lay to the left of the camera, on average
    area_m2: float | None = None
    reason: str | None = None  # for a gap
    sightings: tuple[Sighting, ...] = ()
    best: Sighting | None = None
    crop: bytes | None = None
    replaces: Sighting | None = None  # of an earlier element, whose other sightings it takes over

    @property
    def sigma_m(self) -> float | None:
        if self.sigma_gps_m is None:
            return None
        return float(np.hypot(self.sigma_gps_m, self.sigma_geometry_m or 0))
