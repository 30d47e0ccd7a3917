"""The few pictures that the user asked to keep beside the surveys."""

import math
import re
from collections import deque
from pathlib import Path

import cv2

from ..types import Array, Box, Verdict
from .folder import Folder, next_number, numbered
from .settings import StorageSettings

_UNSURE = (0.2, 0.8)
_LEAST_PX = 16


class Samples:
    def __init__(self, folder: Folder, settings: StorageSettings) -> None:
        self._crops = _Shelf(folder.crops, settings.uncertain_crops, 0.0)
        self._frames = _Shelf(folder.frames, settings.frames, settings.frame_every_s)

    def add_frame(self, picture: Array, steady_s: float) -> None:
        if self._frames.wants(steady_s):
            self._frames.put(cv2.imencode(".jpg", picture)[1].tobytes(), "frame", steady_s)

    def add_sign(self, best: Box, verdict: Verdict) -> None:
        is_clear = best.corners[3] - best.corners[1] >= _LEAST_PX
        is_unsure = _UNSURE[0] < verdict.truth * verdict.probability < _UNSURE[1]
        if best.crop and is_clear and is_unsure and self._crops.wants(0.0):
            self._crops.put(best.crop, verdict.guess or verdict.label or best.kind, 0.0)


class _Shelf:
    """The latest so many."""

    def __init__(self, folder: Path, most: int, every_s: float) -> None:
        self._folder, self._most, self._every_s, self._last_s = folder, most, every_s, -math.inf
        self._paths = deque(numbered(folder, ".jpg") if most else ())

    def wants(self, steady_s: float) -> bool:
        return self._most > 0 and steady_s - self._last_s >= self._every_s

    def put(self, jpeg: bytes, name: str, steady_s: float) -> None:
        number, self._last_s = next_number([self._paths[-1]] if self._paths else []), steady_s
        self._folder.mkdir(parents=True, exist_ok=True)
        plain = re.sub(r"[^A-Za-z0-9-]", "_", name)[:80]
        self._paths.append(self._folder / f"{number:08}-{plain}.jpg")
        self._paths[-1].write_bytes(jpeg)
        while len(self._paths) > self._most:
            self._paths.popleft().unlink(missing_ok=True)
