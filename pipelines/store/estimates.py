"""A map's log: each pass's own elements, and the tiles that must be solved with each."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..geometry import tiles
from ..merge.fusion.records import Drive, Estimate, Patch
from . import decisions, geometry

CONTROL = "control points"  # in place of a pass's fingerprint
_IN_TILE = """SELECT fid, id, pass, layer, geom, properties, length(crop),
        EXISTS (SELECT 1 FROM decisions WHERE element = id AND NOT undone)
    FROM neighbourhoods CROSS JOIN estimates ON fid = estimate WHERE tile = ?"""
_DRIVES = """SELECT fid, fingerprint, ifnull(json_extract(setup, '$.start_s'), 0) + from_s,
    json_extract(setup, '$.kinds') FROM passes WHERE fid IN (SELECT value FROM json_each(?))"""


class Stored(NamedTuple):
    id: str
    layer: str
    geom: bytes
    properties: str  # JSON
    crop: bytes | None = None


@dataclass(frozen=True)
class Parcel:
    """All that a tile is solved with, still as it is stored, so that a worker does the decoding."""

    tile: int
    rows: list[tuple[int, str, int, str, bytes, str, int | None]]
    decided: dict[str, dict[str, Any]]
    drives: dict[int, Drive]
    former: dict[str, str]

    def opened(self) -> Patch:
        estimates = []
        for fid, key, drive, layer, geom, properties, crop_bytes in self.rows:
            has, lon_lat = json.loads(properties) | {"id": key}, geometry.decode(geom)
            decided = self.decided.get(key, {})
            if lon_lat is not None and (decided or has.get("source") != decisions.ADDED):
                estimates.append(
                    Estimate(fid, drive, layer, lon_lat, has, crop_bytes or 0, decided)
                )
        former = {key: json.loads(spans) for key, spans in self.former.items()}
        return Patch(self.tile, estimates, self.drives, former, self.decided)


def add(db: sqlite3.Connection, pass_fid: int, own: Sequence[Stored]) -> None:
    query = "INSERT INTO estimates (id, layer, geom, properties, crop, pass) VALUES (?,?,?,?,?,?)"
    fids = [db.execute(query, (*one, pass_fid)).lastrowid or 0 for one in own]
    pairs = _neighbourhoods(fids, [one.geom for one in own])
    db.executemany("INSERT INTO neighbourhoods VALUES (?, ?)", pairs)
    _make_stale(db, pairs)


def remove(db: sqlite3.Connection, pass_fid: int) -> None:
    pairs = _neighbourhoods_of(db, "pass = ?", pass_fid)
    db.executemany("DELETE FROM neighbourhoods WHERE tile = ? AND estimate = ?", pairs)
    db.execute("DELETE FROM estimates WHERE pass = ?", (pass_fid,))
    _make_stale(db, pairs)


def reconsider(db: sqlite3.Connection, ids: Iterable[str]) -> None:
    """Has the tiles of these estimates, or of these elements, solved again."""
    listed = json.dumps(list(ids))
    among = "IN (SELECT value FROM json_each(?))"
    _make_stale(db, _neighbourhoods_of(db, f"id {among}", listed))
    _make_stale(db, db.execute(f"SELECT tile FROM fused WHERE element {among}", (listed,)))


def holds_any(db: sqlite3.Connection, ids: Iterable[str]) -> bool:
    query = "SELECT 1 FROM estimates WHERE id IN (SELECT value FROM json_each(?))"
    return bool(db.execute(query, (json.dumps(list(ids)),)).fetchone())


def stale_tiles(db: sqlite3.Connection) -> list[tuple[int, int]]:
    """Each with its stamp, which changes when the tile does."""
    return list(map(tuple, db.execute("SELECT tile, stamp FROM stale_tiles ORDER BY tile")))


def count_stale(db: sqlite3.Connection) -> int:
    query = "SELECT count(*) FROM stale_tiles CROSS JOIN neighbourhoods USING (tile)"
    return int(db.execute(query).fetchone()[0])


def parcel(db: sqlite3.Connection, tile: int) -> Parcel:
    rows = db.execute(_IN_TILE, (tile,)).fetchall()
    lines = "SELECT element, spans FROM fused WHERE tile = ? AND spans NOT NULL ORDER BY element"
    former = dict(map(tuple, db.execute(lines, (tile,))))
    keys = [*(row["id"] for row in rows if row[-1]), *former]
    drives = {
        fid: Drive(start_s, frozenset(json.loads(kinds)), fingerprint == CONTROL)
        for fid, fingerprint, start_s, kinds in db.execute(
            _DRIVES, (json.dumps(list({row["pass"] for row in rows})),)
        )
    }
    decided = {key: decisions.decided(db, key) for key in keys}
    return Parcel(tile, [row[:-1] for row in rows], decided, drives, former)


def crop_of(db: sqlite3.Connection, estimate: Estimate | None) -> bytes | None:
    if not (estimate and estimate.crop_bytes):
        return None
    query = "SELECT crop FROM estimates WHERE fid = ?"
    return bytes(db.execute(query, (estimate.fid,)).fetchone()[0])


def _neighbourhoods_of(db: sqlite3.Connection, where: str, value: object) -> list[list[int]]:
    rows = db.execute(f"SELECT fid, geom FROM estimates WHERE {where}", (value,)).fetchall()
    return _neighbourhoods([row[0] for row in rows], [row[1] for row in rows])


def _neighbourhoods(fids: Sequence[int], geoms: Sequence[bytes]) -> list[list[int]]:
    """Pairs of a tile and an estimate."""
    tile, shape = tiles.tiles_along([np.asarray(geometry.decode(geom)) for geom in geoms])
    return list(np.column_stack([tile, np.array(fids, int)[shape]]).tolist())


def _make_stale(db: sqlite3.Connection, rows: Iterable[Sequence[int]]) -> None:
    own = sorted({(row[0],) for row in rows})
    db.executemany("INSERT OR REPLACE INTO stale_tiles (tile) VALUES (?)", own)
