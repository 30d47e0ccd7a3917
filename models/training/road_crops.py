"""Cutting a training crop for roadnet out of a street scene."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from ...pipelines.types import Corners
from .augment import Picture, log_uniform, one_of, read
from .datasets import Scene
from .faces import blend

WIDTH, HEIGHT = 256, 192


@dataclass(frozen=True)
class Use:
    """How a source is sampled."""

    share: float
    width_px: tuple[int, int]  # the range that the whole picture is scaled to
    background: tuple[float, float]  # how far an unboxed place is trusted to hold no sign, no light
    squeezed: float = 1.0  # the stored picture's width, as a share of its true one


USES = {
    "gtsdb": Use(0.48, (480, 1400), (1.0, 0.8)),
    "street-signs": Use(0.06, (130, 420), (0.15, 0.5)),
    "indonesia": Use(0.03, (110, 420), (0.2, 0.3)),
    "rtk": Use(0.06, (330, 700), (0.5, 1.0)),
    "cracks": Use(0.02, (260, 700), (1.0, 1.0)),
    "austin": Use(0.06, (480, 1100), (0.3, 0.5)),
    "roads": Use(0.04, (300, 800), (0.1, 1.0)),
    "seoul": Use(0.06, (450, 950), (0.4, 0.5), squeezed=9 / 16),
    "driveai": Use(0.07, (500, 1200), (0.5, 0.4)),
    "udacity": Use(0.06, (330, 700), (0.7, 0.7)),
    "bits": Use(0.06, (450, 950), (0.7, 0.7), squeezed=9 / 16),
}


@dataclass
class Crop:
    picture: Picture
    surface: Picture | None  # shares of road, kerb and paint
    background: tuple[float, float]
    vanishing: tuple[float, float] | None = None  # where the road ends, often outside the crop
    signs: list[Corners] = field(default_factory=list)
    doubtful: list[Corners] = field(default_factory=list)
    lookalikes: list[Corners] = field(default_factory=list)
    lights: list[Corners] = field(default_factory=list)
    doubtful_lights: list[Corners] = field(default_factory=list)
    false_lights: list[Corners] = field(default_factory=list)
    hidden: Picture = field(default_factory=lambda: np.zeros((HEIGHT, WIDTH, 1), np.uint8))

    def hide(self, cover: Picture, left: int, top: int) -> None:
        """Labels an obstacle, whose opacity is `cover`, from 0 to 255."""
        assert self.surface is not None
        black = np.zeros((*cover.shape, 3), np.uint8)
        blend(self.surface, np.dstack([black, cover]), left, top)
        blend(self.hidden, np.dstack([~black[..., 0], cover]), left, top)

    def is_free(self, room: Corners) -> bool:
        """Whether something pasted here would hide no sign and no light."""
        x1, y1, x2, y2 = room
        taken = self.signs + self.lights
        return not any(x1 < b[2] and b[0] < x2 and y1 < b[3] and b[1] < y2 for b in taken)


def cut(rng: Generator, scene: Scene, shares: Picture | None, aim: Picture | None) -> Crop:
    """`shares` is the scene's surface target, and `aim` a pixel of the scene to keep in view."""
    picture = read(scene.path)
    matrix = _view(rng, USES[scene.source], np.array(picture.shape[1::-1], float), aim)
    crop = Crop(_warp(picture, matrix), None, USES[scene.source].background)
    if shares is not None:
        scale = np.divide(picture.shape[1::-1], shares.shape[1::-1])
        shift = matrix[:, 2] + matrix[:, :2] @ (scale - 1) / 2
        crop_from_shares = np.c_[matrix[:, :2] * scale, shift]
        crop.surface = _warp(shares, crop_from_shares)
        if (end := _road_end(shares)) is not None:
            crop.vanishing = tuple(crop_from_shares @ end)
        for corners in scene.obstacles:
            _label_obstacle(crop, _moved(corners, matrix))
    crop.signs = [_moved(sign.corners, matrix) for sign in scene.signs]
    for name in ("doubtful", "lookalikes", "lights", "doubtful_lights", "false_lights"):
        setattr(crop, name, [_moved(corners, matrix) for corners in getattr(scene, name)])
    return crop


