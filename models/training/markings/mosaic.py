"""Scenery as a mosaic of a moving camera's frames shows it, with that mosaic's faults."""

import cv2
import numpy as np
from numpy.random import Generator

from ....pipelines.geometry.webp import as_webp
from ....pipelines.mapping.surface.mosaic import LOG_LEVELS, LOG_RANGE
from ..augment import Picture, log_uniform, one_of
from .canvas import blotches, mixed, noise, times
from .classes import Classes
from .patch import HEIGHT, PIXEL_M, WIDTH
from .plan import Plan
from .scenery import Scenery, add_shadows
from .textures import Textures
from .uprights import Uprights

_AHEAD_M = ((HEIGHT / 2 - 0.5 - np.arange(HEIGHT, dtype=np.float32)) * PIXEL_M)[:, None]
_LEFT_M = (WIDTH / 2 - 0.5 - np.arange(WIDTH, dtype=np.float32)) * PIXEL_M
_LEAST_LIGHT = 0.13  # Beyond the headlights, nothing can be told.


class Mosaic:
    """`channels` is the network's input, `swath` where the camera looked, and `clear` where it saw
    the ground.
    """

    def __init__(self, rng: Generator, plan: Plan, scenery: Scenery, textures: Textures) -> None:
        self._rng, self._spread = rng, rng.uniform(0.55, 1.5)
        self._aside_m = np.abs(_LEFT_M - plan.travel.curvature * _AHEAD_M**2 / 2)
        # A cell comes from the last frame that saw it, so frames show as chevrons.
        behind_m = np.maximum(self._aside_m / self._spread - rng.uniform(3, 6), 0)
        frames = (_AHEAD_M - behind_m + 40) / rng.uniform(1.5, 3.5)
        self._frame, self._phase = frames.astype(np.uint8), frames - np.floor(frames)
        self.swath = self._swath(behind_m)
        if rng.random() < 0.45:
            scenery.picture = add_shadows(rng, scenery.picture)
        uprights = Uprights(rng, scenery, textures, self._spread)
        uprights.add_all(plan)
        standing = (uprights.obstacles | uprights.fixtures) > 0
        light, intrusions = self._light(), self._intrusions()
        picture = self._photographed(times(scenery.picture, light) + intrusions[..., None])
        brightness = cv2.LUT(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), LOG_LEVELS)
        self.clear = self.swath & ~standing & (light > _LEAST_LIGHT)
        seen = self.swath & ~self._masked(uprights.obstacles)
        classes = Classes(rng, scenery, brightness, self.clear, self._aside_m).shares()
        self.channels = cv2.merge(
            [
                cv2.LUT(picture, LOG_LEVELS),
                self._smeared(classes, rng.uniform(0.6, 1.6), 8),
                self._disagreement(brightness, standing),
                np.full((HEIGHT, WIDTH), 255, np.uint8),
            ]
        )
        self.channels[~seen] = 0

    def _swath(self, behind_m: Picture) -> Picture:
        rng = self._rng
        ragged_m = self._phase * one_of(rng, (0, 0, 0.3, 1.0))
        swath = self._aside_m + ragged_m < one_of(
            rng, (9.3, 9.3, 9.3, 9.3, 9.0, 8.5, rng.uniform(5, 10))
        )
        if (choice := rng.random()) < 0.05:  # The drive begins or ends here.
            swath &= _AHEAD_M - behind_m > rng.uniform(-14, 2)
        elif choice < 0.1:
            swath &= rng.uniform(-2, 14) > _AHEAD_M
        return np.asarray(swath)

    def _light(self) -> Picture:
        """Exposure changes with each frame, headlights fade to the side, and wet roads shine."""
        rng = self._rng
        exposures = 1 + rng.normal(0, log_uniform(rng, 0.003, 0.05), 256).astype(np.float32)
        vignetting = self._phase * rng.normal(0, 0.035)
        light = cv2.LUT(self._frame, exposures) + vignetting
        if (choice := rng.random()) < 0.08:
            beam = np.exp(-((self._aside_m / rng.uniform(2.5, 7)) ** 2))
            light = light * (beam + rng.uniform(0.02, 0.3)) * log_uniform(rng, 0.4, 1)
        elif choice < 0.16:
            streaks = blotches(rng, 0.2, log_uniform(rng, 0.4, 3), log_uniform(rng, 2, 20))
            light = light * (0.75 + streaks * rng.uniform(0.2, 0.8))
        return np.asarray(light * log_uniform(rng, 0.6, 1.15), np.float32)

    def _intrusions(self) -> Picture:
        """Burnt-in text, the bonnet or a reflection in the windscreen repeats with every frame."""
        rng = self._rng
        if rng.random() < 0.8:
            return np.zeros((HEIGHT, WIDTH), np.float32)
        across = np.abs(_LEFT_M - rng.normal(0, 1.5)) < log_uniform(rng, 0.1, 2)
        letters = rng.random(WIDTH) < one_of(rng, (0.5, 1))
        along = self._phase < log_uniform(rng, 0.03, 0.3)
        return np.asarray((along & across & letters) * np.float32(rng.uniform(-30, 70)))

    def _smeared(self, layer: Picture, near_px: float, far_px: float) -> Picture:
        """What lies far to the side was seen from afar, and is blurred along the line of sight."""
        far = np.empty_like(layer)
        for side, half in ((-1, np.s_[:, : WIDTH // 2]), (1, np.s_[:, WIDTH // 2 :])):
            kernel = np.zeros((9, 9), np.float32)
            way = np.array([side * self._spread, -1]) / np.hypot(self._spread, 1)
            for x, y in 4 + np.linspace(-0.5, 0.5, 9)[:, None] * way * min(far_px, 8):
                kernel[round(y), round(x)] += 1 / 9
            far[half] = cv2.filter2D(layer[half], -1, kernel)
        share = np.clip((self._aside_m - 2.5) / 5, 0, 1).astype(np.float32)
        blended = mixed(layer, far, share)
        return np.asarray(cv2.GaussianBlur(blended, (5, 5), near_px * 0.7, sigmaY=near_px))

    def _photographed(self, picture: Picture) -> Picture:
        rng, levels = self._rng, cv2.convertScaleAbs(np.maximum(picture, 0))
        if rng.random() < 0.5:  # A bump or a wrong pose shifts one frame against the next.
            jolts = rng.normal(0, log_uniform(rng, 0.03, 0.22), 256).astype(np.float32)
            jolt_px = cv2.LUT(self._frame, jolts) * (self._aside_m + 1).astype(np.float32)
            columns, rows = np.meshgrid(*(np.arange(n, dtype=np.float32) for n in (WIDTH, HEIGHT)))
            places = columns + jolt_px, rows + 1.5 * jolt_px
            jolted = cv2.remap(levels, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            ghost = rng.uniform(0, 0.5)
            levels = cv2.addWeighted(jolted, 1 - ghost, levels, ghost, 0)
        if rng.random() < 0.25:  # A wrong roll or camber shows far lines twice.
            wider = np.array(
                [[1 + (stretch := rng.normal(0, 0.025)), 0, -stretch * WIDTH / 2], [0, 1, 0]]
            )
            twin = cv2.warpAffine(levels, wider, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE)
            levels = mixed(levels, twin, (np.abs(self._phase - 0.5) * 1.4).astype(np.float32))
        levels = self._smeared(levels, log_uniform(rng, 0.3, 1.2), rng.uniform(1, 10))
        if rng.random() < 0.15:  # A low or coarse camera blurs the road along its length.
            levels = cv2.blur(levels, (1, int(rng.choice([3, 5, 7]))))
        if rng.random() < 0.25:  # Cameras sharpen, too.
            levels = cv2.addWeighted(levels, 1.8, cv2.blur(levels, (3, 3)), -0.8, 0)
        grain = noise(rng, log_uniform(rng, 0.06, 0.15)) * log_uniform(rng, 0.5, 5)
        levels = cv2.add(levels, cv2.merge([grain] * 3), dtype=cv2.CV_8U)
        is_grey = rng.random() < 0.1
        saturation = 0.0 if is_grey else rng.uniform(0.55, 1.4)
        balance = 1 + rng.normal(0, 0 if is_grey else 0.05) * np.array([[1], [0], [-1]])
        levels = cv2.transform(levels, (saturation * np.eye(3) + (1 - saturation) / 3) * balance)
        if rng.random() < 0.6:
            webp = np.frombuffer(as_webp(levels, int(rng.integers(45, 92))), np.uint8)
            return np.asarray(cv2.imdecode(webp, cv2.IMREAD_COLOR))
        return np.asarray(levels)

    def _masked(self, obstacles: Picture) -> Picture:
        """Returns what is left out as a vehicle, roughly. Some models have no such class."""
        if not obstacles.any() or self._rng.random() < 0.3:
            return np.zeros((HEIGHT, WIDTH), bool)
        sureness = cv2.blur(obstacles, (13, 13)) * (
            1 + noise(self._rng, 1.5) * self._rng.uniform(0.05, 0.4)
        )
        return np.asarray(sureness > self._rng.uniform(40, 220))

    def _disagreement(self, brightness: Picture, standing: Picture) -> Picture:
        """Views differ a little at every edge, and much on all that stands."""
        rng = self._rng
        edges = cv2.morphologyEx(brightness, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        misfit = np.clip(noise(rng, 3) * 0.35 + 1, 0.1, 2) * log_uniform(rng, 0.08, 0.45)
        contrast = cv2.absdiff(brightness, np.roll(brightness, int(rng.integers(6, 25)), axis=0))
        changing = np.maximum(cv2.blur(contrast, (5, 5)), 8) * rng.uniform(0.3, 0.8) * standing
        floor = rng.uniform(0.5, 3) * (0.5 + self._phase)
        return np.asarray(
            cv2.convertScaleAbs(edges * misfit + changing + floor, alpha=2 * LOG_RANGE)
        )
