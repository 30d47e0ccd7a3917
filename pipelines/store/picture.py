"""The road from above, as a GeoPackage pyramid of WebP tiles on Web Mercator.

`road_picture` holds what is shown. `road_picture_parts` says which passes each of its finest tiles
came from. Where several overlap, it also keeps each one's own, so that one can be taken off again.
"""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from ..geometry.mercator import EQUATOR_M, FINEST_ZOOM, WEB_MERCATOR
from ..geometry.webp import as_webp
from ..types import Array, PictureTile
from .sql import Table

TABLE = "road_picture"
ZOOMS = tuple(range(FINEST_ZOOM, 10, -2))  # Each is a quarter as fine as the one before.
_WKT = (
    'PROJCS["WGS 84 / Pseudo-Mercator",GEOGCS["WGS 84",DATUM["WGS_1984",'
    'SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],'
    'UNIT["degree",0.0174532925199433]],PROJECTION["Mercator_1SP"],'
    'PARAMETER["central_meridian",0],PARAMETER["scale_factor",1],PARAMETER["false_easting",0],'
    'PARAMETER["false_northing",0],UNIT["metre",1],AUTHORITY["EPSG","3857"]]'
)
_WEBP_EXTENSION = "http://www.geopackage.org/spec130/#extension_tiles_webp"
_QUALITY = 54
_AT = "zoom_level = ? AND tile_column = ? AND tile_row = ?"
_PARTS = "FROM road_picture_parts WHERE tile_column = ? AND tile_row = ?"

TileBox = tuple[int, int, int, int]  # It is the first column and row, and then the last.
EVERYWHERE = (0, 0, 2**FINEST_ZOOM, 2**FINEST_ZOOM)


class StoredTile(NamedTuple):
    column: int
    row: int
    side_px: int
    webp: bytes

    @classmethod
    def of(cls, tile: PictureTile) -> "StoredTile":
        return cls(tile.column, tile.row, len(tile.bgra), encoded(tile.bgra))


