"""Frames from a program's stdout, as `rpicam-vid` or `gst-launch-1.0` writes them."""

import os
import select
import signal
import subprocess
import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from functools import partial

import cv2
import numpy as np

from ...errors import InputError, without_passwords
from ...types import Array
from ..frames import RawFrame, RawFrames
from .settings import VideoSettings

_POLL_S, _CHUNK_BYTES, _KEPT_COMPLAINT_BYTES, _MOST_JPEG_BYTES = 0.2, 1 << 20, 4000, 1 << 25
_BYTES_PER_PIXEL = {"yuv420": 1.5, "yuv420-limited": 1.5, "bgr": 3}
_LUMA = np.linspace(16, 235, 256).round().astype(np.uint8)
_CHROMA = ((np.arange(256) - 128) * 224 / 255 + 128).round().astype(np.uint8)
_START, _SCAN, _END = b"\xff\xd8\xff", 0xDA, b"\xff\xd9"


def raw_frames(settings: VideoSettings) -> RawFrames:
    held = bytearray()
    with closing(_output(settings)) as chunks:
        for chunk in chunks:
            held += chunk
            frames = list((_jpegs if settings.format == "mjpeg" else _raw)(held, settings))
            if frames:  # any before the last were held up, and their times are unknown
                yield RawFrame(time.monotonic(), partial(_decoded, frames[-1], settings))
            else:
                yield None


def _output(settings: VideoSettings) -> Generator[bytes, None, None]:
    """In pieces, and an empty one now and then if it is silent. No shell is involved."""
    try:
        child = subprocess.Popen(
            settings.command or (),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        cause = f"it can't be started ({error.strerror})"
        raise InputError(settings.name, cause, "Install it, or give its whole path.") from error
    with child:
        assert child.stdout and child.stderr
        out, err, said = child.stdout.fileno(), child.stderr.fileno(), b""
        pipes = [out, err]
        try:
            while pipes:
                ready = select.select(pipes, [], [], _POLL_S)[0]
                read = {pipe: os.read(pipe, _CHUNK_BYTES) for pipe in ready}
                pipes = [pipe for pipe in pipes if read.get(pipe) != b""]
                said = (said + read.get(err, b""))[-_KEPT_COMPLAINT_BYTES:]
                yield read.get(out, b"")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
    last = "".join(said.decode(errors="replace").strip().splitlines()[-1:])
    cause = f"it ended, saying '{without_passwords(last)[:200]}'" if last else "it ended"
    raise InputError(settings.name, cause, "Run it by hand to see why.")


def _raw(held: bytearray, settings: VideoSettings) -> Iterator[bytearray]:
    width, height = settings.size or (0, 0)
    while len(held) >= (length := int(width * height * _BYTES_PER_PIXEL[settings.format])):
        yield held[:length]
        del held[:length]


def _jpegs(held: bytearray, settings: VideoSettings) -> Iterator[bytearray]:
    while (start := held.find(_START)) >= 0 and (end := _jpeg_end(held, start)):
        if held[end - 2 : end] == _END:
            yield held[start:end]
        del held[:end]
    if len(held) > _MOST_JPEG_BYTES:
        raise InputError(settings.name, "it doesn't write JPEGs", "Set box.video.format.")


def _jpeg_end(held: bytearray, start: int) -> int | None:
    """Or where the next begins, if it is cut short. Headers are stepped over: they may hold one."""
    at = start + 2
    while at + 4 <= len(held) and held[at] == 0xFF and held[at + 1] != _SCAN:
        at += 1 if held[at + 1] == 0xFF else 2 + int.from_bytes(held[at + 2 : at + 4], "big")
    end = held.find(_END, at)
    if (following := held.find(_START, at, end if end >= 0 else len(held))) >= 0:
        return following
    return end + 2 if end >= 0 else None


def _decoded(frame: bytearray, settings: VideoSettings, into: Array | None) -> Array | None:
    values, (width, height) = np.frombuffer(frame, np.uint8), settings.size or (0, 0)
    if settings.format == "mjpeg":
        return cv2.imdecode(values, cv2.IMREAD_COLOR)
    if settings.format == "bgr":
        return values.reshape(height, width, 3)
    planes = values.reshape(-1, width)
    if settings.format == "yuv420":  # OpenCV takes only the limited range.
        planes = np.vstack([cv2.LUT(planes[:height], _LUMA), cv2.LUT(planes[height:], _CHROMA)])
    return cv2.cvtColor(planes, cv2.COLOR_YUV2BGR_I420, dst=into)
