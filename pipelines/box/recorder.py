"""Decides when to record, and where trips and passes begin and end."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from loguru import logger

from ..errors import InputError
from ..monitor import Stopwatch
from ..pipeline import Pipeline
from ..sources.frames import Frame
from ..store.survey import StoreError
from ..types import Code, Fix, Observation
from .bundle import ConfigBundle
from .gps_feed import Timed
from .trip import Trip, WorkItem

_MOVING_MPS = 1.0
_STANDING_S = 60.0
_SILENT_S = 30.0
_RETRY_S = 30.0
_LEAD_S = 10.0
_LONG_S = 600.0  # After a power cut a pass is mapped again from its start, so none may be long.
_LONGEST_S = 900.0  # A long pass waits until no sign is in sight, but not beyond this.
_QUIET_S = 1.5
_SEEN_SCORE = 0.3


class State(Code):
    RECORDING = "recording"
    NO_FIX = "waiting for a fix"
    PRIVATE = "in a private zone"
    PARKED = "parked"
    STUCK = "can't record"
    NO_PICTURE = "waiting for the camera"


class Recorder:
    """Every time that it is given is on the steady clock."""

    def __init__(
        self, bundle: ConfigBundle, watch: Stopwatch, on_trip: Callable[[WorkItem], None]
    ) -> None:
        self._bundle, self._watch, self._on_trip = bundle, watch, on_trip
        self.problem: str | None = None
        self.is_full = False
        self._trip: Trip | None = None
        self._pipeline: Pipeline | None = None  # It is there while a pass is being logged.
        self._sighted_s = 0.0  # on the pass's clock
        self._latest: Timed | None = None
        self._lead: deque[Fix] = deque()
        self._moved_s = self._framed_s = self._failed_s = -math.inf

    @property
    def trip(self) -> str | None:
        return self._trip.item.path.stem if self._trip else None

    def state(self, now_s: float) -> State:
        if self.is_full or now_s - self._failed_s < _RETRY_S:
            return State.STUCK
        if not (latest := self._latest):
            return State.NO_FIX
        if (age_s := now_s - latest.taken_s) > self._bundle.settings.gps.longest_gap_s:
            return State.NO_FIX
        if self._bundle.zones.in_sight(latest.fix, latest.speed_mps, age_s):
            return State.PRIVATE
        if now_s - self._moved_s > min(_STANDING_S, self._bundle.box.storage.parked_s):
            return State.PARKED
        return (
            State.RECORDING
            if now_s - self._framed_s < self._bundle.box.video.stall_s
            else State.NO_PICTURE
        )

    def wants_frame(self, now_s: float) -> bool:
        """Notes that a frame has just come, and says whether to record it."""
        self._framed_s = now_s
        return self.state(now_s) is State.RECORDING

    def add_fix(self, timed: Timed) -> None:
        is_private = self._bundle.zones.in_sight(timed.fix)
        if is_private or (self._latest and self._latest.lock != timed.lock):
            why = "a private zone" if is_private else "a jump of GPS time"
            self.start_afresh(self._bundle, why)
        self._latest = timed
        if timed.speed_mps > _MOVING_MPS:
            self._moved_s = timed.taken_s
        if is_private:
            return
        self._lead.append(timed.fix)
        while self._lead[0].time_s < timed.fix.time_s - _LEAD_S:
            self._lead.popleft()
        if self._pipeline:
            self._pipeline.log.add(timed.fix)

    def add(self, frame: Frame) -> Observation | None:
        """Returns None if it isn't needed, or can't be recorded."""
        assert self._latest
        utc_s = self._latest.utc_s(frame.time_s)
        if reason := self._reason_to_cut(frame.size):
            self._end_pass(reason)
        with self._writing():
            self._pipeline = self._pipeline or self._begin_pass(frame.size, utc_s)
        if not (pipeline := self._pipeline):
            return None
        log = pipeline.log
        time_s = round(max(utc_s - (log.mapped.start_s or 0), log.until_s + 0.001), 3)
        seen = pipeline.add(frame._replace(time_s=time_s), self._bundle.perceiver)
        if seen and any(box.score >= _SEEN_SCORE for box in seen.boxes):
            self._sighted_s = time_s
        with self._writing():
            self._bundle.samples.add_frame(frame.picture, frame.time_s)
        return seen

    def add_health(self, readings: Mapping[str, Any]) -> None:
        if self._pipeline:
            self._pipeline.log.add_health(readings)

    def tick(self, now_s: float) -> None:
        """A short outage of either source leaves the pass open, so that no sign is cut in two."""
        state = self.state(now_s)
        heard_s = min(self._framed_s, self._latest.taken_s if self._latest else 0)
        if state in (State.PRIVATE, State.PARKED, State.STUCK) or now_s - heard_s > _SILENT_S:
            self._end_pass(state)
        is_parked = now_s - self._moved_s > self._bundle.box.storage.parked_s
        if not self._pipeline and (self.is_full or is_parked):
            self.close()
        if self._pipeline and self._pipeline.log.is_due:
            with self._writing():
                self._pipeline.log.commit()

    def start_afresh(self, bundle: ConfigBundle, reason: str) -> None:
        """The next frame begins a pass that owes nothing to earlier fixes."""
        self._end_pass(reason)
        self._bundle, self._latest = bundle, None
        self._lead.clear()

    def use(self, bundle: ConfigBundle) -> None:
        if bundle.maps_like(self._bundle):
            self._bundle = bundle
        else:
            self.start_afresh(bundle, "new settings")

    def close(self) -> None:
        self._end_pass("the end of the trip")
        if trip := self._trip:
            self._trip = None
            trip.close()

    def _reason_to_cut(self, size: tuple[int, int]) -> str | None:
        if not self._pipeline:
            return None
        lens, until_s = self._pipeline.camera.lens, self._pipeline.log.until_s
        if size != (lens.width, lens.height):
            return "another picture size"
        is_quiet = until_s - self._sighted_s > _QUIET_S
        return "its length" if until_s > (_LONG_S if is_quiet else _LONGEST_S) else None

    def _begin_pass(self, size: tuple[int, int], utc_s: float) -> Pipeline:
        path = self._trip.item.path if self._trip else self._bundle.folder.new_trip(utc_s)
        new, inputs = self._bundle.new_pass(size, round(utc_s, 3), path.stem)
        assert new.setup
        if not self._trip:
            self._trip = Trip(path)
            self._on_trip(self._trip.item)
        log = self._trip.begin_pass(new, inputs, self._bundle.perceiver.stages)
        for fix in self._lead:
            log.add(fix)
        logger.info("Recording {}x{} into {}", *size, self.trip)
        self._sighted_s, self.problem = 0.0, None
        return Pipeline(new.setup.camera, log, self._watch)

    def _end_pass(self, reason: str) -> None:
        if self._pipeline and self._trip:
            log, self._pipeline = self._pipeline.log, None
            logger.info("Ended a pass after {:.0f} s: {}", log.until_s, reason)
            with self._writing():
                self._trip.end_pass(log)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A failure closes the trip as it was last committed, and recording rests for a while."""
        try:
            yield
        except (InputError, OSError, StoreError) as error:
            problem = str(error)
            if not isinstance(error, InputError):
                cause, remedy = f"it can't be written ({error})", "Make room, or replace the card."
                problem = str(InputError(self._bundle.folder.root, cause, remedy))
            logger.error("Recording has stopped. {}", problem)
            self.problem, self._failed_s, self._pipeline = problem, self._framed_s, None
            self.close()
