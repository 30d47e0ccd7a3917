"""Larger models that label the training pictures."""

import os
from pathlib import Path

import numpy as np

from .augment import Picture


class Teacher:
    """Takes one BGR picture of its own size, from 0 to 255, and gives its first output."""

    def __init__(self, path: Path) -> None:
        os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"
        import openvino  # noqa: PLC0415 - reads the variable above when imported

        self._model = openvino.Core().compile_model(
            path, "CPU", {"INFERENCE_PRECISION_HINT": "f32"}
        )

    def __call__(self, picture: Picture) -> Picture:
        return np.asarray(self._model(picture.transpose(2, 0, 1)[None].astype(np.float32))[0][0])
