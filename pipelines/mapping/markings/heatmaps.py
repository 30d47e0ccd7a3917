"""Has the model read patches along the way, and blends its answers on the ground."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from ...geometry.mercator import TileGrid
from ...geometry.raster import Footprint, Raster, Window
from ...types import AREA_KINDS, LINE_KINDS, Array
from ..surface.mosaic import Mosaic
from .model import ANSWERS, DIRECTIONS, MarkingsModel, channels_of

KINDS = LINE_KINDS + AREA_KINDS
_CELL_M = 0.25
_LEAST_WEIGHT = 0.002  # Answers fade out towards the rim of all that was read.
_WEIGHT = slice(-1, None)
_GROUP = 4  # OpenCV is quickest with this many channels at a time.


class Section(NamedTuple):
    """The answers in a window. It reads them as they are asked for, since all would be large."""

    raster: Raster  # It holds their sums, and last their weights.
    window: Window
    is_final: Array  # It is True where no patch to come will change them much.
    taken: Array  # For each of KINDS, it is 1 where an element has been traced.

    def answers(self, labels: tuple[str, ...], cells: tuple[Array, ...] = ()) -> Array:
        """Returns them for the whole window, or for some rows and columns of it."""
        window = self.window
        if cells:
            (bottom, top), (left, right) = ((int(at.min()), int(at.max()) + 1) for at in cells)
            window = Window(window.left + left, window.bottom + bottom, right - left, top - bottom)
            cells = cells[0] - bottom, cells[1] - left
        sums = self.raster.read(window, channels_of(labels))[cells]
        weights = self.raster.read(window, _WEIGHT)[cells]
        return np.asarray(sums / np.maximum(weights, _LEAST_WEIGHT))

    def places(self, cells: Array) -> Array:
        return self.raster.places(self.window, cells)


class Heatmaps:
    def __init__(self, grid: TileGrid, model: MarkingsModel) -> None:
        self._model, side = model, round(grid.tile_m / _CELL_M)
        self._sums = Raster(grid.tile_m, side, len(ANSWERS) + 1, np.float32)
        self._taken = Raster(grid.tile_m, side, len(KINDS), np.uint8)
        self._begun: tuple[Callable[[], Array], complex, complex] | None = None

    def read(self, mosaic: Mosaic, centre: complex, forward: complex) -> None:
        """`forward` is a metre along the way of travel."""
        model = self._model
        patch = mosaic.patch(_footprint(centre, forward * model.pixel_m, *model.size))
        if patch is not None:
            begun = model.start(patch), centre, forward
            self._blend_begun()
            self._begun = begun

    def _blend_begun(self) -> None:
        """The model works on a patch while the mosaic grows to the next."""
        if not self._begun:
            return
        (result, centre, forward), self._begun, model = self._begun, None, self._model
        answers, heading = result(), forward / abs(forward)
        directions = answers[..., channels_of(DIRECTIONS)]
        turned = np.ascontiguousarray(directions).view(np.complex64) * [heading**2, heading]
        directions[...] = turned.astype(np.complex64).view(np.float32)
        height, width = answers.shape[:2]
        weights = _taper(width, height)
        weighted = np.concatenate([answers * weights, weights], axis=2)
        footprint = _footprint(
            centre, forward * model.pixel_m * model.size[0] / width, width, height
        )
        window = self._sums.window(footprint.corners)
        matrix, sums = self._sums.cells_from_pixels(window, footprint), self._sums.read(window)
        for first in range(0, sums.shape[2], _GROUP):
            group = np.ascontiguousarray(weighted[..., first : first + _GROUP])
            sums[..., first : first + _GROUP] += cv2.warpAffine(group, matrix, window[2:])
        self._sums.write(window, sums)

    def section(self, coming: complex | None, clear_m: float) -> Section | None:
        """Returns all that it holds. What is within `clear_m` of the next patch isn't final."""
        self._blend_begun()
        if not (tiles := self._sums.tiles):
            return None
        side, keys = len(next(iter(tiles.values()))), np.array(list(tiles))
        window = Window(*keys.min(axis=0).tolist(), *(np.ptp(keys, axis=0) + 1).tolist()).times(
            side
        )
        is_final = np.ones((window.height, window.width), bool)
        if coming is not None:
            is_final = np.abs(self._sums.centres(window) - coming) > clear_m
        taken = np.ascontiguousarray(np.moveaxis(self._taken.read(window), -1, 0))
        return Section(self._sums, window, is_final, taken)

    def keep_taken(self, section: Section) -> None:
        self._taken.write(section.window, np.moveaxis(section.taken, 0, -1))

    def release(self, place: complex, reach_m: float) -> None:
        for raster in (self._sums, self._taken):
            for key in raster.far_from(place, reach_m):
                del raster.tiles[key]


def _footprint(centre: complex, up: complex, width: int, height: int) -> Footprint:
    """`up` is the step from one row of the picture to the one above it."""
    right = -1j * up
    origin = centre + up * (height - 1) / 2 - right * (width - 1) / 2
    return Footprint(origin, right, -up, width, height)


@lru_cache(maxsize=1)
def _taper(width: int, height: int) -> Array:
    """A patch counts most halfway along, where the model saw both ways."""
    along, across = (np.hanning(count + 2)[1:-1] for count in (height, width))
    return np.outer(along**2, np.minimum(4 * across, 1)).astype(np.float32)[..., None]
