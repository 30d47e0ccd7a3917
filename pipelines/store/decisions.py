"""People's decisions. Each is logged, and the layers show them over the machine's answer."""

import json
import time
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..sources.times import iso
from ..types import ADDED_IN_REVIEW, REVIEWED, Change, Decision, Element, Review, own_fields
from . import geometry, geopackage
from .changes import Changes, Points, as_logged, with_implied
from .layers import Layers, shape_in
from .outcome import WRITTEN, combined, outcome, undecided
from .selection import Selection
from .sql import Table

_LAST = "FROM decisions WHERE NOT undone ORDER BY time DESC, fid DESC"
_ON_THE_MAP = " OR ".join(
    f"EXISTS (SELECT 1 FROM {n} WHERE id = decisions.element)" for n in REVIEWED
)
_ADDED = "json_extract(changes, '$.added')"
_LOOK = ("kind", "style", "colour", "double", "condition", "note")


class Logged(NamedTuple):
    element: str
    changes: str  # JSON
    step: str
    time: str
    undone: bool


class Step(NamedTuple):
    """Decisions that were made together."""

    id: str
    total: int  # of its elements that are on the map
    element: str  # This and the next are of its first decision.
    changes: Decision


class Decisions(Table):
    """Where a method takes a `step`, those with the same one are undone together."""

    def decide(self, key: str, changes: Changes, step: str | None = None) -> None:
        element = self._found(key)
        self._log(key, with_implied(as_logged(changes, element.layer), element), step)
        self.show(element.layer, key)

    def add_missed(self, layer: str, changes: Changes, step: str | None = None) -> str:
        """Returns the new element's id."""
        if not changes.lon_lat:
            raise InputError("the new element", "it has no place", "Click on the map.")
        new = Element(changes.kind, shape_in(layer), time=iso(time.time()))
        return self.add(new, {"kind": changes.kind, **as_logged(changes, layer)}, step)

    def add(self, new: Element, decision: Decision, step: str | None = None) -> str:
        """`new` has what was measured of it, and `decision` what a person can change."""
        regions = "SELECT json_extract(setup, '$.settings.region') FROM passes ORDER BY fid DESC"
        is_listed = self._value("SELECT role = 'changes' FROM roadcap_format")
        element = replace(
            new,
            id=str(uuid.uuid4()),
            source=ADDED_IN_REVIEW,
            region=new.region or next(filter(None, self._values(regions)), None),
            change=new.change or (Change.ADDED if is_listed else None),
        )
        self._log(element.id, {**decision, "review": Review.ACCEPTED, "added": True}, step)
        self.put(element)
        return element.id

    def redraw(self, keys: Sequence[str], parts: Sequence[Points], step: str) -> list[str]:
        """Gives lines new shapes, with the look of the first. Returns the parts' ids.

        The machine's lines are rejected and the parts are added, since mapping and merging cut
        their own lines afresh, and would lose a shape that one of those was given.
        """
        first, *others = lines = [self._found(key) for key in dict.fromkeys(keys)]
        if any((line.layer, line.kind) != ("lines", first.kind) for line in lines):
            raise InputError("join", "these aren't lines of one kind", "Choose another line.")
        shapes = [as_logged(Changes(lon_lat=part), "lines") for part in parts]
        look = {name: value for name in _LOOK if (value := getattr(first, name))}
        look |= {"fields": own_fields(first.fields)} if first.fields else {}
        look["redrawn"], made = True, []
        if self._was_added(first):
            self._log(first.id, {"redrawn": True, "review": Review.ACCEPTED, **shapes.pop(0)}, step)
            made.append(first.id)
        measured = ("time", "width_m", "wear", "altitude_m", "sigma_gps_m", "sigma_geometry_m")
        new = Element(first.kind, first.shape, **{n: getattr(first, n) for n in measured})
        new = replace(new, change=first.change)
        replaced = others if made else lines
        made += [self.add(new, look | shape, step) for shape in shapes]
        for line in replaced:
            self._log(line.id, {"review": Review.REJECTED, "redrawn": True}, step)
        for line in lines:
            self.show("lines", line.id)
        return made

    def accept_all(self, selection: Selection, step: str | None = None) -> int:
        """Accepts those that nobody has accepted or rejected yet, and returns how many."""
        step, changes, count = step or str(uuid.uuid4()), json.dumps({"review": Review.ACCEPTED}), 0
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

    def undo(self, step: str | None = None) -> list[str]:
        """Takes a step back, or else the last one, and returns its elements."""
        step = step or self._value(f"SELECT step {_LAST}")
        query = "SELECT element FROM decisions WHERE step = ?"
        self._update("decisions", {"undone": True}, "step", step)
        for layer in REVIEWED:
            for key in self._values(f"SELECT id FROM {layer} WHERE id IN ({query})", step):
                self.show(layer, key)
        return self._values(query, step)

    def holds(self, step: str) -> bool:
        return bool(self._value("SELECT 1 FROM decisions WHERE step = ?", step))

    def last_step(self) -> Step | None:
        """Returns what `undo` would take back."""
        if not (step := self._value(f"SELECT step {_LAST}")):
            return None
        rows = "FROM decisions WHERE step = ?"
        count = self._value(f"SELECT count(*) {rows} AND ({_ON_THE_MAP})", step)
        query = f"SELECT element, changes {rows} ORDER BY {_ON_THE_MAP} DESC, fid LIMIT 1"
        key, changes = self._db.execute(query, (step,)).fetchone()
        return Step(step, count, key, json.loads(changes))

    def history(self, key: str) -> list[tuple[str, Decision]]:
        query = "SELECT time, changes FROM decisions WHERE element = ? AND NOT undone"
        rows = self._db.execute(f"{query} ORDER BY time, fid", (key,))
        return [(made, json.loads(changes)) for made, changes in rows]

    def decided(self, key: str) -> Decision:
        return combined(changes for _, changes in self.history(key))

    def added(self) -> list[Element]:
        """Returns what people added to this file or to those merged into it, with its crops."""
        where = f"id IN (SELECT element FROM decisions WHERE {_ADDED})"
        layers = Layers(self._db)
        return [one for layer in REVIEWED for one in layers.read(layer, where, with_crops=True)]

    def redrawn_twice(self) -> int:
        """Counts a map's lines for which people drew another in more than one place."""
        query = """SELECT count(*) FROM (
            SELECT 1 FROM decisions JOIN lines ON id = decisions.element
            WHERE NOT undone AND changes LIKE '%"redrawn"%' AND source IS NOT ?
            AND json_extract(changes, '$.review') = 'rejected'
            GROUP BY id HAVING count(*) > 1)"""
        return int(self._value(query, ADDED_IN_REVIEW))

    def share(self, key: str, other: str, without: Sequence[str] = ()) -> None:
        """Copies them to an element that takes this one's place, less the changes named."""
        paths = [f"$.{name}" for name in without]
        self._db.execute(
            "INSERT OR IGNORE INTO decisions (element, changes, step, time, undone)"
            f" SELECT ?, json_remove(changes{', ?' * len(paths)}), step, time, undone"
            " FROM decisions WHERE element = ? ORDER BY fid",
            (other, *paths, key),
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
        Layers(self._db).put(replace(element, review=undecided(element)))
        if element.layer not in REVIEWED:
            return
        if written := {name: value for name in WRITTEN if (value := getattr(element, name))}:
            self._update(element.layer, {"machine": json.dumps(written)}, "id", element.id)
        if self.history(element.id):
            self.show(element.layer, element.id)

    def show(self, layer: str, key: str) -> None:
        """Brings an element's row into line with its decisions."""
        (element,), wanted = Layers(self._db).read(layer, "id = ?", key), self.decided(key)
        if (is_added := self._was_added(element)) and not wanted.get("added"):
            Layers(self._db).delete(layer, key)
            return
        row = outcome(element, wanted, is_added)
        points = row.pop("lon_lat")
        if points != (None if element.lon_lat is None else element.lon_lat.tolist()):
            lon_lat = points and np.array(points)
            row["geom"] = geometry.encode(lon_lat, is_area=layer == "areas")
            if lon_lat is not None:
                geopackage.widen_extent(self._db, layer, geometry.bounds(lon_lat))
        self._update(layer, row, "id", key)

    def _was_added(self, element: Element) -> bool:
        """A row in a list of changes may stand for one that was added in another file."""
        query = f"SELECT 1 FROM decisions WHERE element = ? AND {_ADDED}"
        return element.is_added and bool(self._value(query, element.id))

    def _found(self, key: str) -> Element:
        if not (element := Layers(self._db).find(key, REVIEWED)):
            raise InputError(key, "this isn't on the map any more", "Reload the page.")
        return element

    def _log(self, key: str, changes: Decision, step: str | None) -> None:
        row = {"element": key, "changes": json.dumps(changes), "step": step or str(uuid.uuid4())}
        self._insert("decisions", row)
