"""What the simulated camera films, through any lens. The ground is flat and the shutter global."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
import shapely

from ..geometry.camera import Lens
from ..types import Array
from . import sprites
from .layout import Layout
from .road import CAR_M, HYDRANT_LEFT_M, HYDRANT_M, LANE_M, PARKED_M, RUN_OUT_M
from .terrain import GRASS, terrain
from .world import World

_FARTHEST_M = 110.0
_NEAREST_M = 1.0
_GROUND_BANDS_M = (0, 11, 20, 34, 60, 400)  # each is drawn from a texture half as fine as the last
_SKY_PX = (2400, 500)  # a panorama: the whole way round, and 75 degrees up
_SKY_GRID_PX = 10
_CAR_PANELS = 4
_ZENITH = (225, 165, 105)
_HAZE = (240, 225, 210)
_HILLS = (112, 122, 96)


@dataclass(frozen=True, eq=False)
class _Board:
    corners: Array
    pictures: list[Array]  # each half the size of the last


class Renderer:
    def __init__(self, world: World) -> None:
        if world.steepest or world.crossfall:
            raise ValueError("Only level ground can be rendered")
        self._world, lens = world, world.camera.lens
        self._size = (lens.width, lens.height)
        self._rays = _rays(lens, np.arange(lens.width) + 0.5, np.arange(lens.height) + 0.5)
        self._flat = np.ascontiguousarray(self._rays[..., :2])
        cells = (np.arange(-1, side // _SKY_GRID_PX + 2) + 0.5 for side in self._size)
        self._coarse_rays = _rays(lens, *(centres * _SKY_GRID_PX for centres in cells))
        self._boards: list[_Board] = []
        self._add_signs()
        for along_m in world.hydrants_m:
            self._stand(sprites.hydrant(), along_m, HYDRANT_LEFT_M, HYDRANT_M[1] / 2, HYDRANT_M)
        self._add_cars()
        ground = terrain(world, self._add_clutter())
        self._ground = _halvings(ground.picture, 5)
        self._world_from_ground = ground.world_from_pixel
        self._sky = _sky(world.random("sky"))
        grain = world.random("grain").normal(0, 2, (lens.height + 32, lens.width, 3))
        self._grain = grain.astype(np.int16)

    def frame(self, time_s: float) -> Array:
        position, turn = self._world.camera_at(time_s)
        picture = self._draw_sky(turn)
        self._draw_ground(picture, position, turn)
        seen = [(board.corners - position) @ turn for board in self._boards]
        for at in sorted(range(len(seen)), key=lambda at: -seen[at][:, 2].mean()):
            if _NEAREST_M < seen[at][:, 2].min() < _FARTHEST_M:
                self._draw_board(picture, self._boards[at].pictures, seen[at])
        shift = int(time_s * 1000) % 31
        return cv2.add(picture, self._grain[shift : shift + len(picture)], dtype=cv2.CV_8U)

    def _stand(
        self,
        picture: Array,
        along_m: float,
        left_m: float,
        height_m: float,
        size_m: tuple[float, float],
    ) -> None:
        self._boards.append(
            _Board(self._world.board(along_m, left_m, height_m, size_m), _halvings(picture, 5))
        )

    def _on_pole(
        self,
        picture: Array,
        along_m: float,
        left_m: float,
        height_m: float,
        size_m: tuple[float, float],
    ) -> None:
        self._stand(sprites.pole(), along_m + 0.1, left_m, height_m / 2, (0.08, height_m))
        self._stand(picture, along_m, left_m, height_m, size_m)

    def _add_signs(self) -> None:
        for sign in self._world.signs:
            self._on_pole(
                sprites.face(sign.label),
                sign.along_m,
                sign.left_m,
                sign.height_m,
                (sign.size_m,) * 2,
            )

    def _add_cars(self) -> None:
        """Each has its back, and its side in short panels, which leave the view one by one."""
        world, rng, (length_m, width_m, height_m) = self._world, self._world.random("cars"), CAR_M
        for back_m in world.parked_m:
            back, side = sprites.car(rng)
            self._stand(back, back_m, PARKED_M - width_m / 2, height_m / 2, (width_m, height_m))
            panels = np.array_split(side, _CAR_PANELS, axis=1)
            ends_m = pairwise(np.linspace(back_m, back_m + length_m, _CAR_PANELS + 1))
            for panel, (near_m, far_m) in zip(panels, ends_m, strict=True):
                feet = world.place(np.array([near_m, far_m, far_m, near_m]), PARKED_M)
                corners = np.column_stack([feet, [height_m, height_m, 0, 0]])
                self._boards.append(_Board(corners, _halvings(panel.copy(), 5)))

    def _add_clutter(self) -> Array:
        """Things that must stay off the map. Returns where the trees stand."""
        rng, end_m, trees = self._world.random("clutter"), self._world.length_m + RUN_OUT_M, []
        kinds, asphalt = [sprites.tree(rng) for _ in range(5)], Layout(self._world).asphalt
        for along_m in np.arange(10, end_m, 6.0).tolist():
            left_m = rng.choice([-1, 1]) * (LANE_M + rng.uniform(5.5, 16))
            size_m = rng.uniform(6, 10)
            if asphalt.intersects(shapely.Point(self._world.place(along_m, left_m))):
                continue
            self._stand(
                kinds[rng.integers(len(kinds))],
                along_m,
                left_m,
                size_m / 2,
                (size_m * 0.85, size_m),
            )
            trees.append(self._world.place(along_m, left_m))
        for number, along_m in enumerate(np.arange(50, end_m, 55.0).tolist()):
            side = (-1) ** number
            self._stand(sprites.house(rng), along_m + 15, side * 17, 3.5, (10, 7))
            self._on_pole(sprites.advert(rng), along_m, -side * 8, 2.4, (2.4, 1.2))
            self._on_pole(sprites.sign_back(), along_m + 28, LANE_M + 1.8, 2.3, (0.7, 0.7))
        return np.array(trees)

    def _draw_sky(self, world_from_camera: Array) -> Array:
        """Directions are worked out on a coarse grid, and interpolated."""
        east, north, up = np.moveaxis(self._coarse_rays @ world_from_camera.T, -1, 0)
        elevation = np.arctan2(up, np.hypot(east, north))
        angles = np.dstack([np.pi - np.arctan2(north, east), -elevation])
        places = (angles * _SKY_PX[0] / (2 * np.pi) + (0, _SKY_PX[1])).astype(np.float32)
        fine = cv2.resize(places, None, fx=_SKY_GRID_PX, fy=_SKY_GRID_PX)
        fine = fine[_SKY_GRID_PX:, _SKY_GRID_PX:]
        x, y = cv2.split(fine[: self._size[1], : self._size[0]])
        return cv2.remap(self._sky, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    def _draw_ground(self, picture: Array, position: Array, turn: Array) -> None:
        from_ground = turn.T @ np.column_stack([np.eye(3)[:, :2], -position])
        nearness = cv2.transform(self._rays, -turn[2:] / position[2])  # 1 over the depth
        for level, (near_m, far_m) in enumerate(pairwise(_GROUND_BANDS_M)):
            band = cv2.inRange(nearness, np.array(1 / far_m), np.array(1 / max(near_m, 1e-3)))
            _, top, _, height = cv2.boundingRect(band)
            if height:
                rows, scale = slice(top, top + height), np.diag([2**level, 2**level, 1])
                into = np.linalg.inv(from_ground @ self._world_from_ground @ scale)
                drawn = _looked_up(self._ground[level], self._flat[rows], into, GRASS)
                cv2.copyTo(drawn, band[rows], picture[rows])

    def _draw_board(self, picture: Array, pictures: list[Array], corners: Array) -> None:
        outline = np.linspace(corners, np.roll(corners, 1, axis=0), 4, False).reshape(-1, 3)
        pixels = self._world.camera.lens.pixels(outline)
        left, top = np.maximum(np.floor(pixels.min(axis=0)), 0).astype(int)
        right, bottom = np.minimum(np.ceil(pixels.max(axis=0)) + 1, self._size).astype(int)
        if right <= left or bottom <= top:
            return
        height_px = np.ptp(pixels[:, 1])
        sprite = next((p for p in reversed(pictures) if len(p) >= height_px), pictures[0])
        own = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * sprite.shape[1::-1] - 0.5
        flat = corners[:, :2] / corners[:, 2:]
        into = cv2.getPerspectiveTransform(flat.astype(np.float32), own.astype(np.float32))
        drawn = _looked_up(sprite, self._flat[top:bottom, left:right], into, (0, 0, 0, 0))
        cover, under = drawn[..., 3] * np.float32(1 / 255), picture[top:bottom, left:right]
        under[:] = cv2.blendLinear(cv2.cvtColor(drawn, cv2.COLOR_BGRA2BGR), under, cover, 1 - cover)


def _looked_up(texture: Array, flat: Array, into: Array, outside: tuple[int, ...]) -> Array:
    """What each ray meets of a flat texture, given the homography into it."""
    places = cv2.perspectiveTransform(flat, into)
    return np.asarray(cv2.remap(texture, places, None, cv2.INTER_LINEAR, borderValue=outside))


def _rays(lens: Lens, columns: Array, rows: Array) -> Array:
    pixels = np.dstack(np.meshgrid(columns, rows))
    return lens.rays(pixels).reshape(len(rows), len(columns), 3).astype(np.float32)


def _halvings(picture: Array, count: int) -> list[Array]:
    pictures = [picture]
    while len(pictures) < count and min(pictures[-1].shape[:2]) >= 8:
        pictures.append(cv2.pyrDown(pictures[-1]))
    return pictures


def _sky(rng: np.random.Generator) -> Array:
    width, height = _SKY_PX
    above = np.linspace(height, 0, height)[:, None]
    blue = np.clip(above / 200, 0, 1) * (
        1 - np.clip(sprites.noise(rng, (height * 3, width), 90)[::3] - 0.5, 0, 1)
    )
    sky = np.array(_HAZE) + blue[..., None] * np.subtract(_ZENITH, _HAZE)
    ridge = 16 + 5 * sprites.noise(rng, (1, width), 110) + sprites.noise(rng, (1, width), 7)
    sky[above < ridge] = _HILLS
    return np.asarray(cv2.GaussianBlur(sky.astype(np.uint8), (3, 3), 0))
