"""Larger models that label the training pictures."""

import os
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from ...pipelines.types import Corners
from .augment import Picture

YOLOX_SIDE_PX = 416
_YOLOX_FILE, _YOLOX_STRIDES = "teacher/yolox_nano.onnx", (8, 16, 32)


class Teacher:
    """Takes one BGR picture of its own size, from 0 to 255, and gives its first output."""

    def __init__(self, path: Path) -> None:
        os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
        import openvino  # noqa: PLC0415 - reads the variable above when imported

        # Its threads wait on each other by spinning, which crawls on a busy machine.
        self._model = openvino.Core().compile_model(path, "CPU", {"INFERENCE_NUM_THREADS": 1})

    def __call__(self, picture: Picture) -> Picture:
        return np.asarray(self._model(picture.transpose(2, 0, 1)[None].astype(np.float32))[0][0])


class Yolox:
    """Finds COCO's classes."""

    def __init__(self, data: Path) -> None:
        self._teacher = Teacher(data / _YOLOX_FILE)
        grids = ((stride, range(YOLOX_SIDE_PX // stride)) for stride in _YOLOX_STRIDES)
        self._cells = np.array([(x, y, s) for s, side in grids for y in side for x in side])

    def find(
        self, picture: Picture, classes: Sequence[int], least_score: float
    ) -> list[tuple[Corners, float]]:
        """Boxes and their scores, best first, in a picture of any size."""
        scale = YOLOX_SIDE_PX / max(picture.shape)
        method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
        fitted = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=method)
        padding = [(0, YOLOX_SIDE_PX - side) for side in fitted.shape[:2]] + [(0, 0)]
        rows = self._teacher(np.pad(fitted, padding, constant_values=114))
        centres = (rows[:, :2] + self._cells[:, :2]) * self._cells[:, 2:] / scale
        sizes = np.exp(rows[:, 2:4]) * self._cells[:, 2:] / scale
        scores = (rows[:, 4] * rows[:, 5:][:, classes].max(axis=1)).tolist()
        rectangles = np.hstack([centres - sizes / 2, sizes]).tolist()
        corners = np.hstack([centres - sizes / 2, centres + sizes / 2]).tolist()
        kept = cv2.dnn.NMSBoxes(rectangles, scores, least_score, 0.45)
        return [(tuple(corners[at]), scores[at]) for at in kept]
