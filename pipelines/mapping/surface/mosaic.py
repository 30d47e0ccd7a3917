"""Blends views of the ground into one picture from above, and lets go of it tile by tile.

A view's weight falls steeply with range, so each place shows the nearest view that had it clear.
The warp and the weights are worked out on a coarse grid, and enlarged.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from ...geometry.camera import RoadView
from ...geometry.mercator import TileGrid
from ...geometry.raster import Footprint, Raster, TileKey, Window
from ...types import Array, PictureTile, Surface
from .camber import Profile
from .views import View

ASIDE_M = 9.5
NEAREST_M = 2.0
# Colour is logarithmic, so that paint in deep shade has the contrast that it has in the sun.
DARKNESS = 12.0  # It is added to a level before its logarithm, so that noise is no contrast.
LOG_RANGE = float(np.log1p(255 / DARKNESS))
LOG_LEVELS = (np.log1p(np.arange(256) / DARKNESS) * 255 / LOG_RANGE).round().astype(np.uint8)
LOGS = np.log((np.arange(256, dtype=np.float32) + DARKNESS) / 128)
# Disagreement is the standard deviation of the views' log brightness, with 255 for 0.5.
CHANNELS = ("blue", "green", "red", "road", "kerb", "paint", "disagreement", "seen")

_COARSE = 8  # It is the side of a coarse cell, in pixels.
_HALF = _COARSE // 2
_USUAL_RANGE_M = 10.0
_COLOUR_POWER = 10
_DISAGREEMENT_POWER = 3
_FEATHER_PX = 9  # It is in the pixels of a view's classes.
_LEVELLED = 0.85  # A little of each step is left, so that the exposure can't drift for ever.
_MOST_LEVELLING = 0.7  # It is a logarithm.
_LEAST_OVERLAP = 20  # It counts coarse cells.
_LEAST_COVER = 0.35
_LEAST_ROAD = 128
_SHARES = np.zeros((256, 3), np.uint8)
_SHARES[[Surface.ROAD, Surface.KERB, Surface.PAINT]] = (255, 0, 0), (0, 255, 0), (255, 0, 255)


class Mosaic:
    def __init__(self, grid: TileGrid, range_m: float) -> None:
        self._grid, self._range_m, side = grid, range_m, grid.side_px
        self.colour = Raster(grid.tile_m, side, 3, np.uint8)
        self._classes = Raster(grid.tile_m, side // 2, 3, np.uint8)
        self._moments = Raster(grid.tile_m, side // 2, 2, np.float32)  # of the log brightness
        self._weights = Raster(grid.tile_m, side // _COARSE, 2, np.float32)
        self._cover = Raster(grid.tile_m, side // _COARSE, 1, np.float32)

    def add(self, view: View, step: Array, camera: RoadView, camber: Profile) -> None:
        """`step` is the vehicle's on its path."""
        place, forward, left = (complex(step[name]) for name in ("place", "forward", "left"))
        reach = np.outer([NEAREST_M, self._range_m], forward) + np.multiply([-1, 1], ASIDE_M * left)
        window = self._cover.window(place + reach.ravel())
        offsets = self._cover.centres(window) - place
        ahead_m = (offsets / left).imag / (forward / left).imag
        left_m = (offsets / forward).imag / (left / forward).imag
        points = _in_view(view, camera, camber, ahead_m, left_m)
        cover = self._clear(view, points, ahead_m, left_m)
        if not cover.any():
            return
        left_cell, bottom, width, height = cv2.boundingRect((cover > 0).view(np.uint8))
        part = np.s_[bottom : bottom + height, left_cell : left_cell + width]
        window = Window(window.left + left_cell, window.bottom + bottom, width, height)
        nearness = _USUAL_RANGE_M / np.maximum(np.abs(offsets[part]), NEAREST_M)
        powers = np.array([_COLOUR_POWER, _DISAGREEMENT_POWER])
        weights = (cover[part][..., None] ** 2 * nearness[..., None] ** powers).astype(np.float32)
        self._blend(view, window, np.ascontiguousarray(points[part]), weights)
        self._cover.write(window, np.maximum(self._cover.read(window)[..., 0], cover[part]))

    def patch(self, footprint: Footprint) -> Array | None:
        """Returns its CHANNELS, which are zero where nothing was seen; or None if nothing was."""

        def warped(raster: Raster, values: Array, window: Window) -> Array:
            matrix, size = raster.cells_from_pixels(window, footprint), footprint[3:]
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            return np.asarray(cv2.warpAffine(values, matrix, size, flags=flags))

        coarse = self._cover.window(footprint.corners)
        fine, half = coarse.times(_COARSE), coarse.times(_HALF)
        cover = warped(self._cover, self._cover.read(coarse), coarse)
        if not (seen := cv2.inRange(cover, np.array(_LEAST_COVER), np.array(np.inf))).any():
            return None
        mean, square = cv2.split(self._moments.read(half))
        deviation = cv2.convertScaleAbs(np.sqrt(np.abs(square - mean * mean)), alpha=2 * 255)
        layers = [
            cv2.LUT(warped(self.colour, self.colour.read(fine), fine), LOG_LEVELS),
            warped(self._classes, self._classes.read(half), half),
            warped(self._moments, deviation, half),
            seen,
        ]
        return np.asarray(cv2.copyTo(cv2.merge(layers), seen))

    def is_seen(self, places: Array) -> Array:
        return np.asarray(self._cover.sample(places[None])[0] > _LEAST_COVER)

    def is_road(self, places: Array) -> Array:
        return np.asarray(self._classes.sample(places[None])[0, :, 0] > _LEAST_ROAD)

    def release(self, place: complex, reach_m: float) -> list[PictureTile]:
        """Lets go of the tiles that are further off, and returns those that show anything."""
        keys = self._cover.far_from(place, reach_m)
        done = [tile for key in sorted(keys) for tile in self._tile(key)]
        for raster in (self.colour, self._classes, self._moments, self._weights, self._cover):
            for key in keys:
                del raster.tiles[key]
        return done

    def _tile(self, key: TileKey) -> Iterable[PictureTile]:
        if (cover := self._cover.tiles[key]).max() > _LEAST_COVER:
            seen = cv2.resize(cover, (self._grid.side_px,) * 2) > _LEAST_COVER
            bgra = cv2.merge([self.colour.tiles[key], seen.view(np.uint8) * np.uint8(255)])
            yield PictureTile(*self._grid.column_and_row(*key), cv2.flip(bgra, 0))

    def _clear(self, view: View, points: Array, ahead_m: Array, left_m: Array) -> Array:
        """Returns 1 where the view shows the ground, fading to 0 short of anything else."""
        clear = (view.classes != Surface.OBSTACLE).astype(np.float32)
        soft = cv2.blur(clear, (_FEATHER_PX, _FEATHER_PX // 2 + 1), borderType=cv2.BORDER_CONSTANT)
        cover = 2.5 * cv2.remap(soft, points / 2 - 0.25, None, cv2.INTER_LINEAR) - 1.5
        inside_m = [ahead_m - NEAREST_M, self._range_m - ahead_m, 2 * (ASIDE_M - np.abs(left_m))]
        return np.asarray(np.min([cover, *inside_m], axis=0).clip(0, 1), np.float32)

    def _blend(self, view: View, coarse: Window, points: Array, weights: Array) -> None:
        fine, half = coarse.times(_COARSE), coarse.times(_HALF)
        before = self._weights.read(coarse)
        self._weights.write(coarse, before + weights)
        # Where nothing was seen yet the view is taken whole, so that no edge fades to black.
        shares = np.divide(weights, before + weights, out=np.ones_like(weights), where=before > 0)
        share, even_share = cv2.split(shares)

        picture = _warped(view.picture, points, fine)
        half_points = points / 2 - 0.25
        classes = _warped(_SHARES.take(view.classes, axis=0), half_points, half)
        grey = cv2.cvtColor(cv2.resize(picture, half[2:]), cv2.COLOR_BGR2GRAY)
        brightness, moments = cv2.LUT(grey, LOGS), self._moments.read(half)

        some = np.s_[_HALF // 2 :: _HALF, _HALF // 2 :: _HALF]
        overlap = (np.minimum(before, weights)[..., 1] > 0.1) & (classes[some][..., 0] > 200)
        if np.count_nonzero(overlap) >= _LEAST_OVERLAP:
            darker = float(np.median((moments[some][..., 0] - brightness[some])[overlap]))
            gain = np.clip(_LEVELLED * darker, -_MOST_LEVELLING, _MOST_LEVELLING)
            levels = (np.arange(256) + DARKNESS) * np.exp(gain) - DARKNESS
            picture = cv2.LUT(picture, levels.clip(0, 255).round().astype(np.uint8))
            brightness = brightness + np.float32(gain)

        self.colour.write(fine, _mixed(self.colour.read(fine), picture, share))
        self._classes.write(half, _mixed(self._classes.read(half), classes, share))
        own = cv2.merge([brightness, brightness * brightness])
        self._moments.write(half, _mixed(moments, own, even_share))


def _in_view(view: View, camera: RoadView, camber: Profile, ahead_m: Array, left_m: Array) -> Array:
    """Returns where places on the ground lie in the view, from its first pixel's centre."""
    depth_m = camera.above_road_m * np.interp(left_m, camber.offsets_m, camber.stretches)
    ahead_m = np.maximum(ahead_m, NEAREST_M / 2)
    ground = np.stack([ahead_m, left_m, camera.bend * ahead_m**2 / 2 - depth_m], axis=-1)
    rays = ground.reshape(-1, 3) @ camera.mount.vehicle_from_camera
    rays[:, 2] = np.maximum(rays[:, 2], 0.1)
    points = view.rectification.view_from_frame(camera.lens.pixels(rays)) - 0.5
    return np.asarray(points.clip(-1e4, 1e4).reshape(*ahead_m.shape, 2), np.float32)


def _warped(picture: Array, points: Array, window: Window) -> Array:
    every = cv2.resize(points, window[2:])
    return cv2.remap(picture, every, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _mixed(old: Array, new: Array, share: Array) -> Array:
    share = cv2.resize(share, old.shape[1::-1])
    return cv2.blendLinear(new, old, share, 1 - share)
