"""Holds photos' compass headings against their way of travel, and against the pictures' motion."""

import math
from collections.abc import Sequence
from contextlib import suppress

import cv2
import numpy as np

from ...errors import InputError
from ...types import Array
from .exif import Photo
from .pictures import read_picture

_SUSPECT_DEG = 20.0
_LEAST_SHARE = 0.25
_AHEAD_DEG = 12.0
_LEAST_PHOTOS = 4
_LEAST_PAIRS = 2
_MOST_PAIRS = 8
_SIDE_PX = 1000
_FEATURES = 1500
_DISTINCT = 0.75  # It is Lowe's ratio of the best match's distance to the next one's.
_LEAST_MATCHES = 30
_USUAL_FOCAL = 0.8  # It is a share of the longer side.


def doubt_compass(photos: Sequence[Photo], courses_deg: Sequence[float | None]) -> tuple[bool, str]:
    """Returns whether the compass is shown to be wrong, and a warning unless it is borne out."""
    offsets_deg = {
        at: abs(math.remainder(photo.heading_deg - course_deg, 360))
        for at, (photo, course_deg) in enumerate(zip(photos, courses_deg, strict=True))
        if photo.heading_deg is not None and course_deg is not None
    }
    suspects = [at for at, offset_deg in offsets_deg.items() if offset_deg > _SUSPECT_DEG]
    if len(suspects) < max(_LEAST_PHOTOS, _LEAST_SHARE * len(offsets_deg)):
        return False, ""
    off_deg = np.median([offsets_deg[at] for at in suspects])
    said = f"{photos[0].path.name}: its compass is {off_deg:.0f} degrees off the way of travel"
    pairs = [photos[at : at + 2] for at in suspects if at + 1 < len(photos)]
    aims = (_aim_deg(*pair) for pair in pairs[:: len(pairs) // _MOST_PAIRS + 1])
    if len(aims_deg := [aim for aim in aims if aim is not None]) < _LEAST_PAIRS:
        return False, f"{said}. If the photos look ahead, remove their GPSImgDirection."
    if np.median(np.abs(aims_deg)) > _AHEAD_DEG:
        return False, ""
    return True, f"{said}, but the pictures look ahead. The compass was left aside."


def _aim_deg(first: Photo, second: Photo) -> float | None:
    """Returns how far to the right of the lens's axis the camera moved, by the essential matrix."""
    with suppress(InputError, cv2.error):
        (starts, ours), (ends, theirs) = _features(first), _features(second)
        found = cv2.BFMatcher(cv2.NORM_L2).knnMatch(ours, theirs, 2)
        kept = [two[0] for two in found if two[0].distance < _DISTINCT * two[-1].distance]
        if len(kept) >= _LEAST_MATCHES:
            starts, ends = starts[[m.queryIdx for m in kept]], ends[[m.trainIdx for m in kept]]
            essential, fits = cv2.findEssentialMat(starts, ends, np.eye(3), threshold=2 / _SIDE_PX)
            _, turn, shift, _ = cv2.recoverPose(
                essential[:3], starts, ends, np.eye(3), mask=fits.copy()
            )
            right, _, ahead = (-turn.T @ shift).ravel()
            return math.degrees(math.atan2(right, ahead)) if fits.sum() >= _LEAST_MATCHES else None
    return None


def _features(photo: Photo) -> tuple[Array, Array]:
    """Returns SIFT's points on the plane at z = 1, and their descriptors."""
    picture = read_picture(photo.path)
    scale = _SIDE_PX / max(picture.shape)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    points, descriptors = cv2.SIFT.create(_FEATURES).detectAndCompute(small, None)
    size = small.shape[1], small.shape[0]
    pixels = np.reshape([point.pt for point in points], (-1, 2)) - np.divide(size, 2)
    return pixels / (photo.focal_px(size) or _USUAL_FOCAL * _SIDE_PX), descriptors
