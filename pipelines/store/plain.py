"""Files of other programs: a plain GeoPackage to export into, and MBTiles to read."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ..types import Array
from . import geometry, geopackage

_TYPES = {float: "REAL", int: "MEDIUMINT", bool: "BOOLEAN"}  # ArcMap reads no 64-bit integer.
_OWN_SRS_ID = 100_000


class PlainGeoPackage:
    def __init__(self, db: sqlite3.Connection, srs_id: int) -> None:
        self._db, self._srs_id = db, srs_id

    @classmethod
    @contextmanager
    def create(
        cls, path: Path, crs: str, epsg: int | None, wkt: str
    ) -> Iterator["PlainGeoPackage"]:
        srs_id = epsg or _OWN_SRS_ID
        system = (crs, srs_id, "EPSG" if epsg else "NONE", srs_id, wkt)
        try:
            with closing(sqlite3.connect(path)) as db, db:
                geometry.register_functions(db)
                geopackage.begin(db)
                query = "INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES (?,?,?,?,?,NULL)"
                db.execute(query, system)
                yield cls(db, srs_id)
        except sqlite3.OperationalError as error:  # Or else the survey would get the blame.
            raise OSError(0, str(error)) from error

    def add_layer(
        self,
        layer: str,
        shape: str | None,
        types: Mapping[str, type],
        rows: Iterable[tuple[Array | None, Sequence[Any]]],
    ) -> None:
        """With no shape, it is a plain table."""
        columns = {
            n: "DATETIME" if n == "time" else _TYPES.get(t, "TEXT") for n, t in types.items()
        }
        query = f"INSERT INTO {layer} VALUES (NULL{', ?' * (len(columns) + bool(shape))})"
        if not shape:
            geopackage.add_table(self._db, layer, columns)
            self._db.executemany(query, (cells for _, cells in rows))
            return
        geopackage.add_layer(self._db, layer, shape, columns, self._srs_id)
        self._db.executemany(
            query,
            ((geometry.encode(at, shape == "Polygon", self._srs_id), *cells) for at, cells in rows),
        )
        if extent := geopackage.extent(self._db, layer):
            geopackage.widen_extent(self._db, layer, extent)


def mbtiles_facts(path: Path) -> tuple[dict[str, str], int, bytes | None]:
    """Returns its metadata, its greatest zoom, and the first bytes of a tile."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
        metadata = dict(db.execute("SELECT name, value FROM metadata"))
        (most_zoom,) = db.execute("SELECT max(zoom_level) FROM tiles").fetchone()
        first = db.execute("SELECT substr(tile_data, 1, 2) FROM tiles").fetchone()
    return metadata, most_zoom, first and first[0]


def mbtile(path: Path, zoom: int, x: int, y: int) -> bytes | None:
    """MBTiles count their rows from the south, and `y` is from the north."""
    query = "SELECT tile_data FROM tiles WHERE (zoom_level, tile_column, tile_row) = (?, ?, ?)"
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as db:
        row = db.execute(query, (zoom, x, 2**zoom - 1 - y)).fetchone()
    return row[0] if row else None
