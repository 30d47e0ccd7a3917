"""The earth in tiles of about 1.1 km. Each is solved alone, with all that lies in its halo."""

from collections.abc import Sequence

import numpy as np

from ..types import Array
from .vectors import sampled

HALO_M, _STEP_M = 200.0, 50.0
_ROWS, _ROW_STRIDE, _METRES_A_DEGREE = 18_000, 65_536, 111_200.0
_DECIMALS = 7  # so that rounding errors don't decide the side of a point on an edge


def tile_of(lon_lat: Array) -> Array:
    lon, lat = np.moveaxis(np.round(lon_lat, _DECIMALS), -1, 0)
    row = np.clip((lat + 90) * _ROWS / 180, 0, _ROWS - 1).astype(np.int64)
    return np.asarray(row * _ROW_STRIDE + ((lon + 180) % 360 / 360 * _columns(row)).astype(int))


def tiles_along(shapes: Sequence[Array]) -> tuple[Array, Array]:
    """Pairs of a tile and the number of a shape that lies in it or in its halo, in order."""
    shape, _, _, lon_lat = sampled([np.atleast_2d(one) for one in shapes], _STEP_M)
    pairs = np.unique(_tiles_near(lon_lat) * len(shapes) + shape[:, None])
    tile, number = np.divmod(pairs, max(len(shapes), 1))
    return tile, number


def _tiles_near(lon_lat: Array) -> Array:
    """For each of N points, four tiles, among which are all whose halo holds it."""
    squeeze = np.maximum(np.cos(np.radians(lon_lat[:, 1:])), 1e-3)
    reach = HALO_M / _METRES_A_DEGREE * np.hstack([1 / squeeze, np.ones_like(squeeze)])
    return tile_of(lon_lat[:, None] + reach[:, None] * [(-1, -1), (-1, 1), (1, -1), (1, 1)])


def corners(tile: int) -> Array:
    """South-west and north-east."""
    row, column = divmod(tile, _ROW_STRIDE)
    size = np.array([360 / _columns(np.array(row)), 180 / _ROWS])
    return np.asarray(np.add([(0, 0), (1, 1)], (column, row)) * size - (180, 90))


def _columns(row: Array) -> Array:
    """Fewer towards the poles, so that tiles stay square."""
    return np.asarray(np.ceil(2 * _ROWS * np.sin((row + 0.5) * np.pi / _ROWS)))