class Picture(Table):
    @property
    def side_px(self) -> int | None:
        """Returns that of every tile, or None if there is no picture."""
        query = "SELECT tile_width FROM gpkg_tile_matrix WHERE table_name = ?"
        side_px: int | None = self._value(query, TABLE)
        return side_px

    @property
    def stamp(self) -> str | None:
        """Returns what changes whenever the picture does, or None if there is none."""
        stamp: str | None = self._value(f"SELECT max(id) || '-' || count(*) FROM {TABLE}")
        return stamp

    def add(self, fid: int, tile: StoredTile) -> None:
        """It goes over what is there. The first one sets the size of all."""
        column, row, _, webp = tile
        if not (side_px := self.side_px):
            self._register(side_px := tile.side_px)
        if side_px != tile.side_px:
            webp = encoded(shrunk(decoded(webp), side_px))
        shown = self.tile(FINEST_ZOOM, column, row)
        if shown:
            query = (
                f"UPDATE road_picture_parts SET tile_data = ? WHERE fid IN (SELECT fid {_PARTS})"
            )
            self._db.execute(f"{query} AND tile_data IS NULL", (shown, column, row))
        own = {"pass": fid, "tile_column": column, "tile_row": row}
        self._insert("road_picture_parts", own | {"tile_data": webp if shown else None})
        self._show(column, row, _stacked([shown, webp]) if shown else webp)

    def remove(self, fid: int) -> None:
        query = "SELECT DISTINCT tile_column, tile_row FROM road_picture_parts WHERE pass = ?"
        keys = list(map(tuple, self._db.execute(query, [fid])))
        self._db.execute("DELETE FROM road_picture_parts WHERE pass = ?", [fid])
        for column, row in keys:
            rest = self._values(f"SELECT tile_data {_PARTS} ORDER BY fid", column, row)
            self._show(column, row, _stacked(rest) if rest else None)

    def clear(self) -> None:
        if self.side_px:
            self._db.execute("DELETE FROM road_picture_parts")
            self._db.execute(f"DELETE FROM {TABLE}")
            self._unregister()

    def build_overviews(self) -> None:
        """Makes the coarser tiles that are missing, and notes the picture's extent."""
        if not (box := self.box(FINEST_ZOOM)):
            self.clear()
            return
        query = f"""SELECT tile_column / 4, tile_row / 4 FROM {TABLE} WHERE zoom_level = ? + 2
            EXCEPT SELECT tile_column, tile_row FROM {TABLE} WHERE zoom_level = ?"""
        for zoom in ZOOMS[1:]:
            for column, row in self._db.execute(query, (zoom, zoom)).fetchall():
                if (bgra := self.composed(zoom, column, row, zoom + 2)) is not None:
                    self._put(zoom, column, row, encoded(bgra))
        corners = np.add(box, (0, 0, 1, 1)) / 2**FINEST_ZOOM - 0.5
        west, north, east, south = (corners * EQUATOR_M * (1, -1, 1, -1)).tolist()
        extent = {"min_x": west, "min_y": south, "max_x": east, "max_y": north}
        self._update("gpkg_contents", extent, "table_name", TABLE)

    def tile(self, zoom: int, column: int, row: int) -> bytes | None:
        webp: bytes | None = self._value(
            f"SELECT tile_data FROM {TABLE} WHERE {_AT}", zoom, column, row
        )
        return webp

    def keys(self, zoom: int, within: TileBox = EVERYWHERE) -> list[tuple[int, int]]:
        """Returns the column and row of each tile."""
        query = f"""SELECT tile_column, tile_row FROM {TABLE} WHERE zoom_level = ?
            AND tile_column >= ? AND tile_row >= ? AND tile_column <= ? AND tile_row <= ?"""
        return list(map(tuple, self._db.execute(query, (zoom, *within))))

    def box(self, zoom: int, within: TileBox = EVERYWHERE) -> TileBox | None:
        if not (keys := self.keys(zoom, within)):
            return None
        columns, rows = zip(*keys, strict=True)
        return min(columns), min(rows), max(columns), max(rows)

    def composed(self, zoom: int, column: int, row: int, finer: int | None = None) -> Array | None:
        """Returns a tile of any zoom as BGRA, from the nearest level that is at least as fine."""
        finer = finer or min(level for level in ZOOMS if level >= zoom)
        count, side_px = 2 ** (finer - zoom), self.side_px
        left, top = column * count, row * count
        keys = self.keys(finer, (left, top, left + count - 1, top + count - 1))
        if not (keys and side_px):
            return None
        bgra, part_px = np.zeros((side_px, side_px, 4), np.uint8), max(side_px // count, 1)
        for key in keys:
            x, y = (key[0] - left) * side_px // count, (key[1] - top) * side_px // count
            part = shrunk(decoded(self.tile(finer, *key) or b""), part_px)
            bgra[y : y + part_px, x : x + part_px] = part
        return bgra

    def _show(self, column: int, row: int, webp: bytes | None) -> None:
        """The coarser tiles over it go, until they are built again."""
        for zoom in ZOOMS:
            steps = FINEST_ZOOM - zoom
            query = f"DELETE FROM {TABLE} WHERE {_AT}"
            self._db.execute(query, (zoom, column >> steps, row >> steps))
        if webp:
            self._put(FINEST_ZOOM, column, row, webp)

    def _put(self, zoom: int, column: int, row: int, webp: bytes) -> None:
        key = {"zoom_level": zoom, "tile_column": column, "tile_row": row}
        self._insert(TABLE, key | {"tile_data": webp})

    def _register(self, side_px: int) -> None:
        """A GIS lists the layer only while there is a picture."""
        query = "INSERT OR IGNORE INTO gpkg_spatial_ref_sys VALUES (?, ?, 'EPSG', ?, ?, NULL)"
        self._db.execute(query, ("WGS 84 / Pseudo-Mercator", WEB_MERCATOR, WEB_MERCATOR, _WKT))
        own, half_m = {"table_name": TABLE, "srs_id": WEB_MERCATOR}, EQUATOR_M / 2
        told = {"data_type": "tiles", "identifier": TABLE, "description": "The road from above"}
        self._insert("gpkg_contents", own | told)
        world = {"min_x": -half_m, "min_y": -half_m, "max_x": half_m, "max_y": half_m}
        self._insert("gpkg_tile_matrix_set", own | world)
        self._db.executemany(
            "INSERT INTO gpkg_tile_matrix VALUES (?, ?, ?, ?, ?, ?, ?, ?)", _matrices(side_px)
        )
        query = "INSERT INTO gpkg_extensions VALUES (?, 'tile_data', 'gpkg_webp', ?, 'read-write')"
        self._db.execute(query, (TABLE, _WEBP_EXTENSION))

    def _unregister(self) -> None:
        for table in ("extensions", "tile_matrix", "tile_matrix_set", "contents"):
            self._db.execute(f"DELETE FROM gpkg_{table} WHERE table_name = ?", [TABLE])


def encoded(bgra: Array) -> bytes:
    return as_webp(bgra, _QUALITY)


def decoded(webp: bytes) -> Array:
    """Returns BGRA."""
    picture = cv2.imdecode(np.frombuffer(webp or b"?", np.uint8), cv2.IMREAD_UNCHANGED)
    if picture is None or picture.ndim != 3:
        raise sqlite3.DataError("a tile of its picture is damaged")
    return cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)  # It leaves four channels as they are.


def shrunk(bgra: Array, side_px: int) -> Array:
    """Each pixel is opaque if any of its ground was seen, so that a far road stays visible."""
    if side_px == len(bgra):
        return bgra
    shown = cv2.copyTo(bgra, bgra[..., 3].copy()).astype(np.float32)
    means = cv2.resize(shown, (side_px, side_px), interpolation=cv2.INTER_AREA)
    return np.asarray(
        (means * 255 / np.maximum(means[..., 3:], 1e-3)).clip(0, 255).round(), np.uint8
    )


def _stacked(tiles: list[bytes]) -> bytes:
    """The later ones lie on top."""
    if len(tiles) == 1:
        return tiles[0]
    under, *rest = map(decoded, tiles)
    for over in rest:
        cv2.copyTo(over, over[..., 3].copy(), under)
    return encoded(under)


def _matrices(side_px: int) -> Iterator[tuple[object, ...]]:
    for zoom in ZOOMS:
        pixel_m = EQUATOR_M / 2**zoom / side_px
        yield TABLE, zoom, 2**zoom, 2**zoom, side_px, side_px, pixel_m, pixel_m
