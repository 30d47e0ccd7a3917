"""A layer of a GIS's file: GeoJSON, a Shapefile or a GeoPackage."""

from pathlib import Path

from ....errors import InputError, require_file
from . import geojson, geopackage, shapefiles
from .layer import MOST_FEATURES, Feature, Layer, Request

__all__ = ["SUFFIXES", "Feature", "Layer", "Request", "read_layer"]
_READERS = {
    ".geojson": geojson.read,
    ".json": geojson.read,
    ".shp": shapefiles.read,
    ".zip": shapefiles.read_zipped,
    ".gpkg": geopackage.read,
}
SUFFIXES = tuple(_READERS)


def read_layer(path: Path, request: Request) -> Layer:
    require_file(path, request.what)
    layer = _READERS[path.suffix.lower()](path, request)
    if len(layer.features) > MOST_FEATURES:
        raise InputError(path, f"it has over {MOST_FEATURES:,} features", "Split it by area.")
    return layer
