"""Cutting a sign's crop as a detector and a far camera would give it."""

import cv2
import numpy as np
from numpy.random import Generator

from ...pipelines.perception import crops
from ...pipelines.types import Corners
from .augment import Picture, log_uniform
from .networks import CROP_PX


def cut(picture: Picture, corners: Corners, size: int) -> Picture:
    return crops.resized(crops.cut(picture, corners, crops.NAMER_MARGIN), (size, size))


def resolution(rng: Generator) -> int:
    return min(int(log_uniform(rng, 13, 64)), CROP_PX)


def jittered(rng: Generator, corners: Corners) -> Corners:
    """A box as a detector would give it; or now and then a tight or loose one, as people cut."""
    x1, y1, x2, y2 = corners
    margin = rng.normal(0, 0.03) if rng.random() < 0.75 else rng.uniform(-0.1, 0.2)
    a, b, c, d = rng.normal(0, 0.05, 4) + margin
    return (x1 - a * (x2 - x1), y1 - b * (y2 - y1), x2 + c * (x2 - x1), y2 + d * (y2 - y1))


def turned(rng: Generator, crop: Picture) -> Picture:
    size = len(crop)
    turn = cv2.getRotationMatrix2D((size / 2, size / 2), rng.normal(0, 5), 1)
    shear = rng.normal(0, 0.06)
    turn[1] += (shear, 0, -shear * size / 2)
    return np.asarray(cv2.warpAffine(crop, turn, (size, size), borderMode=cv2.BORDER_REPLICATE))
