"""Vehicles cut out of the training pictures, model-labelled by YOLOX.

The sets have few close ones. Without more, roadnet takes a car's side for road and its wheels
and lamps for signs.
"""

import json
from pathlib import Path

from ...pipelines.files import replacing
from ...pipelines.perception.crops import cut
from ...pipelines.perception.metrics import overlap
from ...pipelines.types import Corners
from .augment import Picture, read
from .datasets import Scene
from .teachers import Yolox

_FILE = "vehicles.json"
_SEARCHED = ("gtsdb", "street-signs", "rtk", "austin", "seoul")
_CAR_BUS_TRUCK = [2, 5, 7]  # in COCO
_LEAST_SCORE, _LEAST_WIDTH_PX = 0.5, 70


def prepare(data: Path, work: Path, scenes: list[Scene]) -> None:
    if (work / _FILE).exists():
        return
    teacher = Yolox(data)
    streets = (scene for scene in scenes if scene.source in _SEARCHED)
    found = {scene.key: _find(teacher, read(scene.path)) for scene in streets}
    with replacing(work / _FILE) as staged:
        staged.write_text(json.dumps(found))


def load_vehicles(work: Path, scenes: list[Scene]) -> list[Picture]:
    """Those with no known sign in front of them or behind."""
    found = json.loads((work / _FILE).read_text())
    return [
        cut(read(scene.path), corners, 0)
        for scene in scenes
        for corners in found.get(scene.key, ())
        if not any(overlap(corners, sign.corners) for sign in scene.signs)
    ]


def _find(teacher: Yolox, picture: Picture) -> list[Corners]:
    found = teacher.find(picture, _CAR_BUS_TRUCK, _LEAST_SCORE)
    return [corners for corners, _ in found if corners[2] - corners[0] >= _LEAST_WIDTH_PX]
