"""Puts the machine's elements on the map and takes them off it, keeping what people decided."""

import json
import math
import sqlite3
import uuid
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..catalogue.regions import speed_unit
from ..mapping.identity import is_same_sign, predecessor
from ..sources.times import iso
from ..types import Array, Element
from . import decisions, geometry, layers, parts
from .layers import DOUBTED, LAYERS, REJECTED, REVIEWED, UNREVIEWED, WITH_CROPS, Feature
from .passes import Pass
from .selection import Selection

_MATCHED_ON = ("kind", "label", "style", "height_m", "aside_m", "sigma_geometry_m", "doubt")
_SIGHTINGS = """SELECT time_s, box FROM sightings
    WHERE pass = ? AND element = ? AND time_s BETWEEN ? AND ? ORDER BY time_s"""
_FIRST_PASSING_S, _KEPT_SIGHTINGS = 15.0, 5
_NOT_AGAIN = "not found when it was mapped again"
_SETTLED = _WAS_REJECTED, _WAS_ADDED = "rejected on another drive", "already added in review"
_NEAR_DEG = 0.0002


def add(db: sqlite3.Connection, mapped: Pass, own: Sequence[parts.Part], element: Element) -> None:
    layer = layers.layer_of(element.kind, element.lon_lat, element.area_m2 is not None)
    row, was = _row(element, mapped, own, LAYERS[layer].columns), None
    if layer in WITH_CROPS:
        row["crop"] = element.crop
    if earlier := _passed_before(db, mapped, element):
        row["sightings"] += earlier["sightings"]
        row |= {"id": earlier["id"], "crop": element.crop or earlier["crop"]}
        is_news = earlier["doubt"] in _SETTLED
    else:
        row["id"], was = _inherited(db, mapped, element)
        is_news = was is None or was.doubt in _SETTLED
    if layer == "signs" and is_news:
        row["doubt"] = row["doubt"] or _settled(db, mapped, element)
    insert(db, layer, row, element.lon_lat)
    sightings = [(mapped.fid, *sighting, row["id"]) for sighting in element.sightings]
    db.executemany("INSERT INTO sightings VALUES (?, ?, ?, ?)", sightings)
    if element.best:
        best = (mapped.fid, *element.best)
        db.execute("UPDATE crops SET kept = 1 WHERE pass = ? AND time_s = ? AND box = ?", best)


def insert(db: sqlite3.Connection, layer: str, row: dict[str, Any], lon_lat: Array | None) -> None:
    """The machine's answer, in place of an earlier one with this id."""
    if layer in WITH_CROPS and not row.get("crop"):
        row = row | {"crop": layers.crop_of(db, row["id"])}
    db.execute(f"DELETE FROM {layer} WHERE id = ?", (row["id"],))
    if layer in REVIEWED:
        row = row | {"review": DOUBTED if row.get("doubt") else UNREVIEWED}
    layers.insert(db, layer, row, lon_lat)
    if layer in REVIEWED and decisions.history(db, row["id"]):
        decisions.show(db, layer, row["id"])


def take_off(db: sqlite3.Connection, column: str, value: int | str) -> None:
    """By `pass` or by `id`. A sign or an area that a person has spoken for stays, with no pass."""
    for layer in WITH_CROPS:
        db.execute(
            f"UPDATE {layer} SET pass = NULL, doubt = :doubt,"
            f" review = CASE review WHEN '{UNREVIEWED}' THEN '{DOUBTED}' ELSE review END"
            f" WHERE {column} = :value AND review != '{REJECTED}'"
            f" AND EXISTS (SELECT 1 FROM decisions WHERE element = {layer}.id AND NOT undone)",
            {"doubt": _NOT_AGAIN, "value": value},
        )
    for layer in LAYERS:
        db.execute(f"DELETE FROM {layer} WHERE {column} = ? AND pass NOT NULL", (value,))


