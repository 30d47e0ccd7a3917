"""A pass's log, played back in the order in which it was mapped."""

import heapq
import sqlite3
from collections.abc import Iterable

from .records import Fix, Observation
from .store import log
from .store.passes import Pass


def replay(db: sqlite3.Connection, mapped: Pass) -> Iterable[Fix | Observation]:
    start_s = mapped.start_s or 0.0

    def utc_s(record: Fix | Observation) -> float:
        return record.time_s if isinstance(record, Fix) else start_s + record.time_s

    return heapq.merge(log.fixes(db, mapped.fid), log.observations(db, mapped.fid), key=utc_s)
