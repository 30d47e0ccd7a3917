"""Vehicles and people in the training pictures, model-labelled by YOLOX.

They teach roadnet what hides the road. The sets have few close vehicles, so they are also cut out
and pasted: without that, it takes a car's side for road and its wheels and lamps for signs.
"""

import json
from dataclasses import replace
from pathlib import Path

from ...pipelines.files import replacing
from ...pipelines.perception.crops import cut
from ...pipelines.perception.metrics import overlap
from .augment import Picture, read
from .datasets import Scene
from .surfaces import UNTAUGHT
from .teachers import Yolox

_FILE = "road-users.json"
_ROAD_USERS = [0, 1, 2, 3, 5, 7]  # COCO's person, bicycle, car, motorcycle, bus and truck
_LEAST_SCORE = 0.25
_LEAST_PASTED_SCORE = 0.5
_LEAST_PASTED_WIDTH_PX = 70
_LEAST_PASTED_ASPECT = 0.8  # This leaves out people.


def prepare(data: Path, work: Path, scenes: list[Scene]) -> None:
    if (work / _FILE).exists():
        return
    teacher = Yolox(data)
    found = {
        scene.key: teacher.find(read.__wrapped__(scene.path), _ROAD_USERS, _LEAST_SCORE)
        for scene in scenes
        if scene.source not in UNTAUGHT
    }
    with replacing(work / _FILE) as staged:
        staged.write_text(json.dumps(found))


def with_obstacles(scenes: list[Scene], work: Path) -> list[Scene]:
    found = json.loads((work / _FILE).read_text())
    return [replace(s, obstacles=[box for box, _ in found.get(s.key, ())]) for s in scenes]


def load_vehicles(work: Path, scenes: list[Scene]) -> list[Picture]:
    """Returns the large, sure ones with no known sign in front of them or behind."""
    found = json.loads((work / _FILE).read_text())
    return [
        cut(read(scene.path), (x1, y1, x2, y2), 0)
        for scene in scenes
        for (x1, y1, x2, y2), score in found.get(scene.key, ())
        if score >= _LEAST_PASTED_SCORE
        and x2 - x1 >= max(_LEAST_PASTED_WIDTH_PX, _LEAST_PASTED_ASPECT * (y2 - y1))
        and not any(overlap((x1, y1, x2, y2), sign.corners) for sign in scene.signs)
    ]
