"""Shapefiles: the points under the name given, and each other layer beside them."""

from collections.abc import Iterable
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import Any

import shapefile

from ..geometry.outlines import GEOMETRY_TYPES
from ..types import LAYERS, Element
from .extract import Extract, Feature, type_of
from .projection import Projection

_SHAPES = {"Point": shapefile.POINT, "LineString": shapefile.POLYLINE, "Polygon": shapefile.POLYGON}
_SHORTER = {
    "sigma_gps_m": "sigma_gps",
    "sigma_geometry_m": "sigma_geom",
    "heading_deg": "heading",
    "photo_before": "photo_bef",
    "machine_label": "mach_label",
}
_MOST_BYTES = 254
_BYTES = {"id": 36, "time": 24, "review": 10, "unit": 8, "region": 2, "style": 6, "double": 13}
_BYTES |= {"first_seen": 24, "last_seen": 24, "change": 10, "category": 13, "plate_of": 36}
_BYTES |= dict.fromkeys(("kind", "code", "colour", "doubt", "condition", "design"), 50)


def write(extract: Extract, path: Path) -> None:
    projection = Projection(extract)
    _write_layer(extract, "signs", extract.features(["signs"]), projection, path)
    points = extract.count
    others = extract.features([layer for layer in LAYERS if layer != "signs"])
    for layer, own in groupby(others, lambda one: one.element.layer):
        _write_layer(extract, layer, own, projection, path.with_stem(f"{path.stem}_{layer}"))
    if extract.count and not points:
        extract.warn(f"{path.name} is for points, and is empty. Open the Shapefiles beside it.")


def companions(path: Path) -> list[Path]:
    """What an earlier export, or a GIS's index of it, may have left."""
    stems = [path.stem, *(f"{path.stem}_{layer}" for layer in LAYERS if layer != "signs")]
    ends = (".shp", ".shx", ".dbf", ".prj", ".cpg", ".qix", ".sbn", ".sbx")
    return [path.with_name(stem + end) for stem in stems for end in ends]


def _write_layer(
    extract: Extract, layer: str, features: Iterable[Feature], projection: Projection, path: Path
) -> None:
    names = extract.columns(layer)
    path.with_suffix(".prj").write_text(projection.wkt("WKT1_ESRI"), encoding="utf-8")
    path.with_suffix(".cpg").write_text("UTF-8")
    with ExitStack() as stack:
        paths = {"shp": path, "shx": path.with_suffix(".shx"), "dbf": path.with_suffix(".dbf")}
        files = {name: stack.enter_context(own.open("w+b")) for name, own in paths.items()}
        shape_type = _SHAPES[GEOMETRY_TYPES[layer]]
        writer = shapefile.Writer(shapeType=shape_type, autoBalance=True, **files)
        for name in names:
            text = ("C", _BYTES.get(name, _MOST_BYTES), 0)
            form = {float: ("N", 16, 3), int: ("N", 9, 0), str: text}[type_of(name)]
            writer.field(_SHORTER.get(name, name), *form)
        stack.callback(writer.close)
        for feature in features:
            _add_shape(writer, feature.element, projection)
            properties = feature.properties()
            writer.record(*(_fitted(extract, name, properties.get(name)) for name in names))


def _add_shape(writer: Any, element: Element, projection: Projection) -> None:
    if element.lon_lat is None:
        writer.null()
        return
    points = projection(element.lon_lat).tolist()
    if element.layer == "signs":
        writer.point(*points)
    elif element.layer != "areas":
        writer.line([points])
    else:
        writer.poly([points if shapefile.is_cw(points) else points[::-1]])


def _fitted(extract: Extract, name: str, value: Any) -> Any:
    if type_of(name) is not str:
        return value
    if value is None:
        return ""
    most, encoded = _BYTES.get(name, _MOST_BYTES), value.encode()
    if len(encoded) > most:
        extract.warn(f"A Shapefile cuts '{name}' at {most} bytes. A .gpkg export keeps it whole.")
    return encoded[:most].decode(errors="ignore")
