"""Writes a trip's log as it happens. Its elements are the follower's work."""

import math
import time
import uuid
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..derive import COMMIT_EVERY_S
from ..store import log, passes
from ..store.parts import Part
from ..store.passes import Pass, Setup
from ..store.survey import open_survey
from ..types import Fix, Observation


@dataclass
class WorkItem:
    """How the follower knows which of a trip's passes will get no more records."""

    path: Path
    closed_fid: float = math.inf  # and all before it; infinite once the trip is over


class Trip:
    def __init__(self, path: Path) -> None:
        self.item, self._stack = WorkItem(path, 0), ExitStack()
        self._db = self._stack.enter_context(open_survey(path, write=True))
        self._pass: Pass | None = None
        self._records: list[Fix | Observation] = []
        self._health: list[tuple[float, Mapping[str, Any]]] = []
        self._committed_at, self.until_s = 0.0, 0.0

    def begin_pass(self, setup: Setup, inputs: dict[str, Any], stages: dict[str, Any]) -> None:
        part = Part(uuid.uuid4().hex, Path(self.item.path.stem), 0.0, 0.0)
        with self._db:
            begun = passes.add_pass(self._db, [part], part.fingerprint, setup, 0.0, 0.0)
            passes.add_run(self._db, begun.fid, inputs, stages)
        self._pass, self._committed_at, self.until_s = begun, time.monotonic(), -math.inf

    def add(self, record: Fix | Observation) -> None:
        self._records.append(record)
        if isinstance(record, Observation):
            self.until_s = record.time_s

    def add_health(self, readings: Mapping[str, Any]) -> None:
        self._health.append((max(self.until_s, 0), readings))

    def commit_if_due(self) -> None:
        if time.monotonic() - self._committed_at >= COMMIT_EVERY_S:
            self._commit()

    def end_pass(self) -> None:
        self._commit()
        if self._pass:
            self.item.closed_fid, self._pass = self._pass.fid, None

    def close(self) -> None:
        """What hasn't been committed is dropped."""
        self._stack.close()
        self.item.closed_fid = math.inf

    def _commit(self) -> None:
        self._committed_at = time.monotonic()
        if self._pass and (self._records or self._health):
            with self._db:
                log.append(self._db, self._pass.fid, self._records)
                for time_s, readings in self._health:
                    log.add_health(self._db, self._pass.fid, time_s, readings)
                passes.set_logged(self._db, self._pass, max(self.until_s, 0))
        self._records, self._health = [], []
