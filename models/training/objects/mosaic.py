"""Makes endless training pictures out of a few: mosaics of tiles with objects pasted in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from ..augment import Picture, colour, log_uniform, one_of, shade, through_camera
from .dataset import Example

SIDE_PX = 320
_LEAST_TILE_PX = 96
_SMALLEST_PX = 7  # A smaller object is neither taught nor taken as background.
_SMALLEST_PASTED_PX = 12
_MOST_ENLARGEMENT = 2.0
_LEAST_VISIBLE_SHARE = 0.55
_CACHED_PICTURES = 400  # Each takes up to 1 MB.


@dataclass(frozen=True)
class Target:
    kind: int
    corners: Picture  # x1, y1, x2, y2 in pixels
    is_ignored: bool = False  # It is too small, cut or covered to be taught.


class Mosaics:
    def __init__(self, examples: list[Example], kinds: list[str]) -> None:
        self._examples, self._kinds = examples, kinds
        self._showing = [[e for e in examples if kind in e.kinds] for kind in kinds]
        self._decoded = lru_cache(_CACHED_PICTURES)(self._decode)

    def sample(self, rng: Generator) -> tuple[Picture, list[Target]]:
        mosaic, targets = np.empty((SIDE_PX, SIDE_PX, 3), np.uint8), []
        for x, y, width, height in _tiles(rng, 0, 0, SIDE_PX, SIDE_PX):
            mosaic[y : y + height, x : x + width], inside = self._tile(rng, width, height)
            targets += [replace(t, corners=t.corners + np.array([x, y, x, y])) for t in inside]
        return mosaic, targets

    def _decode(self, example: Example) -> tuple[Picture, list[Target]]:
        picture = np.asarray(cv2.imdecode(np.frombuffer(example.jpeg, np.uint8), cv2.IMREAD_COLOR))
        sides = picture.shape[1::-1] * 2
        boxes = example.boxes
        return picture, [Target(self._kinds.index(k), np.multiply(c, sides)) for k, c in boxes]

    def _tile(self, rng: Generator, width: int, height: int) -> tuple[Picture, list[Target]]:
        tile, targets = self._background(rng, np.array([width, height]))
        for _ in range(one_of(rng, (0, 0, 1, 2))):
            _draw_decoy(rng, tile, targets, self._object_colours(rng))
        for _ in range(one_of(rng, (0, 1, 2))):
            self._paste_scenery(rng, tile, targets)
        longest = 0.95 * min(width, height)
        for _ in range(one_of(rng, (0, 1, 1, 2, 3))):
            size = log_uniform(rng, max(longest / 3, _SMALLEST_PASTED_PX), longest)
            targets = self._paste_object(rng, tile, targets, size)
            longest = max(size / 2, 2 * _SMALLEST_PASTED_PX)
        if rng.random() < 0.12:
            tile = shade(rng, tile, most_across=8)
        return through_camera(rng, tile), targets

    def _background(
        self, rng: Generator, size: Picture, least_scale: float = 0.4
    ) -> tuple[Picture, list[Target]]:
        picture, targets = self._decoded(one_of(rng, self._examples))
        sides = np.array(picture.shape[1::-1])
        scale = max(log_uniform(rng, least_scale, 1.5), *(size / sides))
        extent = np.maximum(size / scale, 1).astype(int)
        start = rng.integers(sides - extent + 1)
        return _cut(rng, picture, targets, np.r_[start, start + extent], size)

    def _any_object(self, rng: Generator) -> tuple[Picture, list[Target], Picture]:
        """Returns a picture, its targets, and the corners of one. Every kind is as likely."""
        kind = int(rng.integers(len(self._kinds)))
        picture, targets = self._decoded(one_of(rng, self._showing[kind]))
        return picture, targets, one_of(rng, [t for t in targets if t.kind == kind]).corners

    def _object_colours(self, rng: Generator) -> list[tuple[int, ...]]:
        picture, _, corners = self._any_object(rng)
        points = corners[:2] + (corners[2:] - corners[:2]) * rng.uniform(0.3, 0.7, (2, 2))
        return [tuple(picture[int(y), int(x)].tolist()) for x, y in points]

    def _paste_scenery(self, rng: Generator, tile: Picture, targets: list[Target]) -> None:
        """Pastes a patch with no object, so that a patch alone isn't taken for one."""
        room = np.array(tile.shape[1::-1])
        size = (log_uniform(rng, 16, room.min() / 2) * rng.uniform(0.6, 1, 2)).astype(int)
        patch, inside = self._background(rng, size, least_scale=0.1)
        start = rng.integers(room - size + 1)
        x1, y1, x2, y2 = place = np.r_[start, start + size]
        if not inside and not any(_share_in(place, target.corners) for target in targets):
            tile[y1:y2, x1:x2] = patch

    def _paste_object(
        self, rng: Generator, tile: Picture, targets: list[Target], size_px: float
    ) -> list[Target]:
        """Pastes it with a margin of any width, so that the patch's edge doesn't give its box."""
        picture, own, corners = self._any_object(rng)
        extent, room = corners[2:] - corners[:2], np.array(tile.shape[1::-1])
        stretch = log_uniform(rng, 0.87, 1.15)
        scales = min(size_px / extent.max(), _MOST_ENLARGEMENT) * np.array([stretch, 1 / stretch])
        slack = room - extent * scales
        at = np.minimum(slack, 0) / 2 + np.maximum(slack, 0) * rng.random(2)
        origin = corners[:2] - at / scales  # It is the tile's corner, in the picture's pixels.
        margins = extent.max() * log_uniform(rng, 0.1, 3) * rng.uniform(0.3, 1, 4)
        start = np.max([corners[:2] - margins[:2], origin, (0, 0)], axis=0)
        end = np.min([corners[2:] + margins[2:], origin + room / scales, picture.shape[1::-1]], 0)
        window = np.r_[np.floor(start), np.ceil(end)].astype(int)
        place = ((window.reshape(2, 2) - origin) * scales).round().clip(0, room).astype(int)
        (x1, y1), (x2, y2) = place
        if min(x2 - x1, y2 - y1) < 2:
            return targets
        tile[y1:y2, x1:x2], pasted = _cut(rng, picture, own, window, place[1] - place[0])
        moved = [replace(t, corners=t.corners + np.tile(place[0], 2)) for t in pasted]
        return [*_left_by(place.ravel(), targets), *moved]


