"""The ground from above: grass, asphalt, paint and shadows."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
import shapely

from ..types import Array, runs
from .layout import Layout
from .road import CAR_M, PAINT_M, PARKED_M, RUN_OUT_M, Road
from .sprites import noise

GRASS = (62, 112, 92)
_PX_PER_M = 25.0
_MARGIN_M = 14.0
_TILE_PX = 1024
_ASPHALT = (104, 102, 101)
_UNDER_A_CAR = (35, 33, 32)
# Each band beside the road has how far it reaches, and its colour. The outermost comes first.
_VERGE = ((0.17, (112, 134, 140)),)
_KERB = ((2.4, (128, 134, 142)), (0.3, (150, 152, 152)), (0.1, (72, 72, 72)))
_PAINTS = {"white": (226, 228, 228), "yellow": (70, 190, 225)}
_SUBPIXEL_BITS = 4


@dataclass(frozen=True, eq=False)
class Terrain:
    picture: Array
    world_from_pixel: Array  # 3x3, on the ground


def terrain(world: Road, trees: Array) -> Terrain:
    """`trees` holds the east and north of each, for their shadows."""
    along_m, layout = np.arange(-20, world.length_m + RUN_OUT_M, 0.25), Layout(world)
    middle = world.place(along_m)
    corner = middle.min(axis=0) - _MARGIN_M
    width, height = ((np.ptp(middle, axis=0) + 2 * _MARGIN_M) * _PX_PER_M).astype(int)
    picture = np.full((height, width, 3), GRASS, np.uint8)

    def fill(shape: Any, colour: tuple[int, int, int]) -> None:
        """OpenCV also fills the pixels on an outline, so the shape is shrunk by half of one."""
        rings = shapely.get_rings(shapely.get_parts(shape.buffer(-0.5 / _PX_PER_M)))
        scale = _PX_PER_M * 2**_SUBPIXEL_BITS
        outlines = [((shapely.get_coordinates(r) - corner) * scale).astype(np.int32) for r in rings]
        cv2.fillPoly(picture, outlines, colour, cv2.LINE_AA, _SUBPIXEL_BITS)

    for beyond_m, colour in _KERB if world.has_kerbs else _VERGE:
        fill(layout.asphalt.buffer(beyond_m), colour)
    fill(layout.asphalt, _ASPHALT)
    bare = picture.copy() if world.wear else picture
    cleared = shapely.union_all(layout.cleared)
    for line in (stroke for m in world.markings if m.style for stroke in m.strokes):
        for start, end in runs(world.painted(line, along_m)):
            if len(part := along_m[start : end + 1]) > 1:
                course = shapely.LineString(world.place(part, line.left_m)).difference(cleared)
                fill(course.buffer(PAINT_M / 2, cap_style="flat"), _PAINTS[line.colour])
    for shape in layout.paint:
        fill(shape, _PAINTS["white"])
    if world.wear:
        gone = (world.wear + 0.25 * noise(world.random("wear"), picture.shape, 20)).clip(0, 1)
        picture[:] = cv2.blendLinear(bare, picture, gone, 1 - gone)
    for back_m in world.parked_m:
        fill(layout.box(back_m, back_m + CAR_M[0], PARKED_M - CAR_M[1], PARKED_M), _UNDER_A_CAR)
    _roughen(world.random("ground"), picture)
    _shade(world.random("shade"), picture, (trees + np.array([1.0, 3.0]) - corner) * _PX_PER_M)
    scale = 1 / _PX_PER_M
    return Terrain(picture, np.array([[scale, 0, corner[0]], [0, scale, corner[1]], [0, 0, 1]]))


def _roughen(rng: np.random.Generator, picture: Array) -> None:
    """Grain and stains everywhere; the grass gets more."""
    grain: Array = np.sum(
        [
            size * noise(rng, (_TILE_PX, _TILE_PX), cell)
            for size, cell in ((3, 1.5), (2, 9), (2, 70))
        ],
        axis=0,
    )
    # It is mirrored, so that tiles meet.
    grain = np.block([[grain, grain[:, ::-1]], [grain[::-1], grain[::-1, ::-1]]])
    for top in range(0, picture.shape[0], len(grain)):
        for left in range(0, picture.shape[1], len(grain)):
            tile = picture[top : top + len(grain), left : left + len(grain)]
            rough = grain[: tile.shape[0], : tile.shape[1]] * np.where(
                tile[..., 0] == GRASS[0], 3, 1
            ).astype(np.float32)
            tile[:] = cv2.add(tile, cv2.merge([rough] * 3), dtype=cv2.CV_8U)


def _shade(rng: np.random.Generator, picture: Array, centres: Array) -> None:
    reach = int(3.2 * _PX_PER_M)
    radius = np.hypot(*np.mgrid[-reach:reach, -reach:reach]) / reach
    for x, y in centres.astype(int):
        patch = picture[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach]
        if patch.shape[:2] == radius.shape:
            shadow = np.clip(6 * (0.72 - radius + 0.1 * noise(rng, radius.shape, 10)), 0, 1)
            patch[:] = patch * (1 - 0.4 * shadow[..., None])
