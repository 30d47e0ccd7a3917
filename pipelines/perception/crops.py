"""Cutting a box out of a frame."""

import cv2
import numpy as np

from ..types import Array, Box, Corners

_KEPT_MARGIN = 0.2
_KEPT_SIDE_PX = 640
_SHOWN_AREA_PX = 128 * 128  # An element's own picture is no larger.
_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 85, cv2.IMWRITE_JPEG_OPTIMIZE, 1)
NAMER_MARGIN = 0.12  # of the box's size, on each side


def cut(picture: Array, corners: Corners, margin: float) -> Array:
    """A view of the box and a margin on each side, as far as the picture goes, and never empty."""
    x1, y1, x2, y2 = corners
    pad_x, pad_y = (x2 - x1) * margin, (y2 - y1) * margin
    left = min(max(round(x1 - pad_x), 0), picture.shape[1] - 1)
    top = min(max(round(y1 - pad_y), 0), picture.shape[0] - 1)
    return picture[top : max(round(y2 + pad_y), top + 1), left : max(round(x2 + pad_x), left + 1)]


def resized(crop: Array, size: tuple[int, int], into: Array | None = None) -> Array:
    shrinks = crop.shape[1] > 1.5 * size[0] and crop.shape[0] > 1.5 * size[1]
    method = cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
    return cv2.resize(crop, size, dst=into, interpolation=method)


def stretch(crop: Array) -> Array:
    """Spreads the levels over 0 to 255, in place."""
    return cv2.normalize(crop, crop, 0, 255, cv2.NORM_MINMAX)


def as_jpeg(picture: Array, corners: Corners) -> bytes:
    """Returns the crop that the log keeps of a box."""
    crop = cut(picture, corners, _KEPT_MARGIN)
    return _encoded(crop, _KEPT_SIDE_PX / max(crop.shape))


def decoded(box: Box) -> tuple[Array, Corners]:
    """Returns a logged box's crop, and where the box lies in it. A damaged one is blank."""
    crop = cv2.imdecode(np.frombuffer(box.crop or b"0", np.uint8), cv2.IMREAD_COLOR)
    crop = np.zeros((8, 8, 3), np.uint8) if crop is None else crop
    near, far = np.reshape(box.corners, (2, 2))
    size = np.maximum(far - near, 1)
    before = np.clip(near, 0, _KEPT_MARGIN * size)
    # The frame's edge may have cut off the margin after it, which makes one side seem shorter.
    scale = np.max(crop.shape[1::-1] / (before + (1 + _KEPT_MARGIN) * size))
    x1, y1, x2, y2 = (scale * np.r_[before, before + size]).tolist()
    return crop, (x1, y1, x2, y2)


def thumbnail(jpeg: bytes) -> bytes:
    """Returns a logged crop as its element shows it."""
    crop = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    if crop is None or (area_px := len(crop) * crop.shape[1]) <= _SHOWN_AREA_PX:
        return jpeg
    return _encoded(crop, (_SHOWN_AREA_PX / area_px) ** 0.5)


def _encoded(crop: Array, most_scale: float) -> bytes:
    if most_scale < 1:
        height, width = (max(int(side * most_scale), 1) for side in crop.shape[:2])
        crop = resized(crop, (width, height))
    return cv2.imencode(".jpg", crop, _JPEG)[1].tobytes()


def as_classifier_sees(jpeg: bytes) -> bytes | None:
    """A kept picture with the narrower margin of a training picture, as a PNG."""
    if (crop := cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)) is None:
        return None
    (height, width), rim = crop.shape[:2], _KEPT_MARGIN / (1 + 2 * _KEPT_MARGIN)
    sign = (rim * width, rim * height, (1 - rim) * width, (1 - rim) * height)
    return cv2.imencode(".png", cut(crop, sign, NAMER_MARGIN))[1].tobytes()
