"""V4L2 cameras and network streams, through OpenCV."""

import os
import time
from pathlib import Path

import cv2

from ...errors import InputError
from ...types import Array
from ..frames import RawFrame, RawFrames
from ..video.clip import silence_opencv
from .clock_sync import ClockSync
from .settings import VideoSettings

# Over UDP a lost packet smears the picture, and the default probing holds seconds of frames back.
_FFMPEG_OPTIONS = "rtsp_transport;tcp|analyzeduration;500000|flags;low_delay"
_SETTLES_S = 0.4
_MOST_UNTIMED = 3


def raw_frames(settings: VideoSettings) -> RawFrames:
    silence_opencv()
    is_device = (settings.source or "").startswith("/")
    capture = _device(settings) if is_device else _stream(settings)

    def picture(into: Array | None) -> Array | None:
        decoded, frame = capture.retrieve(into)
        return frame if decoded else None

    try:
        sync, last_s, untimed = ClockSync(_SETTLES_S), 0.0, 0
        while capture.grab():
            now_s, its_s = time.monotonic(), capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            untimed, last_s = (0 if its_s > last_s else untimed + 1), its_s
            if untimed > _MOST_UNTIMED:
                yield RawFrame(now_s, picture)
            elif not sync.add(its_s, now_s):
                yield None
            elif sync.locks == 1:
                yield RawFrame(its_s + sync.delay_s, picture)
            else:
                remedy = "If that recurs, lower its resolution or its frame rate."
                raise InputError(settings.name, "its frames are seconds old", remedy)
        raise InputError(settings.name, "its frames stopped", "Check its cable and its power.")
    finally:
        capture.release()


def _stream(settings: VideoSettings) -> cv2.VideoCapture:
    os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", _FFMPEG_OPTIONS)
    wait_ms = round(1000 * settings.stall_s)
    options = [
        *(cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, wait_ms),
        *(cv2.CAP_PROP_READ_TIMEOUT_MSEC, wait_ms),
        *(cv2.CAP_PROP_N_THREADS, 1),  # each further one holds a frame back
    ]
    capture = cv2.VideoCapture(settings.source or "", cv2.CAP_FFMPEG, options)
    if not capture.isOpened():
        remedy = "Check that the camera is on, and the address, path and password."
        raise InputError(settings.name, "no stream opens there", remedy)
    return capture


def _device(settings: VideoSettings) -> cv2.VideoCapture:
    path = Path(settings.name)
    if not path.exists():
        remedy = "Plug it in. 'ls /dev/v4l/by-id' lists those that are."
        raise InputError(path, "there is no such camera", remedy)
    if not path.is_char_device():
        raise InputError(path, "this isn't a camera", "Map a recording with 'roadcap run'.")
    if not os.access(path, os.R_OK | os.W_OK):
        raise InputError(path, "this user may not use it", "Add the user to the group 'video'.")
    os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(max(round(settings.stall_s), 1)))
    capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_V4L2)
    if not capture.isOpened():
        remedy = "Stop whatever else uses it. A Pi or Jetson module needs box.video.command."
        raise InputError(path, "it doesn't open as a V4L2 camera", remedy)
    # Over USB 2, only MJPEG gives a full frame rate at 720p and more.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    keys = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS
    for key, value in zip(keys, (*(settings.size or (0, 0)), settings.fps), strict=True):
        if value:
            capture.set(key, value)
    return capture
