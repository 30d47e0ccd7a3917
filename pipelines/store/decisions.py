"""People's decisions. Each is logged, and the layers show them over the machine's answer."""

import json
import re
import sqlite3
import time
import uuid
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import shapely
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ..catalogue.regions import speed_unit
from ..errors import InputError
from ..geometry.earth import Plane
from ..sources.times import iso
from ..types import GAP, NOT_A_SIGN, TRACK, kind_named
from . import geometry, geopackage, layers
from .layers import ACCEPTED, DOUBTED, LAYERS, REVIEWED, UNREVIEWED
from .selection import Selection

ADDED = "added in review"  # in place of a source
_MOST_POINTS, _MOST_NOTE = 2000, 2000
_REPLACEABLE = ("kind", "label", "unit", "style", "colour", "facing_deg", "length_m", "area_m2")
_IN_ORDER = "element = ? AND NOT undone ORDER BY time, fid"


class Logged(NamedTuple):
    element: str
    changes: str  # JSON
    step: str
    time: str
    undone: bool


def _kind(text: str) -> str:
    if (kind := kind_named(text)) in ("", TRACK, GAP):
        raise ValueError("Give a kind such as sign")
    return kind


def _name(text: str) -> str | None:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split()) or None


def _note(text: str) -> str | None:
    return "\n".join(_name(line) or "" for line in text.splitlines()).strip() or None


Name = Annotated[str, Field(max_length=200), AfterValidator(_name)]
Place = tuple[Annotated[float, Field(ge=-180, le=180)], Annotated[float, Field(ge=-90, le=90)]]


class Changes(BaseModel):
    """What isn't given stays as it is. None empties a value."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    review: Literal["accepted", "rejected"] | None = None
    kind: Annotated[str, Field(max_length=200), AfterValidator(_kind)] = "sign"
    label: Name | None = None
    style: Literal["solid", "dashed"] | None = None
    colour: Literal["white", "yellow", "blue"] | None = None
    facing_deg: Annotated[float, Field(ge=0, le=360)] | None = None
    condition: Name | None = None
    note: Annotated[str, Field(max_length=_MOST_NOTE), AfterValidator(_note)] | None = None
    lon_lat: Annotated[list[Place], Field(min_length=1, max_length=_MOST_POINTS)] = []


def decide(db: sqlite3.Connection, element: str, changes: Changes) -> None:
    if not (feature := layers.find(db, element)) or feature.layer not in REVIEWED:
        raise InputError(element, "this isn't on the map any more", "Reload the page.")
    _log(db, element, _fitted(changes, feature.layer))
    show(db, feature.layer, element)


def add_missed(db: sqlite3.Connection, layer: str, changes: Changes) -> str:
    """Returns the new element's id."""
    if not changes.lon_lat:
        raise InputError("the new element", "it has no place", "Click on the map.")
    element, now = str(uuid.uuid4()), iso(time.time())
    row: dict[str, Any] = {"id": element, "kind": changes.kind, "source": ADDED, "time": now}
    if layer == "signs":
        latest = "SELECT json_extract(setup, '$.settings.region') FROM passes ORDER BY fid DESC"
        row["region"] = next((region for (region,) in db.execute(latest) if region), None)
    own = {"kind": changes.kind, **_fitted(changes, layer), "review": ACCEPTED, "added": True}
    layers.insert(db, layer, row, None)
    _log(db, element, own)
    show(db, layer, element)
    return element


def accept_all(db: sqlite3.Connection, selection: Selection) -> int:
    """Those that nobody has accepted or rejected yet. Returns how many."""
    step, changes, count = str(uuid.uuid4()), json.dumps({"review": ACCEPTED}), 0
    for layer in REVIEWED:
        rows, values = selection.undecided().rows(layer)
        chosen = f"fid IN (SELECT fid FROM {rows})"
        count += db.execute(
            "INSERT INTO decisions (element, changes, step)"
            f" SELECT id, ?, ? FROM {layer} WHERE {chosen}",
            (changes, step, *values),
        ).rowcount
        db.execute(f"UPDATE {layer} SET review = ? WHERE {chosen}", (ACCEPTED, *values))
    return count


def undo(db: sqlite3.Connection) -> list[str]:
    """Takes the last step back, and returns its elements."""
    step = (_last(db) or (None,))[0]
    query = "SELECT element FROM decisions WHERE step = ?"
    elements = [element for (element,) in db.execute(query, (step,))]
    db.execute("UPDATE decisions SET undone = 1 WHERE step = ?", (step,))
    for layer in REVIEWED:
        for (element,) in db.execute(
            f"SELECT id FROM {layer} WHERE id IN ({query})", (step,)
        ).fetchall():
            show(db, layer, element)
    return elements


def last_step(db: sqlite3.Connection) -> dict[str, Any] | None:
    """What `undo` would take back."""
    if not (last := _last(db)):
        return None
    (count,) = db.execute("SELECT count(*) FROM decisions WHERE step = ?", (last[0],)).fetchone()
    return {"count": count, "changes": json.loads(last[1])}


def history(db: sqlite3.Connection, element: str) -> list[tuple[str, dict[str, Any]]]:
    """Each decision's time and changes."""
    rows = db.execute(f"SELECT time, changes FROM decisions WHERE {_IN_ORDER}", (element,))
    return [(made, json.loads(changes)) for made, changes in rows]


