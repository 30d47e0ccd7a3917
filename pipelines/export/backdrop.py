"""The road from above, resampled to lie under a drawn map."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from ..geometry.mercator import FINEST_ZOOM, tiles_from_lon_lat
from ..store.picture import Picture
from ..types import Array

_COARSEST_ZOOM = 15  # Beyond it, a road is too thin to show anything.


def backdrop(
    picture: Picture, size: tuple[int, int], lon_lat: Callable[[Array], Array]
) -> Array | None:
    """Returns BGRA, or None if nothing would show. `lon_lat` takes the map's pixels as Nx2."""
    if not (side_px := picture.side_px):
        return None
    # The map is small enough for its corners to fix the warp.
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
    tiles = tiles_from_lon_lat(lon_lat(corners))
    shrinking = math.dist(*tiles[:2]) * side_px / size[0]
    if (zoom := FINEST_ZOOM - max(round(math.log2(shrinking)), 0)) < _COARSEST_ZOOM:
        return None
    tiles /= 2 ** (FINEST_ZOOM - zoom)
    first, last = tiles.min(axis=0).astype(int), tiles.max(axis=0).astype(int)
    columns, rows = (last - first + 1).tolist()
    whole = np.zeros((rows, side_px, columns, side_px, 4), np.uint8)
    for row, column in np.ndindex(rows, columns):
        if (
            tile := picture.composed(zoom, *(first + np.array([column, row])).tolist())
        ) is not None:
            whole[row, :, column] = tile
    if not whole.any():
        return None
    source = ((tiles - first) * side_px - 0.5).astype(np.float32)
    warp = cv2.getPerspectiveTransform(source, (corners - 0.5).astype(np.float32))
    return cv2.warpPerspective(whole.reshape(rows * side_px, -1, 4), warp, size)
