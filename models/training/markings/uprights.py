"""Things with height. Projected onto the road, they smear away from the camera and hide it."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from ..augment import Picture, log_uniform, one_of
from . import canvas
from .patch import HEIGHT, WIDTH, pixels
from .plan import Plan
from .scenery import Scenery
from .textures import Textures

_SIDE_PX = 64
_SQUARE = np.array([(0, _SIDE_PX), (_SIDE_PX, _SIDE_PX), (0, 0)], np.float32)


def _blank() -> Picture:
    return np.zeros((HEIGHT, WIDTH), np.uint8)


@dataclass
class Uprights:
    """`spread` is the tangent of half of the field of view, along whose edge things smear."""

    rng: Generator
    scenery: Scenery
    textures: Textures
    spread: float
    obstacles: Picture = field(default_factory=_blank)  # These are vehicles and people.
    fixtures: Picture = field(default_factory=_blank)

    def add_all(self, plan: Plan) -> None:
        self._add_walls()
        rng, beyond_m = self.rng, self.scenery.beyond_m
        for place in rng.uniform(-14, 14, 14) + 1j * rng.uniform(-9, 9, 14):
            x, y = pixels(np.asarray(place)).astype(int).clip(0, (WIDTH - 1, HEIGHT - 1))
            if 0.2 < beyond_m[y, x] < 3 and rng.random() < 0.6:  # This is a pole or a bollard.
                tile = one_of(rng, self.textures.upright)[:, :4]
                self._stand(
                    tile, place, log_uniform(rng, 0.1, 0.8), log_uniform(rng, 1.5, 15), False
                )
            elif abs(place.imag) > 1.2 and rng.random() < 0.02:  # This is a person or a cone.
                self._stand(
                    one_of(rng, self.textures.vehicle), place, 0.8, rng.uniform(1, 12), True
                )
        feet = plan.on_patch(np.array([vehicle.origin for vehicle in plan.vehicles], complex))
        for foot in feet[np.argsort(-np.abs(feet.imag))]:
            if abs(foot.imag) > 1.7 and abs(foot) < 18:
                self._add_vehicle(foot - 0.9j * np.sign(foot.imag))
        if rng.random() < 0.06:  # The vehicle ahead is in every view.
            for ahead_m in np.arange(rng.uniform(-15, 10), 15, 2)[: int(rng.integers(1, 12))]:
                self._paste(self.textures.vehicle[0][40:], ahead_m + 1j, -2j, 2.5, True)
        elif rng.random() < 0.1:  # One in another lane keeps pace, and so repeats with each frame.
            aside_m, tile = (
                rng.uniform(2.4, 8) * rng.choice([-1, 1]),
                one_of(rng, self.textures.vehicle),
            )
            for ahead_m in np.arange(rng.uniform(-30, 5), 15, rng.uniform(2, 3))[
                : int(rng.integers(4, 24))
            ]:
                self._stand(tile[::-1], complex(ahead_m, aside_m), 2.2, 9, True)

    def _add_walls(self) -> None:
        """Fills what the roadside's profile says is standing."""
        rng, scenery = self.rng, self.scenery
        if not scenery.raised.any():
            return
        wall = canvas.tiled(rng, one_of(rng, self.textures.upright))
        rows, columns = np.ogrid[:HEIGHT, :WIDTH]
        aside = np.abs(columns - WIDTH / 2).astype(np.float32)
        along = (rows + aside / self.spread).astype(np.float32) * 0.7
        up = np.broadcast_to(aside * rng.uniform(0.1, 0.6) + 20, along.shape).copy()
        smeared = cv2.remap(wall, up, along, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        scenery.picture = canvas.mixed(scenery.picture, smeared.astype(np.float32), scenery.raised)
        self.fixtures[scenery.raised > 0.5] = 255

    def _add_vehicle(self, foot: complex) -> None:
        rng, outward = self.rng, 1j * np.sign(foot.imag)
        length_m = rng.uniform(3.6, 5.5) if rng.random() < 0.9 else rng.uniform(6, 14)
        under = foot + np.array([0, length_m - 1, length_m - 1, 0])
        under += outward * np.array([0.2, 0.2, 1.5, 1.5])
        dark, outline = (rng.uniform(8, 45),) * 3, canvas.fixed(under)
        for layer, level in ((self.scenery.picture, dark), (self.obstacles, (255,))):
            cv2.fillConvexPoly(layer, outline, level, shift=canvas.SHIFT)
            cv2.polylines(layer, [outline], True, level, 14, shift=canvas.SHIFT)
        tile = one_of(rng, self.textures.vehicle)
        self._stand(tile, foot - 1.2 + outward * 0.4, length_m + 1, rng.uniform(4, 16), True)

    def _stand(
        self, tile: Picture, foot: complex, length_m: float, reach_m: float, is_obstacle: bool
    ) -> None:
        away = 1 + 1j * np.sign(foot.imag) * min(self.spread, abs(foot.imag) / 3.5)
        self._paste(tile, foot, length_m, away / abs(away) * reach_m, is_obstacle)

    def _paste(
        self, tile: Picture, foot: complex, along: complex, up: complex, is_obstacle: bool
    ) -> None:
        corners = pixels(foot + np.array([0, along, up, along + up])).astype(np.float32)
        (left, top), (right, bottom) = (
            end.clip(0, (WIDTH, HEIGHT)).astype(int) for end in (corners.min(0), corners.max(0))
        )
        if right <= left or bottom <= top:
            return
        solid = np.dstack(
            [cv2.resize(tile, (_SIDE_PX,) * 2), np.full((_SIDE_PX,) * 2, 255, np.uint8)]
        )
        matrix = cv2.getAffineTransform(_SQUARE, corners[:3] - np.array([left, top], np.float32))
        warped, part = (
            cv2.warpAffine(solid, matrix, (right - left, bottom - top)),
            np.s_[top:bottom, left:right],
        )
        inside = warped[..., 3] > 200
        self.scenery.picture[part][inside] = warped[inside, :3] * log_uniform(self.rng, 0.7, 1.8)
        (self.obstacles if is_obstacle else self.fixtures)[part][inside] = 255
