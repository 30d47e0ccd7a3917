"""What a collector knows of each box: when it was heard, and which messages have come."""

import sqlite3
import time
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from loguru import logger

from ...errors import InputError
from ...sources.times import iso
from .ledger import open_ledger
from .messages import Heartbeat

_SCHEMA = """CREATE TABLE IF NOT EXISTS boxes (
    device TEXT PRIMARY KEY, heard_s REAL, whole_to INTEGER DEFAULT 0, heartbeat TEXT);"""


@dataclass(frozen=True)
class Entry:
    device: str
    last_heard: str | None
    silent: bool
    state: str | None
    problems: list[str]


class Roster:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "boxes.sqlite"

    def create(self) -> None:
        with self._opened():
            pass

    def note_elements(self, device: str, sequence: int) -> None:
        with self._opened() as db:
            _heard(db, device, time.time())
            query = "UPDATE boxes SET whole_to = ? WHERE device = ? AND whole_to = ?"
            db.execute(query, (sequence, device, sequence - 1))

    def note_heartbeat(self, beat: Heartbeat, is_retained: bool) -> int:
        """Returns the last of the box's messages before which none is missing."""
        with self._opened() as db:
            now_s = time.time()
            _heard(db, beat.device, min(beat.utc_s or 0, now_s) if is_retained else now_s)
            query = "SELECT whole_to, heartbeat FROM boxes WHERE device = ?"
            whole_to, last = db.execute(query, (beat.device,)).fetchone()
            series = Heartbeat.model_validate_json(last).series if last else None
            is_other = None not in (series, beat.series) and series != beat.series
            if is_other or (not is_retained and whole_to > beat.sent + beat.waiting > 0):
                whole_to = beat.oldest - 1  # It has begun anew.
            if whole_to < beat.oldest - 1:
                logger.warning("{} no longer has its messages before {}", beat.device, beat.oldest)
                whole_to = beat.oldest - 1
            query = "UPDATE boxes SET whole_to = ?, heartbeat = ? WHERE device = ?"
            db.execute(query, (whole_to, beat.encoded().decode(), beat.device))
        return int(whole_to)

    def entries(self, silent_s: float) -> list[Entry]:
        if not self._path.is_file():
            remedy = "Give the folder that 'roadcap collect BROKER' writes to."
            raise InputError(self._path.parent, "nothing has been collected here", remedy)
        with self._opened() as db:
            rows = list(db.execute("SELECT device, heard_s, heartbeat FROM boxes ORDER BY 2, 1"))
        beats = (text and Heartbeat.model_validate_json(text) for *_, text in rows)
        return [
            Entry(
                device,
                iso(heard_s, "seconds") if heard_s else None,
                time.time() - heard_s > silent_s,
                beat.state if beat else None,
                beat.problems if beat else [],
            )
            for (device, heard_s, _), beat in zip(rows, beats, strict=True)
        ]

    def _opened(self) -> AbstractContextManager[sqlite3.Connection]:
        return open_ledger(self._path, _SCHEMA)


def _heard(db: sqlite3.Connection, device: str, time_s: float) -> None:
    db.execute(
        """INSERT INTO boxes (device, heard_s) VALUES (?, ?)
        ON CONFLICT (device) DO UPDATE SET heard_s = max(heard_s, excluded.heard_s)""",
        (device, time_s),
    )
