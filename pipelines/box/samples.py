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
        self._crops = _Shelf(folder.crops, settings.uncertain_crops)
        self._frames = _Shelf(folder.frames, settings.frames)
        self._frame_every_s, self._last_frame_s = settings.frame_every_s, -math.inf

    def add_frame(self, picture: Array, steady_s: float) -> None:
        if self._frames.most and steady_s - self._last_frame_s >= self._frame_every_s:
            self._last_frame_s = steady_s
            self._frames.put(cv2.imencode(".jpg", picture)[1].tobytes(), "frame")

    def add_sign(self, best: Box, verdict: Verdict) -> None:
        is_clear = best.corners[3] - best.corners[1] >= _LEAST_PX
        is_unsure = _UNSURE[0] < verdict.truth * verdict.probability < _UNSURE[1]
        if best.crop and is_clear and is_unsure and self._crops.most:
            self._crops.put(best.crop, verdict.guess or verdict.label or best.kind)


class _Shelf:
    """The latest so many."""

    def __init__(self, folder: Path, most: int) -> None:
        self._folder, self.most = folder, most
        self._paths = deque(numbered(folder, ".jpg") if most else ())

    def put(self, jpeg: bytes, name: str) -> None:
        number = next_number([self._paths[-1]] if self._paths else [])
        self._folder.mkdir(parents=True, exist_ok=True)
        plain = re.sub(r"[^A-Za-z0-9-]", "_", name)[:80]
        self._paths.append(self._folder / f"{number:08}-{plain}.jpg")
        self._paths[-1].write_bytes(jpeg)
        while len(self._paths) > self.most:
            self._paths.popleft().unlink(missing_ok=True)
