"""A drawn road as vectors: where it is, what is painted on it, and what that paint means."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from ..augment import Picture

Colour = Literal["white", "yellow", "blue"]
Dashes = tuple[float, float] | None  # They are a dash's length and a gap's, or None if solid.
STEP_M = 0.1


@dataclass(frozen=True)
class Axis:
    """An arc, along which places are given by station and by offset to the left."""

    origin: complex
    heading_rad: float
    curvature: float = 0.0  # It is in 1/m, and positive to the left.

    def at(self, station_m: ArrayLike, offset_m: ArrayLike = 0.0) -> Picture:
        half_turn = self.curvature * np.asarray(station_m) / 2
        chord = np.multiply(station_m, np.sinc(half_turn / np.pi))
        local = np.exp(1j * half_turn) * (
            chord + 1j * np.multiply(offset_m, np.exp(1j * half_turn))
        )
        return np.asarray(self.origin + local * np.exp(1j * self.heading_rad))

    def branch(self, station_m: float, offset_m: float, turn_rad: float = 0.0) -> "Axis":
        """Returns a straight axis from a place on this one."""
        heading_rad = self.heading_rad + self.curvature * station_m + turn_rad
        return Axis(complex(self.at(station_m, offset_m)), heading_rad)

    def course(self, from_m: float, to_m: float, offset_m: float) -> Picture:
        return self.at(np.linspace(from_m, to_m, int(abs(to_m - from_m) / STEP_M) + 2), offset_m)

    def band(self, from_m: float, to_m: float, right_m: float, left_m: float) -> Picture:
        """Returns the outline of what lies between two stations and two offsets."""
        stations_m = np.linspace(from_m, to_m, int(abs(to_m - from_m) / 1.5) + 2)
        right, left = self.at(stations_m, [[right_m], [left_m]])
        return np.concatenate([right, left[::-1]])


@dataclass(frozen=True)
class Style:
    """A line has one stroke or two, from left to right."""

    strokes: tuple[Dashes, ...] = (None,)
    width_m: float = 0.12
    colour: Colour = "white"
    gap_m: float = 0.12


class Paint(NamedTuple):
    outlines: list[Picture]
    colour: Colour = "white"


class Line(NamedTuple):
    kind: str
    course: Picture  # Its places are about STEP_M apart.
    style: Style | None = None


class Area(NamedTuple):
    kind: str
    outline: Picture
    turns: tuple[str, ...] = ()
    heading_rad: float = 0.0


class Stain(NamedTuple):
    """It changes the road's colour, and is no marking."""

    places: Picture
    gain: tuple[float, float, float]
    width_m: float = 0.0  # It is 0 for an area.


@dataclass
class Plan:
    carriageways: list[Picture] = field(default_factory=list)
    islands: list[Picture] = field(default_factory=list)
    corner_m: float = 0.0  # It is the radius of the kerb where two carriageways meet.
    paint: list[Paint] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    areas: list[Area] = field(default_factory=list)
    stains: list[Stain] = field(default_factory=list)
    vehicles: list[Axis] = field(default_factory=list)
    travel: Axis = Axis(0, 0)  # The patch lies on its origin.

    def on_patch(self, places: Picture) -> Picture:
        return np.asarray((places - self.travel.origin) * np.exp(-1j * self.travel.heading_rad))

    def road_outlines(self) -> list[Picture]:
        """Returns the rings round the road and its islands."""
        road = shapely.union_all([polygon(outline) for outline in self.carriageways])
        if self.corner_m:
            road = road.buffer(self.corner_m, quad_segs=6).buffer(-self.corner_m, quad_segs=6)
        for island in self.islands:
            road = road.difference(polygon(island))
        rings = shapely.get_rings(shapely.get_parts(road))
        return [places_of(ring) for ring in rings]

    def stroke(self, course: Picture, style: Style, phase: float = 0.0) -> Picture:
        """Paints along a course, and returns the part of it from the first paint to the last."""
        steps = np.gradient(course)
        lengths_m = np.abs(steps)
        left, stations_m = 1j * steps / lengths_m, np.cumsum(lengths_m)
        outlines, first, last = [], len(course), 0
        for number, dashes in enumerate(style.strokes):
            offset_m = ((len(style.strokes) - 1) / 2 - number) * (style.width_m + style.gap_m)
            sides = course + left * (offset_m + np.array([[-0.5], [0.5]]) * style.width_m)
            for start, end in _dashes(stations_m, dashes, phase):
                corners = [*range(start, end, 8), end]
                outlines.append(np.concatenate([sides[0, corners], sides[1, corners[::-1]]]))
                first, last = min(first, start), max(last, end)
        self.paint.append(Paint(outlines, style.colour))
        return course[first : last + 1]

    def add_line(self, kind: str, course: Picture, style: Style, phase: float = 0.0) -> None:
        if len(painted := self.stroke(course, style, phase)) > 1:
            self.lines.append(Line(kind, painted, style))


def polygon(outline: Picture) -> shapely.Geometry:
    return shapely.Polygon(np.column_stack([outline.real, outline.imag])).buffer(0)


def places_of(shape: shapely.Geometry) -> Picture:
    return np.asarray(shapely.get_coordinates(shape) @ [1, 1j])


def resampled(places: Picture) -> Picture:
    stations_m = np.concatenate([[0], np.cumsum(np.abs(np.diff(places)))])
    even_m = np.linspace(0, stations_m[-1], int(stations_m[-1] / STEP_M) + 2)
    return np.asarray(np.interp(even_m, stations_m, places))


def _dashes(stations_m: Picture, dashes: Dashes, phase: float) -> list[tuple[int, int]]:
    """Returns the first and the last index of each dash."""
    if dashes is None:
        return [(0, len(stations_m) - 1)]
    starts_m = np.arange(-phase * sum(dashes), stations_m[-1], sum(dashes))
    ends = np.searchsorted(stations_m[:-1], [starts_m, starts_m + dashes[0]])
    return [(start, end) for start, end in ends.T.tolist() if end > start]
