"""A frame of the footage, with an element's box drawn on it."""

import math

import cv2
import numpy as np

from ..errors import InputError
from ..sources.photos import pictures
from ..sources.video.clip import Clip, Decoder
from ..sources.video.reel import turned
from ..store.survey import Survey
from ..types import Array
from . import drawing
from .footage import Moment

_WIDEST_PX = 1600
_TICK_S = 0.002
_MARGIN_PX = 5


def frame_jpeg(survey: Survey, element: str, moment: Moment) -> bytes:
    setup = survey.passes.get(moment.pass_fid).setup
    picture = _picture(moment, bool(setup and setup.settings.footage.upside_down))
    if (scale := _WIDEST_PX / picture.shape[1]) < 1:
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    at_s, fid = moment.offset_s + moment.time_s, moment.pass_fid
    for seen in survey.log.observations(fid, (at_s - _TICK_S, at_s + _TICK_S)):
        assert setup
        scale = picture.shape[1] / setup.camera.lens.width
        for number, key in survey.derived.sighted(fid, seen.time_s).items():
            if key == element:
                margin = _MARGIN_PX * np.array([-1, -1, 1, 1])
                corners = np.multiply(seen.boxes[number].corners, scale) + margin
                x1, y1, x2, y2 = np.round(corners).astype(int).tolist()
                cv2.rectangle(picture, (x1, y1), (x2, y2), drawing.SIGN, 3)
    return cv2.imencode(".jpg", picture)[1].tobytes()


def _picture(moment: Moment, is_upside_down: bool) -> Array:
    if moment.path.suffix.lower() in pictures.SUFFIXES:
        return pictures.read_picture(moment.path)
    rate = moment.duration_s / Clip.probe(moment.path).duration_s  # over 1 for a time-lapse
    with Decoder(moment.path, rate if 0 < rate < math.inf else 1.0) as decoder:
        if next(decoder.times(moment.time_s - _TICK_S), None) is None:
            raise InputError(moment.path, "it has no frame at that time", "Check the file.")
        return turned(decoder.picture()) if is_upside_down else decoder.picture()
