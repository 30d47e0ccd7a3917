"""All that one config makes, built and checked before any of it is used."""

import hashlib
import re
import socket
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..calibration.learnt import LearntCamera
from ..derive import LogModels
from ..errors import InputError
from ..perception.perceiver import Perceiver
from ..settings import Settings
from ..store.passes import Origin, Pass, Setup
from .folder import Folder
from .samples import Samples
from .settings import BoxSettings
from .uplink.broker import Broker
from .zones import Zones

USUAL_SIZE = (1280, 720)


class ConfigBundle:
    """`size` is the camera's, where that is known."""

    def __init__(
        self, settings: Settings, box: BoxSettings, size: tuple[int, int] | None = None
    ) -> None:
        require_camera(box)
        require_receiver(box)
        self.settings, self.box, self.device = settings, box, device_name(box)
        self.folder, self.zones = Folder(Path(box.folder)), Zones(box.zones)
        self.lenses = LearntCamera(box.video, self.folder.cameras)
        self.samples = Samples(self.folder, box.storage)
        self.broker = Broker(box.uplink) if box.uplink.broker else None
        self.perceiver = Perceiver(settings)
        self.perceiver.can_wait = False
        self.perceiver.require_frame_model()
        self.perceiver.prepare(size or box.video.size or USUAL_SIZE)
        if size or box.video.size:
            self.perceiver.open_bands()
        # The mapping thread alone uses these.
        self.log_models = LogModels(self.perceiver.markings(), namer := self.perceiver.namer())
        if namer:
            namer.on_verdict = self.samples.add_sign
        if size:
            self.lenses.camera(size)

    def new_pass(
        self, size: tuple[int, int], start_s: float, trip: str
    ) -> tuple[Pass, dict[str, Any]]:
        """Returns it with the inputs of its run."""
        camera, name = self.lenses.camera(size)
        inputs = {"source": self.box.video.name, "gps": self.box.gps.source, "camera": name}
        new = Pass(
            origin=Origin.LIVE,
            kinds=self.perceiver.kinds(),
            fingerprint=uuid.uuid4().hex,
            source=trip,
            start_s=start_s,
            gps=str(Origin.LIVE),
            setup=Setup(camera, self.settings, self.perceiver.hashes),
        )
        return new, inputs | {"device": self.device, "clock": "GPS time"}

    def maps_like(self, other: "ConfigBundle") -> bool:
        """A pass can carry on from one to the other if so."""
        ours, theirs = (
            (
                bundle.settings,
                bundle.box.video,
                bundle.box.gps,
                bundle.box.zones,
                bundle.lenses.key,
                bundle.perceiver.hashes,
            )
            for bundle in (self, other)
        )
        return ours == theirs


def require_camera(box: BoxSettings) -> None:
    if not (box.video.source or box.video.command):
        remedy = "Set its source, as /dev/video0 or rtsp://host/path, or its command."
        raise InputError("box.video", "no camera is configured", remedy)


def require_receiver(box: BoxSettings) -> None:
    if not box.gps.source:
        remedy = "Set its source, as gpsd://127.0.0.1:2947 or /dev/ttyACM0."
        raise InputError("box.gps", "no receiver is configured", remedy)


def device_name(box: BoxSettings) -> str:
    """Many boxes have one host name, so a box that has been given none adds its machine's id."""
    if box.device:
        return box.device
    machine = b""
    with suppress(OSError):
        machine = Path("/etc/machine-id").read_bytes()
    host = re.sub(r"[^A-Za-z0-9-]", "", socket.gethostname().partition(".")[0]).strip("-")
    return f"{host[:40] or 'box'}-{hashlib.sha256(b'roadcap' + machine).hexdigest()[:6]}"
