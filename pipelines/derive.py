"""Logs a pass's records and derives its elements, anew from the log if the calibration changes."""

import math
import sqlite3
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from loguru import logger

from .calibration.driving.calibrator import Calibrator
from .calibration.driving.from_signs import SignCalibrator
from .geometry.calibration import Calibration
from .mapping.mapper import BaseMapper, Mapper
from .mapping.photos import PhotoMapper
from .monitor import Stopwatch
from .store.log import Span
from .store.passes import Pass, Setup, State
from .store.replay import replay
from .store.writer import PassWriter
from .types import Fix, Observation

COMMIT_EVERY_S, _LIVE_COMMIT_EVERY_S = 2.0, 10.0  # the second spares a card, as the log is safe
_LIVE_CLOCK_SIGMA_S = 0.15  # of a camera's latency, as its user guessed it
_PATIENCE_S = 180.0  # of the drive, after which mapping starts on what the camera file says
_SPARE_CROPS_S = 600.0  # are kept while the clock is unknown, since other signs may then be placed


class Deriver:
    """Until the drive has been calibrated once, its records are only logged.

    It is either given each record with `add`, or reads a log that is another's work with `follow`.
    `breathe` is called between the records that it reads.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        mapped: Pass,
        setup: Setup,
        watch: Stopwatch,
        pause: Callable[[], None] = lambda: None,
    ) -> None:
        self._db, self._pass, self._setup, self._watch = db, mapped, setup, watch
        self._writer, self._committed_at = PassWriter(db, mapped), time.monotonic()
        self._every_s = _LIVE_COMMIT_EVERY_S if setup.method == "live" else COMMIT_EVERY_S
        self.calibration = _given(setup)
        self._calibrator = _calibrator(setup, self.calibration)
        self._mapper: BaseMapper | None = None
        self._is_mapping = self._calibrator is None
        self._pause, self._read_s = pause, -math.inf

    @property
    def until_s(self) -> float:
        return self._writer.until_s

    @property
    def unlocated_s(self) -> float:
        return self._mapper.unlocated_s if self._mapper else 0.0

    @property
    def knocked_s(self) -> float | None:
        return self._calibrator.knocked_s if self._calibrator else None

    @property
    def has_map(self) -> bool:
        """False while the survey's elements are yet to be made, or made again."""
        return self._mapper is not None and not self._writer.is_stale

    def follow(self, until_s: float = math.inf, is_last: bool = False) -> None:
        """Takes in what was logged up to a time. After the last, only `finish` may be called."""
        span_s, self._read_s = (self._read_s, until_s), until_s
        if sum(self._calibrate(record) for record in self._logged(span_s)):
            self._mapper = None
        if self._mapper:
            self._map_logged(self._mapper, span_s)
        elif self._is_mapping and not is_last:
            self._map_again()

    def add(self, record: Fix | Observation) -> None:
        self._read_s = math.inf
        self._writer.add([record], [])
        if self._calibrate(record):
            self._map_again()
        elif self._mapper:
            self._map(self._mapper, record)
        self._commit_if_due()

    def finish(self, state: State) -> None:
        with self._watch.timing("calibration"):
            changed = self._calibrator and self._calibrator.finish() and self._adopt()
        mapper = self._mapper if self._mapper and not changed else self._map_again()
        with self._watch.timing("mapping"):
            self._writer.add([], mapper.finish())
        self._commit(state)

    def _calibrate(self, record: Fix | Observation) -> bool:
        """True if the map is to be made anew."""
        with self._watch.timing("calibration"):
            if self._calibrator and self._calibrator.add(record):
                return self._adopt()
        waited = isinstance(record, Observation) and record.time_s > self._pass.from_s + _PATIENCE_S
        return waited and not self._is_mapping and self._adopt()

    def _adopt(self) -> bool:
        assert self._calibrator
        if self._is_mapping and not self._calibrator.calibration.improves_on(self.calibration):
            return False
        self.calibration, self._is_mapping = self._calibrator.calibration, True
        return True

    def _map_again(self) -> BaseMapper:
        logger.debug("Mapping from the start, with {}", self.calibration)
        self._mapper = None
        self._commit()
        self._writer.start_again()
        self._mapper = mapper = mapper_for(self._setup, self.calibration)
        self._map_logged(mapper, (-math.inf, self._read_s))
        return mapper

    def _logged(self, span_s: Span) -> Iterator[Fix | Observation]:
        for record in replay(self._db, self._pass, span_s):
            self._pause()
            yield record

    def _map_logged(self, mapper: BaseMapper, span_s: Span) -> None:
        for record in self._logged(span_s):
            self._map(mapper, record)
            self._commit_if_due()

    def _map(self, mapper: BaseMapper, record: Fix | Observation) -> None:
        with self._watch.timing("mapping"):
            self._writer.add([], mapper.add(record))

    def _commit_if_due(self) -> None:
        if time.monotonic() - self._committed_at > self._every_s:
            self._commit()

    def _commit(self, state: State = "open") -> None:
        spare_s = self._mapper.open_since_s if self._mapper else -math.inf
        if state == "open" and not self.calibration.knows("clock"):
            spare_s = min(spare_s, self.until_s - _SPARE_CROPS_S)
        with self._watch.timing("survey"):  # a sign that a pause cut short may pick another crop
            self._writer.commit(
                self.calibration, -math.inf if state == "paused" else spare_s, state
            )
        self._committed_at = time.monotonic()


def mapper_for(setup: Setup, calibration: Calibration) -> BaseMapper:
    if setup.method == "photos":
        return PhotoMapper(calibration.camera, setup.settings)
    return Mapper(calibration, setup.settings, (setup.start_s or 0.0) if setup.gps else None)


def _given(setup: Setup) -> Calibration:
    camera = setup.camera
    if setup.method == "live" and setup.settings.gps.find_offset:
        camera = replace(camera, sigmas=(*camera.sigmas, ("clock", _LIVE_CLOCK_SIGMA_S)))
    return Calibration.given(camera, setup.method != "drive, synchronised")


def _calibrator(setup: Setup, given: Calibration) -> Calibrator | SignCalibrator | None:
    if setup.method == "photos" or not setup.gps:
        return None
    if setup.method == "boxes":
        return SignCalibrator(given, setup.settings, setup.start_s or 0.0)
    is_exact = setup.method == "drive" or not setup.settings.gps.find_offset
    return Calibrator(given, setup.settings.gps, setup.start_s or 0.0, is_exact)
