"""What a map shows of a selection at one zoom: never more than a page can draw at once."""

import json
import math
import sqlite3
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import shapely

from ..store import geometry
from ..store.layers import Feature
from ..store.selection import Selection, coverage
from ..types import GAP, TRACK, Array
from .listing import with_fids

_TILE_PX, _CELL_PX, _TOLERANCE_PX = 256, 96, 0.4
_MOST_SIGNS, _MOST_LINES, _MOST_TRACKS, _MOST_CELLS = 250, 1500, 4000, 4000
_FEW_IN_A_CELL, _APART_FROM_ZOOM = 3, 19  # signs on one pole share a cell at any zoom


@dataclass(frozen=True)
class Cluster:
    count: int
    middle: tuple[float, float]
    bounds: tuple[float, ...]


@dataclass(frozen=True)
class Scene:
    clusters: list[Cluster]
    signs: list[Feature]
    lines: list[tuple[Feature, Array]]  # and areas and gaps, each with its simplified points
    tracks: list[Array]
    has_more_lines: bool  # than can be drawn, and so none are


def scene(db: sqlite3.Connection, selection: Selection, zoom: float) -> Scene:
    """The selection's box is the view."""
    assert selection.bbox
    west, south, east, north = selection.bbox
    pixel_deg = 360 / _TILE_PX / 2**zoom
    least_deg = math.sqrt(((east - west) % 360 or 360) * (north - south) / _MOST_CELLS)
    # The latitude is rounded so that the cells stay where they are as the map is panned.
    squeeze = math.cos(math.radians(min(abs(round((south + north) / 2, -1)), 80)))
    cell_deg = max(_CELL_PX * pixel_deg, least_deg)
    clusters, fids = _clustered(db, selection, (cell_deg, cell_deg * squeeze), zoom)
    tracks, gaps = (
        _thinned(db, layer, coverage(selection, kind), pixel_deg)
        for layer, kind in (("tracks", TRACK), ("gaps", GAP))
    )
    drawn, has_more = list(with_fids(db, "gaps", gaps)), False
    for layer in ("areas", "lines"):
        own = _first(db, layer, selection)
        has_more |= len(own) > _MOST_LINES
        drawn += with_fids(db, layer, own if len(own) <= _MOST_LINES else ())
    ways = _shapes(db, "tracks", tracks)
    shapes = _simplified([*(one.lon_lat for one in drawn), *ways], pixel_deg * squeeze)
    lines, signs = list(zip(drawn, shapes, strict=False)), list(with_fids(db, "signs", fids))
    return Scene(clusters, signs, lines, shapes[len(drawn) :], has_more)


def _clustered(
    db: sqlite3.Connection, selection: Selection, cell_deg: tuple[float, float], zoom: float
) -> tuple[list[Cluster], list[int]]:
    """The clusters, and the signs that are in none."""
    rows, values = selection.rows("signs")
    cells = db.execute(
        "SELECT count(*), group_concat(fid), avg(minx), avg(miny),"
        f" min(minx), min(miny), max(maxx), max(maxy) FROM {rows}"
        " GROUP BY CAST((minx + 180) / ? AS INTEGER), CAST((miny + 90) / ? AS INTEGER)",
        (*values, *cell_deg),
    ).fetchall()
    counts = [cell[0] for cell in cells]
    offers = (*[_MOST_SIGNS] * (zoom >= _APART_FROM_ZOOM), _FEW_IN_A_CELL, 1, 0)
    few = next(most for most in offers if sum(n for n in counts if n <= most) <= _MOST_SIGNS)
    clusters = [Cluster(n, (lon, lat), tuple(box)) for n, _, lon, lat, *box in cells if n > few]
    return clusters, [int(fid) for n, fids, *_ in cells if n <= few for fid in fids.split(",")]


def _first(db: sqlite3.Connection, layer: str, selection: Selection) -> list[int]:
    rows, values = selection.rows(layer)
    return _fids(db, f"SELECT fid FROM {rows} LIMIT {_MOST_LINES + 1}", values)


def _fids(db: sqlite3.Connection, query: str, values: list[Any]) -> list[int]:
    (listed,) = db.execute(f"SELECT json_group_array(fid) FROM ({query})", values).fetchone()
    return list(json.loads(listed))


def _thinned(
    db: sqlite3.Connection, layer: str, selection: Selection, step_deg: float
) -> list[int]:
    """Of tracks that lie alike on the screen, one. Alike is widened until there are few enough."""
    fids, (rows, values) = _first(db, layer, selection), selection.rows(layer)
    alike = ", ".join(f"CAST({edge} / ? AS INTEGER)" for edge in ("minx", "miny", "maxx", "maxy"))
    most = _MOST_LINES
    while len(fids) > most:
        step_deg, most = 2 * step_deg, _MOST_TRACKS
        query = f"SELECT max(fid) AS fid FROM {rows} GROUP BY {alike}"
        fids = _fids(db, query, [*values, *[step_deg] * 4])
    return fids


def _shapes(db: sqlite3.Connection, layer: str, fids: list[int]) -> list[Array | None]:
    """In one row, since each row takes a turn at the GIL, which other requests are after too."""
    chosen = "fid IN (SELECT value FROM json_each(?))"
    query = f"SELECT group_concat(hex(geom), ' ') FROM {layer} WHERE {chosen}"
    (blobs,) = db.execute(query, (json.dumps(fids),)).fetchone()
    return [geometry.decode(bytes.fromhex(blob)) for blob in (blobs or "").split()]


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
