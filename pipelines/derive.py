"""Follows a pass's log to its elements, for a run, a box, a resume and a remap alike."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from loguru import logger

from .calibration.driving.calibrator import Calibrator
from .calibration.driving.from_signs import SignCalibrator
from .geometry.calibration import Calibration
from .mapping.mapper import BaseMapper, Mapper
from .mapping.markings.model import MarkingsModel
from .mapping.photos import PhotoMapper
from .mapping.signs.naming import Naming
from .monitor import Stopwatch
from .perception.crops import thumbnail
from .perception.naming import SignNamer
from .store.passes import Origin, Pass, Setup, State
from .store.picture import StoredTile
from .store.survey import Survey
from .store.writer import COMMIT_EVERY_S
from .types import Element, Fix, Observation, Span

_LIVE_COMMIT_EVERY_S = 10.0  # This spares a box's card. The log is safe meanwhile.
_LIVE_CLOCK_SIGMA_S = 0.15  # It is the error of a camera's latency, as its user guessed it.
_PATIENCE_S = 180.0  # After this much of the drive, mapping starts on what the camera file says.
_SPARE_CROPS_S = 600.0  # They are kept while the clock is unknown, as other signs may be placed.


class LogModels(NamedTuple):
    """The models that read the log, and not the frames."""

    markings: MarkingsModel | None = None
    signs: SignNamer | None = None


class Deriver:
    """It maps nothing until the drive has been calibrated once, and starts again if that improves.

    `pause` is called between the records that it reads.
    """

    def __init__(
        self,
        survey: Survey,
        mapped: Pass,
        models: LogModels,
        watch: Stopwatch,
        pause: Callable[[], None] = lambda: None,
    ) -> None:
        assert mapped.setup
        self._survey, self._pass, self._setup = survey, mapped, mapped.setup
        self._models, self._watch, self._pause = models, watch, pause
        self._naming = Naming(models.signs, survey.log.has_verdicts(mapped.fid))
        if models.signs:
            models.signs.watch = watch
        self._parts = survey.passes.parts(mapped.fid)
        self._every_s = _LIVE_COMMIT_EVERY_S if mapped.origin is Origin.LIVE else COMMIT_EVERY_S
        self.calibration = _given(mapped, self._setup)
        self._calibrator = _calibrator(mapped, self._setup, self.calibration)
        self._is_mapping = self._calibrator is None
        self._mapper: BaseMapper | None = None
        self._read_s = self._mapped_s = -math.inf
        self._elements: list[Element] = []
        self._tiles: list[StoredTile] = []
        self._is_stale = False  # The next commit takes the earlier elements off the map.
        self._committed_at = time.monotonic()

    @property
    def unlocated_s(self) -> float:
        return self._mapper.unlocated_s if self._mapper else 0.0

    @property
    def knocked_s(self) -> float | None:
        return self._calibrator.knocked_s if self._calibrator else None

    @property
    def has_map(self) -> bool:
        """It is False while the survey's elements are yet to be made, or made again."""
        return self._mapper is not None and not self._is_stale

    def follow(self, until_s: float) -> None:
        """Takes in what has been committed to the log, up to a time on the camera's clock."""
        span_s = self._calibrate(until_s)
        if self._is_mapping:
            self._map(span_s)

    def finish(self, state: State) -> None:
        """Takes in the rest of the log."""
        span_s = self._calibrate(math.inf)
        with self._watch.timing("calibration"):
            if self._calibrator and self._calibrator.finish():
                self._adopt(self._calibrator.calibration)
        mapper = self._map(span_s)
        with self._watch.timing("mapping"):
            self._elements += mapper.finish()
        self._encode_tiles(mapper)
        self._commit(mapper, state)

    def _calibrate(self, until_s: float) -> Span:
        span_s, self._read_s = (self._read_s, until_s), until_s
        if calibrator := self._calibrator:
            for record in self._logged(span_s):
                with self._watch.timing("calibration"):
                    is_new = calibrator.add(record)
                is_late = (
                    isinstance(record, Observation)
                    and record.time_s > self._pass.from_s + _PATIENCE_S
                )
                if is_new or (is_late and not self._is_mapping):
                    self._adopt(calibrator.calibration)
        return span_s

    def _adopt(self, calibration: Calibration) -> None:
        if not self._is_mapping or calibration.improves_on(self.calibration):
            self.calibration, self._is_mapping, self._mapper = calibration, True, None

    def _map(self, span_s: Span) -> BaseMapper:
        if not (mapper := self._mapper):
            logger.debug("Mapping from the start, with {}", self.calibration)
            self._naming.take_evidence()
            mapper = self._mapper = self._new_mapper()
            self._elements, self._tiles = [], []
            self._is_stale, self._mapped_s = True, -math.inf
            span_s = -math.inf, span_s[1]
        for record in self._logged(span_s):
            with self._watch.timing("mapping"):
                self._elements += mapper.add(record)
            self._encode_tiles(mapper)
            if isinstance(record, Observation):
                self._mapped_s = record.time_s
            if time.monotonic() - self._committed_at > self._every_s:
                self._commit(mapper, "open")
        return mapper

    def _new_mapper(self) -> BaseMapper:
        mapped, settings = self._pass, self._setup.settings
        if mapped.origin is Origin.PHOTOS:
            return PhotoMapper(self.calibration.camera, settings, self._naming)
        start_s = (mapped.start_s or 0.0) if mapped.gps else None
        return Mapper(self.calibration, settings, start_s, self._models.markings, self._naming)

    def _encode_tiles(self, mapper: BaseMapper) -> None:
        for tile in mapper.take_tiles():
            with self._watch.timing("picture"):
                self._tiles.append(StoredTile.of(tile))

    def _logged(self, span_s: Span) -> Iterator[Fix | Observation]:
        for record in self._survey.log.replay(self._pass, span_s):
            self._pause()
            yield record

    def _commit(self, mapper: BaseMapper, state: State) -> None:
        survey, spare_s = self._survey, mapper.open_since_s
        if state == "open":
            kept_s = 0 if self.calibration.knows("clock") else _SPARE_CROPS_S
            spare_s = min(spare_s, self._mapped_s - kept_s)
        mapped = replace(self._pass.calibrated(self.calibration), state=state)
        with self._watch.timing("survey"), survey.transaction():
            if self._is_stale:
                survey.derived.retire(mapped)
                survey.log.release_crops(mapped.fid)
            for element in self._elements:
                crop = element.crop and thumbnail(element.crop)
                survey.derived.add(mapped, self._parts, replace(element, crop=crop))
            evidence = self._naming.take_evidence()
            survey.log.keep_crops(mapped.fid, evidence.crops)
            survey.log.add_verdicts(mapped.fid, evidence.verdicts)
            for tile in self._tiles:
                survey.picture.add(mapped.fid, tile)
            if state != "open":
                survey.picture.build_overviews()
            if state != "paused":  # A sign that a pause cut short may yet pick another crop.
                survey.log.drop_spare_crops(mapped.fid, spare_s)
            survey.passes.update(mapped, "state", "calibration", "clock_offset_s")
        logger.debug("Committed to {:.1f} s, with {} elements", self._mapped_s, len(self._elements))
        self._elements, self._tiles = [], []
        self._is_stale, self._committed_at = False, time.monotonic()


def _given(mapped: Pass, setup: Setup) -> Calibration:
    camera = setup.camera
    if mapped.origin is Origin.LIVE and setup.settings.gps.find_offset:
        camera = replace(camera, sigmas=(*camera.sigmas, ("clock", _LIVE_CLOCK_SIGMA_S)))
    return Calibration.given(camera, not setup.finds_clock)


def _calibrator(
    mapped: Pass, setup: Setup, given: Calibration
) -> Calibrator | SignCalibrator | None:
    settings, start_s = setup.settings, mapped.start_s or 0.0
    if mapped.origin is Origin.PHOTOS or not mapped.gps:
        return None
    if mapped.origin is Origin.BOXES:
        return SignCalibrator(given, settings, start_s)
    may_be_out = settings.gps.find_offset and (setup.finds_clock or mapped.origin is Origin.LIVE)
    return Calibrator(given, settings.gps, start_s, not may_be_out)
