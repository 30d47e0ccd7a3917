"""A raster with no bounds, held in tiles. Its columns run east, and its rows north."""

import math
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
import shapely
from numpy.typing import DTypeLike

from ..types import Array

TileKey = tuple[int, int]  # It counts tiles east and north.
_Part = tuple[slice, slice]
_ALL = slice(None)


class Window(NamedTuple):
    """A rectangle of a raster's cells."""

    left: int
    bottom: int
    width: int
    height: int

    def times(self, factor: int) -> "Window":
        """Returns the same ground in a raster that is so many times as fine."""
        return Window(*(value * factor for value in self))


class Footprint(NamedTuple):
    """Where a picture lies: its first pixel's centre, and the steps to the next ones, in metres."""

    origin: complex
    column: complex
    row: complex
    width: int
    height: int

    @property
    def corners(self) -> Array:
        sides = np.outer([-1, self.width], self.column) + np.multiply([-1, self.height], self.row)
        return np.asarray(self.origin + sides.ravel())


class Raster:
    """What was never written reads as zero."""

    def __init__(self, tile_m: float, side: int, channels: int, dtype: DTypeLike) -> None:
        self.cell_m, self._side = tile_m / side, side
        self._channels, self._dtype = channels, dtype
        self.tiles: dict[TileKey, Array] = {}

    def window(self, places: Array) -> Window:
        """Returns one that holds these places, with a cell to spare."""
        left, bottom = (math.floor(a.min() / self.cell_m) - 1 for a in (places.real, places.imag))
        right, top = (math.ceil(a.max() / self.cell_m) + 1 for a in (places.real, places.imag))
        return Window(left, bottom, right - left, top - bottom)

    def places(self, window: Window, cells: Array) -> Array:
        """`cells` are column + 1j * row, from the centre of the window's first cell."""
        return np.asarray((cells + complex(window.left + 0.5, window.bottom + 0.5)) * self.cell_m)

    def cells(self, window: Window, places: Array) -> Array:
        return np.asarray(places / self.cell_m - complex(window.left + 0.5, window.bottom + 0.5))

    def centres(self, window: Window) -> Array:
        """Returns the place of each cell."""
        rows, columns = np.ogrid[: window.height, : window.width]
        return self.places(window, columns + 1j * rows)

    def read(self, window: Window, channels: slice = _ALL) -> Array:
        count = len(range(self._channels)[channels])
        values = np.zeros((window.height, window.width, count), self._dtype)
        for key, in_tile, in_window in self._parts(window):
            if key in self.tiles:
                values[in_window] = self.tiles[key][in_tile][..., channels]
        return values

    def write(self, window: Window, values: Array) -> None:
        values = values.reshape(window.height, window.width, self._channels)
        for key, in_tile, in_window in self._parts(window):
            if key not in self.tiles:
                self.tiles[key] = np.zeros((self._side, self._side, self._channels), self._dtype)
            self.tiles[key][in_tile] = values[in_window]

    def sample(self, places: Array) -> Array:
        """Interpolates at a 2D array of places. It takes up to four channels."""
        cells = self.cells(window := self.window(places), places).astype(np.complex64)
        points = cells.view(np.float32).reshape(*places.shape, 2)
        return np.asarray(cv2.remap(self.read(window), points, None, cv2.INTER_LINEAR))

    def cells_from_pixels(self, window: Window, footprint: Footprint) -> Array:
        """Returns the 2x3 affine map from a picture into the window."""
        origin = self.cells(window, np.array(footprint.origin))
        steps = np.array([footprint.column / self.cell_m, footprint.row / self.cell_m, origin])
        return np.array([steps.real, steps.imag])

    def far_from(self, place: complex, reach_m: float) -> list[TileKey]:
        """Returns the tiles that lie wholly beyond the reach."""
        tile_m = self.cell_m * self._side
        apart = {key: abs((complex(*key) + 0.5 + 0.5j) * tile_m - place) for key in self.tiles}
        return [key for key in apart if apart[key] > reach_m + tile_m / math.sqrt(2)]

    def _parts(self, window: Window) -> Iterator[tuple[TileKey, _Part, _Part]]:
        columns = self._spans(window.left, window.width)
        for (east, *across), (north, *along) in product(
            columns, self._spans(window.bottom, window.height)
        ):
            yield (east, north), (along[0], across[0]), (along[1], across[1])

    def _spans(self, start: int, count: int) -> Iterator[tuple[int, slice, slice]]:
        for tile in range(start // self._side, (start + count - 1) // self._side + 1):
            first = tile * self._side
            low, high = max(first, start), min(first + self._side, start + count)
            yield tile, slice(low - first, high - first), slice(low - start, high - start)


def outlines_of(mask: Array) -> Iterator[shapely.Polygon]:
    """Yields the outer edge of each connected patch of cells, in columns and rows."""
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        # A contour runs through the centres of cells, and doubles back where a patch is one wide.
        ring = np.vstack([contour[:, 0], *[contour[0]] * 3])
        centres = shapely.make_valid(shapely.Polygon(ring))
        yield shapely.Polygon(centres.buffer(0.5, cap_style="square", join_style="bevel").exterior)