def _tiles(
    rng: Generator, x: int, y: int, width: int, height: int
) -> Iterator[tuple[int, int, int, int]]:
    """Splits a rectangle at random. A large tile is left now and then, for a large object."""
    longer = max(width, height)
    if longer < 2 * _LEAST_TILE_PX or rng.random() < 0.3:
        yield x, y, width, height
        return
    first = int(rng.integers(_LEAST_TILE_PX, longer - _LEAST_TILE_PX + 1))
    if width > height or (width == height and rng.random() < 0.5):
        yield from _tiles(rng, x, y, first, height)
        yield from _tiles(rng, x + first, y, width - first, height)
    else:
        yield from _tiles(rng, x, y, width, first)
        yield from _tiles(rng, x, y + first, width, height - first)


def _cut(
    rng: Generator, picture: Picture, targets: list[Target], window: Picture, size: Picture
) -> tuple[Picture, list[Target]]:
    """Returns a window at the given size, mirrored half the time, with the targets in it."""
    x1, y1, x2, y2 = window
    scales, is_mirrored = size / (window[2:] - window[:2]), rng.random() < 0.5
    method = cv2.INTER_AREA if scales.min() < 0.4 else cv2.INTER_LINEAR
    patch = cv2.resize(picture[y1:y2, x1:x2], size.tolist(), interpolation=method)
    inside = []
    for target in targets:
        if share := _share_in(window, target.corners):
            points = ((target.corners.reshape(2, 2) - window[:2]) * scales).clip(0, size)
            if is_mirrored:
                points[:, 0] = size[0] - points[::-1, 0]
            is_ignored = share < _LEAST_VISIBLE_SHARE or np.ptp(points, axis=0).max() < _SMALLEST_PX
            inside.append(Target(target.kind, points.ravel(), is_ignored))
    return (cv2.flip(patch, 1) if is_mirrored else patch), inside


def _left_by(cover: Picture, targets: list[Target]) -> Iterator[Target]:
    for target in targets:
        if (hidden := _share_in(cover, target.corners)) < 0.9:
            yield replace(target, is_ignored=True) if hidden > 0.25 else target


def _share_in(window: Picture, corners: Picture) -> float:
    x1, y1, x2, y2 = corners.tolist()
    left, top, right, bottom = window.tolist()
    width, height = min(x2, right) - max(x1, left), min(y2, bottom) - max(y1, top)
    return float(width * height / ((x2 - x1) * (y2 - y1))) if min(width, height) > 0 else 0.0


def _draw_decoy(
    rng: Generator, tile: Picture, targets: list[Target], colours: list[tuple[int, ...]]
) -> None:
    """Draws a shape in the objects' colours, so that colour alone isn't taken for an object."""
    room = np.array(tile.shape[1::-1])
    radii = log_uniform(rng, 4, room.min() / 3) * rng.uniform(0.35, 1, 2)
    centre = room * rng.random(2)
    if any(_share_in(np.r_[centre - radii, centre + radii], t.corners) for t in targets):
        return
    count = one_of(rng, (4, 4, 5, 16))
    angles = 2 * np.pi * (np.arange(count) + (0.5 if rng.random() < 0.6 else rng.random())) / count
    outline = np.c_[np.cos(angles), np.sin(angles)] * radii
    inner = outline * rng.uniform(0.15, 0.9, 2)
    for points, paint in zip((outline, inner), colours, strict=True):
        fill = paint if rng.random() < 0.7 else colour(rng)
        cv2.fillPoly(tile, [(centre + points).astype(np.int32)], fill, cv2.LINE_AA)
