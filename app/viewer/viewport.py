"""What a map shows of a selection at one zoom: never more than a page can draw at once."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from ...pipelines.store.search import Cell
from ...pipelines.store.selection import Selection, coverage
from ...pipelines.store.survey import Survey
from ...pipelines.types import GAP, TRACK, Array, Element

_TILE_PX = 256
_CELL_PX = 96
_TOLERANCE_PX = 0.4
_MOST_SIGNS = 250
_MOST_LINES = 1500
_MOST_TRACKS = 4000
_MOST_CELLS = 4000
_FEW_IN_A_CELL = 3
_APART_FROM_ZOOM = 19  # Signs on one pole share a cell at any zoom.


@dataclass(frozen=True)
class Cluster:
    count: int
    middle: tuple[float, ...]
    bounds: tuple[float, ...]


@dataclass(frozen=True)
class Scene:
    clusters: list[Cluster]
    signs: list[Element]
    lines: list[tuple[Element, Array]]  # and areas and gaps, each with its simplified points
    tracks: list[Array]
    has_more_lines: bool  # than can be drawn, and so none are


def scene(survey: Survey, selection: Selection, zoom: float) -> Scene:
    """The selection's box is the view."""
    assert selection.bbox
    west, south, east, north = selection.bbox
    pixel_deg = 360 / _TILE_PX / 2**zoom
    least_deg = math.sqrt(((east - west) % 360 or 360) * (north - south) / _MOST_CELLS)
    # The latitude is rounded so that the cells stay where they are as the map is panned.
    squeeze = math.cos(math.radians(min(abs(round((south + north) / 2, -1)), 80)))
    cell_deg = max(_CELL_PX * pixel_deg, least_deg)
    clusters, fids = _clustered(
        survey.search.cells(selection, (cell_deg, cell_deg * squeeze)), zoom
    )
    tracks, gaps = (
        _thinned(survey, layer, coverage(selection, kind), pixel_deg)
        for layer, kind in (("tracks", TRACK), ("gaps", GAP))
    )
    drawn, has_more = list(survey.layers.numbered("gaps", gaps)), False
    for layer in ("areas", "lines"):
        own = survey.search.first(layer, selection, _MOST_LINES + 1)
        has_more |= len(own) > _MOST_LINES
        drawn += survey.layers.numbered(layer, own if len(own) <= _MOST_LINES else ())
    ways = survey.search.shapes("tracks", tracks)
    shapes = _simplified([*(one.lon_lat for one in drawn), *ways], pixel_deg * squeeze)
    lines = list(zip(drawn, shapes, strict=False))
    signs = list(survey.layers.numbered("signs", fids))
    return Scene(clusters, signs, lines, shapes[len(drawn) :], has_more)


def _clustered(cells: list[Cell], zoom: float) -> tuple[list[Cluster], list[int]]:
    """Returns the clusters, and the signs that are in none."""
    offers = (*[_MOST_SIGNS] * (zoom >= _APART_FROM_ZOOM), _FEW_IN_A_CELL, 1, 0)
    counts = [cell.total for cell in cells]
    few = next(most for most in offers if sum(n for n in counts if n <= most) <= _MOST_SIGNS)
    clusters = [Cluster(cell.total, cell.middle, cell.bounds) for cell in cells if cell.total > few]
    return clusters, [
        int(fid) for cell in cells if cell.total <= few for fid in cell.fids.split(",")
    ]


def _thinned(survey: Survey, layer: str, selection: Selection, step_deg: float) -> list[int]:
    """Keeps one of the tracks that lie alike on the screen, widening that until there are few."""
    fids, most = survey.search.first(layer, selection, _MOST_LINES + 1), _MOST_LINES
    while len(fids) > most:
        step_deg, most = 2 * step_deg, _MOST_TRACKS
        fids = survey.search.thinned(layer, selection, step_deg)
    return fids


def _simplified(shapes: list[Array | None], pixel_deg: float) -> list[Array]:
    if not (points := [shape for shape in shapes if shape is not None]):
        return []
    points = [np.unwrap(p, period=360, axis=0) if abs(p[0, 0]) > 179 else p for p in points]
    owners = np.repeat(np.arange(len(points)), list(map(len, points)))
    lines = shapely.linestrings(np.vstack(points), indices=owners)
    simple = shapely.simplify(lines, _TOLERANCE_PX * pixel_deg, preserve_topology=False)
    ends = np.cumsum(shapely.get_num_coordinates(simple)).tolist()
    decimals = math.ceil(-math.log10(pixel_deg)) + 1
    every = shapely.get_coordinates(simple).round(decimals)
    return [every[start:end] for start, end in pairwise([0, *ends])]