def _label_obstacle(crop: Crop, corners: Corners) -> None:
    """A box is an obstacle where the teacher saw no road, and at its core whatever that saw."""
    assert crop.surface is not None
    x1, y1, x2, y2 = corners
    if x2 < 0 or y2 < 0 or x1 > WIDTH or y1 > HEIGHT:
        return
    x = (2 * np.arange(WIDTH, dtype=np.float32) - x1 - x2) / max(x2 - x1, 1)
    y = (2 * np.arange(HEIGHT, dtype=np.float32) - y1 - y2) / max(y2 - y1, 1)
    radius = np.where(y < 0, y**4, y**8)[:, None] + x**6
    crop.hidden[radius < 1] = 255
    crop.surface[radius < 0.02] = 0


def at_box(rng: Generator, boxes: list[Corners]) -> Picture | None:
    return np.reshape(one_of(rng, boxes), (2, 2)).mean(axis=0) if boxes else None


def at_kerb(rng: Generator, scene: Scene, shares: Picture) -> Picture:
    """A pixel of the scene on a kerb, more often a near one."""
    rows, columns = np.nonzero(shares[::8, ::8, 1] > 127)
    at = int(len(rows) * rng.random() ** 0.5)
    scale = np.divide(read(scene.path).shape[1::-1], shares.shape[1::-1])
    return np.asarray(np.array([columns[at], rows[at]]) * 8 * scale)


def _road_end(shares: Picture) -> Picture | None:
    """Homogeneous. A little above the middle of the road's farthest rows."""
    rows, columns = np.nonzero(shares[::8, ::8, 0] > 160)
    if len(rows) < 200:
        return None
    farthest = len(rows) // 40
    return np.array([8 * np.median(columns[:farthest]), 8 * rows[farthest // 2] - 20, 1])


def _view(rng: Generator, use: Use, size: Picture, aim: Picture | None) -> Picture:
    """An affine map from the picture to a crop."""
    scale = log_uniform(rng, *use.width_px) / size[0]
    stretch, angle = log_uniform(rng, 0.82, 1.2), rng.normal(0, 0.04)
    cos, sin = np.cos(angle), np.sin(angle)
    scales = np.diag([scale * stretch * rng.choice([-1, 1]), scale * use.squeezed / stretch])
    linear = np.array([[cos, -sin], [sin, cos]]) @ scales
    half = np.array([WIDTH, HEIGHT]) / 2
    reach = half / np.abs(np.diag(scales))
    if aim is None:
        centre = size * [rng.uniform(0, 1), rng.uniform(0, 1) ** 0.5]  # most road is low down
    else:
        centre = aim + reach * rng.uniform(-0.9, 0.9, 2)
    slack = np.abs(size / 2 - reach)
    centre = np.clip(centre, size / 2 - slack, size / 2 + slack)
    return np.column_stack([linear, half - linear @ centre])


def _warp(picture: Picture, matrix: Picture) -> Picture:
    return np.asarray(cv2.warpAffine(picture, matrix, (WIDTH, HEIGHT)))


def _moved(corners: Corners, matrix: Picture) -> Corners:
    """Boxes count from a pixel's corner, and warps from its centre."""
    x1, y1, x2, y2 = corners
    (a, b, c), (d, e, f) = matrix.tolist()
    u, v = (x1 + x2 - 1) / 2, (y1 + y2 - 1) / 2
    x, y = a * u + b * v + c + 0.5, d * u + e * v + f + 0.5
    half_x, half_y = abs(a) * (x2 - x1) / 2, abs(e) * (y2 - y1) / 2
    return (x - half_x, y - half_y, x + half_x, y + half_y)
