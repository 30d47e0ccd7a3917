"""Tries each part of a box as the service would use it."""

import math
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from ...engine import ModelError, Stage
from ..calibration.camera_file import CameraFile
from ..errors import InputError
from ..monitor import Stopwatch
from ..perception.flow import Flow
from ..perception.perceiver import Perceiver
from ..pipeline import perceive
from ..settings import Settings
from ..sources.frames import Frame
from ..types import Array
from . import machine
from .bundle import USUAL_SIZE, device_name, require_camera, require_receiver
from .folder import Folder
from .gps_feed import GpsFeed
from .settings import BoxSettings
from .uplink.broker import Broker
from .uplink.messages import ELEMENTS, probe
from .video_feed import VideoFeed

Verdict = Literal["ok", "weak", "fails"]
Result = tuple[Verdict, str]
_WATCH_S = 2.0
_TIMED_FRAMES = 5
_LEAST_FPS = 8
_LEAST_WIDTH_PX = 900
_LEAST_CONTRAST = 8
_MOST_HDOP = 5.0
_USABLE_APART_M = 5.0
_TOWN_KMH = 50
_NO_DENIALS = (
    "It has no MQTT 5, so it won't say if it denies a message. If a collector runs, set"
    " box.uplink.receipts to true."
)


@dataclass(frozen=True)
class Finding:
    name: str
    verdict: Verdict
    text: str


def check_box(settings: Settings, box: BoxSettings, wait_s: float) -> list[Finding]:
    own = _Checks(settings, box, wait_s)
    checks = {"camera": own.camera, "GPS": own.gps, "disk": own.disk, "runtimes": own.runtimes}
    checks |= {"speed": own.speed, "uplink": own.uplink}
    with own.folder.alone(create=False):
        return [_finding(name, check) for name, check in checks.items()]


def _finding(name: str, check: Callable[[], Result]) -> Finding:
    try:
        return Finding(name, *check())
    except (InputError, ModelError) as error:
        return Finding(name, "fails", str(error))


class _Checks:
    """Each may use what those before it found."""

    def __init__(self, settings: Settings, box: BoxSettings, wait_s: float) -> None:
        self._settings, self._box, self._wait_s = settings, box, wait_s
        self.folder = Folder(Path(box.folder))
        self._picture: Array = np.zeros((*(box.video.size or USUAL_SIZE)[::-1], 3), np.uint8)
        self._perceiver: Perceiver | None = None

    def camera(self) -> Result:
        require_camera(self._box)
        video = self._box.video
        with closing(VideoFeed(video, lambda _: ("any",), Stopwatch())) as feed:
            feed.worker.start()
            if not (frame := feed.queue.take(self._wait_s)):
                silent = f"{video.name}: no frame came. Check it, or allow more time with --wait."
                return "fails", (feed.worker.failures and feed.worker.problem) or silent
            before = feed.frames
            time.sleep(_WATCH_S)
            fps, frame = (feed.frames - before) / _WATCH_S, feed.queue.take(0) or frame
            self._picture = frame.picture.copy()
        file = CameraFile.read(Path(video.camera) if video.camera else None)
        file.camera(*frame.size)
        text = f"{video.name} gives {frame.size[0]}x{frame.size[1]} at {fps:.0f} frames a second."
        faults = {
            "The picture is blank: uncover the lens.": self._picture.std() < _LEAST_CONTRAST,
            "Set a higher frame rate.": fps < _LEAST_FPS,
            "Small signs need 1280 pixels across.": max(frame.size) < _LEAST_WIDTH_PX,
        }
        return _judged(text, faults)

    def gps(self) -> Result:
        require_receiver(self._box)
        with closing(GpsFeed(self._box.gps)) as feed:
            feed.worker.start()
            until = time.monotonic() + self._wait_s
            while not feed.latest and time.monotonic() < until:
                time.sleep(0.1)
            if not feed.latest:
                silent = f"{feed.settings.source}: no fix came. Allow more time with --wait."
                return "fails", (not feed.worker.is_starting and feed.worker.problem) or silent
        hdop = feed.latest.fix.hdop
        text = f"{feed.settings.source} has a fix" + f", at HDOP {hdop:g}" * math.isfinite(hdop)
        return _judged(f"{text}.", {"Give its antenna more sky.": hdop > _MOST_HDOP})

    def disk(self) -> Result:
        storage, root = self._box.storage, self.folder.root
        there = next(path for path in (root, *root.absolute().parents) if path.exists())
        try:
            tempfile.TemporaryFile(dir=there).close()
        except OSError as error:
            remedy = "Check its owner, and that the card isn't read-only; or set box.folder."
            raise InputError(root, f"it can't be written ({error.strerror})", remedy) from error
        free_mb, used_mb = self.folder.free_mb(), self.folder.used_mb()
        text = (
            f"{root} holds {used_mb:.0f} MB of {storage.quota_mb:.0f}; {free_mb:.0f} MB are free."
        )
        if free_mb <= storage.keep_free_mb or used_mb >= storage.quota_mb:
            return "fails", f"{text} Move trips off the box, or make room."
        is_tight = used_mb + free_mb - storage.keep_free_mb < storage.quota_mb
        return _judged(text, {"The disk will fill before the quota does.": is_tight})

    def runtimes(self) -> Result:
        perceiver = Perceiver(self._settings)
        perceiver.require_frame_model()
        perceiver.prepare((self._picture.shape[1], self._picture.shape[0]))
        perceiver.markings()
        perceiver.namer()
        self._perceiver = perceiver
        places = (f"{name} on {Stage.places(own)}" for name, own in perceiver.stages.items())
        return "ok", f"{', '.join(places)}."

    def speed(self) -> Result:
        if not (perceiver := self._perceiver):
            return "fails", "It can't be timed until the models load."
        frame = Frame(self._picture, 0, tuple(perceiver.branches))
        flow, spent_s = Flow(frame.size), []
        for _ in range(_TIMED_FRAMES):
            began = time.perf_counter()
            perceive(frame, perceiver, flow, Stopwatch())
            spent_s.append(time.perf_counter() - began)
        kmh = 3.6 * _USABLE_APART_M / (each_s := statistics.median(spent_s))
        text = f"A frame takes {1000 * each_s:.0f} ms, which is enough up to {kmh:.0f} km/h."
        faults = {
            "Raise engine.threads, or lower models.roadnet.pixels.": kmh < _TOWN_KMH,
            "The CPU is hot: give it a fan.": (machine.temperature_c() or 0) >= machine.HOT_C,
        }
        return _judged(text, faults)

    def uplink(self) -> Result:
        if not self._box.uplink.broker:
            return "ok", "None is configured, so trips stay on the box."
        broker = Broker(self._box.uplink)
        with broker.link("") as link:
            device = device_name(self._box)
            link.send(f"{broker.topic}/{device}/{ELEMENTS}", probe(device).encoded())
            faults = {_NO_DENIALS: not (link.tells_denials or self._box.uplink.receipts)}
            return _judged(f"{broker.name} lets this box in.", faults)


def _judged(text: str, faults: dict[str, bool]) -> Result:
    advice = [remedy for remedy, applies in faults.items() if applies]
    return "weak" if advice else "ok", " ".join([text, *advice])
