"""Puts a pass's elements on the map and takes them off it, keeping what people decided."""

import json
import math
import uuid
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from ..catalogue.measures import labelled_value
from ..catalogue.regions import speed_unit
from ..mapping.identity import is_seen_again, predecessor
from ..sources.times import iso
from ..types import (
    HALF_TICK_S,
    LAYERS,
    WITH_CROPS,
    Corners,
    Doubt,
    Element,
    Part,
    Review,
    Shape,
    Sighting,
    Span,
)
from . import geometry
from .decisions import Decisions
from .layers import Layers
from .passes import Pass
from .picture import Picture
from .selection import Selection
from .sql import Table

_FIRST_PASSING_S = 15.0
_KEPT_SIGHTINGS = 5
_SETTLED = (Doubt.REJECTED_BEFORE, Doubt.ADDED_BEFORE)
_NEAR_DEG = 0.00014  # It is about 15 m.


class Derived(Table):
    def add(self, mapped: Pass, parts: Sequence[Part], element: Element) -> None:
        element = _stamped(element, mapped, parts)
        if earlier := self._passed_before(element):
            sightings = len(element.boxes) + (earlier.sightings or 0)
            element = replace(element, id=earlier.id, sightings=sightings)
        else:
            key, earlier = self._inherited(mapped, element)
            element = replace(element, id=key)
        if element.layer == "signs" and (earlier is None or earlier.doubt in _SETTLED):
            element = replace(element, doubt=element.doubt or self._settled(element))
        if above := element.above:
            sign = self.sighted(mapped.fid, above.time_s).get(above.box)
            element = replace(element, plate_of=sign)
        Decisions(self._db).put(element)
        sightings_rows = [(mapped.fid, *box, element.id) for box in element.boxes]
        self._db.executemany("INSERT INTO sightings VALUES (?, ?, ?, ?)", sightings_rows)

    def retire(self, mapped: Pass) -> None:
        """Takes a pass's elements and picture off the map, keeping what hands their ids on."""
        query = """SELECT time_s, box FROM sightings
            WHERE pass = ? AND element = ? AND time_s BETWEEN ? AND ? ORDER BY time_s"""
        for old in [element.as_mapped() for element in Layers(self._db).of_pass(mapped.fid)]:
            # Of a sign that was passed twice, it is the first passing that must find the id.
            values = (mapped.fid, old.id, old.first_s, old.first_s + _FIRST_PASSING_S)
            boxes = list(map(tuple, self._db.execute(query, values)))
            some = boxes[:: len(boxes) // _KEPT_SIGHTINGS + 1]
            kept = old.properties("mapping") | {"sightings": some}
            row = (
                old.id,
                mapped.fingerprint,
                old.first_s,
                old.last_s,
                geometry.encode(old.lon_lat),
            )
            self._db.execute("REPLACE INTO former VALUES (?,?,?,?,?,?)", (*row, json.dumps(kept)))
        self._take_off("pass", mapped.fid)
        Picture(self._db).remove(mapped.fid)
        self._db.execute("DELETE FROM sightings WHERE pass = ?", (mapped.fid,))

    def sighted(self, fid: int | None, time_s: float) -> dict[int, str]:
        """Returns the id of the element that each of an observation's boxes belongs to."""
        query = "SELECT box, element FROM sightings WHERE pass = ? AND time_s = ?"
        return dict(map(tuple, self._db.execute(query, (fid, time_s))))

    def boxes(self, fid: int, key: str, span_s: Span) -> dict[float, Corners]:
        """Returns an element's boxes, by their times."""
        query = """SELECT time_s, json_extract(boxes, '$[' || box || ']')
            FROM sightings JOIN observations USING (pass, time_s)
            WHERE pass = ? AND time_s BETWEEN ? AND ? AND element = ?"""
        rows = self._db.execute(query, (fid, span_s[0] - HALF_TICK_S, span_s[1] + HALF_TICK_S, key))
        return {time_s: tuple(json.loads(cells)[:4]) for time_s, cells in rows}

    def revise(self, fid: int, key: str, sequence: int, element: Element | None) -> None:
        """Takes a box's word on an element, or its withdrawal, unless a later word has come."""
        query = """INSERT INTO revisions VALUES (?, ?, ?) ON CONFLICT (element)
            DO UPDATE SET sequence = excluded.sequence WHERE excluded.sequence > sequence"""
        if self._db.execute(query, (key, fid, sequence)).rowcount:
            self._take_off("id", key)
            if element:
                Decisions(self._db).put(replace(element, pass_fid=fid))

    def forget_revisions(self, fid: int) -> None:
        self._take_off("pass", fid)
        self._db.execute("DELETE FROM revisions WHERE pass = ?", (fid,))

    def _take_off(self, column: str, value: int | str) -> None:
        """A sign or an area that a person has spoken for stays, with no pass."""
        for layer in WITH_CROPS:
            self._db.execute(
                f"""UPDATE {layer} SET pass = NULL, doubt = ?,
                review = CASE review WHEN 'unreviewed' THEN 'doubted' ELSE review END
                WHERE {column} = ? AND review != 'rejected'
                AND EXISTS (SELECT 1 FROM decisions WHERE element = {layer}.id AND NOT undone)""",
                (Doubt.NOT_FOUND_AGAIN, value),
            )
        for layer in LAYERS:
            self._db.execute(f"DELETE FROM {layer} WHERE {column} = ? AND pass NOT NULL", (value,))

    def _passed_before(self, element: Element) -> Element | None:
        if not (box := element.replaces):
            return None
        key = self.sighted(element.pass_fid, box.time_s).get(box.box, "")
        return Layers(self._db).find(key, ["signs"])

    def _inherited(self, mapped: Pass, new: Element) -> tuple[str, Element | None]:
        """Returns its id, and the element that it replaces."""
        query = """SELECT id, first_s, last_s, geom, properties FROM former
            WHERE fingerprint = ? AND last_s >= ? AND first_s <= ?"""
        rows = self._db.execute(query, (mapped.fingerprint, new.first_s, new.last_s))
        former = []
        for key, first_s, last_s, geom, text in rows:
            lon_lat, kept = geometry.decode(geom), json.loads(text)
            boxes = tuple(Sighting(*box) for box in kept.pop("sightings"))
            kept |= {"id": key, "first_s": first_s, "last_s": last_s}
            if lon_lat is None or (lon_lat.ndim == 1) == (new.shape is Shape.POINT):
                former.append(Element.parse(new.shape, lon_lat, kept.items(), boxes=boxes))
        if (old := predecessor(new, former)) is None:
            return str(uuid.uuid4()), None
        if new.layer == "lines" and new.shape is Shape.LINE and Decisions(self._db).history(old.id):
            return self._part_of_line(new, old), old
        self._db.execute("DELETE FROM former WHERE id = ?", (old.id,))
        return old.id, old

    def _part_of_line(self, new: Element, old: Element) -> str:
        """Lines may now be cut elsewhere. Each that is mostly the old one gets its decisions."""
        shared_s = min(new.last_s, old.last_s) - max(new.first_s, old.first_s)
        if 2 * shared_s < new.last_s - new.first_s:
            return str(uuid.uuid4())
        if not Layers(self._db).find(old.id):
            return old.id
        Decisions(self._db).share(old.id, key := str(uuid.uuid4()), ["lon_lat"])
        return key

    def _settled(self, sign: Element) -> Doubt | None:
        """Returns why a person needn't be shown this sign again."""
        if sign.lon_lat is None:
            return None
        lon, lat = sign.lon_lat.tolist()
        wide = _NEAR_DEG / max(math.cos(math.radians(lat)), 0.01)
        box = (lon - wide, lat - _NEAR_DEG, lon + wide, lat + _NEAR_DEG)
        decided = Selection(reviews=(Review.ACCEPTED, Review.REJECTED), bbox=box)
        for other in Layers(self._db).select(decided, ["signs"]):
            is_rejected = other.review is Review.REJECTED
            is_settled = other.pass_fid != sign.pass_fid and (is_rejected or other.is_added)
            if is_settled and is_seen_again(sign, other.as_mapped()):
                return Doubt.REJECTED_BEFORE if is_rejected else Doubt.ADDED_BEFORE
        return None


def _stamped(element: Element, mapped: Pass, parts: Sequence[Part]) -> Element:
    """Adds what only its pass knows of it."""
    seen_s, start_s = element.best.time_s if element.best else element.first_s, mapped.true_start_s
    part = parts[max(bisect_right(parts, seen_s, key=lambda part: part.offset_s) - 1, 0)]
    return replace(
        element,
        pass_fid=mapped.fid,
        time=None if start_s is None else iso(start_s + seen_s),
        source=part.path.name,
        source_s=seen_s - part.offset_s,
        region=mapped.region,
        value=labelled_value(element.label) or element.value,
        unit=element.unit or speed_unit(element.label, mapped.region),
        sightings=len(element.boxes) or None,
    )
