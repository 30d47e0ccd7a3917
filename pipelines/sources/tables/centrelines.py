"""The user's own roads: a layer of lines, or the ways of an OpenStreetMap extract."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from ...errors import InputError, did_you_mean, require_file
from ...types import Array
from ..crs import crs_named, transformer
from ..text import number
from . import features, osm
from .osm import Primitive, read_osm
from .rows import column_names

USUAL_NAMES = {  # For each role, the likeliest is first.
    "id": "roadid segmentid segid linkid linearid id osmid objectid fid",
    "name": "name roadname fullname streetname stname rdname street road label",
    "route": "route routeid routeno routenumber routename rte rteid ref",
    "from": "frommp begmp beginmp bmp startmp frommilepost beginmilepost frommeasure fromkm",
    "to": "tomp endmp emp tomilepost endmilepost tomeasure tokm",
    "oneway": "oneway",
}
MOST_VERTICES = 10_000_000
_ONE_WAYS = dict.fromkeys(("yes", "y", "true", "1", "ft", "forward"), 1)
_ONE_WAYS |= dict.fromkeys(("-1", "tf", "reverse", "backward"), -1)
_ONE_WAYS |= dict.fromkeys(("", "no", "n", "false", "0", "b", "both", "two way", "two-way"), 0)
_CLASSES = ("motorway", "trunk", "primary", "secondary", "tertiary")
_DRIVABLE = {*_CLASSES, *(f"{name}_link" for name in _CLASSES)}
_DRIVABLE |= {"unclassified", "residential", "living_street", "service", "road", "track", "busway"}
_OPTION = "--roads-crs"


@dataclass(frozen=True)
class RoadsFile:
    path: Path
    fields: Mapping[str, str] = field(default_factory=dict)  # by role
    crs: str | None = None
    layer: str | None = None

    @property
    def is_osm(self) -> bool:
        return self.path.suffix.lower() in osm.SUFFIXES

    @classmethod
    def parse(
        cls, path: Path | None, fields: Iterable[str], crs: str | None, layer: str | None
    ) -> "RoadsFile | None":
        """Each field is given as ROLE=NAME."""
        named = {}
        for text in fields:
            role, _, name = (part.strip() for part in text.partition("="))
            if role.lower() not in USUAL_NAMES or not name:
                remedy = f"Write it as name=FULLNAME. {did_you_mean(role, USUAL_NAMES)}"
                raise InputError(
                    f"--road-field {text[:60]}", "this isn't a role and a name", remedy
                )
            named[role.lower()] = name
        if not path and (named or crs or layer):
            cause = "--road-field, --roads-crs and --roads-layer describe this file"
            raise InputError("--roads", cause, "Give it, or leave them out.")
        return cls(path, named, crs, layer) if path else None


@dataclass(frozen=True, slots=True, eq=False)
class Road:
    id: str
    name: str | None
    route: str | None
    lines: Sequence[Array]  # Each has rows of lon, lat and M.
    one_way: int = 0  # It is 1 if traffic goes only as the line is drawn, and -1 if only against.
    mileposts: tuple[float, float] | None = None  # at its ends. They outrank its M values.
    way: Primitive | None = None
    is_two_way: bool = True  # It is False too where the file's word for it isn't understood.


@dataclass(frozen=True)
class Centrelines:
    path: Path
    roads: Sequence[Road]
    nodes: Mapping[str, Primitive] = field(default_factory=dict)  # of an extract, by id
    warnings: Sequence[str] = ()


def read_centrelines(file: RoadsFile) -> Centrelines:
    path, nodes, ways = file.path, dict[str, Primitive](), list[Primitive]()
    require_file(path, "file of roads")
    if file.is_osm:
        ways = [w for w in read_osm(path, "way", ["highway"]) if w.tags["highway"] in _DRIVABLE]
        needed = {key for way in ways for key in way.nodes}
        for one in read_osm(path, "node", ["highway", "traffic_sign"], needed):
            one.lon_lat = tuple(number(str(degrees)) for degrees in one.lon_lat)
            nodes |= {one.id: one} if one.lon_lat and math.isfinite(sum(one.lon_lat)) else {}
        layer = features.Layer([_as_feature(way, nodes) for way in ways])
    elif path.suffix.lower() in features.SUFFIXES:
        request = features.Request("file of roads", "line", file.layer, "--roads-layer")
        layer = features.read_layer(path, request)
    else:
        remedy = "Give a .geojson, .shp, .zip, .gpkg, .osm or .pbf."
        raise InputError(path, "roads can't be read from this format", remedy)
    lines = _on_earth(file, layer)
    titles = _titles(file, layer.features)
    roads = [
        _road(file, at, feature.cells, titles, lines[at], ways[at] if ways else None)
        for at, feature in enumerate(layer.features)
        if lines[at]
    ]
    said = [] if file.is_osm else list(_doubts(layer.features, titles))
    if lost := len(lines) - len(roads):
        said.append(f"{lost} features aren't lines on the earth, and were left out.")
    return Centrelines(path, roads, nodes, [f"{path.name}: {text}" for text in said])


def _doubts(rows: Sequence[features.Feature], titles: Mapping[str, str]) -> Iterator[str]:
    if "id" not in titles:
        yield "no field is a unique id, so roads are numbered from 1. Add --road-field id=NAME."
    words = {(as_name(row.cells.get(titles.get("oneway", ""))) or "").lower() for row in rows}
    if strange := sorted(words - _ONE_WAYS.keys()):
        yield (
            f"{strange[0][:30]!r} in {titles['oneway']} isn't understood, so those roads'"
            " directions are unknown. Write yes, -1 or no."
        )


def as_name(cell: Any) -> str | None:
    """A spreadsheet or a Shapefile may hold the number 12 as 12.0."""
    is_whole = isinstance(cell, float) and cell.is_integer()
    return (
        None
        if cell is None
        else str(int(cell) if is_whole else cell).replace("\0", "").strip() or None
    )


def _as_feature(way: Primitive, nodes: Mapping[str, Primitive]) -> features.Feature:
    """An extract may lack some of a way's nodes. Its line is broken there."""
    places = [nodes[key].lon_lat if key in nodes else (math.nan,) * 2 for key in way.nodes]
    line = np.array([(*place, math.nan) for place in places]).reshape(-1, 3)
    is_implied = way.tags["highway"] == "motorway" or way.tags.get("junction") == "roundabout"
    cells = {"oneway": "yes" if is_implied else None} | way.tags | {"id": way.id}
    is_known = np.isfinite(line[:, :2]).all(axis=1)
    parts = np.split(np.arange(len(line)), np.flatnonzero(np.diff(is_known)) + 1)
    return features.Feature(cells, lines=[line[part] for part in parts if is_known[part].all()])


