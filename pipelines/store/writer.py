"""Gathers a pass's records, and commits them together with its progress."""

import time
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import Any

from ..types import Fix, GroundView, Observation
from .passes import Pass
from .survey import Survey

COMMIT_EVERY_S = 2.0
_MOST_RECORDS = 500  # A file of boxes is read far faster than it is mapped.


class LogWriter:
    def __init__(self, survey: Survey, mapped: Pass) -> None:
        self._survey, self.mapped = survey, mapped
        self.until_s = mapped.until_s  # the time of the last observation
        self._records: list[tuple[Fix | Observation, Future[GroundView] | None]] = []
        self._health: list[tuple[float, Mapping[str, Any]]] = []
        self._committed_at = time.monotonic()

    @property
    def is_due(self) -> bool:
        waited_s = time.monotonic() - self._committed_at
        return waited_s >= COMMIT_EVERY_S or len(self._records) >= _MOST_RECORDS

    def add(self, record: Fix | Observation, view: Future[GroundView] | None = None) -> None:
        """An observation's view of the ground may still be in the making."""
        self._records.append((record, view))
        if isinstance(record, Observation):
            self.until_s = record.time_s

    def add_health(self, readings: Mapping[str, Any]) -> None:
        self._health.append((self.until_s, readings))

    def commit(self) -> None:
        if self._records or self._health:
            records = [
                replace(one, ground=view.result()) if view and isinstance(one, Observation) else one
                for one, view in self._records
            ]
            with self._survey.transaction():
                self._survey.log.append(self.mapped.fid, records)
                for time_s, readings in self._health:
                    self._survey.log.add_health(self.mapped.fid, time_s, readings)
                self._survey.passes.update(replace(self.mapped, until_s=self.until_s), "until_s")
        self._records, self._health, self._committed_at = [], [], time.monotonic()
