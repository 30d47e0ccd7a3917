"""Crosswalks, hatching, arrows and road text, outlined on their heat maps."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import cv2
import numpy as np
import shapely

from ...geometry.mercator import TileGrid
from ...geometry.outlines import as_area
from ...geometry.raster import outlines_of
from ...geometry.vectors import as_pairs, bearing_of
from ...types import Array, Doubt, Element, Shape
from .heatmaps import KINDS, Section
from .model import DIRECTIONS, TURNS

_LEAST_M2 = {"crosswalk": 5.0, "hatching": 4.0, "arrow": 1.2, "road_text": 1.2}
_LONGEST_WAIT_M = 12.0  # An unfinished one that is longer is mapped as far as it is final.
_LEAST_CONFIDENCE = 0.7
_UNSURE_TURN = (0.4, 0.6)
_TURN_ORDER = ("reverse", "left", "merge_to_left", "through", "merge_to_right", "right")
_CONVEX_SHARE = 0.85  # An outline that fills so much of its convex hull is that hull.
_TOLERANCE_M = 0.25
_SIGMA_M = 0.4


def areas(
    section: Section, kind: str, least: float, grid: TileGrid, beside: Callable[[Array], Array]
) -> Iterator[Element]:
    """Yields those that are now final. `beside` gives the vehicle's steps abreast of places."""
    heat, taken = section.answers((kind,))[..., 0], section.taken[KINDS.index(kind)]
    count, labels = cv2.connectedComponents(((heat > least) & (taken == 0)).view(np.uint8))
    cell_m = section.raster.cell_m
    for label in range(1, count):
        whole = labels == label
        inside = (whole & section.is_final).view(np.uint8)
        is_whole = inside.sum() == whole.sum()
        if not is_whole and max(cv2.boundingRect(inside)[2:]) * cell_m < _LONGEST_WAIT_M:
            continue
        taken |= cv2.dilate(inside, np.ones((5, 5), np.uint8)) if is_whole else inside
        for outline in outlines_of(inside):
            shape = shapely.transform(outline, lambda at: as_pairs(section.places(at @ (1, 1j))))
            if kind != "hatching" and shape.area > _CONVEX_SHARE * shape.convex_hull.area:
                shape = shape.convex_hull
            if shape.area >= _LEAST_M2[kind]:
                steps = beside(shapely.get_coordinates(shape) @ (1, 1j))
                element = _element(section, kind, np.nonzero(inside), steps)
                yield as_area(element, shape, lambda at: grid.lon_lat(at @ (1, 1j)), _TOLERANCE_M)


def _element(section: Section, kind: str, cells: tuple[Array, ...], steps: Array) -> Element:
    confidence = float(section.answers((kind,), cells).mean())
    sigmas_m = (steps[name].mean() for name in ("sigma_path_m", "sigma_timing_m"))
    element = Element(
        kind,
        Shape.AREA,
        first_s=float(steps["time_s"].min()),
        last_s=float(steps["time_s"].max()),
        confidence=confidence,
        doubt=Doubt.LOW_CONFIDENCE if confidence < _LEAST_CONFIDENCE else None,
        sigma_gps_m=float(steps["sigma_gps_m"].mean()),
        sigma_geometry_m=math.hypot(_SIGMA_M, *sigmas_m),
    )
    if kind != "arrow":
        return element
    heading = complex(*section.answers(DIRECTIONS, cells).mean(axis=0)[2:])
    turn = _turn(dict(zip(TURNS, section.answers(TURNS, cells).mean(axis=0), strict=True)))
    return replace(element, turn=turn, heading_deg=round(bearing_of(heading)) % 360.0)


def _turn(probabilities: dict[str, float]) -> str | None:
    """Returns it in the words of OSM's turn:lanes, or None rather than a guess."""
    low, high = _UNSURE_TURN
    if any(low < probability < high for probability in probabilities.values()):
        return None
    return ";".join(turn for turn in _TURN_ORDER if probabilities[turn] >= high) or None
