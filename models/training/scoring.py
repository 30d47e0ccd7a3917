"""Scores of the exported models on pictures that they weren't trained on."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...pipelines.perception.heads.segmentation import CLASSES
from ...pipelines.perception.perceiver import Perceiver
from ...pipelines.records import UNKNOWN, Array, Box, Corners
from ...pipelines.timing import Stopwatch
from .vocabulary import GTSRB

ROAD, PAINT = CLASSES.index("road"), CLASSES.index("paint")


def overlap(a: Corners, b: Corners) -> float:
    """Intersection over union."""
    width, height = (max(min(a[at + 2], b[at + 2]) - max(a[at], b[at]), 0) for at in (0, 1))
    areas = sum((x2 - x1) * (y2 - y1) for x1, y1, x2, y2 in (a, b))
    return width * height / (areas - width * height)


def finding(perceiver: Perceiver, frames: Iterable[tuple[Array, Sequence[Corners]]]) -> float:
    """Class-blind AP50 on GTSDB frames. It boxes only its own types, so others aren't judged."""
    outcomes, total = [], 0
    for picture, truth in frames:
        boxes = perceiver.look(picture, ["roadnet.detect"], Stopwatch()).boxes
        waiting, total = list(truth), total + len(truth)
        for box in sorted(boxes, key=lambda box: -box.score):
            if box.label in (UNKNOWN, *GTSRB):
                hits = [corners for corners in waiting if overlap(corners, box.corners) >= 0.5]
                waiting = [corners for corners in waiting if corners not in hits[:1]]
                outcomes.append((box.score, bool(hits)))
    right = np.array([hit for _, hit in sorted(outcomes, key=lambda o: -o[0])], bool)
    precision = right.cumsum() / np.arange(1, len(right) + 1)
    return float(np.maximum.accumulate(precision[::-1])[::-1][right].sum() / total)


def naming(perceiver: Perceiver, crops: Iterable[tuple[Array, Corners, str]]) -> float:
    """The share named right; `unknown` counts as wrong."""
    named = ((perceiver.named(picture, Box(at, "sign", 1.0)), true) for picture, at, true in crops)
    return float(np.mean([box.label == true for box, true in named]))


def surfaces(perceiver: Perceiver, frames: Iterable[tuple[Array, Array]]) -> dict[str, float]:
    """IoU over all pixels, against masks in which 1 is road and 3 is paint. Paint is road too."""
    classes = {"road_iou": (ROAD, PAINT), "paint_iou": (PAINT,)}
    counts = {name: np.zeros(2) for name in classes}
    for picture, truth in frames:
        perceiver.look(picture, ["roadnet.segment"], Stopwatch())
        mask = perceiver.mask()
        for name, values in classes.items():
            found, true = np.isin(mask, values), np.isin(truth, values)
            counts[name] += (found & true).sum(), (found | true).sum()
    return {name: float(both / max(either, 1)) for name, (both, either) in counts.items()}
