"""Vehicles cut out of the training pictures, model-labelled by YOLOX.

The sets have few close ones. Without more, roadnet takes a car's side for road and its wheels
and lamps for signs.
"""

import json
from pathlib import Path

import cv2
import numpy as np

from ...pipelines.perception.crops import cut
from .augment import Picture, read
from .datasets import Scene
from .scoring import overlap
from .teachers import Teacher

TEACHER = "teacher/yolox_nano.onnx"
_FILE = "vehicles.json"
_SIDE_PX, _STRIDES = 416, (8, 16, 32)
_CAR_BUS_TRUCK = [2, 5, 7]  # in COCO
_LEAST_SCORE, _LEAST_WIDTH_PX = 0.5, 70


def prepare(data: Path, work: Path, scenes: list[Scene]) -> None:
    if (work / _FILE).exists():
        return
    teacher = Teacher(data / TEACHER)
    streets = (s for s in scenes if s.source in ("gtsdb", "street-signs", "rtk", "austin"))
    found = {scene.key: _find(teacher, read(scene.path)) for scene in streets}
    part = work / "vehicles.part"
    part.write_text(json.dumps(found))
    part.replace(work / _FILE)


def load_vehicles(work: Path, scenes: list[Scene]) -> list[Picture]:
    """Those with no known sign in front of them or behind."""
    found = json.loads((work / _FILE).read_text())
    return [
        cut(read(scene.path), corners, 0)
        for scene in scenes
        for corners in found.get(scene.key, ())
        if not any(overlap(corners, sign.corners) for sign in scene.signs)
    ]


def _find(teacher: Teacher, picture: Picture) -> list[list[float]]:
    scale = _SIDE_PX / max(picture.shape)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    padding = [(0, _SIDE_PX - side) for side in small.shape[:2]] + [(0, 0)]
    rows = teacher(np.pad(small, padding, constant_values=114))
    cells = np.array(
        [(x, y, s) for s in _STRIDES for y in range(_SIDE_PX // s) for x in range(_SIDE_PX // s)]
    )
    centres = (rows[:, :2] + cells[:, :2]) * cells[:, 2:] / scale
    sizes = np.exp(rows[:, 2:4]) * cells[:, 2:] / scale
    scores = rows[:, 4] * rows[:, 5:][:, _CAR_BUS_TRUCK].max(axis=1)
    kept = cv2.dnn.NMSBoxes(
        np.hstack([centres - sizes / 2, sizes]).tolist(), scores.tolist(), _LEAST_SCORE, 0.45
    )
    corners = np.hstack([centres - sizes / 2, centres + sizes / 2])
    return [corners[at].tolist() for at in kept if sizes[at, 0] >= _LEAST_WIDTH_PX]
