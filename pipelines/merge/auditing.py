"""An inventory against a map: what became of each row, and what it lacks."""

import json
import math
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ..catalogue.names import name_of, without_design
from ..monitor import Progress
from ..pool import Where
from ..sources.tables.inventory import Inventory, Record
from ..store import fused, layers
from ..store.layers import DOUBTED, REJECTED, Feature
from ..store.survey import open_survey, read_survey, role_of
from ..types import ADDED, CHANGED, CONFIRMED, MISSING, NOT_DRIVEN, UNKNOWN
from .comparing import take
from .findings import Findings
from .fusion import audit
from .fusion.audit import Pair, Passings, Thing
from .fusion.visibility import GONE
from .merging import solve

TOLERANCE_M, OSM_TOLERANCE_M = 10.0, 20.0
_SAMPLE = 2000  # of the map's signs, which show the side that traffic keeps to
_MISSED_IF_FACED, _MISSED_OTHERWISE = 0.2, 0.5  # the chance, for a pass, of a sign that is there
_LINES = {"lane_line", "road_edge", "stop_line", "crosswalk"}  # which a point can't be held against
_STANDING = f"geom NOT NULL AND review != '{REJECTED}' AND doubt IS NOT ?"


def compare_records(
    inventory: Inventory,
    new: Path,
    found: Findings,
    tolerance_m: float | None,
    where: Where,
    progress: Progress,
) -> None:
    found.warnings += inventory.warnings
    found.name_columns(inventory.columns)
    placed = [record for record in inventory.records if record.lon_lat is not None]
    usual_m = OSM_TOLERANCE_M if "osm_id" in inventory.columns else TOLERANCE_M
    with _as_map(new, found, where, progress) as db:
        found.cover(db, 0)
        ids, signs = _signs(db)
        offered = audit.candidates(rows := list(map(_thing, placed)), signs, tolerance_m or usual_m)
        pairs = audit.matched(offered)
        lone = [at for at in range(len(rows)) if at not in pairs]
        misses = dict(zip(lone, _passes(db, [rows[at] for at in lone], signs), strict=True))
        numbers, keys = {record: at for at, record in enumerate(placed)}, Counter[str]()
        for record in inventory.records:
            keys[cells := json.dumps(record.cells)] += 1
            has, at = {"id": f"{keys[cells]} {cells}", "record": cells}, numbers.get(record, -1)
            if pair := pairs.get(at):
                _add(db, found, ids[pair.sign], has | _seen(record, pair), record)
            else:
                found.add("signs", has | _unseen(record, misses.get(at, 0)), record.lon_lat)
        taken = {pair.sign for pair in pairs.values()}
        taken |= {one.sign for one, _ in offered if placed[one.row].is_several and not one.differs}
        kinds = {record.kind for record in placed}
        for at, sign in enumerate(signs):
            if at not in taken and sign.kind in kinds and not sign.is_doubted:
                _add(db, found, ids[at], {"change": ADDED})
    if not pairs and not any(misses.values()):
        found.warnings.append(
            f"No row of {inventory.path.name} lies where {new.name} went. If some should, check"
            " --crs and --column."
        )


@contextmanager
def _as_map(
    path: Path, found: Findings, where: Where, progress: Progress
) -> Iterator[sqlite3.Connection]:
    """Surveys are merged first, since two drives may have mapped one sign."""
    if not path.is_dir():
        with read_survey(path) as db:
            if role_of(db) == "map" and not fused.is_unfinished(db):
                yield db
                return
    with open_survey(found.folder / "new.gpkg", write=True, role="map") as db:
        take(db, path, found, progress)
        solve(db, where, progress)
        yield db


def _signs(db: sqlite3.Connection) -> tuple[list[str], list[Thing]]:
    ids, signs = [], []
    for sign in layers.read(db, "signs", _STANDING, (GONE,)):
        has, label = sign.properties, without_design(sign.properties.get("label", UNKNOWN)).lower()
        own = has["kind"], frozenset({label} - {UNKNOWN}), has.get("facing_deg", math.nan)
        lon, lat = _place(sign)
        signs.append(Thing(lon, lat, *own, has.get("sigma_m", 0), has["review"] == DOUBTED))
        ids.append(has["id"])
    return ids, signs


def _thing(record: Record) -> Thing:
    facing_deg = math.nan if record.facing_deg is None else record.facing_deg
    return Thing(
        *_place(record), record.kind, record.labels, facing_deg, is_on_road=record.is_on_road
    )


def _place(one: Feature | Record) -> tuple[float, float]:
    lon, lat = np.asarray(one.lon_lat).tolist()
    return lon, lat


def _passes(db: sqlite3.Connection, rows: Sequence[Thing], signs: Sequence[Thing]) -> list[int]:
    """That could have seen each row."""
    own, sample = Passings(rows), Passings(signs[:: len(signs) // _SAMPLE + 1])
    for fid, kinds in db.execute(
        "SELECT fid, json_extract(setup, '$.kinds') FROM passes"
    ).fetchall():
        tracks, gaps = (
            [
                np.asarray(one.lon_lat)
                for one in layers.read(db, layer, "pass = ? AND geom NOT NULL", (fid,))
            ]
            for layer in ("tracks", "gaps")
        )
        for passings in (own, sample):
            passings.add(tracks, gaps, frozenset(json.loads(kinds)) - _LINES)
    return list(own.counts(sample.keeps_left()).tolist())


def _seen(record: Record, pair: Pair) -> dict[str, Any]:
    was = _name(record) if pair.differs else None
    return {"change": CHANGED if pair.differs else CONFIRMED, "was": was, "apart_m": pair.apart_m}


def _unseen(record: Record, misses: int) -> dict[str, Any]:
    missed = _MISSED_OTHERWISE if record.facing_deg is None else _MISSED_IF_FACED
    has = {
        "kind": record.kind,
        "label": record.label,
        "facing_deg": record.facing_deg,
        "was": _name(record),
    }
    if not misses:
        return has | {"change": NOT_DRIVEN}
    return has | {
        "change": MISSING,
        "passes": 0,
        "misses": misses,
        "confidence": 1 - missed**misses,
    }


def _name(record: Record) -> str | None:
    return (
        name_of({"kind": record.kind, "label": record.label})
        if record.label
        else record.written or None
    )


def _add(
    db: sqlite3.Connection,
    found: Findings,
    key: str,
    has: dict[str, Any],
    record: Record | None = None,
) -> None:
    """A row stays where its record has it."""
    (sign,) = layers.read(db, "signs", "id = ?", (key,))
    (fid,) = db.execute("SELECT pass FROM signs WHERE id = ?", (key,)).fetchone()
    own = sign.properties | has | {"element": key, "pass": fid, "doubt": None}
    found.add("signs", own, (record or sign).lon_lat, (None, layers.crop_of(db, key)))
