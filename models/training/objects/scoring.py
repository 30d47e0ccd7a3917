"""Scores a card on the held-out pictures, run just as `roadcap detect` runs it."""

from importlib.resources import files
from pathlib import Path

import numpy as np
import yaml

from ....pipelines.monitor import Stopwatch
from ....pipelines.perception.metrics import average_precision, overlap
from ....pipelines.perception.perceiver import Perceiver
from ....pipelines.settings import Settings
from ....pipelines.sources.photos.pictures import read_picture
from ....pipelines.types import Array, Box, Corners
from .dataset import Example, Progress

Frames = list[tuple[list[Box], list[Corners]]]  # Each has what was found, and what is true.
_LEAST_SCORE = 0.05
_LEAST_IOU = 0.5
_THRESHOLDS = np.linspace(0.3, 0.7, 21)  # A few pictures can't justify one outside these.
_USUAL_THRESHOLD = 0.5
_F1_TOLERANCE = 0.02


def detections(
    card: Path, examples: list[Example], kinds: list[str], threads: int, progress: Progress
) -> dict[str, Frames]:
    values = yaml.safe_load((files("roadcap.configs") / "default.yaml").read_text("utf-8"))
    branches = {"detect": {"min_score": _LEAST_SCORE}}
    values["models"] = {"own": {"card": str(card), "threads": threads, "branches": branches}}
    perceiver = Perceiver(Settings.model_validate(values), stills=True)
    frames: dict[str, Frames] = {kind: [] for kind in kinds}
    for done, example in enumerate(examples):
        progress("scoring", done, len(examples))
        picture = read_picture(example.path)
        found = perceiver.look(picture, perceiver.branches, Stopwatch()).boxes
        height, width = picture.shape[:2]
        for kind in kinds:
            shares = (corners for own, corners in example.boxes if own == kind)
            true = [(a * width, b * height, c * width, d * height) for a, b, c, d in shares]
            frames[kind].append(([box for box in found if box.kind == kind], true))
    return frames


def best_threshold(frames: Frames) -> float:
    """Returns the middle of those whose F1 is near the best, which is steadier than the best."""
    scores, hits = _outcomes(frames)
    kept = scores >= _THRESHOLDS[:, None]
    f1 = 2 * (kept & hits).sum(axis=1) / np.maximum(kept.sum(axis=1) + _true_count(frames), 1)
    if not f1.any():
        return _USUAL_THRESHOLD
    good = _THRESHOLDS[f1 >= f1.max() - _F1_TOLERANCE]
    return float(good[len(good) // 2])


def measures(frames: Frames, threshold: float) -> dict[str, float | None]:
    """A measure is None if there is nothing to take it on."""
    scores, hits = _outcomes(frames)
    kept, total = hits[scores >= threshold], _true_count(frames)
    return {
        "ap50": round(average_precision(frames), 3) if total else None,
        "precision": round(float(kept.mean()), 3) if len(kept) else None,
        "recall": round(float(kept.sum() / total), 3) if total else None,
    }


def _true_count(frames: Frames) -> int:
    return sum(len(true) for _, true in frames)


def _outcomes(frames: Frames) -> tuple[Array, Array]:
    """Returns each box's score, and whether it is the best box on a true one."""
    scores, hits = [], []
    for found, true in frames:
        waiting = list(true)
        for box in sorted(found, key=lambda box: -box.score):
            hit = next((c for c in waiting if overlap(c, box.corners) >= _LEAST_IOU), None)
            if hit:
                waiting.remove(hit)
            scores.append(box.score)
            hits.append(hit is not None)
    return np.array(scores, float), np.array(hits, bool)
