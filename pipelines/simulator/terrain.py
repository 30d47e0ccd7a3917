"""The ground from above: grass, asphalt, paint and shadows."""

from dataclasses import dataclass

import cv2
import numpy as np

from ..types import Array, runs
from .road import CROSSWALK_M, LANE_M, PAINT_M, RUN_OUT_M, SHOULDER_M, STOP_LINE_M, Road, painted
from .sprites import noise

GRASS = (62, 112, 92)
_PX_PER_M, _MARGIN_M, _TILE_PX = 25.0, 14.0, 1024
_ASPHALT, _GRAVEL = (104, 102, 101), (112, 134, 140)
_PAINTS = {"white": (226, 228, 228), "yellow": (70, 190, 225)}
_SUBPIXEL_BITS = 4


@dataclass(frozen=True, eq=False)
class Terrain:
    picture: Array
    world_from_pixel: Array  # 3x3, on the ground


def terrain(world: Road, trees: Array) -> Terrain:
    """`trees` holds the east and north of each, for their shadows."""
    along_m = np.arange(-20, world.length_m + RUN_OUT_M, 0.25)
    middle = world.place(along_m)
    corner = middle.min(axis=0) - _MARGIN_M
    width, height = ((np.ptp(middle, axis=0) + 2 * _MARGIN_M) * _PX_PER_M).astype(int)
    picture = np.full((height, width, 3), GRASS, np.uint8)

    def strip(along: Array, left_m: float, width_m: float, colour: tuple[int, int, int]) -> None:
        sides = [
            world.place(along, left_m + width_m / 2),
            world.place(along[::-1], left_m - width_m / 2),
        ]
        pixels = (np.vstack(sides) - corner) * _PX_PER_M * 2**_SUBPIXEL_BITS
        cv2.fillPoly(picture, [pixels.astype(np.int32)], colour, cv2.LINE_AA, _SUBPIXEL_BITS)

    strip(along_m, 0, 2 * (LANE_M + SHOULDER_M) + 0.3, _GRAVEL)
    strip(along_m, 0, 2 * (LANE_M + SHOULDER_M), _ASPHALT)
    after_m = np.subtract.outer(along_m, np.array(world.crosswalks_m))
    crossed = ((after_m > -STOP_LINE_M) & (after_m < CROSSWALK_M[0] + 1)).any(axis=1)
    for line in (stroke for m in world.markings if m.style for stroke in m.strokes):
        for start, end in runs(painted(line, along_m) & (~crossed | bool(abs(line.left_m) > 1))):
            part = along_m[start : end + 1]
            strip(part, line.left_m, PAINT_M - 1 / _PX_PER_M, _PAINTS[line.colour])
    for block in world.blocks:
        ends = np.array([block.from_m, block.to_m])
        strip(ends, block.left_m, block.width_m - 1 / _PX_PER_M, _PAINTS["white"])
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
