"""Decides when to record, and where trips and passes begin and end."""

import math
import sqlite3
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from loguru import logger

from ..errors import InputError
from ..perception.masking import masked
from ..store.log import as_logged
from ..store.passes import Setup
from ..types import Fix, Observation
from .bundle import ConfigBundle
from .folder import Folder
from .gps_feed import Timed
from .trip import Trip, WorkItem
from .video_feed import Frame

STATES = RECORDING, NO_FIX, PRIVATE, PARKED, STUCK, NO_PICTURE = (
    "recording",
    "waiting for a fix",
    "in a private zone",
    "parked",
    "can't record",
    "waiting for the camera",
)
_MOVING_MPS, _STANDING_S, _SILENT_S, _RETRY_S, _LEAD_S = 1.0, 60.0, 30.0, 30.0, 10.0
# After a power cut a pass is mapped again from its start, so none may be long.
_LONG_S, _LONGEST_S, _QUIET_S, _SEEN_SCORE = 600.0, 900.0, 1.5, 0.3


@dataclass
class _Leg:
    """The pass that is being logged."""

    setup: Setup
    sighted_s: float = 0.0


class Recorder:
    """Every time that it is given is on the steady clock."""

    def __init__(
        self, bundle: ConfigBundle, folder: Folder, on_trip: Callable[[WorkItem], None]
    ) -> None:
        self._bundle, self._folder, self._on_trip = bundle, folder, on_trip
        self.problem: str | None = None
        self.is_full = False
        self._trip: Trip | None = None
        self._leg: _Leg | None = None
        self._latest: Timed | None = None
        self._lead: deque[Fix] = deque()
        self._moved_s = self._framed_s = self._failed_s = -math.inf

    @property
    def trip(self) -> str | None:
        return self._trip.item.path.stem if self._trip else None

    def state(self, now_s: float) -> str:
        if self.is_full or now_s - self._failed_s < _RETRY_S:
            return STUCK
        if not (latest := self._latest):
            return NO_FIX
        if (age_s := now_s - latest.taken_s) > self._bundle.settings.gps.longest_gap_s:
            return NO_FIX
        if self._bundle.zones.in_sight(latest.fix, latest.speed_mps, age_s):
            return PRIVATE
        if now_s - self._moved_s > min(_STANDING_S, self._bundle.box.storage.parked_s):
            return PARKED
        return RECORDING if now_s - self._framed_s < self._bundle.box.video.stall_s else NO_PICTURE

    def wants_frame(self, now_s: float) -> bool:
        """Of the one that has just come."""
        self._framed_s = now_s
        return self.state(now_s) == RECORDING

    def add_fix(self, timed: Timed) -> None:
        is_private = self._bundle.zones.in_sight(timed.fix)
        if is_private or (self._latest and self._latest.lock != timed.lock):
            self.start_afresh(
                self._bundle, "a private zone" if is_private else "a jump of GPS time"
            )
        self._latest = timed
        if timed.speed_mps > _MOVING_MPS:
            self._moved_s = timed.taken_s
        if is_private:
            return
        self._lead.append(timed.fix)
        while self._lead[0].time_s < timed.fix.time_s - _LEAD_S:
            self._lead.popleft()
        if self._trip and self._leg:
            self._trip.add(timed.fix)

    def add(self, frame: Frame, look: Callable[[float], Observation]) -> Observation | None:
        """`look` is given the frame's time on the pass's clock. None if it can't be recorded."""
        assert self._latest
        utc_s, size = self._latest.utc_s(frame.taken_s), frame.size
        if reason := self._reason_to_cut(size):
            self._end_pass(reason)
        with self._writing():
            leg, trip = self._begun(size, utc_s)
        if not self._leg:
            return None
        time_s = round(max(utc_s - (leg.setup.start_s or 0), trip.until_s + 0.001, 0), 3)
        trip.add(seen := as_logged(masked(look(time_s), leg.setup.camera)))
        if any(box.score >= _SEEN_SCORE for box in seen.boxes):
            leg.sighted_s = time_s
        with self._writing():
            self._bundle.samples.add(frame.picture, seen, frame.taken_s)
        return seen

    def add_health(self, readings: Mapping[str, Any]) -> None:
        if self._trip and self._leg:
            self._trip.add_health(readings)

    def tick(self, now_s: float) -> None:
        """A short outage of either source leaves the pass open, so that no sign is cut in two."""
        state, heard_s = (
            self.state(now_s),
            min(self._framed_s, self._latest.taken_s if self._latest else 0),
        )
        if state in (PRIVATE, PARKED, STUCK) or now_s - heard_s > _SILENT_S:
            self._end_pass(state)
        if not self._leg and (
            self.is_full or now_s - self._moved_s > self._bundle.box.storage.parked_s
        ):
            self.close()
        if self._trip:
            with self._writing():
                self._trip.commit_if_due()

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
        if not (self._leg and self._trip):
            return None
        lens, until_s = self._leg.setup.camera.lens, self._trip.until_s
        if size != (lens.width, lens.height):
            return "another picture size"
        is_quiet = until_s - self._leg.sighted_s > _QUIET_S
        return "its length" if until_s > (_LONG_S if is_quiet else _LONGEST_S) else None

    def _begun(self, size: tuple[int, int], utc_s: float) -> tuple[_Leg, Trip]:
        if self._leg and self._trip:
            return self._leg, self._trip
        setup, inputs = self._bundle.setup(size, round(utc_s, 3))
        if not self._trip:
            self._trip = Trip(self._folder.new_trip(utc_s))
            self._on_trip(self._trip.item)
        self._trip.begin_pass(setup, inputs, self._bundle.perceiver.stages)
        for fix in self._lead:
            self._trip.add(fix)
        logger.info("Recording {}x{} into {}", *size, self.trip)
        self._leg, self.problem = _Leg(setup), None
        return self._leg, self._trip

    def _end_pass(self, reason: str) -> None:
        if self._leg and self._trip:
            logger.info("Ended a pass after {:.0f} s: {}", max(self._trip.until_s, 0), reason)
            self._leg = None
            with self._writing():
                self._trip.end_pass()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """A failure closes the trip as it was last committed, and recording rests for a while."""
        try:
            yield
        except (InputError, OSError, sqlite3.Error) as error:
            problem = str(error)
            if not isinstance(error, InputError):
                cause, remedy = f"it can't be written ({error})", "Make room, or replace the card."
                problem = str(InputError(self._folder.root, cause, remedy))
            logger.error("Recording has stopped. {}", problem)
            self.problem, self._failed_s, self._leg = problem, self._framed_s, None
            self.close()
