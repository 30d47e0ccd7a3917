"""A video file, decoded by OpenCV."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2

from ...errors import InputError, require_file
from ...pool import cores
from ...types import Array

_SEEK_BACK_S = 0.125  # OpenCV seeks by the mean frame rate, so it can land late.
_LEAST_SEEK_S = 2.0
_MOST_BAD_PACKETS = 300
_ANY_HARDWARE = (cv2.CAP_PROP_HW_ACCELERATION, cv2.VIDEO_ACCELERATION_ANY)  # or else the CPU
# A thread may wait for its reference frame, or for Python. Spare ones keep the cores busy.
_THREADS = min(cores() + 2, 8)
_OPTIONS = (*_ANY_HARDWARE, cv2.CAP_PROP_N_THREADS, _THREADS)
_MISTAKEN = {
    ".png": "Photos are mapped from JPEGs. For other pictures, use 'roadcap detect'.",
    **dict.fromkeys((".gpx", ".nmea", ".gps"), "Put --gps before it."),
    ".csv": "Put --gps or --boxes before it.",
    ".yaml": "Put --camera or --config before it.",
}
_NOT_VIDEO_CODECS = (b"ansi",)  # FFmpeg draws any text file as a terminal


@dataclass(frozen=True)
class Clip:
    path: Path
    width: int
    height: int
    fps: float
    duration_s: float  # as the file states it; infinite if it doesn't
    rate: float = 1.0  # real seconds to each of its own. Its duration is in real ones

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def sped_up(self, rate: float) -> "Clip":
        return replace(self, duration_s=self.duration_s * rate, rate=rate)

    @classmethod
    def probe(cls, path: Path) -> "Clip":
        require_file(path, "video")
        if remedy := _MISTAKEN.get(path.suffix.lower()):
            raise InputError(path, "this isn't a video", remedy)
        with Decoder(path) as decoder:
            if next(decoder.times(), None) is None or decoder.codec in _NOT_VIDEO_CODECS:
                cause = "no frame of this video can be decoded: it is damaged, cut off or no video"
                remedy = "Copy it from the camera again, or convert it to MP4."
                raise InputError(path, cause, remedy)
            height, width = decoder.picture().shape[:2]
            duration_s = decoder.frames / decoder.fps if decoder.frames > 0 else math.inf
            return cls(path, width, height, decoder.fps, duration_s)


class Decoder:
    """Steps through a video. Only the frames that `picture` is asked for are converted to BGR."""

    def __init__(self, path: Path, rate: float = 1.0) -> None:
        silence_opencv()
        self._rate = rate
        self._capture = cv2.VideoCapture(opencv_name(path), cv2.CAP_FFMPEG, _OPTIONS)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self.fps = fps if 0 < fps < 1000 else 30.0
        self.frames = self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.codec = (int(self._capture.get(cv2.CAP_PROP_FOURCC)) % 2**32).to_bytes(4, "little")

    def times(self, from_s: float = 0.0, to_s: float = math.inf) -> Iterator[float]:
        """Each frame's own timestamp, to the millisecond and always rising."""
        self._seek(from_s / self._rate)
        last_s = -math.inf
        while self._grab():
            time_s = round(self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 * self._rate, 3)
            last_s = (
                time_s if time_s > last_s else round(last_s + max(self._rate / self.fps, 0.001), 3)
            )
            if last_s > to_s:
                return
            if last_s >= from_s:
                yield last_s

    def picture(self, into: Array | None = None) -> Array:
        return self._capture.retrieve(into)[1]

    def _grab(self) -> bool:
        """A damaged packet fails just as the end does, so only a run of failures is the end."""
        return any(self._capture.grab() for _ in range(_MOST_BAD_PACKETS))

    def _seek(self, time_s: float) -> None:
        back_s = _SEEK_BACK_S
        while time_s > _LEAST_SEEK_S:
            target_s = max(time_s - back_s, 0)
            self._capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * target_s)
            if not target_s or self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 < time_s:
                return
            back_s *= 4

    def __enter__(self) -> "Decoder":
        return self

    def __exit__(self, *_: object) -> None:
        self._capture.release()


def opencv_name(path: Path) -> str:
    """Absolute, so that FFmpeg can't take it for a URL; and UTF-8, or OpenCV crashes."""
    name = str(path.resolve())
    try:
        name.encode()
    except UnicodeEncodeError as error:
        raise InputError(path, "the path isn't valid UTF-8", "Rename it or its folder.") from error
    return name


def silence_opencv() -> None:
    """It and FFmpeg print their own complaints about damaged files, over ours."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        logging = getattr(cv2.utils, "logging", cv2)  # it moved in OpenCV 4.13
        logging.setLogLevel(0)