def retire(db: sqlite3.Connection, mapped: Pass) -> None:
    """Takes a pass's elements off the map, keeping what is needed to hand their ids on."""
    for feature in list(layers.features(db, mapped.fid)):
        has, lon_lat = _as_mapped(feature)
        # Of a sign that was passed twice, it is the first passing that must find the id.
        own = (mapped.fid, has["id"], has["first_s"], has["first_s"] + _FIRST_PASSING_S)
        seen = [tuple(row) for row in db.execute(_SIGHTINGS, own)]
        some = seen[:: len(seen) // _KEPT_SIGHTINGS + 1]
        kept = json.dumps({name: has.get(name) for name in _MATCHED_ON} | {"sightings": some})
        values = (has["id"], mapped.fingerprint, has["first_s"], has["last_s"])
        db.execute(
            "INSERT OR REPLACE INTO former VALUES (?, ?, ?, ?, ?, ?)",
            (*values, geometry.encode(lon_lat), kept),
        )
    take_off(db, "pass", mapped.fid)
    db.execute("DELETE FROM sightings WHERE pass = ?", (mapped.fid,))


def sighted(db: sqlite3.Connection, pass_fid: int, time_s: float) -> dict[int, str]:
    """The id of the element that each of an observation's boxes belongs to."""
    query = "SELECT box, element FROM sightings WHERE pass = ? AND time_s = ?"
    return dict(map(tuple, db.execute(query, (pass_fid, time_s))))


def _as_mapped(feature: Feature) -> tuple[dict[str, Any], Array | None]:
    """Its properties and its shape before any decision."""
    has = feature.properties | feature.machine
    lon_lat = has.get("lon_lat", feature.lon_lat)
    return has, None if lon_lat is None else np.asarray(lon_lat)


def _row(
    element: Element, mapped: Pass, files: Sequence[parts.Part], columns: tuple[str, ...]
) -> dict[str, Any]:
    seen_s = element.best.time_s if element.best else element.first_s
    part, start_s, region = parts.at(files, seen_s), mapped.true_start_s, mapped.region
    own = {
        "time": None if start_s is None else iso(start_s + seen_s),
        "source": part.path.name,
        "source_s": seen_s - part.offset_s,
        "region": region,
        "unit": speed_unit(element.label, region),
        "sightings": len(element.sightings) or None,
    }
    row = {name: own[name] if name in own else getattr(element, name, None) for name in columns}
    rounded = {name: round(float(v), 3) if isinstance(v, float) else v for name, v in row.items()}
    return {**rounded, "pass": mapped.fid}


def _passed_before(db: sqlite3.Connection, mapped: Pass, element: Element) -> sqlite3.Row | None:
    if not element.replaces:
        return None
    key = sighted(db, mapped.fid, element.replaces.time_s).get(element.replaces.box)
    row: sqlite3.Row | None = db.execute("SELECT * FROM signs WHERE id = ?", (key,)).fetchone()
    return row


def _inherited(
    db: sqlite3.Connection, mapped: Pass, element: Element
) -> tuple[str, Element | None]:
    """Its id, and the element that it replaces."""
    rows = db.execute(
        "SELECT id, first_s, last_s, geom, properties FROM former"
        " WHERE fingerprint = ? AND last_s >= ? AND first_s <= ?",
        (mapped.fingerprint, element.first_s, element.last_s),
    )
    former = {
        key: Element(
            first_s=first_s, last_s=last_s, lon_lat=geometry.decode(geom), **json.loads(kept)
        )
        for key, first_s, last_s, geom, kept in rows
    }
    if (key := predecessor(element, former)) is None:
        return str(uuid.uuid4()), None
    if element.aside_m is not None and decisions.history(db, key):
        return _part_of_line(db, element, key, former[key]), former[key]
    db.execute("DELETE FROM former WHERE id = ?", (key,))
    return key, former[key]


def _part_of_line(db: sqlite3.Connection, new: Element, key: str, old: Element) -> str:
    """Lines may now be cut at other places. Each that is mostly the old one gets its decisions."""
    shared_s = min(new.last_s, old.last_s) - max(new.first_s, old.first_s)
    if 2 * shared_s < new.last_s - new.first_s:
        return str(uuid.uuid4())
    if not layers.find(db, key):
        return key
    decisions.share(db, key, part := str(uuid.uuid4()))
    return part


def _settled(db: sqlite3.Connection, mapped: Pass, element: Element) -> str | None:
    """Why a person needn't be shown this sign again."""
    if element.lon_lat is None:
        return None
    lon, lat = element.lon_lat.tolist()
    wide = _NEAR_DEG / max(math.cos(math.radians(lat)), 0.01)
    box = (lon - wide, lat - _NEAR_DEG, lon + wide, lat + _NEAR_DEG)
    rows, values = Selection(reviews=(layers.ACCEPTED, REJECTED), bbox=box).rows("signs")
    near = f"pass IS NOT ? AND fid IN (SELECT fid FROM {rows})"
    for other in layers.read(db, "signs", near, (mapped.fid, *values)):
        has, lon_lat = _as_mapped(other)
        own: dict[str, Any] = {name: has.get(name) for name in ("label", "facing_deg", "height_m")}
        old = Element(has["kind"], 0, 0, lon_lat, sigma_gps_m=has.get("sigma_m"), **own)
        is_rejected = has["review"] == REJECTED
        if (is_rejected or has.get("source") == decisions.ADDED) and is_same_sign(element, old):
            return _WAS_REJECTED if is_rejected else _WAS_ADDED
    return None
