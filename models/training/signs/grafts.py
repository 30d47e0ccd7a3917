"""Drawn pictograms, put into real signs in place of their own.

With them, a real frame, light and background no longer tell the classifier that a sign is one of
the few types that it has real pictures of.
"""

from collections import defaultdict
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from ....pipelines.perception import crops
from ..augment import Picture, read
from ..datasets import Scene, Sign
from .layouts import NORDIC_YELLOW, Layout, convex

SIDE_PX = 64
_MARGIN = 0.2
_NEAR = SIDE_PX * _MARGIN / (1 + 2 * _MARGIN)
CORNERS = (_NEAR, _NEAR, SIDE_PX - _NEAR, SIDE_PX - _NEAR)  # of the sign, in a host's picture
_LEAST_PX = 20
_EVERY_NTH_CROP = 3
_WARNINGS = {"gtsrb": "triangle", "gtsdb": "triangle", "indonesia": "diamond"}
_TURN = np.linspace(0, 2 * np.pi, 24, endpoint=False)
_WITHIN_FRAME = {  # an outline along the middle of the frame, in a unit square
    "ring": 0.5 + 0.41 * np.c_[np.cos(_TURN), np.sin(_TURN)],
    "triangle": np.array([(0.5, 0.14), (0.9, 0.9), (0.1, 0.9)]),
    "diamond": np.array([(0.5, 0.07), (0.93, 0.5), (0.5, 0.93), (0.07, 0.5)]),
}
_FIELD_SHARES = {"ring": (0.45, 0.9), "triangle": (0.45, 0.8), "diamond": (0.8, 1)}  # of that


@dataclass(frozen=True)
class Host:
    """A real sign with its pictogram wiped off."""

    blank: Picture
    hull: Picture  # a mask of its field
    ink: float  # how light its pictogram was, as a share of the field
    blur_px: float

    def grafted(self, rng: Generator, layout: Layout) -> Picture:
        x, y, width, height = cv2.boundingRect(layout.hull)
        left, top, *size = cv2.boundingRect(self.hull)
        face = cv2.copyTo(layout.redrawn(rng)[..., :3], layout.hull, _plain(layout))
        face = cv2.resize(face[y : y + height, x : x + width], size, interpolation=cv2.INTER_AREA)
        shade = np.ones((SIDE_PX, SIDE_PX, 3), np.float32)
        field = np.maximum(layout.field, 1).astype(np.float32)
        shade[top : top + size[1], left : left + size[0]] = np.minimum((face + 1.0) / field, 1)
        if layout.frame == "diamond":  # a yellow field has no blue to take away
            shade[..., 0] = shade[..., 1]
        shade = 1 - (1 - shade) * np.float32(1 - self.ink * rng.uniform(0, 1))
        if layout.frame != "diamond" and rng.random() < 0.15:
            shade[self.hull > 0] *= np.array(NORDIC_YELLOW, np.float32)
        blurred = cv2.GaussianBlur(shade, (5, 5), self.blur_px * rng.uniform(0.7, 1.3))
        return np.asarray(cv2.multiply(self.blank, blurred, dtype=cv2.CV_8U))


def _plain(layout: Layout) -> Picture:
    return np.full(layout.pictogram.shape, layout.field, np.uint8)


def hosts(scenes: list[Scene]) -> dict[str, list[Host]]:
    """By their frame."""
    found = defaultdict(list)
    for number, scene in enumerate(scenes):
        if scene.source != "gtsrb" or number % _EVERY_NTH_CROP == 0:
            for sign in scene.signs:
                if (frame := _frame(scene, sign)) and (host := _host(scene, sign, frame)):
                    found[frame].append(host)
    return dict(found)


def _frame(scene: Scene, sign: Sign) -> str | None:
    if (sign.label or "").startswith("warning--"):
        return _WARNINGS.get(scene.source)
    if scene.source == "street-signs" and not sign.label:  # its limits, whose values aren't given
        return "ring"
    rings = ("regulatory--maximum-speed-limit", "regulatory--road-closed-to-vehicles")
    return "ring" if (sign.label or "").startswith(rings) else None


def _host(scene: Scene, sign: Sign, frame: str) -> Host | None:
    """None if the sign is small, or its field can't be told from its frame."""
    (x1, y1, x2, y2), picture = sign.corners, read(scene.path)
    if (side := min(x2 - x1, y2 - y1)) < _LEAST_PX:
        return None
    border = int(_MARGIN * max(x2 - x1, y2 - y1)) + 2
    padded = cv2.copyMakeBorder(picture, *(border,) * 4, cv2.BORDER_REPLICATE)
    crop = crops.cut(padded, (x1 + border, y1 + border, x2 + border, y2 + border), _MARGIN)
    crop = crops.stretch(crops.resized(crop, (SIDE_PX, SIDE_PX)))
    within = np.zeros((SIDE_PX, SIDE_PX), np.uint8)
    outline = _NEAR + _WITHIN_FRAME[frame] * (SIDE_PX - 2 * _NEAR) - 0.5
    cv2.fillConvexPoly(within, np.rint(outline).astype(np.int32), (1,))
    green = crop[..., 1]
    level = cv2.threshold(green[within > 0], 0, 1, cv2.THRESH_OTSU)[0]
    hull = convex((green > level) & (within > 0))
    least, most = _FIELD_SHARES[frame]
    if not least <= hull.sum() / within.sum() <= most:
        return None
    field = np.median(crop[(hull > 0) & (green >= np.percentile(green[hull > 0], 60))], axis=0)
    inner = cv2.erode(hull, np.ones((3, 3), np.uint8))
    cover = cv2.GaussianBlur(inner.astype(np.float32), (3, 3), 0.7)[..., None]
    blank = (crop * (1 - cover) + field * cover).astype(np.uint8)
    ink = min(float(np.percentile(green[inner > 0], 3) / max(field[1], 1)), 0.55)
    return Host(blank, hull, ink, 0.3 + 12 / side)
