"""Writes a box's message into the survey of its trip. Repeats and order make no difference."""

import base64
import json
import math
import sqlite3
import uuid
from pathlib import Path
from typing import Any

import numpy as np

from ...geometry.earth import ecef_from_lon_lat
from ...geometry.polyline import length_m
from ...sources.times import iso
from ...store import elements, layers, parts, passes
from ...store.survey import open_survey
from ...types import Array
from .messages import Elements, Row


def receive(folder: Path, message: Elements) -> None:
    """A ValueError means that the message is unsound, and that nothing was written."""
    made = [_element(row, message) for row in message.rows]
    path = folder / message.device / f"{message.trip}.gpkg"
    with open_survey(path, write=True) as db, db:
        fid = _pass(db, message)
        for key in message.withdrawn:
            _take_out(db, fid, str(uuid.UUID(key)), message.sequence)
        for layer, row, lon_lat in made:
            if _take_out(db, fid, row["id"], message.sequence):
                elements.insert(db, layer, {**row, "pass": fid}, lon_lat)


def _element(row: Row, message: Elements) -> tuple[str, dict[str, Any], Array]:
    points, has = row.lon_lat(message.origin), row._asdict()
    is_area, seen_s = row.area_m2 is not None, row.first_s if row.source_s is None else row.source_s
    if (np.abs(points) > (180, 90)).any() or (is_area and len(points) < 4):
        raise ValueError("an element has no sound geometry")
    lon_lat = points[0] if len(points) == 1 else points
    layer = layers.layer_of(row.kind, lon_lat, is_area)
    sigma_m = row.sigma_gps_m and round(math.hypot(row.sigma_gps_m, row.sigma_geometry_m or 0), 3)
    has |= {
        "id": str(uuid.UUID(row.id)),
        "sigma_m": row.sigma_geometry_m if row.sigma_gps_m == 0 else sigma_m,
        "time": iso(max(message.start_s + seen_s, 0)),
        "source": f"{message.device}/{message.trip}",
        "source_s": seen_s,
        "length_m": round(length_m(ecef_from_lon_lat(points)), 3),
    }
    own = {name: has.get(name) for name in layers.LAYERS[layer].columns}
    if row.crop and layer in layers.WITH_CROPS:
        own["crop"] = base64.b64decode(row.crop, validate=True)
    return layer, own, lon_lat


def _take_out(db: sqlite3.Connection, fid: int, element: str, sequence: int) -> bool:
    """False if the survey already has this word on it, or a later one."""
    changed = db.execute(
        """INSERT INTO revisions VALUES (?, ?, ?) ON CONFLICT (element)
        DO UPDATE SET sequence = excluded.sequence WHERE excluded.sequence > sequence""",
        (element, fid, sequence),
    ).rowcount
    if changed:
        elements.take_off(db, "id", element)
    return bool(changed)


def _pass(db: sqlite3.Connection, message: Elements) -> int:
    until_s = max((row.last_s for row in message.rows), default=0.0)
    setup = {"method": passes.COLLECTED, "start_s": message.start_s, "gps": passes.COLLECTED}
    setup |= {"series": message.series}
    for known in passes.passes_of(db, message.pass_id):
        if json.loads(known.setup_json).get("series") != message.series:
            db.execute("UPDATE passes SET setup = ? WHERE fid = ?", (json.dumps(setup), known.fid))
            elements.take_off(db, "pass", known.fid)
            db.execute("DELETE FROM revisions WHERE pass = ?", (known.fid,))
        passes.set_progress(db, known, until_s, "ended")
        return known.fid
    source = f"{message.device}/{message.trip}"
    fid = db.execute(
        "INSERT INTO passes (id, fingerprint, source, setup, from_s, owed_s, until_s, state)"
        " VALUES (?, ?, ?, ?, 0, 0, ?, 'ended')",
        (str(uuid.UUID(message.pass_id)), message.pass_id, source, json.dumps(setup), until_s),
    ).lastrowid
    parts.add(db, fid or 0, [parts.Part(message.pass_id, Path(message.trip), 0, 0)])
    return fid or 0
