"""A pass's log, played back in the order in which it was mapped."""

import heapq
import sqlite3
from collections.abc import Iterable

from ..types import Fix, Observation
from . import log
from .passes import Pass


def replay(
    db: sqlite3.Connection, mapped: Pass, span_s: log.Span = log.ALWAYS
) -> Iterable[Fix | Observation]:
    """The span is on the camera's clock."""
    start_s = mapped.start_s or 0.0

    def utc_s(record: Fix | Observation) -> float:
        return record.time_s if isinstance(record, Fix) else start_s + record.time_s

    fixes = log.fixes(db, mapped.fid, (start_s + span_s[0], start_s + span_s[1]))
    return heapq.merge(fixes, log.observations(db, mapped.fid, span_s), key=utc_s)
