"""The settings of a live camera and receiver. Their meanings are in configs/box.yaml."""

import re
import shlex
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ...settings import Section

_STREAMS = ("rtsp", "rtsps", "http", "https", "tcp", "udp")
Stall = Annotated[float, Field(ge=0.5, le=20)]
Latency = Annotated[float, Field(ge=0, le=10)]
Side = Annotated[int, Field(ge=32, le=8192)]
Text = Annotated[str, Field(pattern=r"^[^\x00]+$")]


def _size(given: Any) -> Any:
    return re.split(r"\s*[xX\u00d7]\s*", given) if isinstance(given, str) else given


def _words(given: Any) -> Any:
    if isinstance(given, list):
        return [str(word) if isinstance(word, int | float) else word for word in given]
    return shlex.split(given) if isinstance(given, str) else given


def _video_source(given: Any) -> Any:
    text = f"/dev/video{given}" if str(given).isdecimal() else str(given)
    if not text.startswith("/") and urlsplit(text).scheme not in _STREAMS:
        raise ValueError("Give a device such as /dev/video0, or a URL such as rtsp://host/path")
    return text


def _gps_source(text: str) -> str:
    parts = urlsplit(text := "gpsd://127.0.0.1" if text == "gpsd" else text)
    if not text.startswith("/") and not (parts.scheme == "gpsd" and parts.hostname):
        raise ValueError("Give gpsd://127.0.0.1:2947, or a serial port such as /dev/ttyACM0")
    _ = parts.port  # raises for one that is no number
    return text


class VideoSettings(Section):
    source: Annotated[Text, BeforeValidator(_video_source)] | None
    command: Annotated[list[Text], BeforeValidator(_words), Field(min_length=1)] | None
    format: Literal["mjpeg", "yuv420", "yuv420-limited", "bgr"]
    size: Annotated[tuple[Side, Side], BeforeValidator(_size)] | None
    fps: Annotated[float, Field(ge=1, le=240)] | None
    latency_s: Latency
    stall_s: Stall
    camera: Text | None

    @model_validator(mode="after")
    def _agrees(self) -> "VideoSettings":
        if self.source and self.command:
            raise ValueError("Give a source or a command, not both")
        if self.command and self.format != "mjpeg" and not self.size:
            raise ValueError(f"Frames in {self.format} need a size, as [1280, 720]")
        if self.format.startswith("yuv420") and any(side % 2 for side in self.size or ()):
            raise ValueError("Frames in yuv420 have an even width and height")
        return self

    @property
    def name(self) -> str:
        """Without a password, wherever in an address it may be."""
        if self.command:
            return self.command[0]
        scheme, is_stream, rest = (self.source or "").partition("://")
        return f"{scheme}://{re.split('[/?]', rest.rpartition('@')[2])[0]}" if is_stream else scheme


class ReceiverSettings(Section):
    source: Annotated[Text, AfterValidator(_gps_source)] | None
    baud: Annotated[int, Field(ge=300, le=4_000_000)]
    latency_s: Latency
    stall_s: Stall
