"""The shape of the box's settings. Their values and meanings are in configs/box.yaml."""

from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field

from ..settings import Section
from ..sources.live.settings import ReceiverSettings, Text, VideoSettings
from .uplink.settings import BrokerSettings, Name

PATH_KEYS = (
    ("folder",),
    ("video", "camera"),
    ("status", "token_file"),
    *(("uplink", key) for key in ("password_file", "ca_file", "cert_file", "key_file")),
)
Seconds = Annotated[float, Field(ge=0.5, le=86_400)]
Count = Annotated[int, Field(ge=0, le=1_000_000)]


def address(text: str) -> tuple[str, int]:
    parts = urlsplit(f"//127.0.0.1:{text}" if text.isdecimal() else f"//{text}")
    if not (parts.hostname and parts.port):
        raise ValueError("Give an address and a port, as 127.0.0.1:8077")
    return parts.hostname, parts.port


def _listen(given: Any) -> str:
    address(str(given))
    return str(given)


class StorageSettings(Section):
    quota_mb: Annotated[float, Field(ge=1)]
    keep_free_mb: Annotated[float, Field(ge=1)]
    uncertain_crops: Count
    frames: Count
    frame_every_s: Seconds
    parked_s: Seconds


class Zone(Section):
    lat: Annotated[float, Field(ge=-90, le=90)]
    lon: Annotated[float, Field(ge=-180, le=180)]
    radius_m: Annotated[float, Field(gt=0, le=1_000_000)]


class UplinkSettings(BrokerSettings):
    crops: bool
    every_s: Seconds
    heartbeat_s: Seconds
    message_kb: Annotated[float, Field(ge=2, le=10_000)]
    receipts: bool | None

    @property
    def message_bytes(self) -> int:
        return round(1000 * self.message_kb)


class StatusSettings(Section):
    listen: Annotated[str, BeforeValidator(_listen)] | None
    token_file: Text | None


class BoxSettings(Section):
    device: Name | None
    folder: Text
    video: VideoSettings
    gps: ReceiverSettings
    storage: StorageSettings
    zones: Annotated[list[Zone], BeforeValidator(lambda given: given or [])]
    uplink: UplinkSettings
    status: StatusSettings
