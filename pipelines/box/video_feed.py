"""The newest frame that is worth looking at, from a camera that may come and go."""

import math
import time
from contextlib import closing

from ..errors import InputError
from ..monitor import Stopwatch
from ..pipeline import Due, sample
from ..sources.frames import FrameQueue
from ..sources.live import captured, piped
from ..sources.live.settings import VideoSettings
from .worker import Worker

_MOST_WAIT_S = 4.0
_WARMS_UP_S = 10.0
_LEAST_STEP_S = 0.002


class VideoFeed:
    """Its queue holds one frame at most, so nothing is stale. Times are on the steady clock."""

    def __init__(self, settings: VideoSettings, due: Due, watch: Stopwatch) -> None:
        self.settings, self._due, self._watch = settings, due, watch
        self.worker = Worker("camera", self._session, _MOST_WAIT_S)
        self.queue = FrameQueue(1, drops=True)
        self.frames, self._taken_s = 0, -math.inf

    def close(self) -> None:
        self.worker.stop(self.settings.stall_s + 1)

    def _session(self, worker: Worker) -> None:
        settings, source = self.settings, piped if self.settings.command else captured
        due_at, self.queue.is_sound = time.monotonic() + settings.stall_s + _WARMS_UP_S, False
        with closing(source.raw_frames(settings)) as frames:
            for raw in frames:
                if worker.stopping.is_set():
                    return
                if raw:
                    self.frames += 1
                    taken_s = raw.time_s - settings.latency_s
                    self._taken_s = max(taken_s, self._taken_s + _LEAST_STEP_S)
                    sample(raw._replace(time_s=self._taken_s), self._due, self.queue, self._watch)
                if raw and self.queue.is_sound:
                    worker.well()
                    due_at = time.monotonic() + settings.stall_s
                elif time.monotonic() > due_at:
                    remedy = "Check its cable and its power, and box.video.format."
                    raise InputError(settings.name, "it sends no picture", remedy)
