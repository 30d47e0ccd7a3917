"""Keeps a small picture of the ground in a frame, with its classes, for the mosaic."""

import math
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache

import cv2
import numpy as np

from ..geometry.camera import Camera
from ..geometry.rectifying import Rectification
from ..geometry.webp import as_webp
from ..mapping.surface.views import classes_of_points, horizon_of, outside, rectification_for
from ..types import Array, GroundView, Observation, Rows, Surface
from .fixtures import Fixtures
from .heads import Segmentation
from .masking import covered

_REMEMBERED_FRAMES = 30
_HORIZON_PERCENTILE = 25  # Traffic ahead makes the road seem to end lower, never higher.
_ROW_STEP = 0.01  # It is a share of the frame's height. The view changes only in such steps.
_USUAL_BYTES = 3400
_QUALITIES = (20, 80)
_QUALITY_GAIN = 25  # The next view's quality falls by this for each e-fold that one is too large.
_SLOW_STEP_S = 0.8
_STILL = 0.0005  # This and the next are the median flow, as shares of the frame's width.
_MOVING = 0.003


class GroundViews:
    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._horizons: deque[float] = deque(maxlen=_REMEMBERED_FRAMES)
        self._fixtures = Fixtures(camera.lens.height)
        self._encoder = ThreadPoolExecutor(1, "encode")
        self._last_s, self._quality = -math.inf, 60.0
        self.rows: Rows | None = None  # from the horizon to the last view's nearest open ground

    def view(
        self, picture: Array, seen: Observation, surfaces: Sequence[Segmentation]
    ) -> Future[GroundView] | None:
        """It is encoded on another thread. Returns None if no road shows, or the vehicle stands."""
        camera, size = self._camera, (self._camera.lens.width, self._camera.lens.height)
        # The sampler goes by the GPS. The vehicle stands only if the picture says so too.
        is_slow, self._last_s = seen.time_s - self._last_s > _SLOW_STEP_S, seen.time_s
        moved = _motion_px(seen.flow) / camera.lens.width
        if is_slow and moved < _STILL:
            return None
        if (horizon_y := horizon_of(seen, camera)) is not None:
            self._horizons.append(horizon_y)
        if not (rectification := self._rectification()):
            return None
        pixels, is_masked, fine = _sampling(rectification, camera)
        if surfaces:
            classes = np.max([surface.classes_at(pixels) for surface in surfaces], axis=0)
        else:
            classes = classes_of_points(seen, rectification, size)
        if not ((classes == Surface.ROAD) | (classes == Surface.PAINT)).any():
            self.rows = None
            return None
        wide = cv2.remap(picture, fine, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        # Each pixel is a mean of two, against aliasing.
        view = cv2.resize(wide, rectification[-2:])
        if not is_slow or moved > _MOVING:
            self._fixtures.add(view, rectification, pixels)
        is_covered = self._fixtures.cover(rectification, pixels) | is_masked
        classes[is_covered] = Surface.OBSTACLE
        open_rows = pixels[~is_covered.all(axis=1), 0, 1]
        self.rows = rectification.horizon_y, float(open_rows.max(initial=rectification.horizon_y))
        return self._encoder.submit(self._encoded, rectification, view, classes)

    def _encoded(self, rectification: Rectification, view: Array, classes: Array) -> GroundView:
        png = cv2.imencode(".png", classes, [cv2.IMWRITE_PNG_COMPRESSION, 6])[1].tobytes()
        webp = as_webp(_blanked(view, classes), round(self._quality))
        quality = self._quality - _QUALITY_GAIN * math.log(len(webp) / _USUAL_BYTES)
        self._quality = float(np.clip(quality, *_QUALITIES))
        return GroundView(tuple(rectification), webp, png)

    def _rectification(self) -> Rectification | None:
        if not self._horizons:
            return None
        height = self._camera.lens.height
        horizon_y = float(np.percentile(self._horizons, _HORIZON_PERCENTILE))
        step_px = _ROW_STEP * height
        return rectification_for(self._camera, round(horizon_y / step_px) * step_px, height)


def _motion_px(flow: Array) -> float:
    """Returns NaN if nothing could be followed."""
    steps_px = np.linalg.norm(flow[:, 2:] - flow[:, :2], axis=1)
    return float(np.median(steps_px)) if len(flow) else math.nan


@lru_cache(maxsize=2)
def _sampling(rectification: Rectification, camera: Camera) -> tuple[Array, Array, Array]:
    """Returns the classes' pixels in the frame, which of them are unusable, and the picture's."""
    width, height = rectification.width, rectification.height
    pixels = rectification.frame_pixels(width // 2, height // 2)
    is_masked = outside(pixels, (camera.lens.width, camera.lens.height)) | covered(pixels, camera)
    return pixels, is_masked, rectification.frame_pixels(2 * width, height) - 0.5


def _blanked(view: Array, classes: Array) -> Array:
    """Paints out what hides the ground, which saves room and keeps most people out of the log."""
    hidden = cv2.compare(classes, np.array(float(Surface.OBSTACLE)), cv2.CMP_EQ)
    if not cv2.countNonZero(hidden):
        return view
    mean = cv2.mean(cv2.resize(view, hidden.shape[::-1]), cv2.bitwise_not(hidden))
    plain = cv2.rectangle(np.empty_like(view), (0, 0), view.shape[1::-1], mean, cv2.FILLED)
    hidden = cv2.resize(hidden, view.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    return np.asarray(cv2.copyTo(plain, cv2.erode(hidden, np.ones((5, 5), np.uint8)), view))
