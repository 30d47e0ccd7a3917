"""Maps the trips' logs on a thread of its own, so that mapping never holds the log up.

Finishing a trip that a power cut ended is the same work as following the present one.
"""

import math
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from loguru import logger

from ..calibration import learnt
from ..calibration.describing import cautions
from ..derive import Deriver
from ..errors import InputError
from ..geometry.calibration import Calibration
from ..monitor import Stopwatch
from ..store.passes import Pass
from ..store.survey import Survey
from .bundle import ConfigBundle
from .quota import Quota
from .trip import WorkItem
from .uplink.outbox import Outbox
from .worker import Worker

_BEHIND_S = 4.0  # It keeps this far from the log's end, so that the fixes up to there have come.
_EVERY_S = 1.0
_MOST_WAIT_S = 30.0
_MOST_TRIES = 2
_LATE_S = 0.15
_BURST_S = 0.04  # It works in bursts, so that the frames get their turn.


class _StoppedError(Exception):
    """The next start carries on."""


class Follower:
    """`bundle` gives the present one, and `rest_s` how long to rest after a burst of work."""

    def __init__(
        self, bundle: Callable[[], ConfigBundle], watch: Stopwatch, rest_s: Callable[[], float]
    ) -> None:
        self._bundle, self._watch, self._rest_s = bundle, watch, rest_s
        self._folder = bundle().folder
        self.outbox = Outbox(self._folder.outbox)
        self.worker = Worker("mapping", self._run, _MOST_WAIT_S)
        self.work = deque[WorkItem]()
        self.quota = Quota(self._folder, self.outbox)
        self.warnings: list[str] = []  # of the latest calibration
        self._rested_at, self._tries = 0.0, 0
        self._folder.sweep()
        self.look_again()

    def look_again(self) -> None:
        """At every trip, as when an uplink has been configured."""
        waiting = {item.path for item in list(self.work)}
        self.work.extend(WorkItem(p) for p in self._folder.all_trips() if p not in waiting)

    def close(self, within_s: float) -> None:
        """Waits a while for the trips to be finished."""
        until = time.monotonic() + within_s
        while self.work and not self.worker.problem and time.monotonic() < until:
            time.sleep(0.05)
        self.worker.stop(5)

    def _run(self, worker: Worker) -> None:
        with suppress(_StoppedError):
            while True:
                self._tidy()
                worker.well()
                if self.work:
                    self._take(self.work[0])
                    self.work.popleft()
                else:
                    self._wait(_EVERY_S / 4)

    def _take(self, item: WorkItem) -> None:
        """One that keeps failing on a healthy disk is left, so that later ones get done."""
        try:
            if not self._is_done(item):
                self._finish(item)
        except _StoppedError:
            raise
        except Exception as error:
            self._tries += self.quota.has_room()
            if self._tries < _MOST_TRIES:
                raise
            logger.error("{} is left until the next start: {}", item.path.name, error)
        self._tries = 0

    def _is_done(self, item: WorkItem) -> bool:
        if math.isfinite(item.closed_fid):
            return False
        if not item.path.exists():
            return True
        with Survey.read(item.path) as survey:
            is_mapped = not survey.passes.unfinished()
        return is_mapped and (not self._bundle().broker or self.outbox.has_all(item.path.stem))

    def _finish(self, item: WorkItem) -> None:
        with Survey.write(item.path) as survey:
            while True:
                is_over = item.closed_fid == math.inf
                if unfinished := survey.passes.unfinished():
                    self._derive(survey, unfinished[0], item)
                elif is_over:
                    break
                else:
                    self._wait(_EVERY_S / 4)
            for mapped in survey.passes.all():
                self._queue(survey, mapped.fid)
        if self._bundle().broker:
            self.outbox.close_trip(item.path.stem)
        logger.info("Finished {}", item.path.stem)

    def _derive(self, survey: Survey, mapped: Pass, item: WorkItem) -> None:
        deriver = Deriver(survey, mapped, self._bundle().log_models, self._watch, self._pause)
        kept, queued_at = deriver.calibration, time.monotonic()
        while mapped.fid > item.closed_fid:
            deriver.follow(survey.passes.get(mapped.fid).until_s - _BEHIND_S)
            if deriver.calibration is not kept:
                self._keep(survey, mapped, kept := deriver.calibration)
            if deriver.has_map and time.monotonic() - queued_at > self._bundle().box.uplink.every_s:
                self._queue(survey, mapped.fid)
                queued_at = time.monotonic()
            self._wait(_EVERY_S)
        deriver.finish("ended")
        self._keep(survey, mapped, deriver.calibration)
        self._queue(survey, mapped.fid)

    def _keep(self, survey: Survey, mapped: Pass, calibration: Calibration) -> None:
        if not calibration.estimated:
            return
        self.warnings = list(cautions(calibration, mapped.source))
        if abs(late_s := -calibration.clock_offset_s) > _LATE_S:
            self.warnings.append(f"The drive shows that box.video.latency_s needs {late_s:+.2f} s.")
        for warning in self.warnings:
            logger.warning("{}", warning)
        with suppress(InputError):  # A disk that is full shows elsewhere.
            name = survey.passes.inputs(mapped.fid).get("camera", "-")
            learnt.keep(self._folder.cameras, name, calibration)

    def _queue(self, survey: Survey, fid: int) -> None:
        if (bundle := self._bundle()).broker:
            mapped = survey.passes.get(fid)
            uplink = bundle.box.uplink
            self.outbox.queue(survey, mapped, bundle.device, uplink.crops, uplink.message_bytes)

    def _tidy(self) -> None:
        work = list(self.work)
        busy = {t.path for t in work if t is work[0] or math.isfinite(t.closed_fid)}
        self.quota.hold(self._bundle().box.storage, busy, self._carry_on)

    def _carry_on(self) -> None:
        if self.worker.stopping.is_set():
            raise _StoppedError
        self.worker.well()

    def _wait(self, seconds: float) -> None:
        self._tidy()
        self.worker.stopping.wait(seconds)
        self._carry_on()
        self._rested_at = time.monotonic()

    def _pause(self) -> None:
        if time.monotonic() - self._rested_at > _BURST_S:
            self._wait(self._rest_s())
