"""Measures of how well found boxes and masks match the truth."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..types import Array, Box, Corners


def overlap(a: Corners, b: Corners) -> float:
    """Intersection over union."""
    width, height = (max(min(a[at + 2], b[at + 2]) - max(a[at], b[at]), 0) for at in (0, 1))
    areas = sum((x2 - x1) * (y2 - y1) for x1, y1, x2, y2 in (a, b))
    return width * height / (areas - width * height)


def average_precision(frames: Iterable[tuple[Sequence[Box], Sequence[Corners]]]) -> float:
    """AP50, from each frame's found boxes and true ones."""
    outcomes, total = [], 0
    for boxes, truth in frames:
        waiting, total = list(truth), total + len(truth)
        for box in sorted(boxes, key=lambda box: -box.score):
            hits = [corners for corners in waiting if overlap(corners, box.corners) >= 0.5]
            waiting = [corners for corners in waiting if corners not in hits[:1]]
            outcomes.append((box.score, bool(hits)))
    right = np.array([hit for _, hit in sorted(outcomes, key=lambda o: -o[0])], bool)
    precision = right.cumsum() / np.arange(1, len(right) + 1)
    return float(np.maximum.accumulate(precision[::-1])[::-1][right].sum() / max(total, 1))


def mask_iou(masks: Iterable[tuple[Array, Array]], classes: Sequence[int]) -> float:
    """Over all pixels of all pairs, with the classes counted as one."""
    both = either = 0
    for pair in masks:
        found, true = (np.isin(mask, classes) for mask in pair)
        both, either = both + (found & true).sum(), either + (found | true).sum()
    return both / max(either, 1)
