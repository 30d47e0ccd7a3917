"""The exported models' scores on the recipe's held-out pictures, for their cards.

Each score is a list, with one figure for each of the conditions.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ...pipelines.monitor import Stopwatch
from ...pipelines.perception.heads.segmentation import CLASSES
from ...pipelines.perception.metrics import average_precision, mask_iou, overlap
from ...pipelines.perception.perceiver import Perceiver
from ...pipelines.types import UNKNOWN, Box, Corners
from .augment import Picture, read
from .conditions import CONDITIONS, Spoil
from .datasets import Scene
from .surfaces import target_path
from .vocabulary import GTSRB, LABELS

ROAD, PAINT = CLASSES.index("road"), CLASSES.index("paint")
_BANDS = (0, 0.5, 0.7, 0.9, 0.99, 1)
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
    """GTSDB boxes only its own types of sign, so others aren't judged. Nor are doubtful lights."""
    signs, lights = [], []
    for scene in scenes:
        boxes = perceiver.look(spoil(read(scene.path)), ["roadnet.detect"], Stopwatch()).boxes
        judged = [box for box in boxes if box.kind == "sign" and box.label in (UNKNOWN, *GTSRB)]
        signs.append((judged, [sign.corners for sign in scene.signs]))
        found = [box for box in boxes if box.kind == "traffic_light"]
        lights.append(([box for box in found if not _is_doubtful(scene, box)], scene.lights))
    yield "gtsdb_sign_ap50_with_signnet", average_precision(signs)
    yield "gtsdb_light_ap50_with_signnet_against_teacher", average_precision(lights)


def _is_doubtful(scene: Scene, light: Box) -> bool:
    return any(overlap(light.corners, corners) > 0.3 for corners in scene.doubtful_lights)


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


def sign_scores(
    perceiver: Perceiver,
    held_out: list[Scene],
    unseen: list[Scene],
    rendered: list[tuple[Picture, str]],
) -> dict[str, Any]:
    """The share named right; `unknown` counts as wrong.

    `unseen` are real signs of types that were learnt from drawings, and `rendered` whole crops.
    """
    real, foreign = _real_scores(perceiver, held_out), _real_scores(perceiver, unseen)
    tested = real["by_type"] | foreign["by_type"]
    untested = [label for label in LABELS if "--" in label and label not in tested]
    drawn = [
        _named(perceiver, crop).label == label for crop, label in rendered if label in untested
    ]
    return {
        "columns": ["crops", *CONDITIONS],
        **real,
        "real_signs_of_drawn_types": foreign,
        "tested_only_on_rendered_faces": {
            "accuracy": round(float(np.mean(drawn)), 3),
            **_by_category(untested),
        },
    }


def _real_scores(perceiver: Perceiver, held_out: list[Scene]) -> dict[str, Any]:
    by_source, by_type = defaultdict(list), defaultdict(list)
    claims: list[tuple[float, bool]] = []
    for scene in (scene for scene in held_out if any(sign.label for sign in scene.signs)):
        pictures = [spoil(read(scene.path)) for spoil in CONDITIONS.values()]
        for sign in (sign for sign in scene.signs if sign.label):
            corners = None if scene.source == "gtsrb" else sign.corners  # as the benchmark has it
            named = [_named(perceiver, picture, corners) for picture in pictures]
            right = [box.label == sign.label for box in named]
            claims += [(odds, name == sign.label) for box in named for name, odds in box.names[:1]]
            by_source[scene.source].append(right)
            by_type[str(sign.label)].append(right)
    return {
        "by_source": {source: _row(rights) for source, rights in by_source.items()},
        "by_type": {label: _row(by_type[label], digits=2) for label in sorted(by_type)},
        "calibration": {"columns": ["crops", "stated", "right"], **_by_odds(claims)},
    }


def _by_odds(claims: list[tuple[float, bool]]) -> dict[str, list[float]]:
    """For each band of the stated odds: how many, their mean odds, and the share that is right."""
    odds, right = np.array(claims).T
    bands = np.digitize(odds, _BANDS[1:-1])
    return {
        f"{low} to {high}": _row(np.c_[odds, right][bands == at].tolist())
        for at, (low, high) in enumerate(pairwise(_BANDS))
        if (bands == at).any()
    }


def _named(perceiver: Perceiver, picture: Picture, corners: Corners | None = None) -> Box:
    whole = (0, 0, picture.shape[1], picture.shape[0])
    return perceiver.named(picture, Box(corners or whole, "sign", 1.0))


def _row(rights: list[list[bool]], digits: int = 3) -> list[float]:
    return [len(rights), *np.mean(rights, axis=0).round(digits).tolist()]


def _by_category(labels: list[str]) -> dict[str, list[str]]:
    names = defaultdict(list)
    for label in labels:
        category, _, name = label.partition("--")
        names[category].append(name)
    return names
