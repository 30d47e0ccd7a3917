"""GeoJSON (RFC 7946), a feature to a line."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import shapely

from ..geometry.outlines import GEOMETRY_TYPES
from ..types import Array, Element
from .extract import Extract
from .sheets import Sheet

DECIMALS = 8  # So many decimals of a degree are about a millimetre.
Shaped = tuple[dict[str, Any] | None, Mapping[str, Any]]  # a geometry and its properties


def write(extract: Extract, path: Path) -> None:
    write_features(((f.element, extract.with_record(f)) for f in extract.features()), path)


def write_features(features: Iterable[tuple[Element, Mapping[str, Any]]], path: Path) -> None:
    _write(((geometry(element), properties) for element, properties in features), path)


def write_sheet(sheet: Sheet, path: Path) -> None:
    _write(((_geometry(sheet.geometry, at), cells) for at, cells in sheet.rows), path)


def geometry(element: Element) -> dict[str, Any] | None:
    return _geometry(GEOMETRY_TYPES[element.layer], element.lon_lat)


def _write(features: Iterable[Shaped], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write('{"type": "FeatureCollection", "features": [')
        for at, (shape, properties) in enumerate(features):
            feature = {"type": "Feature", "geometry": shape, "properties": properties}
            file.write((",\n" if at else "\n") + json.dumps(feature, ensure_ascii=False))
        file.write("\n]}\n")


def _geometry(kind: str | None, lon_lat: Array | None) -> dict[str, Any] | None:
    if lon_lat is None:
        return None
    if kind == "Polygon":
        lon_lat = (lon_lat if shapely.Polygon(lon_lat).exterior.is_ccw else lon_lat[::-1])[None]
    return {"type": kind, "coordinates": lon_lat.round(DECIMALS).tolist()}
