"""The live picture for aiming the camera. It is made only while someone looks, and never stored."""

import math
import time

import cv2
import numpy as np

from ..export import drawing
from ..types import Array, Observation

_WIDTH_PX, _WATCHED_S, _EVERY_S, _STALE_S, _SURE = 960, 3.0, 0.2, 3.0, 0.4
_HORIZON = (0.4, 0.6)  # the band of rows in which it is best


class Preview:
    def __init__(self) -> None:
        self._asked_at, self._latest = -math.inf, (-math.inf, b"")

    def jpeg(self) -> bytes | None:
        """For any thread. The first call finds none."""
        self._asked_at, (drawn_at, jpeg) = time.monotonic(), self._latest
        return jpeg if self._asked_at - drawn_at < _STALE_S else None

    @property
    def is_due(self) -> bool:
        now = time.monotonic()
        return now - self._asked_at < _WATCHED_S and now - self._latest[0] > _EVERY_S

    def draw(self, picture: Array, seen: Observation) -> None:
        scale = min(_WIDTH_PX / max(picture.shape), 1)
        shown = cv2.resize(picture, None, fx=scale, fy=scale)
        height, width = shown.shape[:2]
        for row in np.multiply(_HORIZON, height):
            drawing.polyline(shown, np.array([(0, row), (width, row)]), drawing.FAINT, 1)
        drawing.polyline(shown, np.array([(width / 2, 0), (width / 2, height)]), drawing.FAINT, 1)
        drawing.points(shown, seen, np.full(2, scale))
        for box in seen.boxes:
            label = box.label if box.kind == "sign" else box.kind
            corners = np.multiply(box.corners, scale)
            drawing.box(shown, corners, label if box.score > _SURE else None)
        self._latest = time.monotonic(), cv2.imencode(".jpg", shown)[1].tobytes()
