"""Traffic lights that the sets don't box, model-labelled by YOLOX.

Full-resolution tiles give candidates, and a close look at each gives its score and its box.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from loguru import logger

from ...pipelines.files import replacing
from ...pipelines.perception.crops import cut
from ...pipelines.perception.metrics import overlap
from ...pipelines.types import Corners
from .augment import Picture, read
from .datasets import Scene
from .teachers import YOLOX_SIDE_PX, Yolox

_FILE = "lights.json"
_SEARCHED = ("gtsdb", "street-signs", "austin", "seoul")
_TRAFFIC_LIGHT = [9]  # in COCO
_CANDIDATE_SCORE, _DOUBTFUL_SCORE, _LIT_SCORE, _SURE_SCORE = 0.03, 0.2, 0.4, 0.6
_CLOSE_UPS = (3.5, 6.0)  # a view's side, in lengths of the candidate
_TILE_STEP_PX = 330


def prepare(data: Path, work: Path, scenes: list[Scene]) -> None:
    if (work / _FILE).exists():
        return
    searched = [scene for scene in scenes if scene.source in _SEARCHED]
    logger.info("Looking for traffic lights in {} pictures", len(searched))
    teacher = Yolox(data)
    found = {scene.key: _find(teacher, read(scene.path)) for scene in searched}
    with replacing(work / _FILE) as staged:
        staged.write_text(json.dumps(found))


def with_lights(scenes: list[Scene], work: Path) -> list[Scene]:
    found = json.loads((work / _FILE).read_text())
    labelled = []
    for scene in scenes:
        sure = [*scene.lights]
        doubtful: list[Corners] = []
        for corners, score in found.get(scene.key, ()):
            known = sure + [sign.corners for sign in scene.signs]
            if score > _DOUBTFUL_SCORE and all(overlap(corners, box) < 0.1 for box in known):
                (sure if is_sure(scene, corners, score) else doubtful).append(tuple(corners))
        labelled.append(replace(scene, lights=sure, doubtful_lights=doubtful))
    return labelled


def is_sure(scene: Scene, corners: Corners, score: float) -> bool:
    """Backs of lights score less than their fronts, and show no lamp."""
    lit = score > _LIT_SCORE and _has_lamp(cut(read(scene.path), corners, 0))
    if scene.source == "austin":  # at night, the teacher takes any lamp for a light
        return lit and score > _SURE_SCORE
    return lit or score > _SURE_SCORE


def close_look(teacher: Yolox, picture: Picture, corners: Corners) -> tuple[Corners, float]:
    """The teacher's box and score for a candidate, each the mean over enlarged views."""
    x1, y1, x2, y2 = corners
    boxes, scores = [], []
    for reach in _CLOSE_UPS:
        half = max(x2 - x1, y2 - y1, 12) * reach / 2
        left, top = max(int((x1 + x2) / 2 - half), 0), max(int((y1 + y2) / 2 - half), 0)
        view = picture[top : top + int(2 * half), left : left + int(2 * half)]
        for box, score in _lights_in(teacher, view, left, top):
            if overlap(box, corners) > 0.25:
                boxes.append(box)
                scores.append(score)
                break
    if not boxes:
        return corners, 0.0
    return tuple(np.average(boxes, 0, scores).tolist()), sum(scores) / len(_CLOSE_UPS)


def _find(teacher: Yolox, picture: Picture) -> list[tuple[Corners, float]]:
    looked: list[tuple[Corners, float]] = []
    tried: list[Corners] = []
    for top in _tile_starts(picture.shape[0] * 4 // 5):  # lower down is road
        for left in _tile_starts(picture.shape[1]):
            tile = picture[top : top + YOLOX_SIDE_PX, left : left + YOLOX_SIDE_PX]
            for box, _ in _lights_in(teacher, tile, left, top):
                if all(overlap(box, other) < 0.3 for other in tried):
                    tried.append(box)
                    looked.append(close_look(teacher, picture, box))
    return sorted(looked, key=lambda found: -found[1])


def _tile_starts(length_px: int) -> list[int]:
    last = max(length_px - YOLOX_SIDE_PX, 0)
    return [round(start) for start in np.linspace(0, last, -(-last // _TILE_STEP_PX) + 1)]


def _lights_in(
    teacher: Yolox, view: Picture, left: int, top: int
) -> Iterator[tuple[Corners, float]]:
    for (x1, y1, x2, y2), score in teacher.find(view, _TRAFFIC_LIGHT, _CANDIDATE_SCORE):
        yield (x1 + left, y1 + top, x2 + left, y2 + top), score


def _has_lamp(crop: Picture) -> bool:
    """Whether some of it is a strong red, amber or green."""
    hue, saturation, value = cv2.split(cv2.cvtColor(crop, cv2.COLOR_BGR2HSV))
    signal = (hue < 28) | (hue > 165) | ((hue > 55) & (hue < 97))
    return bool((signal & (saturation > 100) & (value > 120)).mean() > 0.015)
