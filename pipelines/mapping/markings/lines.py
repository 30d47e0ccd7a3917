"""Lines of one kind, from their ridges to their elements."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...geometry.calibration import Calibration
from ...geometry.earth import ecef_from_lon_lat
from ...geometry.mercator import TileGrid
from ...geometry.polyline import length_m, simplified_lon_lat
from ...geometry.smoothing import smoothed
from ...geometry.vectors import as_pairs
from ...settings import MappingSettings
from ...types import Array, Doubt, Element, Shape
from ..surface.mosaic import Mosaic
from . import paint
from .chains import DASH_GAP_M, Chain, join_gores, link
from .styles import MIXED, Look, Part, sided, styled

TRANSVERSE = ("stop_line", "give_way_line")
_STEP_M = 0.5
_SMOOTHING_M = {"lane_line": 1.6, "road_edge": 1.0, "stop_line": 1.6, "give_way_line": 1.2}
_TOLERANCE_M = {"lane_line": 0.04, "road_edge": 0.08, "stop_line": 0.1, "give_way_line": 0.1}
_SHORTEST_TRANSVERSE_M = 1.8
_LONGEST_PIECE_M = 500.0  # A longer line is stored in pieces that meet.
_CONTEXT_M = 50.0
_SIGMA_M = {"lane_line": 0.05, "road_edge": 0.15, "stop_line": 0.4, "give_way_line": 0.4}
_SIGMA_PER_M_ASIDE = 0.025  # It is what is left of the road's camber.


class Lines:
    def __init__(
        self, kind: str, grid: TileGrid, settings: MappingSettings, calibration: Calibration
    ) -> None:
        self._kind, self._grid = kind, grid
        self._settings, self._calibration = settings, calibration
        self._chains: list[Chain] = []

    def add(self, pieces: list[Array], mosaic: Mosaic) -> None:
        """Takes the vertices of newly traced ones."""
        self._chains += map(Chain, pieces)
        link(self._chains, self._kind, mosaic.is_seen)

    def passed(self, place: complex, reach_m: float) -> list[Element]:
        """Returns the lines whose ends are both further off, and the start of a very long one."""
        ends = {chain: chain.vertices["place"][[0, -1]] for chain in self._chains}
        over = [chain for chain in ends if (np.abs(ends[chain] - place) > reach_m).all()]
        for chain in over:
            for end in (1,) if chain.is_continued else (0, 1):
                if self._kind == "lane_line" and chain.is_dashed(end):
                    kept = paint.to_last_paint(chain.towards(end), DASH_GAP_M)
                    chain.vertices = kept if end else kept[::-1]
        lasting = [chain for chain in self._chains if self._is_long_enough(chain)]
        done: list[Element] = []
        for chain in (chain for chain in over if chain in lasting):
            if self._kind == "lane_line":
                join_gores(chain, lasting)
            done += self._elements(chain)
        self._chains = [chain for chain in self._chains if chain not in over]
        for chain in self._chains:
            if chain.along_m[-1] > _LONGEST_PIECE_M + _CONTEXT_M:
                done += self._elements(chain, _LONGEST_PIECE_M)
        return done

    def _is_long_enough(self, chain: Chain) -> bool:
        is_across = self._kind in TRANSVERSE
        least_m = _SHORTEST_TRANSVERSE_M if is_across else self._settings.shortest_line_m
        return chain.is_continued or bool(chain.along_m[-1] >= least_m)

    def _elements(self, chain: Chain, until_m: float = math.inf) -> Iterator[Element]:
        """It runs the way that it was driven. What lies beyond `until_m` stays in the chain."""
        passed_m = chain.vertices["step"]["travelled_m"]
        if passed_m[0] > passed_m[-1] and not chain.is_continued:
            chain.vertices = chain.towards(0)
        vertices, along_m = chain.vertices, chain.along_m
        even_m = np.linspace(0, along_m[-1], round(along_m[-1] / _STEP_M) + 2)
        curve = self._smoothed(np.interp(even_m, along_m, vertices["place"]))
        if chain.is_continued:
            curve[0] = vertices["place"][0]
        parts = [(0.0, float(along_m[-1]), Look())]
        if self._kind == "lane_line":
            parts = _parts(vertices, along_m)
        if until_m < along_m[-1]:
            cut = int(np.searchsorted(along_m, until_m))
            until_m, chain.vertices, chain.is_continued = along_m[cut], vertices[cut:].copy(), True
            chain.vertices["place"][0] = np.interp(until_m, even_m, curve)
        for start_m, end_m, look in parts:
            if (end_m := min(end_m, until_m)) > start_m:
                stations_m = [start_m, *even_m[(even_m > start_m) & (even_m < end_m)], end_m]
                first, last = np.searchsorted(along_m, [start_m, end_m])
                own = vertices[min(first, len(vertices) - 1) : last + 1]
                yield self._element(np.interp(stations_m, even_m, curve), own, look)

    def _smoothed(self, places: Array) -> Array:
        stiffness = (_SMOOTHING_M[self._kind] / _STEP_M) ** 4
        pairs = as_pairs(places - places[0])
        return np.asarray(places[0] + smoothed(pairs, np.ones(len(pairs)), stiffness, 2) @ (1, 1j))

    def _element(self, places: Array, vertices: Array, look: Look) -> Element:
        kind, steps = self._kind, vertices["step"]
        points = ecef_from_lon_lat(self._grid.lon_lat(places))
        offsets_m = ((vertices["place"] - steps["place"]) / steps["forward"]).imag
        aside_m, is_across = float(np.abs(offsets_m).mean()), kind in TRANSVERSE
        sigmas_m = [
            _SIGMA_M[kind] + _SIGMA_PER_M_ASIDE * aside_m,
            self._calibration.across_sigma_m(aside_m),
            steps["sigma_path_m"].mean(),
            steps["sigma_timing_m"].mean() * is_across,
        ]
        confidence = float(vertices["heat"].mean())
        element = Element(
            kind,
            Shape.TRANSVERSE if is_across else Shape.LINE,
            simplified_lon_lat(points, _TOLERANCE_M[kind]),
            first_s=float(steps["time_s"].min()),
            last_s=float(steps["time_s"].max()),
            style=look.style,
            colour=look.colour,
            double=None if look.double == MIXED else look.double,
            confidence=confidence,
            sigma_gps_m=float(steps["sigma_gps_m"].mean()),
            sigma_geometry_m=math.hypot(*sigmas_m),
            length_m=length_m(points),
            aside_m=None if is_across else float(offsets_m.mean()),
        )
        if confidence < self._settings.min_line_confidence:
            doubt = Doubt.LOW_CONFIDENCE if kind == "road_edge" else Doubt.WEAK_PAINT
            element = replace(element, doubt=doubt)
        if kind != "road_edge":
            is_dashed = look.style == "dashed" or kind == "give_way_line"
            strokes = 2 if look.double else 1
            width_m, wear = paint.width_and_wear(vertices, offsets_m, is_dashed, strokes)
            element = replace(element, width_m=width_m, wear=wear)
        return element


def _parts(vertices: Array, along_m: Array) -> list[Part]:
    """Cuts a lane line by its look. Left and right are as its vertices run."""
    painted = paint.presence(vertices)
    parts = styled(along_m, vertices["style"], painted)
    if all(look.double != MIXED for *_, look in parts):
        return parts
    widths_m = np.where(painted == 1, vertices["width_m"], np.nan)
    sway_m = paint.sway_m(vertices, along_m)
    return [piece for part in parts for piece in sided(part, along_m, widths_m, sway_m)]
