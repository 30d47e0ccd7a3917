"""Gathers a pass's records and elements, and commits them together with its progress."""

import sqlite3
from collections.abc import Iterable

from loguru import logger

from ..geometry.calibration import Calibration
from ..types import Element, Fix, Observation
from . import elements, log, parts, passes


class PassWriter:
    def __init__(self, db: sqlite3.Connection, mapped: passes.Pass) -> None:
        self._db, self._pass, self._parts = db, mapped, parts.of_pass(db, mapped.fid)
        self._records: list[Fix | Observation] = []
        self._elements: list[Element] = []
        self.is_stale = False
        self.until_s = mapped.until_s

    def add(self, records: Iterable[Fix | Observation], found: Iterable[Element]) -> None:
        for record in records:
            self._records.append(record)
            if isinstance(record, Observation):
                self.until_s = record.time_s
        self._elements += found

    def start_again(self) -> None:
        """The next commit takes the elements so far off the map, and hands their ids on."""
        self._elements, self.is_stale = [], True

    def commit(self, calibration: Calibration, spare_before_s: float, state: passes.State) -> None:
        self._pass = self._pass.calibrated(calibration)
        with self._db:
            if self.is_stale:
                elements.retire(self._db, self._pass)
                log.release_crops(self._db, self._pass.fid)
            log.append(self._db, self._pass.fid, self._records)
            for element in self._elements:
                elements.add(self._db, self._pass, self._parts, element)
            log.drop_spare_crops(self._db, self._pass.fid, spare_before_s)
            passes.set_progress(self._db, self._pass, self.until_s, state)
        logger.debug("Committed to {:.1f} s, with {} elements", self.until_s, len(self._elements))
        self._records, self._elements, self.is_stale = [], [], False
