"""People's decisions. Each is logged, and the layers show them over the machine's answer."""

import json
import re
import time
import uuid
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import shapely
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from ..catalogue.names import relabelled
from ..errors import InputError
from ..geometry.earth import Plane
from ..sources.times import iso
from ..types import (
    ADDED_IN_REVIEW,
    COLUMNS,
    GAP,
    NOT_A_SIGN,
    REVIEWED,
    TRACK,
    Decision,
    Element,
    Review,
    kind_named,
)
from . import geometry, geopackage
from .layers import Layers, shape_in
from .selection import Selection
from .sql import Table

_MOST_POINTS = 2000
_MOST_NOTE = 2000
_REPLACEABLE = (
    "kind",
    "label",
    "design",
    "category",
    "value",
    "unit",
    "plate_of",
    "style",
    "colour",
    "facing_deg",
    "length_m",
    "area_m2",
)
_LAST = "FROM decisions WHERE NOT undone ORDER BY time DESC, fid DESC"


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


class Decisions(Table):
    def decide(self, key: str, changes: Changes) -> None:
        if not (element := Layers(self._db).find(key, REVIEWED)):
            raise InputError(key, "this isn't on the map any more", "Reload the page.")
        self._log(key, _fitted(changes, element.layer))
        self.show(element.layer, key)

    def add_missed(self, layer: str, changes: Changes) -> str:
        """Returns the new element's id."""
        if not changes.lon_lat:
            raise InputError("the new element", "it has no place", "Click on the map.")
        decision = {"kind": changes.kind, **_fitted(changes, layer)}
        regions = "SELECT json_extract(setup, '$.settings.region') FROM passes ORDER BY fid DESC"
        element = Element(
            changes.kind,
            shape_in(layer),
            id=str(uuid.uuid4()),
            source=ADDED_IN_REVIEW,
            time=iso(time.time()),
            region=next(filter(None, self._values(regions)), None),
        )
        self._log(element.id, decision | {"review": Review.ACCEPTED, "added": True})
        self.put(element)
        return element.id

    def accept_all(self, selection: Selection) -> int:
        """Accepts those that nobody has accepted or rejected yet, and returns how many."""
        step, changes, count = str(uuid.uuid4()), json.dumps({"review": Review.ACCEPTED}), 0
        for layer in REVIEWED:
            rows, values = selection.undecided().rows(layer)
            chosen = f"fid IN (SELECT fid FROM {rows})"
            count += self._db.execute(
                "INSERT INTO decisions (element, changes, step)"
                f" SELECT id, ?, ? FROM {layer} WHERE {chosen}",
                (changes, step, *values),
            ).rowcount
            self._db.execute(f"UPDATE {layer} SET review = 'accepted' WHERE {chosen}", values)
        return count

    def undo(self) -> list[str]:
        """Takes the last step back, and returns its elements."""
        step = self._value(f"SELECT step {_LAST}")
        query = "SELECT element FROM decisions WHERE step = ?"
        self._update("decisions", {"undone": True}, "step", step)
        for layer in REVIEWED:
            for key in self._values(f"SELECT id FROM {layer} WHERE id IN ({query})", step):
                self.show(layer, key)
        return self._values(query, step)

    def last_step(self) -> tuple[int, Decision] | None:
        """Returns what `undo` would take back, and for how many elements."""
        if not (last := self._db.execute(f"SELECT step, changes {_LAST}").fetchone()):
            return None
        count = self._value("SELECT count(*) FROM decisions WHERE step = ?", last["step"])
        return count, json.loads(last["changes"])

    def history(self, key: str) -> list[tuple[str, Decision]]:
        query = "SELECT time, changes FROM decisions WHERE element = ? AND NOT undone"
        rows = self._db.execute(f"{query} ORDER BY time, fid", (key,))
        return [(made, json.loads(changes)) for made, changes in rows]

    def decided(self, key: str) -> Decision:
        """Accepting what was rejected as no sign gives it back the label that it had."""
        made = [pair for _, changes in self.history(key) for pair in changes.items()]
        if dict(made).get("review") == Review.ACCEPTED:
            made = [pair for pair in made if pair != ("label", NOT_A_SIGN)]
        return dict(made)

    def share(self, key: str, other: str, with_shape: bool = False) -> None:
        """Copies them to a part of a line that was split, or to what an element was merged into."""
        changes = "changes" if with_shape else "json_remove(changes, '$.lon_lat')"
        self._db.execute(
            "INSERT OR IGNORE INTO decisions (element, changes, step, time, undone)"
            f" SELECT ?, {changes}, step, time, undone FROM decisions"
            " WHERE element = ? ORDER BY fid",
            (other, key),
        )

    def logged(self) -> list[Logged]:
        query = "SELECT element, changes, step, time, undone FROM decisions ORDER BY fid"
        return [Logged(*row) for row in self._db.execute(query)]

    def adopt(self, others: Iterable[Logged]) -> set[str]:
        """Takes in another survey's, and returns the elements for which they are news."""
        news = set[str]()
        new = "INSERT OR IGNORE INTO decisions (element, changes, step, time) VALUES (?, ?, ?, ?)"
        for one in others:
            if one.undone:
                where = "WHERE step = ? AND NOT undone"
                news.update(self._values(f"SELECT element FROM decisions {where}", one.step))
                self._db.execute(f"UPDATE decisions SET undone = 1 {where}", (one.step,))
            elif self._db.execute(new, one[:-1]).rowcount:
                news.add(one.element)
        return news

    def put(self, element: Element) -> None:
        """Puts the machine's answer on the map, with what people decided of its id over it."""
        Layers(self._db).put(replace(element, review=_undecided(element)))
        if element.layer in REVIEWED and self.history(element.id):
            self.show(element.layer, element.id)

    def show(self, layer: str, key: str) -> None:
        """Brings an element's row into line with its decisions."""
        (element,), wanted = Layers(self._db).read(layer, "id = ?", key), self.decided(key)
        if element.is_added and not wanted:
            Layers(self._db).delete(layer, key)
            return
        now = {name: getattr(element, name) for name in _REPLACEABLE if name in COLUMNS[layer]}
        now["lon_lat"] = None if element.lon_lat is None else element.lon_lat.tolist()
        mapped = dict.fromkeys(now) if element.is_added else now | dict(element.machine)
        new = {name: wanted.get(name, value) for name, value in mapped.items()}
        new |= _following(element, mapped, new)
        replaced = {name: value for name, value in mapped.items() if value != new[name]}
        row = {name: value for name, value in new.items() if name != "lon_lat"} | {
            "review": wanted.get("review") or _undecided(element),
            "condition": wanted.get("condition"),
            "note": wanted.get("note"),
            "machine": json.dumps(replaced) if replaced and not element.is_added else None,
        }
        if new["lon_lat"] != now["lon_lat"]:
            lon_lat = new["lon_lat"] and np.array(new["lon_lat"])
            row["geom"] = geometry.encode(lon_lat, is_area=layer == "areas")
            if lon_lat is not None:
                geopackage.widen_extent(self._db, layer, geometry.bounds(lon_lat))
        self._update(layer, row, "id", key)

    def _log(self, key: str, changes: Decision) -> None:
        row = {"element": key, "changes": json.dumps(changes), "step": str(uuid.uuid4())}
        self._insert("decisions", row)


def _undecided(element: Element) -> Review:
    return Review.DOUBTED if element.doubt else Review.UNREVIEWED


def _following(element: Element, old: Decision, new: Decision) -> Decision:
    """Returns the values that follow from a new label or a new shape."""
    if element.layer == "signs":
        return relabelled(element, new["label"]) if new["label"] != old["label"] else {}
    if new["lon_lat"] == old["lon_lat"]:
        return {}
    lon_lat = np.array(new["lon_lat"])
    metres = Plane(lon_lat[0]).metres(lon_lat)
    if element.layer == "areas":
        return {"area_m2": round(shapely.Polygon(metres).area, 3)}
    return {"length_m": round(shapely.LineString(metres).length, 3)}


def _fitted(changes: Changes, layer: str) -> dict[str, Any]:
    """Returns them as they are logged: only what the layer has, and a shape of its kind."""
    own = changes.model_dump(mode="json", exclude_unset=True)
    for name in own.keys() - {*COLUMNS[layer], "lon_lat"}:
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
