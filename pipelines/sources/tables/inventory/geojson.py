"""An inventory as GeoJSON."""

import json
from collections.abc import Iterator
from typing import Any

from ....errors import InputError
from ...text import read_text
from .records import Reading, Record

MOST_MB = 200
_REMEDY = "Give a GeoJSON FeatureCollection of points."


def read(reading: Reading) -> Iterator[Record]:
    text = read_text(reading.path, reading.what, MOST_MB).rstrip("\0\x1a")
    try:
        whole = json.loads(text, parse_constant=lambda _: None)
        features = whole["features"] if whole.get("type") != "Feature" else [whole]
        rows = [(_cells(one), _point(one.get("geometry"))) for one in features]
        reading.crs = reading.crs or (whole.get("crs") or {}).get("properties", {}).get("name")
    except json.JSONDecodeError as error:
        cause = f"this isn't JSON ({error.msg})"
        raise InputError(reading.path, cause, _REMEDY, error.lineno) from error
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(reading.path, "this isn't GeoJSON", _REMEDY) from error
    if reading.crs and not isinstance(reading.crs, str):
        raise InputError(reading.path, "its crs has no name", "Give --crs EPSG:N.")
    roles = reading.roles(dict.fromkeys(name for cells, _ in rows for name in cells))
    for cells, point in rows:
        yield reading.record(cells, roles, point)


def _cells(feature: dict[str, Any]) -> dict[str, Any]:
    """Half of a UTF-16 pair, which JSON allows, could never be written out again."""
    own = ({"id": feature["id"]} if "id" in feature else {}) | (feature.get("properties") or {})
    return dict(json.loads(json.dumps(own, ensure_ascii=False).encode(errors="replace")))


def _point(geometry: dict[str, Any] | None) -> list[Any]:
    """Empty for any other shape."""
    kind, place = (geometry or {}).get("type"), (geometry or {}).get("coordinates")
    if kind == "MultiPoint" and place and len(place) == 1:
        kind, place = "Point", place[0]
    return (
        [place[0], place[1]]
        if kind == "Point" and isinstance(place, list) and len(place) > 1
        else []
    )
