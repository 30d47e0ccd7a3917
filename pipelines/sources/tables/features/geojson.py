"""GeoJSON. A position's fourth number is its M."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ....errors import InputError
from ....types import Array
from ...text import read_text
from .layer import Feature, Layer, Request

MOST_MB = 200


def read(path: Path, request: Request) -> Layer:
    text = read_text(path, request.what, MOST_MB).rstrip("\0\x1a")
    remedy = f"Give a GeoJSON FeatureCollection of {request.shape}s."
    try:
        whole = json.loads(text, parse_constant=lambda _: None)
        given = whole["features"] if whole.get("type") != "Feature" else [whole]
        features = [_feature(one, request) for one in given]
        crs = (whole.get("crs") or {}).get("properties", {}).get("name")
    except json.JSONDecodeError as error:
        raise InputError(path, f"this isn't JSON ({error.msg})", remedy, error.lineno) from error
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError, RecursionError) as e:
        raise InputError(path, "this isn't GeoJSON", remedy) from e
    if crs and not isinstance(crs, str):
        raise InputError(path, "its crs has no name", "Take it out, and give the system's code.")
    return Layer(features, crs)


def _feature(given: dict[str, Any], request: Request) -> Feature:
    geometry = given.get("geometry") or {}
    kind, place = geometry.get("type"), geometry.get("coordinates")
    if request.shape == "point":
        return Feature(_cells(given), point=_point(kind, place))
    lines = {"LineString": [place], "MultiLineString": place}.get(kind or "") or ()
    return Feature(_cells(given), lines=[_line(line) for line in lines if line])


def _cells(feature: dict[str, Any]) -> dict[str, Any]:
    """Half of a UTF-16 pair, which JSON allows, could never be written out again."""
    own = ({"id": feature["id"]} if "id" in feature else {}) | (feature.get("properties") or {})
    return dict(json.loads(json.dumps(own, ensure_ascii=False).encode(errors="replace")))


def _point(kind: Any, place: Any) -> list[Any]:
    """It is empty for any other shape."""
    if kind == "MultiPoint" and place and len(place) == 1:
        kind, place = "Point", place[0]
    return place[:2] if kind == "Point" and isinstance(place, list) and len(place) > 1 else []


def _line(positions: list[list[Any]]) -> Array:
    return np.array([(at[0], at[1], at[3] if len(at) > 3 else None) for at in positions], float)
