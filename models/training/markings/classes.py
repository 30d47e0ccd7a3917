"""roadnet's classes, imitated with their mistakes, so that they are trusted only so far."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from ..augment import Picture, log_uniform, one_of
from .canvas import blotches, mixed, noise
from .patch import WIDTH
from .scenery import Scenery


@dataclass(frozen=True)
class Classes:
    rng: Generator
    scenery: Scenery
    brightness: Picture
    clear: Picture  # It is True where the ground can be seen.
    aside_m: Picture  # It is the distance from the vehicle's path.

    def shares(self) -> Picture:
        """Returns those of road, kerb and paint, from 0 to 255. Paint is road too."""
        rng = self.rng
        road, kerb = self._road_and_kerb()
        paint = self._paint(np.maximum(road, kerb))
        kerb *= 1 - np.clip(cv2.blur(paint, (13, 13)) * rng.uniform(0, 5), 0, 1)
        shares = [road * (1 - kerb) * (1 - paint) + paint, kerb * (1 - paint), paint]
        return np.asarray(cv2.merge([cv2.convertScaleAbs(share, alpha=255) for share in shares]))

    def _road_and_kerb(self) -> tuple[Picture, Picture]:
        """roadnet takes some pavements for road, and ends the road at some cars and shadows."""
        rng = self.rng
        spill_m = blotches(rng, log_uniform(rng, 0.03, 0.85), 4, 9) * rng.uniform(0, 4.5)
        wander_m = noise(rng, 1, 2) * rng.uniform(0.03, 0.2) + rng.normal(0, 0.12)
        beyond_m = self.scenery.beyond_m + wander_m
        softness_m = 0.12 + self.aside_m * rng.uniform(0.02, 0.12)
        road = np.clip(0.5 - (beyond_m - spill_m) / softness_m / 2, 0, 1)
        is_dark = self.brightness < self.brightness[:, WIDTH // 2].mean() - rng.uniform(25, 90)
        shown = cv2.blur((self.clear & ~is_dark).astype(np.float32), (11, 15))
        holes = blotches(rng, log_uniform(rng, 0.002, 0.1), log_uniform(rng, 0.8, 4))
        road *= shown * (1 - holes * rng.random())
        kerb = np.clip(1.3 - np.abs(beyond_m - softness_m) / (softness_m + 0.12), 0, 1) * shown
        kerb *= 1 - np.clip(spill_m, 0, 1) * rng.random()
        kerb = np.maximum(kerb, 4 * road * (1 - road) * rng.uniform(0, 1.1))
        kerb *= np.clip(noise(rng, 3, 5) * 0.4 + rng.uniform(0.1, 1.1), 0, 1)
        stray_road = blotches(rng, 0.3, 1.2, 2.5) * log_uniform(rng, 0.03, 0.6)
        stray_kerb = blotches(rng, 0.25, 0.6, 4) * (1 - road) * log_uniform(rng, 0.05, 0.8)
        return np.maximum(road, stray_road), np.maximum(kerb, stray_kerb).clip(0, 1)

    def _paint(self, ground: Picture) -> Picture:
        """roadnet takes kerbs, sunlit gaps and pale repairs for paint, and misses some paint.

        True and false paint come out looking alike, so that only the picture tells them apart.
        """
        rng, side = self.rng, int(one_of(self.rng, (5, 9, 17)))
        smooth = cv2.blur(self.brightness, (3, 5))
        ridges = cv2.morphologyEx(smooth, cv2.MORPH_TOPHAT, np.ones((side, side), np.uint8))
        bright = np.clip((ridges.astype(np.float32) - rng.uniform(4, 14)) / 10, 0, 1)
        bright *= blotches(rng, log_uniform(rng, 0.06, 0.9), 2.5, 6) * ground
        on_kerb = np.abs(self.scenery.beyond_m - rng.uniform(-0.25, 0.2)) < rng.uniform(0.05, 0.16)
        on_kerb = on_kerb * blotches(rng, log_uniform(rng, 0.03, 0.9), 8, log_uniform(rng, 3, 14))
        true = self.scenery.paint * np.clip(noise(rng, 2, 4) * 0.35 + rng.uniform(0.3, 1.3), 0, 1)
        marks = np.maximum(np.maximum(true, bright), on_kerb) * self.clear
        far = np.clip((self.aside_m - 2) * rng.uniform(0.02, 0.2), 0, 1)
        blurred = mixed(cv2.blur(marks, (3, 3)), cv2.blur(marks, (7, 11)), far)
        return np.asarray(np.clip(blurred * rng.uniform(1.2, 3), 0, 1))
