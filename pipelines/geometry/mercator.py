"""Web Mercator's tiles. Columns count east from the 180th meridian, and rows south."""

import math

import numpy as np

from ..types import Array

WEB_MERCATOR = 3857  # It is the EPSG code.
FINEST_ZOOM = 21  # A tile is 19 m wide at the equator.
EQUATOR_M = math.tau * 6_378_137
PIXEL_M = 0.04
_SIDE_STEP_PX = 32
_MOST_LATITUDE_DEG = 85.0


def tiles_from_lon_lat(lon_lat: Array, zoom: int = FINEST_ZOOM) -> Array:
    """Returns columns and rows, with their fractions."""
    lat = np.radians(np.clip(lon_lat[..., 1], -_MOST_LATITUDE_DEG, _MOST_LATITUDE_DEG))
    shares = np.stack([lon_lat[..., 0] / 360, -np.arcsinh(np.tan(lat)) / math.tau], axis=-1)
    return np.asarray((shares + 0.5) * 2**zoom)


def lon_lat_from_tiles(tiles: Array, zoom: int = FINEST_ZOOM) -> Array:
    shares = tiles / 2**zoom
    lat = np.degrees(np.arctan(np.sinh(math.tau * (0.5 - shares[..., 1]))))
    return np.stack([shares[..., 0] % 1 * 360 - 180, lat], axis=-1)


class TileGrid:
    """A plane on the finest tiles, whose places are east + 1j * north from one tile's corner.

    Its unit is a metre at the origin's latitude. Tiles are `side_px` wide, which makes a pixel
    about `PIXEL_M` there.
    """

    def __init__(self, lon_lat: Array) -> None:
        self._corner = np.floor(tiles_from_lon_lat(lon_lat))
        squeeze = math.cos(math.radians(min(abs(lon_lat[1]), _MOST_LATITUDE_DEG)))
        self.tile_m = EQUATOR_M / 2**FINEST_ZOOM * squeeze
        self.side_px = round(self.tile_m / PIXEL_M / _SIDE_STEP_PX) * _SIDE_STEP_PX

    def places(self, lon_lat: Array) -> Array:
        half = 2 ** (FINEST_ZOOM - 1)
        apart = (tiles_from_lon_lat(lon_lat) - self._corner + half) % (2 * half) - half
        return np.asarray(apart @ (1, -1j) * self.tile_m)

    def lon_lat(self, places: Array) -> Array:
        apart = np.stack([places.real, -places.imag], axis=-1) / self.tile_m
        return lon_lat_from_tiles(self._corner + apart)

    def column_and_row(self, east: int, north: int) -> tuple[int, int]:
        """Takes a tile's number on this plane."""
        column, row = self._corner.astype(int).tolist()
        return (column + east) % 2**FINEST_ZOOM, row - 1 - north
