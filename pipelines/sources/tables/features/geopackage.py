"""A layer or a plain table of another program's GeoPackage."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import shapely

from ....errors import InputError
from ....geometry.blobs import shape_of
from .layer import MOST_FEATURES, Feature, Layer, Request, chosen, plain

_SHAPES = {"point": ("POINT",), "line": ("LINE", "CURVE")}
_LAYERS = """SELECT c.table_name, column_name, geometry_type_name, organization,
        organization_coordsys_id, definition
    FROM gpkg_contents AS c JOIN sqlite_master AS m ON m.name = c.table_name AND m.type = 'table'
    LEFT JOIN gpkg_geometry_columns AS g USING (table_name)
    LEFT JOIN gpkg_spatial_ref_sys AS s ON s.srs_id = g.srs_id
    WHERE data_type IN ('features', 'attributes') AND c.table_name != 'layer_styles'"""
_CURVES = "Convert them to straight segments, as ogr2ogr -nlt CONVERT_TO_LINEAR does."


def layer_names(path: Path) -> list[str]:
    """Returns none for a file that is no GeoPackage."""
    try:
        with _opened(path) as db:
            query = "SELECT table_name FROM gpkg_contents WHERE table_name != 'layer_styles'"
            return [name for (name,) in db.execute(query)]
    except sqlite3.Error:
        return []


def _opened(path: Path) -> closing[sqlite3.Connection]:
    db = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    db.text_factory = lambda data: data.decode(errors="replace")
    return closing(db)


def read(path: Path, request: Request) -> Layer:
    """Views aren't read, since one may run for ever."""
    try:
        with _opened(path) as db:
            layers = {row[0]: row[1:] for row in db.execute(_LAYERS)}
            words = _SHAPES[request.shape]
            fits = {n: any(w in str(own[1]).upper() for w in words) for n, own in layers.items()}
            column, _, authority, code, wkt = layers[name := chosen(path, fits, request)]
            quoted = name.replace('"', '""')
            rows = db.execute(f'SELECT * FROM "{quoted}" LIMIT {MOST_FEATURES + 1}')
            titles = [one[0] for one in rows.description]
            features = [_feature(dict(zip(titles, row, strict=True)), column) for row in rows]
    except (NotImplementedError, shapely.errors.ShapelyError) as error:
        raise InputError(path, "it has curves, or damaged shapes", _CURVES) from error
    except (sqlite3.Error, LookupError, TypeError) as error:
        cause = f"this isn't a sound GeoPackage ({error})"
        raise InputError(path, cause, "Export it again from the GIS.") from error
    if str(authority).upper() == "EPSG":
        return Layer(features, f"EPSG:{code}")
    return Layer(features, wkt if str(wkt).upper().startswith(("PROJ", "GEO", "COMP")) else None)


def _feature(row: dict[str, Any], column: str | None) -> Feature:
    blob = row.pop(column, None) if column else None
    cells = {name: plain(value) for name, value in row.items()}
    parts = [one for one in shapely.get_parts(shape_of(blob)) if not one.is_empty] if blob else []
    if len(parts) == 1 and parts[0].geom_type == "Point":
        return Feature(cells, point=(parts[0].x, parts[0].y))
    lines = (one for one in parts if one.geom_type == "LineString")
    return Feature(cells, lines=[shapely.get_coordinates(one, include_m=True) for one in lines])
