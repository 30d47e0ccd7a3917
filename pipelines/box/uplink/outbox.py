"""Messages that wait on the disk until the broker has them, and for a while after."""

import json
import sqlite3
import uuid
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import shapely

from ...errors import writing
from ...geometry.earth import Plane
from ...store.passes import Pass
from ...store.survey import Survey
from ...types import PROPERTIES, Element
from .ledger import open_ledger
from .messages import USUAL_MOST_BYTES, Elements
from .parts import within
from .rows import CELLS, Cells, Named, packed, unpacked

_SCHEMA = """
CREATE TABLE IF NOT EXISTS messages (
    sequence INTEGER PRIMARY KEY AUTOINCREMENT, trip TEXT, payload BLOB, sent BOOLEAN DEFAULT 0);
CREATE INDEX IF NOT EXISTS unsent ON messages (sequence) WHERE NOT sent;
CREATE TABLE IF NOT EXISTS told (
    pass TEXT, element TEXT, trip TEXT, row TEXT, PRIMARY KEY (pass, element)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS closed (trip TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS series AS SELECT abs(random() % 1000000) AS series;
"""
# These are the states of a message after 0, in which it waits.
_SENT = 1
_RECEIVED = 2
_MOST_ROWS = 200
_MOST_PICTURES = 20
_KEPT_MESSAGES = 5000
_MOVED_M = 0.25
_MOVED_SIGMAS = 0.1
_TEXTS = [name for name, one in PROPERTIES.items() if issubclass(one.type, str)]


class Tally(NamedTuple):
    oldest: int
    sent: int
    waiting: int


class Outbox:
    """Any thread may call it."""

    def __init__(self, path: Path) -> None:
        self._path, self._collector_mark = path, path.with_suffix(".collected")
        self.needs_receipts: bool | None = None  # If None, it does once a collector has given one.

    def queue(
        self,
        survey: Survey,
        mapped: Pass,
        device: str,
        crops: bool,
        most_bytes: int = USUAL_MOST_BYTES,
    ) -> None:
        """Queues whatever a pass has gained, changed or lost since it was last told."""
        found = (one for one in survey.layers.of_pass(mapped.fid) if one.lon_lat is not None)
        now = {uuid.UUID(e.id).hex: e for e in found if e.is_trusted or e.layer == "gaps"}
        ids = {element.id for element in now.values()}
        # A plate is tied only to a sign that the collector gets too.
        now |= {
            k: replace(e, plate_of=None)
            for k, e in now.items()
            if e.plate_of and e.plate_of not in ids
        }
        # What was told is kept as a row of every cell, followed by its other properties.
        rows = {key: _whole(*packed(element)) for key, element in now.items()}
        trip, most = survey.path.stem, _MOST_PICTURES if crops else _MOST_ROWS
        with self._opened() as db:
            query = "SELECT element, row FROM told WHERE pass = ?"
            told = {key: json.loads(row) for key, row in db.execute(query, [mapped.fingerprint])}
            new = [key for key in now if key not in told or _differ(rows[key], told[key])]
            gone = [key for key in told if key not in now]
            for at in range(0, max(len(new), bool(gone)), most):
                batch = [now[key] for key in new[at : at + most]]
                if crops:
                    batch = [replace(one, crop=survey.layers.crop(one.id)) for one in batch]
                message = _message(db, mapped, device, trip, batch, [] if at else gone)
                for part in within(message, most_bytes):
                    _add(db, part)
            db.executemany(
                "INSERT OR REPLACE INTO told VALUES (?, ?, ?, ?)",
                [(mapped.fingerprint, key, trip, json.dumps(rows[key])) for key in new],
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
        """Where there is a collector, only its receipt counts."""
        if not self.has_all(trip):
            return False
        with self._opened() as db:
            query = "SELECT 1 FROM messages WHERE sent < ? AND trip = ?"
            return not db.execute(query, [self._delivered(), trip]).fetchone()

    def next(self) -> tuple[int, bytes] | None:
        with self._opened() as db:
            query = "SELECT sequence, payload FROM messages WHERE NOT sent ORDER BY 1 LIMIT 1"
            found: tuple[int, bytes] | None = db.execute(query).fetchone()
            return found

    def mark_sent(self, sequence: int) -> None:
        with self._opened() as db:
            db.execute("UPDATE messages SET sent = ? WHERE sequence = ?", (_SENT, sequence))
            query = "DELETE FROM messages WHERE sent >= ? AND sequence <= ?"
            db.execute(query, (self._delivered(), sequence - _KEPT_MESSAGES))

    def mark_received(self, last: int) -> None:
        with self._opened() as db:
            query = "UPDATE messages SET sent = ? WHERE sent = ? AND sequence <= ?"
            db.execute(query, (_RECEIVED, _SENT, last))
        if not self._collector_mark.exists():
            with writing(self._collector_mark):
                self._collector_mark.touch()

    def first_unconfirmed(self) -> int | None:
        """Returns the first message that the broker took, and that still needs a receipt."""
        with self._opened() as db:
            query = "SELECT min(sequence) FROM messages WHERE sent AND sent < ?"
            first: int | None = db.execute(query, [self._delivered()]).fetchone()[0]
            return first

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

    def series(self) -> int:
        with self._opened() as db:
            return _series(db)

    def _delivered(self) -> int:
        """Returns the state that a message must reach before it, or its trip, may be deleted."""
        needs = self.needs_receipts
        return _RECEIVED if needs or (needs is None and self._collector_mark.exists()) else _SENT

    def _opened(self) -> AbstractContextManager[sqlite3.Connection]:
        return open_ledger(self._path, _SCHEMA)


def _series(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT series FROM series").fetchone()[0])


def _message(
    db: sqlite3.Connection,
    mapped: Pass,
    device: str,
    trip: str,
    batch: list[Element],
    gone: list[str],
) -> Elements:
    return Elements.of(
        batch,
        device=device,
        series=_series(db),
        sequence=0,
        trip=trip,
        pass_id=mapped.fingerprint[:32],
        start_s=round(mapped.true_start_s or 0, 2),
        withdrawn=gone,
        kinds=sorted(mapped.kinds),
    )


def _add(db: sqlite3.Connection, message: Elements) -> None:
    sequence = db.execute("INSERT INTO messages (trip) VALUES (?)", (message.trip,)).lastrowid
    payload = message.model_copy(update={"sequence": sequence}).encoded()
    db.execute("UPDATE messages SET payload = ? WHERE sequence = ?", (payload, sequence))


def _whole(cells: Cells, named: Named) -> Cells:
    return [*cells, *[None] * (len(CELLS) - len(cells)), named]


def _differ(new_row: Cells, old_row: Cells) -> bool:
    """Whether it has changed by enough to be worth sending again."""
    if new_row == old_row:
        return False
    new, old = (unpacked(row, dict(*row[len(CELLS) :])) for row in (new_row, old_row))
    if any(getattr(new, name) != getattr(old, name) for name in (*_TEXTS, "value")):
        return True
    plane = Plane(new.points[0])
    ours, theirs = (shapely.LineString(plane.metres(e.points).repeat(2, 0)) for e in (new, old))
    sigma_m, moved_m = new.sigma_m or 0, float(ours.hausdorff_distance(theirs))
    return moved_m > max(_MOVED_M, _MOVED_SIGMAS * sigma_m) or sigma_m < 0.8 * (old.sigma_m or 0)
