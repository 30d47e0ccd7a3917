"""A plain GeoPackage: the layers alone, in any coordinate system."""

from collections.abc import Iterable
from pathlib import Path

from ..store.plain import PlainGeoPackage
from ..types import LAYERS
from .extract import Extract
from .projection import Projection
from .sheets import Sheet


def write(extract: Extract, path: Path) -> None:
    layers = [layer for layer in LAYERS if extract.has_any(layer)] or ["signs"]
    write_sheets(map(extract.sheet, layers), Projection(extract.options.crs, extract.warn), path)


def write_sheets(sheets: Iterable[Sheet], projection: Projection, path: Path) -> None:
    crs = projection.crs
    system = crs.name, crs.to_epsg(min_confidence=100), projection.wkt("WKT1_GDAL")
    with PlainGeoPackage.create(path, *system) as file:
        for name, geometry, columns, rows in sheets:
            placed = (
                (at if at is None else projection(at), list(map(cells.get, columns)))
                for at, cells in rows
            )
            file.add_layer(name, geometry, columns, placed)


def companions(path: Path) -> list[Path]:
    """Returns the journals of an earlier file of this name, which would corrupt the new one."""
    return [path.with_name(path.name + end) for end in ("-wal", "-shm", "-journal")]
