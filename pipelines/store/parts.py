"""The files that a pass was made from, and where each lies on its clock."""

import json
import sqlite3
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..files import printable


@dataclass(frozen=True)
class Part:
    """A clip, a photo or a file of boxes. The survey keeps only the name of its path."""

    fingerprint: str
    path: Path
    offset_s: float
    duration_s: float


@dataclass(frozen=True, eq=False)
class Held:
    """A drive that the survey holds, in whole or in part."""

    fingerprint: str
    offsets_s: dict[str, float]  # by the fingerprint of each part
    start_s: float | None
    gps: str | None  # its fixes' fingerprint
    duration_s: float
    ended: bool


def add(db: sqlite3.Connection, pass_fid: int, parts: Iterable[Part]) -> None:
    rows = (
        (pass_fid, p.fingerprint, printable(p.path.name), p.offset_s, p.duration_s) for p in parts
    )
    db.executemany("INSERT INTO parts VALUES (?, ?, ?, ?, ?)", rows)


def of_pass(db: sqlite3.Connection, pass_fid: int) -> list[Part]:
    query = "SELECT fingerprint, name, offset_s, duration_s FROM parts WHERE pass = ? ORDER BY 3"
    return [Part(own, Path(name), *times) for own, name, *times in db.execute(query, (pass_fid,))]


def end_s(parts: Iterable[Part]) -> float:
    return max(part.offset_s + part.duration_s for part in parts)


def at(parts: Sequence[Part], time_s: float) -> Part:
    return parts[max(bisect_right(parts, time_s, key=lambda part: part.offset_s) - 1, 0)]


def held(db: sqlite3.Connection) -> dict[str, Held]:
    """By the fingerprint of each part."""
    found: dict[str, Held] = {}
    query = "SELECT fid, fingerprint, setup, state, from_s FROM passes WHERE state != 'replaced'"
    for fid, fingerprint, setup_json, state, from_s in db.execute(query).fetchall():
        setup, parts = json.loads(setup_json), of_pass(db, fid)
        offsets_s = {part.fingerprint: part.offset_s for part in parts}
        duration_s, ended = (
            end_s(parts),
            state == "ended" and not from_s,
        )
        drive = Held(fingerprint, offsets_s, setup["start_s"], setup["gps"], duration_s, ended)
        found |= dict.fromkeys(offsets_s, drive)
    return found
