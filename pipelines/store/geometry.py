"""GeoPackage's geometry blobs: a short header, then well-known binary."""

import sqlite3
import struct
from functools import lru_cache, partial

import numpy as np
import shapely

from ..geometry.blobs import HEADER_BYTES, shape_of
from ..types import Array
from .geopackage import WGS84

_MAGIC = b"GP\0\1"  # It means version 1, little-endian, with no envelope.
_POINT = b"\1\1\0\0\0"
_LINE = b"\1\2\0\0\0"
_POLYGON = b"\1\3\0\0\0\1\0\0\0"  # It has one ring.


def encode(points: Array | None, is_area: bool = False, srs_id: int = WGS84) -> bytes | None:
    if points is None:
        return None
    if is_area and (points[0] != points[-1]).any():
        points = np.vstack([points, points[:1]])
    many = (_POLYGON if is_area else _LINE) + struct.pack("<I", len(points))
    header = _MAGIC + struct.pack("<i", srs_id) + (_POINT if points.ndim == 1 else many)
    return header + points.astype("<f8").tobytes()


def decode(blob: bytes | None) -> Array | None:
    """What a GIS has edited may be in any form, and goes the slower way."""
    if blob is None:
        return None
    if blob.startswith(_MAGIC):
        if blob.startswith(_POINT, HEADER_BYTES):
            return np.frombuffer(blob, "<f8", offset=HEADER_BYTES + len(_POINT))
        for form in (_LINE, _POLYGON):
            if blob.startswith(form, HEADER_BYTES):
                return np.frombuffer(blob, "<f8", -1, HEADER_BYTES + len(form) + 4).reshape(-1, 2)
    shape = shape_of(blob)
    if shape.is_empty:
        return None
    points: Array = shapely.get_coordinates(getattr(shape, "exterior", shape))
    return points[0] if shape.geom_type == "Point" else points


def register_functions(db: sqlite3.Connection) -> None:
    """What the triggers of a spatial index call."""
    db.create_function("ST_IsEmpty", 1, lambda blob: not _bounds_of(blob), deterministic=True)
    for name, at in {"ST_MinX": 0, "ST_MinY": 1, "ST_MaxX": 2, "ST_MaxY": 3}.items():
        db.create_function(name, 1, partial(_bound, at), deterministic=True)


def bounds(points: Array) -> list[float]:
    if points.ndim == 1:
        return 2 * list(points.tolist())
    return [*points.min(axis=0).tolist(), *points.max(axis=0).tolist()]


@lru_cache(maxsize=1)  # each trigger asks five times
def _bounds_of(blob: bytes | None) -> list[float]:
    points = decode(blob)
    return [] if points is None else bounds(points)


def _bound(at: int, blob: bytes | None) -> float | None:
    return own[at] if (own := _bounds_of(blob)) else None
