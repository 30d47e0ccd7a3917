"""A plain GeoPackage: the layers alone, in any coordinate system."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from ..store.plain import PlainGeoPackage
from .extract import Extract, Feature, type_of
from .projection import Projection


def write(extract: Extract, path: Path) -> None:
    projection = Projection(extract)
    system = (
        projection.crs.name,
        projection.crs.to_epsg(min_confidence=100),
        projection.wkt("WKT1_GDAL"),
    )

    def add(layer: str, features: Iterable[Feature]) -> None:
        names = extract.columns(layer)
        placed = ((feature.element.lon_lat, feature.properties()) for feature in features)
        rows = (
            (at if at is None else projection(at), list(map(cells.get, names)))
            for at, cells in placed
        )
        file.add_layer(layer, {name: type_of(name) for name in names}, rows)

    with PlainGeoPackage.create(path, *system) as file:
        for layer, features in groupby(extract.features(), lambda feature: feature.element.layer):
            add(layer, features)
        if not extract.count:
            add("signs", ())


def companions(path: Path) -> list[Path]:
    """Returns the journals of an earlier file of this name, which would corrupt the new one."""
    return [path.with_name(path.name + end) for end in ("-wal", "-shm", "-journal")]
