"""A frame of the footage as a JPEG, perhaps with an element's box drawn on it."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..evidence.films import Film, Films
from ..evidence.takes import takes_of
from ..types import Array, Element
from . import drawing

_WIDEST_PX = 1600
_MARGIN_PX = 5


def frame_jpeg(film: Film, time_s: float, boxes: Sequence[Array] = ()) -> bytes:
    ((_, picture),) = film.pictures([time_s])
    if (scale := min(_WIDEST_PX / picture.shape[1], 1)) < 1:
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    for box in boxes:
        corners = scale * box.min(axis=0) - _MARGIN_PX, scale * box.max(axis=0) + _MARGIN_PX
        near, far = np.round(corners).astype(int).tolist()
        cv2.rectangle(picture, near, far, drawing.SIGN, 3)
    return cv2.imencode(".jpg", picture)[1].tobytes()


def setting_jpeg(films: Films, element: Element) -> bytes | None:
    """Returns its best frame with its box, if it was filmed."""
    if not (takes := takes_of(films, element)):
        return None
    frame = takes[-1].frames[takes[-1].best]
    return frame_jpeg(takes[-1].film, frame.time_s, frame.own)
