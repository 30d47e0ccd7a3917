"""Follows a pass's log to its elements, for a run, a box, a resume and a remap alike."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from loguru import logger

from ..engine.system import drop_mapped_files, give_back_memory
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
from .store.spool import Spool
from .store.survey import Survey
from .store.writer import COMMIT_EVERY_S
from .types import Element, Fix, Observation, PictureTile, Span

_LIVE_COMMIT_EVERY_S = 10.0  # This spares a box's card. The log is safe meanwhile.
_LIVE_CLOCK_SIGMA_S = 0.15  # It is the error of a camera's latency, as its user guessed it.
_PATIENCE_S = 180.0  # After this much of the drive, mapping starts on what the camera file says.
_SPARE_CROPS_S = 600.0  # They are kept while the clock is unknown, as other signs may be placed.


class LogModels(NamedTuple):
    """The models that read the log, and not the frames."""

    markings: MarkingsModel | None = None
    signs: SignNamer | None = None


class _Tiles:
    """Encodes the road's picture on another thread, as its tiles are finished."""

    def __init__(self, watch: Stopwatch) -> None:
        self._watch, self._encoder = watch, ThreadPoolExecutor(1, "encode")
        self._begun: list[Future[StoredTile]] = []

    def add(self, tile: PictureTile) -> None:
        self._begun.append(self._encoder.submit(self._encoded, tile))

    def take(self) -> list[StoredTile]:
        begun, self._begun = self._begun, []
        return [tile.result() for tile in begun]

    def _encoded(self, tile: PictureTile) -> StoredTile:
        with self._watch.timing("picture"):
            return StoredTile.of(tile)


class Deriver:
    """It maps nothing until the drive has been calibrated once, and starts again if that improves.

    What is on the map stays until what takes its place is whole: the passes that it `replaces`
    until it has finished, and its own earlier elements until it has got as far as they did.
    `pause` is called between the records that it reads.
    """

    def __init__(
        self,
        survey: Survey,
        mapped: Pass,
        models: LogModels,
        watch: Stopwatch,
        pause: Callable[[], None] = lambda: None,
        replaces: Sequence[Pass] = (),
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
        self._tiles = _Tiles(watch)
        self._replaces = replaces
        self._waiting = Spool[Element | StoredTile](survey.path)
        self._is_stale = False  # The earlier elements are yet to be taken off the map.
        self._has_stale_crops = False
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
            self._elements = []
            self._tiles.take()
            self._waiting.clear()
            self._is_stale, self._has_stale_crops, self._mapped_s = True, True, -math.inf
            span_s = -math.inf, span_s[1]
        for record in self._logged(span_s):
            with self._watch.timing("mapping"):
                self._elements += mapper.add(record)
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
        markings, naming = self._models.markings, self._naming
        return Mapper(self.calibration, settings, start_s, markings, naming, self._tiles.add)

    def _logged(self, span_s: Span) -> Iterator[Fix | Observation]:
        for record in self._survey.log.replay(self._pass, span_s):
            self._pause()
            yield record

    def _commit(self, mapper: BaseMapper, state: State) -> None:
        survey, fid, spare_s = self._survey, self._pass.fid, mapper.open_since_s
        if state == "open":
            kept_s = 0 if self.calibration.knows("clock") else _SPARE_CROPS_S
            spare_s = min(spare_s, self._mapped_s - kept_s)
        is_behind = self._is_stale and self._mapped_s < self._pass.until_s
        tiles = self._tiles.take()
        with self._watch.timing("survey"), survey.transaction():
            if self._has_stale_crops:
                survey.log.release_crops(fid)
            evidence = self._naming.take_evidence()
            survey.log.keep_crops(fid, evidence.crops)
            survey.log.keep_crops(fid, (one.best for one in self._elements if one.best))
            survey.log.add_verdicts(fid, evidence.verdicts)
            if state != "paused":  # A sign that a pause cut short may yet pick another crop.
                survey.log.drop_spare_crops(fid, spare_s)
            made: list[Element | StoredTile] = [*map(_with_thumbnail, self._elements), *tiles]
            if state == "open" and (self._replaces or is_behind):
                for one in made:
                    self._waiting.add(one)
            else:
                self._publish(chain(self._waiting.take(), made), state)
        logger.debug("Committed to {:.1f} s, with {} elements", self._mapped_s, len(self._elements))
        self._elements = []
        self._has_stale_crops, self._committed_at = False, time.monotonic()
        give_back_memory()  # The mosaic's large arrays leave gaps in the heap.
        drop_mapped_files()  # The classifier's weights are needed only now and then.

    def _publish(self, made: Iterable[Element | StoredTile], state: State) -> None:
        survey, mapped = self._survey, replace(self._pass.calibrated(self.calibration), state=state)
        for old in self._replaces:
            survey.derived.retire(old)
            survey.log.drop_spare_crops(old.fid, math.inf)
            survey.log.drop_views(old.fid)
            survey.passes.mark_replaced(old)
        if self._is_stale:
            survey.derived.retire(mapped)
        for one in made:
            if isinstance(one, StoredTile):
                survey.picture.add(mapped.fid, one)
            else:
                survey.derived.add(mapped, self._parts, one)
        if state != "open":
            survey.picture.build_overviews()
        survey.passes.update(mapped, "state", "calibration", "clock_offset_s")
        self._is_stale = False


def _with_thumbnail(element: Element) -> Element:
    return replace(element, crop=element.crop and thumbnail(element.crop))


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
