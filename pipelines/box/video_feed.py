"""The newest frame that is worth looking at, from a camera that may come and go."""

import math
import threading
import time
from contextlib import closing
from typing import NamedTuple

from ..errors import InputError
from ..sources.frames import Shot
from ..sources.live import captured, piped
from ..types import Array
from .rate_limiter import RateLimiter
from .settings import VideoSettings
from .worker import Worker

_MOST_WAIT_S, _WARMS_UP_S, _LEAST_STEP_S = 4.0, 10.0, 0.002


class Frame(NamedTuple):
    picture: Array
    taken_s: float  # on the steady clock
    branches: tuple[str, ...]

    @property
    def size(self) -> tuple[int, int]:
        return self.picture.shape[1], self.picture.shape[0]


class VideoFeed:
    """It holds one frame at most, so nothing queues and nothing is stale."""

    def __init__(self, settings: VideoSettings, limiter: RateLimiter) -> None:
        self.settings, self._limiter = settings, limiter
        self.worker = Worker("camera", self._session, _MOST_WAIT_S)
        self.frames, self.overtaken = 0, 0
        self._ready, self._taken_s = threading.Condition(), -math.inf
        self._newest: Frame | None = None
        self._lent: list[Array] = []
        self._spare: list[Array] = []

    def take(self, within_s: float) -> Frame | None:
        """Its picture is good until the next call."""
        with self._ready:
            self._spare, self._lent = self._lent or self._spare, []
            self._ready.wait_for(lambda: self._newest is not None, within_s)
            frame, self._newest = self._newest, None
            self._lent = [frame.picture] if frame else []
        return frame

    def close(self) -> None:
        self.worker.stop(self.settings.stall_s + 1)

    def _session(self, worker: Worker) -> None:
        settings, source = self.settings, piped if self.settings.command else captured
        due_at, is_sound = time.monotonic() + settings.stall_s + _WARMS_UP_S, False
        with closing(source.shots(settings)) as shots:
            for shot in shots:
                if worker.stopping.is_set():
                    return
                if shot:
                    is_sound = self._offer(shot, is_sound)
                if shot and is_sound:
                    worker.well()
                    due_at = time.monotonic() + settings.stall_s
                elif time.monotonic() > due_at:
                    remedy = "Check its cable and its power, and box.video.format."
                    raise InputError(settings.name, "it sends no picture", remedy)

    def _offer(self, shot: Shot, was_sound: bool) -> bool:
        """Whether the last frame that was wanted could be decoded."""
        self.frames += 1
        self._taken_s = max(shot.arrival_s - self.settings.latency_s, self._taken_s + _LEAST_STEP_S)
        if not (branches := self._limiter.due(self._taken_s)):
            return was_sound
        with self._ready:
            into = self._spare.pop() if self._spare else None
        if (picture := shot.picture(into)) is None:
            return False
        with self._ready:
            if older := self._newest:
                self.overtaken, self._spare = self.overtaken + 1, [older.picture]
                branches = tuple(dict.fromkeys(older.branches + branches))
            self._newest = Frame(picture, self._taken_s, branches)
            self._ready.notify()
        return True
