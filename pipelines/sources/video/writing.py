"""Writes MP4 files. They are MPEG-4 Part 2, since OpenCV's wheels have no H.264 encoder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2

from ...types import Array
from .clip import opencv_name, silence_opencv


@contextmanager
def video_writer(
    path: Path, fps: float, size: tuple[int, int]
) -> Iterator[Callable[[Array], object]]:
    silence_opencv()
    rate = round(fps, 2)  # the codec's clock has only 16 bits
    codec = cv2.VideoWriter.fourcc(*"mp4v")
    writer = cv2.VideoWriter(opencv_name(path), cv2.CAP_FFMPEG, codec, rate, size)
    if not writer.isOpened():
        raise OSError(0, "OpenCV can't open an MP4 encoder for it")
    try:
        yield writer.write
    finally:
        writer.release()
