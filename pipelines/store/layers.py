"""The map's layers, and their rows as features."""

import json
import math
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

import numpy as np
import shapely

from ..types import GAP, TRACK, Array
from . import geometry, geopackage

Shape = Literal["Point", "LineString", "Polygon"]
REVIEWS = UNREVIEWED, DOUBTED, ACCEPTED, REJECTED = "unreviewed", "doubted", "accepted", "rejected"
TRUSTED = (UNREVIEWED, ACCEPTED)


@dataclass(frozen=True)
class Layer:
    shape: Shape
    description: str
    columns: tuple[str, ...]  # that are an element's properties


_SEEN = ("time", "source", "source_s", "first_s", "last_s")
_JUDGED = ("review", "condition", "note", "confidence", "doubt", "sigma_m")
OF_MAPS = ("passes", "misses", "first_seen", "last_seen")
OF_CHANGES, OF_RECORDS = ("change", "was", "element"), ("apart_m", "record")
_REST = (*_JUDGED, *_SEEN, "sigma_gps_m", "sigma_geometry_m", *OF_MAPS, *OF_CHANGES)
_OF_SIGNS = ("label", "unit", "region", "facing_deg", "height_m", "size_m", "sightings")
LAYERS = {
    "signs": Layer(
        "Point", "Signs, lights and other points", ("id", "kind", *_OF_SIGNS, *_REST, *OF_RECORDS)
    ),
    "lines": Layer(
        "LineString",
        "Lane lines, road edges and stop lines",
        ("id", "kind", "style", "colour", "double", "length_m", "aside_m", *_REST),
    ),
    "areas": Layer(
        "Polygon",
        "Crosswalks and other areas on the road",
        ("id", "kind", "label", "size_m", "area_m2", "sightings", *_REST),
    ),
    "tracks": Layer(
        "LineString",
        "Where the camera went",
        ("id", "kind", "length_m", "sigma_m", *_SEEN, "sigma_gps_m"),
    ),
    "gaps": Layer(
        "LineString",
        "Stretches that weren't mapped, and why",
        ("id", "kind", "reason", "length_m", *_SEEN),
    ),
}
REVIEWED = tuple(name for name, layer in LAYERS.items() if "review" in layer.columns)
WITH_CROPS = ("signs", "areas")


@dataclass(frozen=True, eq=False)
class Feature:
    """An element as it is stored. `machine` has the values that people's decisions replaced."""

    lon_lat: Array | None
    properties: dict[str, Any]
    machine: dict[str, Any] = field(default_factory=dict)

    @property
    def layer(self) -> str:
        has = self.properties
        return layer_of(has["kind"], self.lon_lat, has.get("area_m2") is not None)

    @property
    def trusted(self) -> bool:
        return self.layer != "gaps" and self.properties.get("review", UNREVIEWED) in TRUSTED

    @property
    def shape(self) -> Any:
        """As Shapely has it, or None."""
        return None if self.lon_lat is None else getattr(shapely, self.shape_type)(self.lon_lat)

    @property
    def middle(self) -> Array | None:
        """A point that lies on it."""
        if self.lon_lat is None or self.lon_lat.ndim == 1:
            return self.lon_lat
        if self.shape_type == "Polygon":
            return np.array(self.shape.point_on_surface().coords[0])
        line = shapely.LineString(np.unwrap(self.lon_lat, period=360, axis=0))
        lon, lat = line.interpolate(0.5, normalized=True).coords[0]
        return np.array([math.remainder(lon, 360), lat])

    @property
    def shape_type(self) -> Shape:
        return LAYERS[self.layer].shape


@cache
def type_of(column: str) -> type:
    is_real = column == "confidence" or column.endswith(("_m", "_m2", "_s", "_deg"))
    return float if is_real else int if column in ("sightings", "passes", "misses") else str


def as_row(layer: str, has: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the properties that the layer has, rounded as they are stored."""
    own = ((name, has.get(name)) for name in LAYERS[layer].columns)
    return {n: round(float(v), 3) if isinstance(v, float) else v for n, v in own if v is not None}


def layer_of(kind: str, lon_lat: Array | None, is_area: bool) -> str:
    if lon_lat is None or lon_lat.ndim == 1:
        return "gaps" if kind == GAP and lon_lat is None else "signs"
    return "areas" if is_area else {TRACK: "tracks", GAP: "gaps"}.get(kind, "lines")


def features(
    db: sqlite3.Connection, pass_fid: int | None = None, during_s: tuple[float, float] | None = None
) -> Iterator[Feature]:
    """All of them, or one pass's, or those that it saw in a span of the camera's clock."""
    where = "pass = ?" if pass_fid else "1"
    values = (pass_fid, *(during_s or ())) if pass_fid else ()
    if pass_fid and during_s:
        where += " AND last_s >= ? AND first_s <= ?"
    for layer in LAYERS:
        yield from read(db, layer, f"{where} ORDER BY pass, first_s, fid", values)


def read(
    db: sqlite3.Connection, layer: str, where: str, values: Sequence[Any] = ()
) -> Iterator[Feature]:
    columns, machine = LAYERS[layer].columns, "machine" if layer in REVIEWED else "NULL"
    query = f"SELECT geom, {machine}, {', '.join(columns)} FROM {layer} WHERE {where}"
    for geom, replaced, *cells in db.execute(query, values):
        has = {name: cell for name, cell in zip(columns, cells, strict=True) if cell is not None}
        yield Feature(geometry.decode(geom), has, json.loads(replaced) if replaced else {})


def find(db: sqlite3.Connection, element_id: str) -> Feature | None:
    return next((one for layer in LAYERS for one in read(db, layer, "id = ?", (element_id,))), None)


def crop_of(db: sqlite3.Connection, element_id: str, before: bool = False) -> bytes | None:
    column = "crop_before" if before else "crop"
    query = " UNION ALL ".join(f"SELECT {column} FROM {n} WHERE id = :id" for n in WITH_CROPS)
    row = db.execute(query, {"id": element_id}).fetchone()
    return row[0] if row else None


def insert(
    db: sqlite3.Connection, layer: str, row: Mapping[str, Any], lon_lat: Array | None
) -> None:
    row = {**row, "geom": geometry.encode(lon_lat, is_area=layer == "areas")}
    marks = ", ".join("?" * len(row))
    db.execute(f"INSERT INTO {layer} ({', '.join(row)}) VALUES ({marks})", tuple(row.values()))
    if lon_lat is not None:
        geopackage.widen_extent(db, layer, geometry.bounds(lon_lat))
