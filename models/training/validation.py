"""roadnet's scores on the recipe's held-out pictures, for its card.

Each score is a list, with one figure for each of the conditions.
"""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ...pipelines.monitor import Stopwatch
from ...pipelines.perception.heads.segmentation import CLASSES
from ...pipelines.perception.metrics import average_precision, mask_iou, overlap
from ...pipelines.perception.perceiver import Perceiver
from ...pipelines.types import Box, Corners
from .augment import Picture, read
from .conditions import CONDITIONS, Spoil
from .datasets import Scene
from .surfaces import target_path

ROAD, PAINT = CLASSES.index("road"), CLASSES.index("paint")
_MASKED = {"rtk": "people", "gtsdb": "teacher"}


def road_scores(perceiver: Perceiver, held_out: list[Scene], work: Path) -> dict[str, Any]:
    scores: dict[str, list[float]] = defaultdict(list)
    german = [scene for scene in held_out if scene.source == "gtsdb"]
    for spoil in CONDITIONS.values():
        for what, score in _finding(perceiver, german, spoil):
            scores[what].append(round(float(score), 3))
    counts = {
        "gtsdb_signs": sum(len(scene.signs) for scene in german),
        "gtsdb_lights": sum(len(scene.lights) for scene in german),
    }
    return {"conditions": list(CONDITIONS), **counts, **scores} | mask_scores(
        perceiver, held_out, work
    )


def mask_scores(perceiver: Perceiver, held_out: list[Scene], work: Path) -> dict[str, list[float]]:
    scores: dict[str, list[float]] = defaultdict(list)
    for spoil in CONDITIONS.values():
        for what, score in _masks(perceiver, held_out, work, spoil):
            scores[what].append(round(float(score), 3))
    return dict(scores)


def _finding(
    perceiver: Perceiver, scenes: list[Scene], spoil: Spoil
) -> Iterator[tuple[str, float]]:
    """The truth has GTSDB's own boxes and the model-labelled ones."""
    signs, lights, namer = [], [], perceiver.namer()
    assert namer
    for scene in scenes:
        picture = spoil(read(scene.path))
        boxes = perceiver.look(picture, ["roadnet.detect"], Stopwatch()).boxes
        boxes = namer.of_frame(picture, boxes)
        true = [sign.corners for sign in scene.signs]
        signs.append((_judged(boxes, "sign", true, scene.doubtful), true))
        found = _judged(boxes, "traffic_light", scene.lights, scene.doubtful_lights)
        lights.append((found, scene.lights))
    yield "gtsdb_sign_ap50_with_signnet", average_precision(signs)
    yield "gtsdb_light_ap50_with_signnet", average_precision(lights)


def _judged(boxes: list[Box], kind: str, true: list[Corners], doubtful: list[Corners]) -> list[Box]:
    """Leaves out those on a doubtful place, unless they are true."""

    def is_on(box: Box, places: list[Corners]) -> bool:
        return any(overlap(box.corners, corners) > 0.3 for corners in places)

    return [b for b in boxes if b.kind == kind and (is_on(b, true) or not is_on(b, doubtful))]


def _masks(
    perceiver: Perceiver, scenes: list[Scene], work: Path, spoil: Spoil
) -> Iterator[tuple[str, float]]:
    """Paint is road too."""
    for source, labeller in _MASKED.items():
        pairs = []
        for scene in (scene for scene in scenes if scene.source == source):
            perceiver.look(spoil(read(scene.path)), ["roadnet.segment"], Stopwatch())
            pairs.append((perceiver.mask(), _true_mask(scene, work)))
        yield f"{source}_road_iou_against_{labeller}", mask_iou(pairs, (ROAD, PAINT))
        yield f"{source}_paint_iou_against_{labeller}", mask_iou(pairs, (PAINT,))


def _true_mask(scene: Scene, work: Path) -> Picture:
    shares = cv2.resize(read(target_path(work, scene)), read(scene.path).shape[1::-1])
    likeliest = np.dstack([255 - shares.sum(axis=2, dtype=np.int16), shares]).argmax(axis=2)
    return np.asarray(likeliest, np.uint8)
