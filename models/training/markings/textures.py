"""Real surfaces, cut from the training pictures: bare road, verges, and things that stand."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from loguru import logger
from numpy.random import Generator

from ....pipelines.files import replacing
from ....pipelines.monitor import Stopwatch
from ....pipelines.perception.cards import shipped_folder
from ....pipelines.perception.heads.segmentation import CLASSES
from .. import datasets
from ..augment import Picture
from ..datasets import Scene
from ..product import perceiver_of
from ..teachers import Yolox

_SIDE_PX = 64
_TRIES = 24
_MOST_OF_A_PICTURE = 2
_CAR_BUS_TRUCK = [2, 5, 7]  # These are COCO's numbers.


@dataclass(frozen=True)
class Textures:
    """Each holds square BGR tiles."""

    road: list[Picture]
    verge: list[Picture]
    upright: list[Picture]
    vehicle: list[Picture]


@cache
def load_textures(data: Path, work: Path, held_out: bool) -> Textures:
    """Cuts them on first use. Road and verge are model-labelled by roadnet, vehicles by YOLOX."""
    path = work / f"textures-{'validation' if held_out else 'training'}.npz"
    if not path.exists():
        scenes = [scene for scene in datasets.from_vehicles(data) if scene.held_out == held_out]
        logger.info("Cutting surfaces out of {} pictures", len(scenes))
        textures = _cut(scenes, Yolox(data))
        with replacing(path) as staged, staged.open("wb") as file:
            np.savez(file, **vars(textures))
    with np.load(path) as stored:
        return Textures(**{name: list(tiles) for name, tiles in stored.items()})


def _cut(scenes: list[Scene], teacher: Yolox) -> Textures:
    perceiver, rng = perceiver_of({"roadnet": shipped_folder()}), np.random.default_rng(0)
    road: list[Picture] = []
    verge: list[Picture] = []
    upright, vehicle = [], []
    for scene in scenes:
        whole = np.asarray(cv2.imread(str(scene.path)))
        picture = cv2.resize(whole, (768, 448), interpolation=cv2.INTER_AREA)
        perceiver.look(picture, ["roadnet.segment"], Stopwatch())
        classes = perceiver.mask()
        if not len(rows := np.flatnonzero((classes == CLASSES.index("road")).mean(axis=1) > 0.05)):
            continue
        horizon = min(max(int(rows[0]) - 15, 0), 300)
        road += _from_above(rng, picture, classes == CLASSES.index("road"), horizon)
        if scene.source != "austin":  # Its verges are black.
            verge += _squares(rng, picture[horizon:], classes[horizon:] == CLASSES.index("other"))
            left, top = int(rng.choice([0, 100, 540, 640])), max(horizon - 90, 0)
            upright.append(_tile(picture[top : top + 128, left : left + 128]))
        if scene.source in ("gtsdb", "seoul"):
            for corners, _ in teacher.find(picture, _CAR_BUS_TRUCK, 0.5):
                x1, y1, x2, y2 = (max(int(value), 0) for value in corners)
                vehicle += [_tile(picture[y1:y2, x1:x2])] * (x2 - x1 > 40)
    return Textures(road, verge, upright, vehicle)


def _from_above(rng: Generator, picture: Picture, wanted: Picture, horizon: int) -> list[Picture]:
    """Returns squares of ground that hold nothing but what is wanted.

    The cameras are unknown, so each is taken to be level, with a focal length of 0.8 widths.
    """
    height, width = wanted.shape
    layers = np.dstack([picture, wanted * np.uint8(255)])
    tiles: list[Picture] = []
    for _ in range(_TRIES):
        # Distances are in camera heights.
        near = 0.8 * width / (height - horizon) * rng.uniform(1, 1.4)
        side, left = rng.uniform(1.2, 2.6), rng.uniform(-0.65, 0.65) * near
        aside, ahead = np.array([[0, 1, 1, 0], [1, 1, 0, 0]]) * side + [[left - side / 2], [near]]
        corners = np.column_stack([aside, np.ones(4)]) / ahead[:, None] * 0.8 * width
        square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * 2 * _SIDE_PX
        in_picture = (corners + np.array([width / 2, horizon])).astype(np.float32)
        warp = cv2.getPerspectiveTransform(in_picture, square)
        tile = _tile(cv2.warpPerspective(layers, warp, (2 * _SIDE_PX,) * 2))
        if tile[..., 3].min() > 250 and len(tiles) < _MOST_OF_A_PICTURE:
            tiles.append(tile[..., :3])
    return tiles


def _squares(rng: Generator, picture: Picture, wanted: Picture) -> list[Picture]:
    """Returns the lowest squares that it finds to hold nothing but what is wanted."""
    sides = rng.integers(32, 72, _TRIES)
    tops = np.sort(rng.integers(0, len(wanted) - 72, _TRIES))[::-1]
    lefts = rng.integers(0, wanted.shape[1] - 72, _TRIES)
    parts = (np.s_[y : y + n, x : x + n] for x, y, n in zip(lefts, tops, sides, strict=True))
    return [_tile(picture[part]) for part in parts if wanted[part].all()][:_MOST_OF_A_PICTURE]


def _tile(picture: Picture) -> Picture:
    return np.asarray(cv2.resize(picture, (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_AREA))
