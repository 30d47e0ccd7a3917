"""GeoJSON (RFC 7946), a feature to a line."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..geometry.outlines import GEOMETRY_TYPES, outline
from ..types import Element, Shape
from .extract import Extract

DECIMALS = 8  # So many decimals of a degree are about a millimetre.


def write(extract: Extract, path: Path) -> None:
    features = ((f.element, extract.with_record(f.properties())) for f in extract.features())
    write_features(features, path)


def write_features(features: Iterable[tuple[Element, Mapping[str, Any]]], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write('{"type": "FeatureCollection", "features": [')
        for at, (element, properties) in enumerate(features):
            feature = {"type": "Feature", "geometry": geometry(element), "properties": properties}
            file.write((",\n" if at else "\n") + json.dumps(feature, ensure_ascii=False))
        file.write("\n]}\n")


def geometry(element: Element) -> dict[str, Any] | None:
    if (lon_lat := element.lon_lat) is None:
        return None
    if element.shape is Shape.AREA:
        lon_lat = (lon_lat if outline(element).exterior.is_ccw else lon_lat[::-1])[None]
    return {"type": GEOMETRY_TYPES[element.layer], "coordinates": lon_lat.round(DECIMALS).tolist()}
