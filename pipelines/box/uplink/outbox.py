"""Messages that wait on the disk until the broker has them, and for a while after."""

import json
import math
import sqlite3
import uuid
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely

from ...geometry.earth import Plane
from ...store import layers
from ...store.passes import Pass
from .ledger import open_ledger
from .messages import Elements, Row

_SCHEMA = """
CREATE TABLE IF NOT EXISTS messages (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT, trip TEXT, payload BLOB, sent BOOLEAN DEFAULT 0);
CREATE INDEX IF NOT EXISTS unsent ON messages (sequence) WHERE NOT sent;
CREATE TABLE IF NOT EXISTS told (
    pass TEXT, element TEXT, trip TEXT, row TEXT, PRIMARY KEY (pass, element)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS closed (trip TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS series AS SELECT abs(random() % 1000000) AS series;
"""
_MOST_ROWS, _MOST_PICTURES, _KEPT_MESSAGES = 200, 20, 5000
_MOVED_M, _MOVED_SIGMAS = 0.25, 0.1


class Tally(NamedTuple):
    oldest: int
    sent: int
    waiting: int


class Outbox:
    """Any thread may call it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def queue(
        self, survey: sqlite3.Connection, mapped: Pass, device: str, trip: str, crops: bool
    ) -> None:
        """Whatever a pass has gained, changed or lost since it was last told."""
        found = (f for f in layers.features(survey, mapped.fid) if f.lon_lat is not None)
        now = {row.id: (row, f) for f in found if f.trusted and (row := Row.of(f))}
        with self._opened() as db:
            query = "SELECT element, row FROM told WHERE pass = ?"
            told = {
                key: Row(*json.loads(row)) for key, row in db.execute(query, [mapped.fingerprint])
            }
            new = [key for key in now if key not in told or _differ(now[key][0], told[key])]
            gone, most = (
                [key for key in told if key not in now],
                _MOST_PICTURES if crops else _MOST_ROWS,
            )
            for at in range(0, max(len(new), bool(gone)), most):
                rows = [
                    Row.of(
                        now[key][1],
                        layers.crop_of(survey, str(uuid.UUID(key))) if crops else None,
                    )
                    for key in new[at : at + most]
                ]
                _add(db, mapped, device, trip, rows, [] if at else gone)
            db.executemany(
                "INSERT OR REPLACE INTO told VALUES (?, ?, ?, ?)",
                [(mapped.fingerprint, key, trip, json.dumps(now[key][0])) for key in new],
            )
            keys = [(mapped.fingerprint, key) for key in gone]
            db.executemany("DELETE FROM told WHERE pass = ? AND element = ?", keys)

    def close_trip(self, trip: str) -> None:
        """All of it has been queued."""
        with self._opened() as db:
            db.execute("INSERT OR IGNORE INTO closed VALUES (?)", (trip,))
            db.execute("DELETE FROM told WHERE trip = ?", (trip,))

    def has_all(self, trip: str) -> bool:
        if not self._path.exists():
            return False
        with self._opened() as db:
            return bool(db.execute("SELECT 1 FROM closed WHERE trip = ?", (trip,)).fetchone())

    def has_sent(self, trip: str) -> bool:
        if not self.has_all(trip):
            return False
        with self._opened() as db:
            return not db.execute(
                "SELECT 1 FROM messages WHERE NOT sent AND trip = ?", [trip]
            ).fetchone()

    def next(self) -> tuple[int, bytes] | None:
        with self._opened() as db:
            query = "SELECT sequence, payload FROM messages WHERE NOT sent ORDER BY 1 LIMIT 1"
            found: tuple[int, bytes] | None = db.execute(query).fetchone()
            return found

    def mark_sent(self, sequence: int) -> None:
        with self._opened() as db:
            db.execute("UPDATE messages SET sent = 1 WHERE sequence = ?", (sequence,))
            db.execute(
                "DELETE FROM messages WHERE sent AND sequence <= ?", [sequence - _KEPT_MESSAGES]
            )

    def send_again(self, first: int) -> None:
        with self._opened() as db:
            db.execute("UPDATE messages SET sent = 0 WHERE sequence >= ?", (first,))

    def tally(self) -> Tally:
        with self._opened() as db:
            oldest, latest, unsent, waiting = db.execute(
                """SELECT (SELECT min(sequence) FROM messages),
                (SELECT max(sequence) FROM messages), min(sequence), count(*)
                FROM messages WHERE NOT sent"""
            ).fetchone()
        return Tally(oldest or 1, unsent - 1 if unsent else latest or 0, waiting)

    def _opened(self) -> AbstractContextManager[sqlite3.Connection]:
        return open_ledger(self._path, _SCHEMA)


def _add(
    db: sqlite3.Connection, mapped: Pass, device: str, trip: str, rows: list[Row], gone: list[str]
) -> None:
    sequence = db.execute("INSERT INTO messages (trip) VALUES (?)", (trip,)).lastrowid or 0
    origin = (rows[0].steps[0], rows[0].steps[1]) if rows else (0, 0)
    message = Elements(
        version=1,
        device=device,
        series=db.execute("SELECT series FROM series").fetchone()[0],
        sequence=sequence,
        trip=trip,
        pass_id=mapped.fingerprint[:32],
        start_s=round(mapped.true_start_s or 0, 2),
        origin=origin,
        rows=[row.moved_to(origin) for row in rows],
        withdrawn=gone,
    )
    db.execute("UPDATE messages SET payload = ? WHERE sequence = ?", (message.encoded(), sequence))


def _differ(new: Row, old: Row) -> bool:
    """By enough to be worth sending again."""
    if new == old:
        return False
    names = ("kind", "label", "style", "colour", "double")
    if any(getattr(new, name) != getattr(old, name) for name in names):
        return True
    plane = Plane(new.lon_lat()[0])
    ours, theirs = (
        shapely.LineString(np.repeat(plane.metres(row.lon_lat()), 2, axis=0)) for row in (new, old)
    )
    sigma_m, before_m = (
        math.hypot(r.sigma_gps_m or 0, r.sigma_geometry_m or 0) for r in (new, old)
    )
    moved_m = float(ours.hausdorff_distance(theirs))
    return moved_m > max(_MOVED_M, _MOVED_SIGMAS * sigma_m) or sigma_m < 0.8 * before_m
