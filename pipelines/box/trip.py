"""A trip's survey, while its log is being written. Its elements are the follower's work."""

import math
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..store.passes import Pass
from ..store.survey import Survey
from ..store.writer import LogWriter
from ..types import Part


@dataclass
class WorkItem:
    """How the follower knows which of a trip's passes will get no more records."""

    path: Path
    closed_fid: float = math.inf  # and all before it; infinite once the trip is over


class Trip:
    def __init__(self, path: Path) -> None:
        self.item, self._stack = WorkItem(path, 0), ExitStack()
        self._survey = self._stack.enter_context(Survey.write(path))

    def begin_pass(self, new: Pass, inputs: dict[str, Any], stages: dict[str, Any]) -> LogWriter:
        with self._survey.transaction():
            begun = self._survey.passes.add(new, [Part(new.fingerprint, Path(new.source), 0, 0)])
            self._survey.passes.add_run(begun.fid, inputs, stages)
        return LogWriter(self._survey, begun)

    def end_pass(self, log: LogWriter) -> None:
        log.commit()
        self.item.closed_fid = log.mapped.fid

    def close(self) -> None:
        """What hasn't been committed is dropped."""
        self._stack.close()
        self.item.closed_fid = math.inf