def _on_earth(file: RoadsFile, layer: features.Layer) -> list[list[Array]]:
    """Returns each feature's lines in WGS 84, less those that are no lines or lie nowhere."""
    parts = [(at, line) for at, one in enumerate(layer.features) for line in one.lines]
    if not (parts := [(at, line) for at, line in parts if np.diff(line[:, :2], axis=0).any()]):
        raise InputError(
            file.path, "it has no road in it", "Give the roads' centrelines, as lines."
        )
    vertices = np.vstack([line for _, line in parts])
    if len(vertices) > MOST_VERTICES:
        raise InputError(file.path, f"it has over {MOST_VERTICES:,} vertices", "Split it by area.")
    if crs := file.crs or layer.crs:
        where = _OPTION if file.crs else f"{file.path}, whose system is"
        to_wgs84 = transformer(crs_named(crs, where), "EPSG:4326", _OPTION)
        vertices[:, 0], vertices[:, 1] = to_wgs84.transform(vertices[:, 0], vertices[:, 1])
    starts = np.cumsum([0, *(len(line) for _, line in parts)])
    is_placed = (np.abs(vertices[:, :2]) <= (180, 90)).all(axis=1)
    is_sound = np.logical_and.reduceat(is_placed, starts[:-1])
    if is_sound.mean() < 0.5:
        cause = "its coordinates don't fit its system" if crs else "its coordinates aren't degrees"
        raise InputError(file.path, cause, f"Give the right one, as {_OPTION} EPSG:2263.")
    lines: list[list[Array]] = [[] for _ in layer.features]
    for part in np.flatnonzero(is_sound).tolist():
        lines[parts[part][0]].append(vertices[starts[part] : starts[part + 1]])
    return lines


def _titles(file: RoadsFile, rows: Sequence[features.Feature]) -> dict[str, str]:
    """Returns the field that plays each role. An id that is found by its name must be unique."""
    titles = list(dict.fromkeys(title for row in rows for title in row.cells))
    known, found = dict(reversed(list(zip(column_names(titles), titles, strict=True)))), {}

    def fits(role: str, title: str) -> bool:
        keys = (as_name(row.cells.get(title)) for row in rows)
        return role != "id" or len(set(filter(None, keys))) == len(rows)

    for role, usual in USUAL_NAMES.items():
        if name := file.fields.get(role):
            if not (title := known.get(column_names([name])[0])):
                cause = f"no field is named {name}"
                raise InputError(file.path, cause, did_you_mean(name, titles[:30]))
            found[role] = title
        elif own := [known[n] for n in usual.split() if n in known and fits(role, known[n])]:
            found[role] = own[0]
    if file.fields.keys() & {"from", "to"} and not found.keys() >= {"from", "to"}:
        remedy = "Name both, as --road-field from=BEG_MP --road-field to=END_MP."
        raise InputError(file.path, "mileposts need a field for each end", remedy)
    return found


def _road(
    file: RoadsFile,
    at: int,
    cells: Mapping[str, Any],
    titles: Mapping[str, str],
    lines: list[Array],
    way: Primitive | None,
) -> Road:
    own = {role: as_name(cells.get(title)) for role, title in titles.items()}
    ends = number(own.get("from") or ""), number(own.get("to") or "")
    has_ends = all(map(math.isfinite, ends)) and ends[0] != ends[1]
    if has_ends and "from" not in file.fields:
        has_ends = not any(np.nan_to_num(line[:, 2]).any() for line in lines)
    one_way = _ONE_WAYS.get((own.get("oneway") or "").lower())
    key, name, route = own.get("id") or str(at + 1), own.get("name"), own.get("route")
    mileposts = ends if has_ends else None
    return Road(key, name, route, _in_order(lines), one_way or 0, mileposts, way, one_way == 0)


def _in_order(lines: list[Array]) -> list[Array]:
    """Parts that join end to start are one line, in whatever order they are stored."""
    if len(lines) == 1 or any(np.nan_to_num(line[:, 2]).any() for line in lines):
        return lines
    whole = shapely.line_merge(shapely.MultiLineString([a[:, :2] for a in lines]), directed=True)
    if whole.geom_type != "LineString" or whole.is_closed:
        return lines
    return [np.pad(shapely.get_coordinates(whole), ((0, 0), (0, 1)), constant_values=np.nan)]
