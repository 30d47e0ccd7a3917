"""Cutting a sign's crop as a detector and a far camera would give it."""

import cv2
import numpy as np
from numpy.random import Generator

from ....pipelines.perception import crops
from ....pipelines.types import Corners
from ..augment import Picture, log_uniform, shade, through_camera
from ..faces import paste
from ..networks import CROP_PX

SCENERY_PX = 104
_FACE_PX = 72


def cut(picture: Picture, corners: Corners, size: int) -> Picture:
    return crops.resized(crops.cut(picture, corners, crops.NAMER_MARGIN), (size, size))


def resolution(rng: Generator) -> int:
    return min(int(log_uniform(rng, 16, 90)), CROP_PX)


def jittered(rng: Generator, corners: Corners) -> Corners:
    """A box as a detector would give it; or now and then a tight or loose one, as people cut."""
    x1, y1, x2, y2 = corners
    margin = rng.normal(0, 0.03) if rng.random() < 0.75 else rng.uniform(-0.1, 0.2)
    margins = rng.normal(0, 0.05, 4) + margin
    if rng.random() < 0.04:  # The frame's edge cuts it.
        margins[rng.integers(4)] -= rng.uniform(0.15, 0.3)
    a, b, c, d = margins
    return (x1 - a * (x2 - x1), y1 - b * (y2 - y1), x2 + c * (x2 - x1), y2 + d * (y2 - y1))


def turned(rng: Generator, crop: Picture) -> Picture:
    size = len(crop)
    lean_deg = rng.normal(0, 11 if rng.random() < 0.2 else 4)
    turn = cv2.getRotationMatrix2D((size / 2, size / 2), lean_deg, 1)
    shear = rng.normal(0, 0.06)
    turn[1] += (shear, 0, -shear * size / 2)
    return np.asarray(cv2.warpAffine(crop, turn, (size, size), borderMode=cv2.BORDER_REPLICATE))


def on_scenery(
    rng: Generator, face: Picture, scenery: Picture, neighbour: Picture | None = None
) -> Picture:
    """Returns the crop of a face, pasted on the scenery. A neighbour goes on the same pole."""
    middle = SCENERY_PX / 2
    corners = paste(rng, scenery, face, (middle, middle), _FACE_PX)
    if neighbour is not None:
        size, side = _FACE_PX * rng.uniform(0.5, 1), rng.choice([-1, 1])
        centre = (middle, (corners[3] if side > 0 else corners[1]) + side * (size / 2 + 1))
        paste(rng, scenery, neighbour, centre, size, pole=0)
    if rng.random() < 0.2:  # Most video's lens resolves less than its sensor.
        scenery = cv2.GaussianBlur(scenery, (0, 0), rng.uniform(1, 2.4))
    crop = cut(scenery, jittered(rng, corners), max(resolution(rng), resolution(rng)))
    return turned(rng, crop) if rng.random() < 0.3 else crop


def as_seen(rng: Generator, crop: Picture) -> Picture:
    """Returns the network's input, through the weather and a camera."""
    if rng.random() < 0.1:
        crop = shade(rng, crop, most_across=6)
    if rng.random() < 0.08:  # A branch or a pole stands in front.
        start, end = rng.integers(0, len(crop), (2, 2)).tolist()
        cv2.line(crop, start, end, (int(rng.integers(160)),) * 3, max(len(crop) // 16, 1))
    if rng.random() < 0.05:  # So does a sticker.
        x, y, radius = (len(crop) * rng.uniform((0.2, 0.2, 0.03), (0.8, 0.8, 0.08))).astype(int)
        cv2.circle(crop, (x, y), radius, rng.integers(256, size=3).tolist(), -1)
    if rng.random() < 0.03:
        crop = cv2.cvtColor(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    if rng.random() < 0.85:
        crop = through_camera(rng, crop)
    return crops.stretch(crops.resized(crop, (CROP_PX, CROP_PX)))
