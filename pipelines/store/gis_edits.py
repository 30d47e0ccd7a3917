"""Edits that a GIS made to the layers. Triggers note them, and they are taken in as decisions."""

import json
import math
import time
import uuid
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..sources.times import iso
from ..types import PROPERTIES, REVIEWED, Element, kind_named, own_fields, style_of
from . import geometry, migrations
from .changes import with_implied
from .decisions import Decisions, Logged
from .layers import Layers
from .outcome import outcome
from .selection import REVIEWS
from .sql import Table

_NAMESPACE = uuid.UUID("b7a1d0c2-5e64-4f0a-8c57-2f9d3b6e1a48")
_SINCE_FORMAT = 6
_STATED = ("review", "condition", "note")  # The decisions alone say what these should be.
_NOTED = "SELECT element, name, was, time FROM gis_edits"  # They come in the order of the edits.
_SAME_DEG = 1e-9


class _Edit(NamedTuple):
    layer: str
    before: dict[str, Any]  # by column
    decision: Logged


class GisEdits(Table):
    def latest(self) -> Logged | None:
        """Returns the last edit that the triggers noted, if it is still pending."""
        last = "element = (SELECT element FROM gis_edits ORDER BY rowid DESC LIMIT 1)"
        return next((edit.decision for edit in self._edits(f"{_NOTED} WHERE {last}")), None)

    def pending(self) -> list[Logged]:
        """Returns the decisions that `take_in` would log, for a file that is only read."""
        is_older = migrations.version_of(self._db) < _SINCE_FORMAT
        return [edit.decision for edit in self._edits(migrations.SUSPECTS if is_older else _NOTED)]

    def take_in(self) -> None:
        decisions = Decisions(self._db)
        for layer, before, decision in list(self._edits()):
            if before:  # The row goes back first, so that the machine's answer is kept.
                self._update(layer, before, "id", decision.element)
            decisions.adopt([decision])
            decisions.show(layer, decision.element)

    def clear(self) -> None:
        """The triggers note roadcap's own updates too, so this comes before each commit."""
        self._db.execute("DELETE FROM gis_edits WHERE 1")

    def _edits(self, query: str = _NOTED) -> Iterator[_Edit]:
        noted = defaultdict[str, dict[str, Any]](dict)
        times: dict[str, str | None] = {}
        for key, name, was, made in self._db.execute(query):
            noted[key].setdefault(name, was)
            times[key] = made
        for key, before in noted.items():
            element = Layers(self._db).find(key, REVIEWED)
            if element and (changes := self._changes(element, before)):
                text, history = json.dumps(changes), Decisions(self._db).history(key)
                # It is the same step whether the file is read or written, so a map has it once.
                step = uuid.uuid5(_NAMESPACE, repr((key, text, times[key], history[-1:])))
                made = max([times[key] or iso(time.time()), *(own for own, _ in history)])
                kept = {name: was for name, was in before.items() if name not in (None, *_STATED)}
                yield _Edit(element.layer, kept, Logged(key, text, str(step), made, False))

    def _changes(self, element: Element, before: dict[str, Any]) -> dict[str, Any]:
        """An edit from before there were triggers has no name, and shows as a difference."""
        names = [name for name in before if name not in (None, "geom")]
        if None in before:
            implied = outcome(element, Decisions(self._db).decided(element.id), False)
            stated = ["review"] if element.change else _STATED
            names += [name for name in stated if getattr(element, name) != implied[name]]
        values = {name: getattr(element, name) for name in names}
        changes = {name: value for name, value in values.items() if _fits(name, value)}
        changes = _as_decided(changes, element, before.get("fields"))
        if "geom" in before and element.lon_lat is not None and _has_moved(element, before["geom"]):
            changes["lon_lat"] = element.lon_lat.tolist()
        with suppress(InputError):  # A speed that can't be one is kept as it was typed.
            return with_implied(changes, element)
        return changes


def _as_decided(cells: dict[str, Any], element: Element, fields: str | None) -> dict[str, Any]:
    """A word that is no review state would hide the element from everything, so it is a note."""
    changes = dict(cells)
    if "review" in cells:
        changes["review"] = str(cells["review"]).strip().lower()
        if changes["review"] not in REVIEWS:
            del changes["review"]
            changes["note"] = f"{element.note or ''}\nreview: {cells['review']}".strip()
    if "kind" in cells:
        changes["kind"] = kind_named(cells["kind"]) or "other"
    if cells.get("double") and "style" not in cells:
        changes["style"] = style_of(cells["double"])
    if "fields" in cells:
        changes["fields"] = dict.fromkeys(own_fields(fields)) | own_fields(cells["fields"])
    return changes


def _fits(name: str, value: object) -> bool:
    if PROPERTIES[name].type is float:
        return value is None or (isinstance(value, float) and math.isfinite(value))
    return isinstance(value, str | None)


def _has_moved(element: Element, was: bytes | None) -> bool:
    """A GIS writes the whole row again, and its geometry in a form of its own."""
    old, new = geometry.decode(was), np.asarray(element.lon_lat)
    if (new.ndim == 1) != (element.layer == "signs") or not (np.abs(new) <= (180, 90)).all():
        return False
    return old is None or old.shape != new.shape or bool(np.abs(old - new).max() > _SAME_DEG)