def decided(db: sqlite3.Connection, element: str) -> dict[str, Any]:
    """Accepting what was rejected as no sign gives it back the label that it had."""
    made = [pair for _, changes in history(db, element) for pair in changes.items()]
    if dict(made).get("review") == ACCEPTED:
        made = [pair for pair in made if pair != ("label", NOT_A_SIGN)]
    return dict(made)


def share(db: sqlite3.Connection, element: str, other: str, with_shape: bool = False) -> None:
    """With a part of a line that has been split, or with what an element was merged into."""
    changes = "changes" if with_shape else "json_remove(changes, '$.lon_lat')"
    db.execute(
        "INSERT OR IGNORE INTO decisions (element, changes, step, time, undone)"
        f" SELECT ?, {changes}, step, time, undone FROM decisions WHERE element = ? ORDER BY fid",
        (other, element),
    )


def logged(db: sqlite3.Connection) -> list[Logged]:
    query = "SELECT element, changes, step, time, undone FROM decisions ORDER BY fid"
    return [Logged(*row) for row in db.execute(query)]


def adopt(db: sqlite3.Connection, others: Iterable[Logged]) -> set[str]:
    """Another survey's. Returns the elements for which they are news."""
    news = set[str]()
    for one in others:
        new = "INSERT OR IGNORE INTO decisions (element, changes, step, time) VALUES (?, ?, ?, ?)"
        if one.undone:
            query = "SELECT element FROM decisions WHERE step = ? AND NOT undone"
            news.update(element for (element,) in db.execute(query, (one.step,)))
            db.execute("UPDATE decisions SET undone = 1 WHERE step = ? AND NOT undone", (one.step,))
        elif db.execute(new, one[:-1]).rowcount:
            news.add(one.element)
    return news


def show(db: sqlite3.Connection, layer: str, element: str) -> None:
    """Brings an element's row into line with its decisions."""
    (feature,), wanted = layers.read(db, layer, "id = ?", (element,)), decided(db, element)
    has, is_added = feature.properties, feature.properties.get("source") == ADDED
    if is_added and not wanted:
        db.execute(f"DELETE FROM {layer} WHERE id = ?", (element,))
        return
    now = {name: has.get(name) for name in _REPLACEABLE if name in LAYERS[layer].columns}
    now["lon_lat"] = None if feature.lon_lat is None else feature.lon_lat.tolist()
    own = dict.fromkeys(now) if is_added else now | feature.machine
    new = {name: wanted.get(name, value) for name, value in own.items()}
    new |= _following(layer, own, new, has.get("region"))
    replaced = {name: value for name, value in own.items() if value != new[name] and not is_added}
    row = {name: value for name, value in new.items() if name != "lon_lat"} | {
        "review": wanted.get("review") or (DOUBTED if "doubt" in has else UNREVIEWED),
        "condition": wanted.get("condition"),
        "note": wanted.get("note"),
        "machine": json.dumps(replaced) if replaced else None,
    }
    if new["lon_lat"] != now["lon_lat"]:
        lon_lat = new["lon_lat"] and np.array(new["lon_lat"])
        row["geom"] = geometry.encode(lon_lat, is_area=layer == "areas")
        if lon_lat is not None:
            geopackage.widen_extent(db, layer, geometry.bounds(lon_lat))
    cells = ", ".join(f"{name} = ?" for name in row)
    db.execute(f"UPDATE {layer} SET {cells} WHERE id = ?", (*row.values(), element))


def _following(
    layer: str, own: Mapping[str, Any], new: Mapping[str, Any], region: str | None
) -> dict[str, Any]:
    """The values that follow from a new label or a new shape."""
    if layer == "signs":
        return {"unit": speed_unit(new["label"], region)} if new["label"] != own["label"] else {}
    if new["lon_lat"] == own["lon_lat"]:
        return {}
    lon_lat = np.array(new["lon_lat"])
    metres = Plane(lon_lat[0]).metres(lon_lat)
    if layer == "areas":
        return {"area_m2": round(shapely.Polygon(metres).area, 3)}
    return {"length_m": round(shapely.LineString(metres).length, 3)}


def _fitted(changes: Changes, layer: str) -> dict[str, Any]:
    """As they are logged: only what the layer has, and a shape of its kind."""
    own = changes.model_dump(mode="json", exclude_unset=True)
    for name in own.keys() - {*LAYERS[layer].columns, "lon_lat"}:
        raise InputError(name, f"{layer} don't have this", "Leave it out.")
    if not (points := own.get("lon_lat")):
        return own
    distinct = len(set(changes.lon_lat))
    if layer == "signs" and len(points) == 1:
        return own | {"lon_lat": points[0]}
    if layer == "lines" and distinct > 1:
        return own
    if layer == "areas" and distinct > 2 and shapely.Polygon(points).is_valid:
        return own | {"lon_lat": points + points[:1] * (points[0] != points[-1])}
    remedy = "A sign has one, a line two or more, and an area three or more that don't cross."
    raise InputError("the shape", "its points don't fit", remedy)


def _log(db: sqlite3.Connection, element: str, changes: Mapping[str, Any]) -> None:
    values = (element, json.dumps(changes), str(uuid.uuid4()))
    db.execute("INSERT INTO decisions (element, changes, step) VALUES (?, ?, ?)", values)


def _last(db: sqlite3.Connection) -> sqlite3.Row | None:
    query = "SELECT step, changes FROM decisions WHERE NOT undone ORDER BY time DESC, fid DESC"
    row: sqlite3.Row | None = db.execute(query).fetchone()
    return row
